"""DIPPR coefficients, each in the equation that Aspen Plus assumes for its parameter."""

from collections.abc import Iterator
from typing import NamedTuple

import pandas as pd

from propcast.export import refit, volatility
from propcast.export.liquid import WORST_ERROR, Liquid, source
from propcast.export.refit import Refit
from propcast.properties import DENSITY, HEAT_CAPACITY, SURFACE_TENSION, THERMAL_CONDUCTIVITY, VISCOSITY, Property

FORMULAS = {
    100: "A + B*T + C*T^2 + D*T^3 + E*T^4",
    101: "exp(A + B/T + C*ln(T) + D*T^E)",
    105: "A / B^(1 + (1 - T/C)^D)",
    106: "A*(1 - T/Tc)^(B + C*(T/Tc) + D*(T/Tc)^2 + E*(T/Tc)^3)",
}
POLYNOMIALS = {HEAT_CAPACITY: ("CPLDIP", "J/(kmol K)"), THERMAL_CONDUCTIVITY: ("KLDIP", "W/(m K)")}


class Row(NamedTuple):
    property: str
    parameter: str
    unit: str
    fitted: Refit
    status: str


def coefficients(liquid: Liquid) -> pd.DataFrame:
    """One row per property, in DIPPR's units: SI with the kilomole."""
    vapour = volatility.vapour(liquid) if HEAT_CAPACITY in liquid.sheet else None
    critical = vapour.critical if vapour else volatility.critical_point(liquid)
    rows = [*_liquid_rows(liquid, critical.Tc), *(_vapour_rows(vapour) if vapour else ())]
    return pd.DataFrame(
        {
            "property": row.property,
            "unit": row.unit,
            "equation": row.fitted.equation,
            "formula": FORMULAS[row.fitted.equation],
            **row.fitted.lettered,
            "Tmin (K)": liquid.T_min,
            "Tmax (K)": liquid.T_max,
            "Aspen parameter": row.parameter,
            "Tc (K)": critical.Tc,
            "Pc (bar)": critical.Pc,
            "Vc (cm3/mol)": critical.Vc,
            "acentric factor": critical.omega,
            "P (MPa)": liquid.P,
            "worst refit error (%)": round(100 * row.fitted.error, 4),
            "status": row.status,
            "material": liquid.material.name,
            "molar mass (g/mol)": round(liquid.material.molar_mass, 3),
            "source": source(liquid.measured),
        }
        for row in rows
    )


def _liquid_rows(liquid: Liquid, Tc: float) -> Iterator[Row]:
    def row(property: Property, parameter: str, unit: str, fitted: Refit) -> Row:
        return Row(property.name, parameter, unit, liquid.accept(property, fitted), liquid.quality(property))

    T = liquid.T
    yield row(VISCOSITY, "MULDIP", "Pa s", refit.dippr_101(T, liquid.values(VISCOSITY, "Pa s")))
    density = liquid.values(DENSITY, "kg/m3") / liquid.material.molar_mass
    if (fitted := refit.dippr_105(T, density, Tc)).error < WORST_ERROR / 10:
        yield row(DENSITY, "DNLDIP", "kmol/m3", fitted)
    else:  # equation 105 has no maximum, and water's density has
        yield row(DENSITY, "DNLDIP; set THRSWT/2 to 100", "kmol/m3", refit.polynomial(T, density))
    for property, (parameter, unit) in POLYNOMIALS.items():
        if property in liquid.sheet:
            yield row(property, parameter, unit, refit.polynomial(T, liquid.values(property, unit)))
    if SURFACE_TENSION in liquid.sheet:
        yield row(SURFACE_TENSION, "SIGDIP", "N/m", refit.dippr_106(T, liquid.values(SURFACE_TENSION, "N/m"), Tc))


def _vapour_rows(vapour: volatility.Vapour) -> list[Row]:
    """What Aspen's default route to a liquid's enthalpy and phase takes; it passes CPLDIP by."""
    Tb, Tc, *_ = vapour.critical
    watson = Refit(106, [1000 * vapour.enthalpy / (1 - Tb / Tc) ** volatility.WATSON, volatility.WATSON], 0.0)
    return [
        Row("vapour_pressure", "PLXANT", "Pa", vapour.pressure, volatility.STATEMENT),
        Row("enthalpy_of_vaporisation", "DHVLDP", "J/kmol", watson, volatility.STATEMENT),
        Row("ideal_gas_heat_capacity", "CPIG", "J/(kmol K)", vapour.heat_capacity, volatility.STATEMENT),
    ]
