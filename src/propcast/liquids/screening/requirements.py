"""Conditions of a screen, as typed: `viscosity<50@25C`, `melting point below 0 °C`, `density > 1.2 g/cm3`."""

import re
from dataclasses import dataclass, replace

import numpy as np

from propcast.errors import InputError
from propcast.liquids.conditions import refusals
from propcast.physics.curves import T_ROOM
from propcast.properties import PROPERTIES, Property, find_property
from propcast.tables.ranges import parse_temperatures
from propcast.units import convert, find_unit

_CONDITION = re.compile(
    r"(?P<name>[a-z_ -]+?) ?(?P<relation>[<>]=?|[≤≥]|under|below|over|above) ?"
    r"(?P<bound>[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?) ?(?P<unit>[^@]*?)(?:(?: ?@ ?| at )(?P<T>.+))?",
    re.IGNORECASE,
)
_UPPER = ("<", "<=", "≤", "under", "below")

PER_MASS = replace(PROPERTIES["heat_capacity"], name="specific_heat_capacity", unit="J/(kg·K)", plausible=(400, 5000))


@dataclass(frozen=True)
class Requirement:
    """A property at T (K) must be below `bound` if `upper`, and else above it. The bound is in the property's unit."""

    declared: Property
    T: float
    upper: bool
    bound: float


def parse_requirement(text: str) -> Requirement:
    """Read one condition. Without a temperature it holds at 25 °C.

    >>> found = parse_requirement("viscosity under 0.05 Pa s at 40C")
    >>> found.upper, found.bound, found.T
    (True, 50.0, 313.15)
    """
    match = _CONDITION.fullmatch(" ".join(str(text).replace("−", "-").split())[:200])
    if not match:
        raise InputError(f'{text!r} is not a condition. Write it like "viscosity<50@25C" or "melting_point<0C".')
    name, unit = match["name"].lower().replace("_", " "), find_unit(match["unit"])
    per_mass = name == PER_MASS.label or (name == "heat capacity" and unit and unit.quantity == PER_MASS.label)
    declared = PER_MASS if per_mass else find_property(name)
    if declared.unit == "K":
        bound = _temperature(match["bound"] + match["unit"])
    else:
        bound = float(convert(float(match["bound"]), match["unit"] or declared.unit, declared.unit))
    lowest, highest = declared.plausible
    if not lowest <= bound <= highest:
        raise InputError(
            f"No liquid has a {declared.label} near {bound:g} {declared.unit}. Give the limit in {declared.unit}, "
            "or write its unit after it."
        )
    T = _temperature(match["T"]) if match["T"] and declared.form.with_T else T_ROOM
    return Requirement(declared, T, match["relation"].lower() in _UPPER, bound)


def _temperature(text: str) -> float:
    temperatures = parse_temperatures(text)
    if len(temperatures) > 1:
        raise InputError(f"A condition takes one temperature; found {text!r}. Write a condition for each.")
    if reason := refusals(temperatures, np.zeros(1))[0]:
        raise InputError(reason)
    return float(temperatures[0])
