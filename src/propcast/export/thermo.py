"""Correlations for the Python package thermo."""

import math
from typing import Any

from propcast.arrays import Floats
from propcast.export.liquid import Liquid

POLYNOMIALS = {
    "heat_capacity": ("HeatCapacityLiquid", "J/(mol K)"),
    "surface_tension": ("SurfaceTension", "N/m"),
    "thermal_conductivity": ("ThermalConductivityLiquid", "W/(m K)"),
}


def correlations(liquid: Liquid) -> dict[str, Any]:
    """Under "correlations", the arguments of `add_correlation` for each of thermo's property classes."""

    def entry(model: str, coefficients: list[float]) -> dict[str, Any]:
        named = dict(zip("ABCDE", coefficients, strict=False))
        return {"name": "propcast", "model": model, "Tmin": liquid.T_min, "Tmax": liquid.T_max, **named}

    def polynomial(name: str, values: Floats) -> dict[str, Any]:
        return entry("DIPPR100", liquid.polynomial(name, values))

    A, B, T0 = liquid.vft()
    molar_mass = liquid.material.molar_mass
    entries = {
        # log10 η = A + B/(C − T) in its code, though its docstring has T + C.
        "ViscosityLiquid": entry("Viswanath_Natarajan_3", [A / math.log(10), -B / math.log(10), T0]),
        "VolumeLiquid": polynomial("density", molar_mass / 1000 / liquid.values("density", "kg/m3")),
    }
    for name, (kind, unit) in POLYNOMIALS.items():
        if name in liquid.sheet:
            entries[kind] = polynomial(name, liquid.values(name, unit))
    return {
        "name": liquid.material.name,
        "smiles": liquid.material.smiles,
        "MW": molar_mass,
        "Tm": liquid.melting_point,
        "about": liquid.statement(),
        "correlations": entries,
    }
