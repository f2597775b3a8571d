"""Coefficients of DIPPR equations 100 and 101, to type into Aspen Plus and other simulators."""

import pandas as pd

from propcast.export.liquid import Liquid, source

FORMULAS = {100: "A + B*T + C*T^2 + D*T^3 + E*T^4", 101: "exp(A + B/T + C*ln(T) + D*T^E)"}
UNITS = {"heat_capacity": "J/(kmol K)", "thermal_conductivity": "W/(m K)", "surface_tension": "N/m"}


def coefficients(liquid: Liquid) -> pd.DataFrame:
    """One row per property, in DIPPR's units: SI with the kilomole."""
    molar_density = liquid.values("density", "kg/m3") / liquid.material.molar_mass
    fits = [
        ("viscosity", "Pa s", 101, liquid.dippr_101()),
        ("density", "kmol/m3", 100, liquid.polynomial("density", molar_density)),
    ]
    for name, unit in UNITS.items():
        if name in liquid.sheet:
            fits.append((name, unit, 100, liquid.polynomial(name, liquid.values(name, unit))))
    return pd.DataFrame(
        {
            "property": name,
            "unit": unit,
            "equation": number,
            "formula": FORMULAS[number],
            **dict(zip("ABCDE", [*fitted, 0.0, 0.0, 0.0, 0.0], strict=False)),
            "Tmin (K)": liquid.T_min,
            "Tmax (K)": liquid.T_max,
            "worst refit error (%)": round(100 * liquid.errors[name], 4),
            "status": liquid.quality(name),
            "material": liquid.material.name,
            "molar mass (g/mol)": round(liquid.material.molar_mass, 3),
            "source": source(liquid.measured),
        }
        for name, unit, number, fitted in fits
    )
