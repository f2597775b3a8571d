"""Conditions of a screen, as typed: `viscosity<50@25C`, `melting point below 0 °C`, `density > 1.2 g/cm3`."""

import re
from dataclasses import dataclass, replace

import numpy as np

from propcast.errors import InputError
from propcast.liquids.conditions import refusals
from propcast.physics.curves import T_ROOM
from propcast.properties import Property, find_property
from propcast.tables.ranges import parse_temperatures
from propcast.units import convert, find_unit, parse_unit

_CONDITION = re.compile(
    r"(?P<name>[a-z_ -]+?) ?(?P<relation>[<>]=?|[≤≥]|under|below|over|above) ?"
    r"(?P<bound>[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?) ?(?P<unit>[^@]*?)(?:(?: ?@ ?| at )(?P<T>.+))?",
    re.IGNORECASE,
)
_UPPER = ("<", "<=", "≤", "under", "below")

PLAUSIBLE_PER_MASS = (400, 5000)


@dataclass(frozen=True)
class Requirement:
    """A property at T (K) must be below `bound` if `upper`, and else above it. The bound is in the property's unit.

    A property per mass follows from its `molar` form.
    """

    property: Property
    T: float
    upper: bool
    bound: float
    molar: Property | None = None


def parse_requirement(text: str) -> Requirement:
    """Read one condition. Without a temperature it holds at 25 °C.

    >>> found = parse_requirement("viscosity under 0.05 Pa s at 40C")
    >>> found.upper, found.bound, found.T
    (True, 50.0, 313.15)
    """
    match = _CONDITION.fullmatch(" ".join(str(text).replace("−", "-").split())[:200])
    if not match:
        raise InputError(f'{text!r} is not a condition. Write it like "viscosity<50@25C" or "melting_point<0C".')
    property, molar = _property(match["name"], match["unit"])
    if property.unit == "K":
        bound = _temperature(match["bound"] + match["unit"])
    else:
        bound = float(convert(float(match["bound"]), match["unit"] or property.unit, property.unit))
    lowest, highest = property.plausible
    if not lowest <= bound <= highest:
        raise InputError(
            f"No liquid has a {property.label} near {bound:g} {property.unit}. Give the limit in {property.unit}, "
            "or write its unit after it."
        )
    T = _temperature(match["T"]) if match["T"] and property.form.with_T else T_ROOM
    return Requirement(property, T, match["relation"].lower() in _UPPER, bound, molar)


def _property(name: str, unit: str) -> tuple[Property, Property | None]:
    """The property meant, and its molar form if the name or the unit asks for it per mass."""
    plain = re.sub(r"^specific[ _-]", "", name, flags=re.IGNORECASE)
    found, typed = find_property(plain), find_unit(unit)
    if not found.per_mass or (plain == name and not (typed and typed.quantity == parse_unit(found.per_mass).quantity)):
        return find_property(name), None
    return replace(found, name=f"specific_{found.name}", unit=found.per_mass, plausible=PLAUSIBLE_PER_MASS), found


def _temperature(text: str) -> float:
    temperatures = parse_temperatures(text)
    if len(temperatures) > 1:
        raise InputError(f"A condition takes one temperature; found {text!r}. Write a condition for each.")
    if reason := refusals(temperatures, np.zeros(1))[0]:
        raise InputError(reason)
    return float(temperatures[0])
