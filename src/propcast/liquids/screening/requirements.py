"""Conditions as typed: `viscosity<50@25C`, `melting point below 0 °C`, `density > 1.2 g/cm3 at 40C and 10 bar`."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from propcast.errors import InputError
from propcast.liquids.conditions import refusals
from propcast.physics.curves import P_AMBIENT, T_ROOM
from propcast.properties import Property, find_property
from propcast.tables.ranges import parse_pressures, parse_temperatures
from propcast.units import convert, find_unit, parse_unit

_CONDITION = re.compile(
    r"(?P<name>.+?) ?(?P<relation>[<>]=?|[≤≥]|under|below|over|above) ?"
    r"(?P<bound>[-+]?(?:\d+(?:\.\d*|,(?!\d{3}\b)\d+)?|\.\d+)(?:e[-+]?\d+)?)(?![\d,.]) ?(?P<unit>[^@]*?)"
    r"(?:(?: ?@ ?| at )(?P<state>.+))?",
    re.IGNORECASE,
)
_UPPER = ("<", "<=", "≤", "under", "below")
PLAUSIBLE_PER_MASS = (400, 5000)


@dataclass(frozen=True)
class Requirement:
    """A property at T (K) and P (MPa) must be below `bound` if `upper`, and else above it.

    The bound is in `unit`: the property's own, or its unit `per_mass`.
    """

    property: Property
    upper: bool
    bound: float
    T: float = T_ROOM
    P: float = P_AMBIENT
    per_mass: bool = False

    @property
    def name(self) -> str:
        """What a sheet calls the quantity."""
        return "specific_" * self.per_mass + self.property.name

    @property
    def unit(self) -> str:
        return str(self.property.per_mass) if self.per_mass else self.property.unit


def parse_requirements(conditions: Iterable[str] | str) -> list[Requirement]:
    """Read one condition or several."""
    if not (found := list(map(parse_requirement, [conditions] if isinstance(conditions, str) else conditions))):
        raise InputError('Give at least one condition, such as "viscosity<50@25C".')
    return found


def parse_requirement(text: str) -> Requirement:
    """Read one condition. Without a temperature it holds at 25 °C, and without a pressure at one atmosphere.

    >>> found = parse_requirement("viscosity under 0.05 Pa s at 40C and 100 bar")
    >>> found.upper, found.bound, found.T, found.P
    (True, 50.0, 313.15, 10.0)
    """
    match = _CONDITION.fullmatch(" ".join(str(text).replace("−", "-").split())[:200])
    if not match:
        raise InputError(f'{text!r} is not a condition. Write it like "viscosity<50@25C" or "melting_point<0C".')
    property, per_mass = _property(match["name"], match["unit"])
    unit, number = str(property.per_mass) if per_mass else property.unit, match["bound"].replace(",", ".")
    if unit == "K":
        bound = _one(parse_temperatures(number + match["unit"]), "temperature")
    else:
        bound = float(convert(float(number), match["unit"] or unit, unit))
    lowest, highest = PLAUSIBLE_PER_MASS if per_mass else property.plausible
    if not lowest <= bound <= highest:
        raise InputError(
            f"No liquid has a {property.label} near {bound:g} {unit}. Give the limit in {unit}, "
            "or write its unit after it."
        )
    T, P = (T_ROOM, P_AMBIENT) if property.scalar else _state(match["state"] or "")
    return Requirement(property, match["relation"].lower() in _UPPER, bound, T, P, per_mass)


def _property(name: str, unit: str) -> tuple[Property, bool]:
    """The property meant, and whether its name or its unit asks for it per mass."""
    plain = re.sub(r"^specific[ _-]", "", name, flags=re.IGNORECASE)
    found, typed = find_property(plain), find_unit(unit)
    if found.per_mass and (plain != name or (typed and typed.fits(parse_unit(found.per_mass)))):
        return found, True
    return find_property(name), False


def _state(text: str) -> tuple[float, float]:
    """T and P from "40C", "40C, 1 bar" or "1 bar and 313 K". A pressure is known by its unit."""
    T, P = [], []
    for part in filter(None, re.split(r" ?[@;] ?| and |(?<=[a-zA-Z]),? (?=[-\d])|(?<=[a-zA-Z]),|,(?= )", text)):
        unit = find_unit(part.strip().lstrip("-+.,0123456789"))
        if unit and unit.fits(parse_unit("MPa")):
            P += parse_pressures(part).tolist()
        else:
            T += parse_temperatures(part).tolist()
    state = _one(T or [T_ROOM], "temperature"), _one(P or [P_AMBIENT], "pressure")
    if reason := refusals(*np.array(state)[:, None])[0]:
        raise InputError(reason)
    return state


def _one(values: Iterable[float], what: str) -> float:
    first, *others = values
    if others:
        raise InputError(f"A condition takes one {what}; found {len(others) + 1}. Write a condition for each.")
    return float(first)
