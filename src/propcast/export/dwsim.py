"""A user compound for DWSIM.

Keys and units follow ConstantProperties in its ThermodynamicsBase.vb; equation numbers follow CalcCSTDepProp.
"""

from typing import Any

from propcast.errors import InputError
from propcast.export.liquid import Liquid, checksum
from propcast.materials.critical import critical_properties

GAS_CONSTANT = 83.14462618  # bar cm³/(mol K)

# The stem of the keys, and the unit. A "User" compound's density is by mass, unlike those of other databases.
POLYNOMIALS = {
    "density": ("Liquid_Density", "kg/m3"),
    "heat_capacity": ("Liquid_Heat_Capacity", "J/(kmol K)"),
    "thermal_conductivity": ("Liquid_Thermal_Conductivity", "W/(m K)"),
    "surface_tension": ("Surface_Tension", "N/m"),
}


def compound(liquid: Liquid) -> dict[str, Any]:
    """One compound; a deep eutectic solvent is one pseudo-compound."""
    A, B, T0 = liquid.vft()
    equations = _equation("Liquid_Viscosity", "10", [A, -B, -T0])  # exp(A − B/(T + C))
    for name, (stem, unit) in POLYNOMIALS.items():
        if name in liquid.sheet:
            equations |= _equation(stem, "100", liquid.polynomial(name, liquid.values(name, unit)))
            equations |= {f"{stem}_Tmin": liquid.T_min, f"{stem}_Tmax": liquid.T_max}
    caveat = (
        "Critical constants are group-contribution estimates. There is no vapour pressure or ideal-gas heat capacity."
    )
    return {
        "Name": liquid.material.name,
        "ID": 1_000_000 + checksum(liquid.material) % 1_000_000_000,  # DWSIM tells compounds apart by it
        "SMILES": liquid.material.smiles if liquid.material.kind == "il" else "",
        "Comments": "\n".join([*liquid.statement(), caveat]),
        "OriginalDB": "User",
        "CurrentDB": "User",
        "IsSalt": False,  # DWSIM ignores the liquid equations of a salt or an ion
        "IsIon": False,
        "Molar_Weight": liquid.material.molar_mass,
        "TemperatureOfFusion": liquid.melting_point or 0.0,  # DWSIM's default for "unknown"
        **_critical_constants(liquid),
        **equations,
    }


def _equation(stem: str, number: str, coefficients: list[float]) -> dict[str, Any]:
    named = zip("ABCDE", [*coefficients, 0.0, 0.0, 0.0, 0.0], strict=False)
    return {f"{stem.replace('_', '')}Equation": number} | {f"{stem}_Const_{letter}": value for letter, value in named}


def _critical_constants(liquid: Liquid) -> dict[str, float]:
    try:
        critical = critical_properties(liquid.material)
    except InputError as error:
        raise InputError(f"DWSIM needs critical constants. {error} The other formats do without them.") from error
    return {
        "Normal_Boiling_Point": critical.Tb,
        "Critical_Temperature": critical.Tc,
        "Critical_Pressure": critical.Pc * 1e5,
        "Critical_Volume": critical.Vc / 1000,
        "Critical_Compressibility": critical.Pc * critical.Vc / (GAS_CONSTANT * critical.Tc),
        "Acentric_Factor": critical.omega,
    }
