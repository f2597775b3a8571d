"""A user compound for DWSIM.

Keys and units follow ConstantProperties in its ThermodynamicsBase.vb, equation numbers follow CalcCSTDepProp, and the
default settings follow PropertyPackage.vb.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from propcast.arrays import Floats
from propcast.export import volatility
from propcast.export.liquid import Liquid, checksum
from propcast.export.refit import VOGEL, Refit
from propcast.physics.compression import lucas, thomson
from propcast.physics.curves import P_AMBIENT
from propcast.properties import DENSITY, HEAT_CAPACITY, SURFACE_TENSION, THERMAL_CONDUCTIVITY, VISCOSITY

# The stem of the keys, and the unit
POLYNOMIALS = {
    HEAT_CAPACITY: ("Liquid_Heat_Capacity", "J/(kmol K)"),
    THERMAL_CONDUCTIVITY: ("Liquid_Thermal_Conductivity", "W/(m K)"),
    SURFACE_TENSION: ("Surface_Tension", "N/m"),
}


def compound(liquid: Liquid) -> dict[str, Any]:
    """One compound; a mixture is one pseudo-compound."""
    vapour, material = volatility.vapour(liquid), liquid.material
    Tb, Tc, Pc, Vc, omega = vapour.critical

    def undone(correction: Callable[..., Floats]) -> Floats:
        """What cancels the rise with pressure that DWSIM adds to an equation, which it takes to hold at saturation."""
        ambient, raised = (correction(liquid.T / Tc, 10 * P / Pc, omega) for P in (P_AMBIENT, max(liquid.P, P_AMBIENT)))
        return ambient / raised

    viscosity = liquid.viscosity(liquid.values(VISCOSITY, "Pa s") * undone(lucas))
    if viscosity.equation == VOGEL:  # exp(A − B/(T + C))
        viscosity = Refit(VOGEL, np.multiply(viscosity.coefficients, [1, -1, -1]).tolist(), viscosity.error)
    # A "User" compound's density is by mass, unlike those of other databases.
    density = liquid.polynomial(DENSITY, liquid.values(DENSITY, "kg/m3") * undone(thomson), positive_up_to=Tb)
    fits = {"Liquid_Density": density} | {
        stem: liquid.polynomial(property, liquid.values(property, unit))
        for property, (stem, unit) in POLYNOMIALS.items()
        if property in liquid.sheet
    }
    liquid.accept(HEAT_CAPACITY, max(fits["Liquid_Heat_Capacity"], vapour.heat_capacity, key=lambda fit: fit.error))
    equations = _equation("LiquidViscosity", "Liquid_Viscosity_Const", viscosity)
    for stem, fitted in fits.items():
        equations |= _equation(stem.replace("_", ""), f"{stem}_Const", fitted)
        equations |= {f"{stem}_Tmin": liquid.T_min, f"{stem}_Tmax": liquid.T_max}
    return {
        "Name": material.name,
        "ID": 1_000_000 + checksum(material.smiles) % 1_000_000_000,  # DWSIM tells compounds apart by it
        "SMILES": material.smiles if len(material.components) == 1 else "",
        "Comments": "\n".join([*liquid.statement(), volatility.STATEMENT]),
        "OriginalDB": "User",
        "CurrentDB": "User",
        "IsSalt": False,  # DWSIM ignores the liquid equations of a salt or an ion
        "IsIon": False,
        "Molar_Weight": material.molar_mass,
        "TemperatureOfFusion": 0.0,  # "unknown"; below any other value the stream is a solid without a density
        "Normal_Boiling_Point": Tb,
        "Critical_Temperature": Tc,
        "Critical_Pressure": Pc * 1e5,
        "Critical_Volume": Vc / 1000,
        "Critical_Compressibility": Pc * Vc / (10 * volatility.GAS_CONSTANT * Tc),
        "Acentric_Factor": omega,
        "HVap_A": vapour.enthalpy / material.molar_mass,  # kJ/kg at Tb
        **_equation("VaporPressure", "Vapor_Pressure_Constant", vapour.pressure),
        **_equation("IdealgasCp", "Ideal_Gas_Heat_Capacity_Const", vapour.heat_capacity),
        **equations,
    }


def _equation(name: str, stem: str, fitted: Refit) -> dict[str, Any]:
    constants = {f"{stem}_{letter}": value for letter, value in fitted.lettered.items()}
    return {f"{name}Equation": str(fitted.equation), **constants}
