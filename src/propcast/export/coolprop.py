"""An incompressible fluid or solution for CoolProp 8.2 or later. The keys follow its IncompressibleLibrary.cpp.

A polynomial has a row for each power of T − Tbase, and a column for each power of the concentration less xbase.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np

from propcast.arrays import Floats
from propcast.export import refit
from propcast.export.liquid import Liquid, identifier, source
from propcast.export.refit import Refit
from propcast.export.solution import Solution
from propcast.properties import DENSITY, HEAT_CAPACITY, THERMAL_CONDUCTIVITY, VISCOSITY, Property

KEYS = {DENSITY: "density", HEAT_CAPACITY: "specific_heat", THERMAL_CONDUCTIVITY: "conductivity"}


def fluid(liquid: Liquid) -> list[dict[str, Any]]:
    """The list of one fluid that `add_fluids_as_JSON("INCOMP", …)` takes."""
    base, viscosity = (liquid.T_min + liquid.T_max) / 2, liquid.values(VISCOSITY, "Pa s")
    vogel, logarithm = refit.vogel(liquid.T, viscosity), refit.log_polynomial(liquid.T, viscosity, base)
    if liquid.accept(VISCOSITY, refit.simplest([vogel, logarithm])) is vogel:
        A, B, T0 = vogel.coefficients
        equations = {"viscosity": {"type": "exponential", "coeffs": [B, -T0, -A]}}  # exp(c0/(T + c1) − c2)
    else:
        equations = {"viscosity": _matrix("exppolynomial", logarithm)}
    for property, unit, factor in _in_si(liquid.material.molar_mass):
        if property in liquid.sheet or property is not THERMAL_CONDUCTIVITY:
            fitted = liquid.polynomial(property, liquid.values(property, unit) * factor, base=base)
            equations[KEYS[property]] = _matrix("polynomial", fitted)
    about = _about(liquid.material.name, liquid.statement(), liquid.measured, liquid.T)
    return [about | {"xid": "pure", "xmin": 0.0, "xmax": 1.0, "xbase": 0.0} | equations]


def solution(mixed: Solution) -> list[dict[str, Any]]:
    """Likewise, with the mass fraction of the second part as the concentration."""
    viscosity = mixed.surface(VISCOSITY, mixed.sheet[VISCOSITY].to("Pa s").value, logarithm=True)
    equations = {"viscosity": {"type": "exppolynomial", "coeffs": viscosity.tolist()}}
    for property, unit, factor in _in_si(mixed.molar_mass):
        if property in mixed.sheet:
            fitted = mixed.surface(property, mixed.sheet[property].to(unit).value * factor)
            equations[KEYS[property]] = {"type": "polynomial", "coeffs": fitted.tolist()}
    least, most = float(mixed.w[0]), float(mixed.w[-1])
    about = _about(mixed.blend.name, mixed.statement(), mixed.measured, mixed.T)
    return [about | {"xid": "mass", "xmin": least, "xmax": most, "xbase": (least + most) / 2} | equations]


def _in_si(molar_mass: float | Floats) -> list[tuple[Property, str, float | Floats]]:
    """Each property with a unit of ours, and the factor from that to CoolProp's."""
    return [
        (DENSITY, "kg/m3", 1.0),
        (HEAT_CAPACITY, "J/(mol K)", 1000 / molar_mass),
        (THERMAL_CONDUCTIVITY, "W/(m K)", 1.0),
    ]


def _matrix(kind: str, fitted: Refit) -> dict[str, Any]:
    return {"type": kind, "coeffs": np.reshape(fitted.coefficients, (-1, 1)).tolist()}


def _about(name: str, statement: list[str], measured: Mapping[str, Any], T: Floats) -> dict[str, Any]:
    coldest, hottest = float(T[0]), float(T[-1])
    words = {"name": identifier(name), "description": "\n".join(statement), "reference": source(measured)}
    return words | {"Tmin": coldest, "Tmax": hottest, "TminPsat": hottest, "Tbase": (coldest + hottest) / 2}
