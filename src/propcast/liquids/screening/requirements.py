"""Conditions as typed: `viscosity<50@25C`, `melting point below 0 °C`, `density > 1.2 g/cm3 at 40C and 10 bar`.

`liquid@25C` is short for `melting_point<25C`.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from propcast.errors import InputError
from propcast.liquids.conditions import refusals
from propcast.liquids.derived import DERIVED, Quantity, properties_of, solute_count
from propcast.liquids.dissolved import example, quantity_and_solute, solutes_for
from propcast.physics.curves import P_AMBIENT, T_ROOM
from propcast.tables.ranges import parse_pressures, parse_temperatures
from propcast.units import convert, find_unit, parse_unit

# One number: a comma in it is a decimal mark, unless it could part the thousands.
BOUND = r"[-−+]?(?:\d+(?:\.\d*|,(?!\d{3}\b)\d+)?|\.\d+)(?:e[-+]?\d+)?(?![\d,.])"
_CONDITION = re.compile(
    rf"(?P<name>.+?) ?(?P<relation>[<>]=?|[≤≥]|under|below|over|above) ?(?P<bound>{BOUND}) ?(?P<unit>[^@]*?)"
    r"(?:(?: ?@ ?| at )(?P<state>.+))?",
    re.IGNORECASE,
)
_UPPER = ("<", "<=", "≤", "under", "below")
_LIQUID_AT = re.compile(r"^liquid ?(?:@|at ) ?", re.IGNORECASE)


@dataclass(frozen=True)
class Requirement:
    """A quantity at T (K) and P (MPa) must be below `bound` if `upper`, and else above it, in the quantity's unit.

    `solute` is as it was typed, or None.
    """

    quantity: Quantity
    upper: bool
    bound: float
    T: float = T_ROOM
    P: float = P_AMBIENT
    solute: str | None = None

    @property
    def name(self) -> str:
        """What a screen's columns call the quantity."""
        return self.quantity.name + (f"_{self.solute}" if self.solute else "")

    @property
    def scalar(self) -> bool:
        return properties_of(self.quantity)[0].scalar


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
    match = _CONDITION.fullmatch(_LIQUID_AT.sub("melting_point<", " ".join(str(text).replace("−", "-").split())[:200]))
    if not match:
        raise InputError(f'{text!r} is not a condition. Write it like "viscosity<50@25C" or "melting_point<0C".')
    quantity, solute = quantity_and_solute(match["name"])
    if solute_count(quantity) and not solute:
        written = f"{quantity.name}({example(properties_of(quantity)[0])})"
        raise InputError(f"The {quantity.label} is of a solute. Write it as in {written}.")
    quantity, number = _in_unit(quantity, match["unit"]), match["bound"].replace(",", ".")
    solutes_for(solute, properties_of(quantity))
    if (unit := quantity.unit) == "K":
        bound = _one(parse_temperatures(number + match["unit"]), "temperature")
    else:
        bound = float(convert(float(number), match["unit"] or unit, unit))
    lowest, highest = quantity.plausible
    if not lowest <= bound <= highest:
        raise InputError(
            f"No liquid has a {quantity.label} near {bound:g} {unit}. Give the limit in {unit}, "
            "or write its unit after it."
        )
    T, P = (T_ROOM, P_AMBIENT) if properties_of(quantity)[0].scalar else _state(match["state"] or "")
    return Requirement(quantity, match["relation"].lower() in _UPPER, bound, T, P, solute)


def _in_unit(quantity: Quantity, unit: str) -> Quantity:
    """The quantity; or its form per mass, if that is what the unit fits."""
    typed = find_unit(unit)
    others = [other for other in DERIVED.values() if list(other.powers) == [quantity] and other.mass_power == -1]
    return next((other for other in others if typed and typed.fits(parse_unit(other.unit))), quantity)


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
