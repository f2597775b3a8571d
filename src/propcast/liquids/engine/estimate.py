"""Curves with their uncertainty, and their evaluation at temperatures and pressures."""

from dataclasses import dataclass, fields
from typing import Any

import numpy as np
from numpy.typing import NDArray

from propcast.arrays import Floats, Indices
from propcast.physics.curves import Form
from propcast.prediction import EXTRAPOLATED, MEASURED, PREDICTED

Z = 1.645  # half the width of a 90 % interval, in standard deviations
BLOCK = 30_000

# Why a point is not plainly "predicted"; several can hold at once.
IN_MEASURED_RANGE, NEW_STRUCTURE, BEYOND_T, BEYOND_P = 1, 2, 4, 8
STATUS_BY_FLAGS = np.array(
    [MEASURED if flags & IN_MEASURED_RANGE else EXTRAPOLATED if flags else PREDICTED for flags in range(16)], object
)

# A point this near a measured range in T (K), P (MPa) and water (mass fraction) counts as inside it.
MARGINS = np.array([1.0, 0.2, 0.002])
# The interval grows by its own width for each such step beyond the model's data in T and P.
WIDENING_STEPS = np.array([40.0, 100.0])


@dataclass
class Curves:
    """One property's curve for each of several liquids.

    The variance of ln y is gᵀ·covariance·g + floor, where g is the gradient by the parameters. `measured` holds the
    lowest and the highest T, P and water measured, or NaN. `novelty` says what is new about a structure, if
    anything is. A liquid with a `refusal` has no curve. A `remark` goes with all of a liquid's points.
    """

    parameters: Floats
    covariance: Floats
    floor: Floats
    water: Floats
    measured: Floats
    novelty: NDArray[Any]
    refusal: NDArray[Any]
    remark: NDArray[Any]

    @classmethod
    def joined(cls, parts: list["Curves"]) -> "Curves":
        return cls(*(np.concatenate([getattr(part, field.name) for part in parts]) for field in fields(cls)))

    def widen(self, factor: Floats | float) -> None:
        """Multiply the intervals' widths in ln y."""
        self.covariance *= np.reshape(factor, (-1, 1, 1)) ** 2
        self.floor *= factor**2


def evaluate(
    form: Form, curves: Curves, domain: Floats, liquid: Indices, T: Floats, P: Floats
) -> tuple[Floats, Floats, NDArray[np.int64]]:
    """ln y, the half width of its 90 % interval, and the flags of each point.

    `liquid` numbers each point's curve. `domain` has the lowest and the highest T and P of the model's data.
    """
    value, half_width, flags = np.empty(len(T)), np.empty(len(T)), np.empty(len(T), np.int64)
    novel = curves.novelty != ""
    lowest, highest = curves.measured[:, 0] - MARGINS, curves.measured[:, 1] + MARGINS
    for start in range(0, len(T), BLOCK):
        rows = slice(start, start + BLOCK)
        i = liquid[rows]
        state = T[rows], P[rows], curves.water[i]
        value[rows], gradient = form.gradient(curves.parameters[i], *state)
        variance = np.einsum("ni,ni->n", np.einsum("nij,nj->ni", curves.covariance[i], gradient), gradient)
        inside = np.all([(lowest[i, k] <= x) & (x <= highest[i, k]) for k, x in enumerate(state)], axis=0)
        T_excess, P_excess = (
            np.maximum(np.abs(x - x.clip(low, high)) - margin, 0) * ~inside / step
            for x, low, high, margin, step in zip(state, *domain, MARGINS, WIDENING_STEPS, strict=False)
        )
        variance += curves.floor[i] * np.maximum(gradient[:, 0], 0.25) ** 2  # water dilutes the labs' scatter too
        half_width[rows] = Z * np.sqrt(variance) * (1 + T_excess + P_excess)
        flags[rows] = IN_MEASURED_RANGE * inside + NEW_STRUCTURE * novel[i]
        flags[rows] += BEYOND_T * (T_excess > 0) + BEYOND_P * (P_excess > 0)
    return value, half_width, flags


def with_interval(log_value: Floats, half_width: Floats) -> tuple[Floats, Floats, Floats]:
    """The value and the two ends of its interval. They stay finite even for a glass."""
    value, low, high = (np.asarray(np.exp(np.clip(log_value + side * half_width, -700, 700))) for side in (0, -1, 1))
    return value, low, high
