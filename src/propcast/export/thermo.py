"""Correlations for the Python package thermo."""

import math
from typing import Any

from propcast.export.liquid import Liquid
from propcast.export.refit import VOGEL, Refit
from propcast.properties import DENSITY, HEAT_CAPACITY, MELTING_POINT, SURFACE_TENSION, THERMAL_CONDUCTIVITY, VISCOSITY

POLYNOMIALS = {
    HEAT_CAPACITY: ("HeatCapacityLiquid", "J/(mol K)"),
    SURFACE_TENSION: ("SurfaceTension", "N/m"),
    THERMAL_CONDUCTIVITY: ("ThermalConductivityLiquid", "W/(m K)"),
}


def correlations(liquid: Liquid) -> dict[str, Any]:
    """Under "correlations", the arguments of `add_correlation` for each of thermo's property classes."""
    molar_mass = liquid.material.molar_mass
    fits = {
        "ViscosityLiquid": liquid.viscosity(liquid.values(VISCOSITY, "Pa s")),
        "VolumeLiquid": liquid.polynomial(DENSITY, molar_mass / 1000 / liquid.values(DENSITY, "kg/m3")),
    }
    for property, (kind, unit) in POLYNOMIALS.items():
        if property in liquid.sheet:
            fits[kind] = liquid.polynomial(property, liquid.values(property, unit))
    limits = {"name": "propcast", "Tmin": liquid.T_min, "Tmax": liquid.T_max}
    melting = float(liquid.sheet[MELTING_POINT].value[0]) if MELTING_POINT in liquid.sheet else math.inf
    return {
        "name": liquid.material.name,
        "smiles": liquid.material.smiles,
        "MW": molar_mass,
        "Tm": melting if melting < liquid.T_min else None,  # thermo calls a chemical solid below its Tm
        "about": liquid.statement(),
        "correlations": {kind: limits | _model(fitted) for kind, fitted in fits.items()},
    }


def _model(fitted: Refit) -> dict[str, Any]:
    if fitted.equation != VOGEL:
        return {"model": f"DIPPR{fitted.equation}", **dict(zip("ABCDE", fitted.coefficients, strict=False))}
    A, B, T0 = fitted.coefficients
    # log10 η = A + B/(C − T) in its code, though its docstring has T + C.
    return {"model": "Viswanath_Natarajan_3", "A": A / math.log(10), "B": -B / math.log(10), "C": T0}
