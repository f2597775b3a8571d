"""Arithmetic that takes one analysis as NumPy scalars, or many as arrays.

`np.where` and its kin cost a microsecond or two whatever the size, which would be most of the time of a single call.
Every scalar must be NumPy's, so that a division by zero gives inf and `~` negates.
"""

from collections.abc import Iterable
from typing import Any

import numpy as np

from propcast.arrays import Floats

Values = Any  # a NumPy scalar that holds for every analysis, or a flat array with a value for each
NAN, ZERO, ONE = np.float64(np.nan), np.float64(0), np.float64(1)


class Contents(dict[str, Values]):
    """The parts of analyses, by name. A part that no analysis has is left out, and reads as NaN."""

    def __missing__(self, part: str) -> Values:
        return NAN

    def total(self, parts: Iterable[str]) -> Values:
        """The sum of those of `parts` that have a value."""
        total = ZERO
        for part in parts:
            if part in self:
                total = total + first(self[part], ZERO)
        return total

    def only(self, parts: Iterable[str]) -> "Contents":
        return Contents({part: self[part] for part in parts if part in self})


def where(condition: Values, then: Values, otherwise: Values) -> Values:
    if isinstance(condition, np.ndarray):
        return np.where(condition, then, otherwise)
    return then if condition else otherwise


def some(condition: Values) -> bool:
    """Whether the condition holds for any analysis."""
    return bool(condition.any() if isinstance(condition, np.ndarray) else condition)


def known(values: Values) -> Values:
    return values == values


def missing(values: Values) -> Values:
    return values != values


def first(values: Values, otherwise: Values) -> Values:
    """The `values`, or `otherwise` where they are NaN."""
    return where(values == values, values, otherwise)


def not_negative(values: Values) -> Values:
    return where(values < 0, ZERO, values)


def at_most(values: Values, limit: Values) -> Values:
    return where(values > limit, limit, values)


def within(values: Values, rows: slice) -> Values:
    return values[rows] if isinstance(values, np.ndarray) else values


def stacked(quantities: list[Values]) -> tuple[Floats, Any]:
    """A matrix with a row per quantity and a column per analysis, and the index that takes results back out of one."""
    if np.ndarray in map(type, quantities):
        return np.array(np.broadcast_arrays(*quantities), dtype=float), np.s_[:, :]
    return np.array(quantities, dtype=float)[:, None], np.s_[:, 0]
