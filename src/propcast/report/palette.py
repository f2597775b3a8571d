"""The colours, scales and labels that figures and the web page share. It does not import Matplotlib."""

import numpy as np
from numpy.typing import ArrayLike

# Okabe and Ito's colour-blind-safe set, with grey in place of their yellow, which is faint on white.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000", "#888888")


def colour(position: int) -> str:
    """The colour of the series at `position`."""
    return COLOURS[position % len(COLOURS)]


def spans_decades(values: ArrayLike, ratio: float = 30) -> bool:
    """Whether values are positive and so spread that they belong on a logarithmic axis."""
    numbers = np.asarray(values, dtype=float)
    numbers = numbers[np.isfinite(numbers)]
    return bool(numbers.size and numbers.min() > 0 and numbers.max() > ratio * numbers.min())


def labelled(name: str, unit: str) -> str:
    """A quantity with its unit, if it has one.

    >>> labelled("Density", "kg/m³"), labelled("Refractive index", "1")
    ('Density (kg/m³)', 'Refractive index')
    """
    return name if unit in ("", "1") else f"{name} ({unit})"
