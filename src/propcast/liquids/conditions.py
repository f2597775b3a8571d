"""Which temperatures and pressures can be meant."""

import re
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from propcast.arrays import Floats
from propcast.errors import InputError
from propcast.tables.ranges import COLDEST, parse_fractions, parse_pressures, parse_temperatures

HOTTEST = 700.0  # K
HIGHEST_PRESSURE = 1000.0  # MPa


def parse_shares(text: str, measure: str) -> Floats:
    """Fractions by mole ("x") or by mass ("w"). A unit of the other kind is refused, not passed over."""
    if re.search("(?i)mol" if measure == "w" else "(?i)w|mass|m/m|g/|ppm", text):
        wanted, found = ("mass", "mole") if measure == "w" else ("mole", "mass")
        raise InputError(f"{text.strip()[:40]!r} is a share by {found}, where one by {wanted} is asked for.")
    return parse_fractions(text)


PARSERS: dict[str, Callable[[str], Floats]] = {"T": parse_temperatures, "P": parse_pressures}
PARSERS |= {measure: partial(parse_shares, measure=measure) for measure in "xw"}


def as_numbers(values: Any, what: str) -> Floats:
    """A new array of floats, or an error that names the argument. T, P, x and w may also be typed with a unit.

    >>> as_numbers("40C", "T"), as_numbers("1, 10 bar", "P")
    (array(313.15), array([0.1, 1. ]))
    """
    if isinstance(values, str) and what in PARSERS:
        return PARSERS[what](values).squeeze()
    try:
        return np.array(values, dtype=float)
    except (TypeError, ValueError) as error:
        raise InputError(f"{what} must be a number or an array of numbers: {error}.") from error


def refusals(T: Floats, P: Floats) -> NDArray[Any]:
    """For each point, why it cannot be meant, or "".

    >>> refusals(np.array([298.15, 25.0]), np.array([0.1, 0.1])).tolist()
    ['', "Temperature 25 K is below any liquid's range. For 25 °C, give 298.15 K."]
    """
    reasons = np.full(len(T), "", object)
    for values, low, high, explain in ((P, 0, HIGHEST_PRESSURE, _pressure), (T, COLDEST, HOTTEST, _temperature)):
        bad = ~((low <= values) & (values <= high))
        distinct, index = np.unique(values[bad], return_inverse=True)
        reasons[bad] = np.array([explain(value) for value in distinct], object)[index]
    return reasons


def _temperature(T: float) -> str:
    if np.isnan(T):
        return "The temperature is missing."
    if T > HOTTEST:
        return f"Temperature {T:g} K is above {HOTTEST:g} K, where these liquids decompose. Check its unit."
    return f"Temperature {T:g} K is below any liquid's range. For {T:g} °C, give {T + 273.15:g} K."


def _pressure(P: float) -> str:
    if np.isnan(P):
        return "The pressure is missing."
    if P < 0:
        return f"Pressure {P:g} MPa is negative. Give the absolute pressure."
    return f"Pressure {P:g} MPa is above {HIGHEST_PRESSURE:g} MPa. Is it in Pa or kPa? One atmosphere is 0.101325 MPa."
