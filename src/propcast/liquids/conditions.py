"""Which temperatures and pressures can be meant."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from propcast.arrays import Floats
from propcast.errors import InputError
from propcast.tables.ranges import COLDEST

HOTTEST = 700.0  # K
HIGHEST_PRESSURE = 1000.0  # MPa


def as_numbers(values: Any, what: str) -> Floats:
    """A new array of floats, or an error that names the argument."""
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
