"""The rows that an estimator is fitted to: weighted, sorted, without repeats, and scaled."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils import check_array

from propcast.arrays import Floats, Indices, Mask
from propcast.errors import InputError
from propcast.learn.folds import group_codes


class Rows(NamedTuple):
    """Weights average 1; without groups of the caller's, each row is its own group.

    `validation` holds further rows, which the caller set aside to stop training on.
    """

    X: Floats
    y: Floats
    weights: Floats
    groups: Indices
    validation: "Rows | None" = None

    @classmethod
    def of(
        cls, X: Floats, y: Floats, sample_weight: ArrayLike | None = None, groups: ArrayLike | None = None
    ) -> "Rows":
        """A sorted copy, with exact repeats merged into their weight.

        A fit then does not depend on the order of the rows, a weight of 2 equals a repeated row, and a copy of a row
        is neither new evidence nor a test of the original.
        """
        weights = _checked(sample_weight, len(y))
        labels = np.zeros(len(y), np.intp) if groups is None else group_codes(groups, len(y))
        order = np.argsort(y)
        if not np.diff(y[order]).all():
            order = np.lexsort((labels, *X.T, y))
        order = order[weights[order] > 0]
        X, y, labels = X[order], y[order], labels[order]
        differs = (y[1:] != y[:-1]) | (X[1:] != X[:-1]).any(axis=1) | (labels[1:] != labels[:-1])
        first = np.flatnonzero(np.r_[True, differs])
        merged = np.add.reduceat(weights[order], first)
        codes = group_codes(None if groups is None else labels[first], len(first))
        return cls(X[first], y[first], merged / merged.mean(), codes)

    def take(self, chosen: Indices) -> "Rows":
        return Rows(self.X[chosen], self.y[chosen], self.weights[chosen], self.groups[chosen])


def offset_and_scale(values: Floats, weights: Floats, scaling: str) -> tuple[Floats, Floats]:
    """Offset and scale of each column. Min-max maps onto [−1, 1], as MATLAB's mapminmax does."""
    low, high = values.min(axis=0), values.max(axis=0)
    if scaling == "none":
        return np.zeros_like(low), np.ones_like(low)
    if scaling == "minmax":
        offset, scale = (low + high) / 2, (high - low) / 2
    else:
        offset = np.average(values, axis=0, weights=weights)
        scale = np.sqrt(np.average((values - offset) ** 2, axis=0, weights=weights))
    return offset, np.where(varying(values) & (scale > 0), scale, np.where(offset == 0, 1.0, np.abs(offset)))


def varying(values: Floats) -> Mask:
    """Which columns vary by more than rounding noise, which scaling must not blow up."""
    low, high = values.min(axis=0), values.max(axis=0)
    return high - low > 1e-12 * np.abs(low + high) / 2


def _checked(sample_weight: ArrayLike | None, rows: int) -> Floats:
    if sample_weight is None:
        return np.ones(rows)
    weights = check_array(sample_weight, ensure_2d=False, dtype=np.float64, input_name="sample_weight")
    if weights.shape != (rows,):
        raise InputError(f"sample_weight has shape {weights.shape}. Give one weight for each of the {rows} rows.")
    if weights.min() < 0 or not weights.any():
        raise InputError("Sample weights must not be negative, and not all weights may be zero.")
    return weights
