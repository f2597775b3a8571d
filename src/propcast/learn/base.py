"""What every estimator shares: checking its settings and data, and scaling its inputs and target."""

import math
from collections.abc import Collection
from numbers import Integral, Real
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.utils import check_array
from sklearn.utils.validation import check_is_fitted, validate_data

from propcast.arrays import Floats
from propcast.errors import InputError
from propcast.learn.predictors import Integers, Predictor, Scaled
from propcast.learn.threads import serial_blas
from propcast.learn.validation import group_codes

SCALINGS = ("standard", "minmax", "none")


class Rows(NamedTuple):
    """Scaled training rows. Weights average 1; without groups of the caller's, each row is its own group."""

    X: Floats
    y: Floats
    weights: Floats
    groups: Integers

    def take(self, chosen: Integers) -> "Rows":
        return Rows(self.X[chosen], self.y[chosen], self.weights[chosen], self.groups[chosen])


class ScaledRegressor(RegressorMixin, BaseEstimator):
    """A regressor that scales its own inputs and target. A subclass gives `_check` and `_fit`."""

    scaling: str
    log_target: bool
    random_state: Any

    def _check(self, rows: int, inputs: int) -> None:
        raise NotImplementedError

    def _fit(self, rows: Rows) -> Predictor:
        raise NotImplementedError

    def check(self, rows: int, inputs: int) -> None:
        """Refuse, before any work is done, bad settings or a problem too large for the method."""
        check_choice("scaling", self.scaling, SCALINGS)
        check_choice("log_target", self.log_target, (True, False))
        if self.random_state is not None and not isinstance(self.random_state, np.random.RandomState):
            check_number("random_state", self.random_state, 0, 2**31 - 1, whole=True)
        self._check(rows, inputs)

    def fit(
        self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None, groups: ArrayLike | None = None
    ) -> Self:
        """Fit. Validation inside the method holds out together the rows that share a label in `groups`."""
        inputs, target = validate_data(self, X, y, dtype=np.float64, y_numeric=True)
        self.check(*inputs.shape)
        target = target.astype(float)
        if self.log_target:
            check_positive(target)
            target = np.log(target)
        rows = _distinct(inputs, target, _weights(sample_weight, len(target)), groups)
        x_offset, x_scale = _scaling(rows.X, rows.weights, self.scaling)
        y_offset, y_scale = (float(v[0]) for v in _scaling(rows.y[:, None], rows.weights, self.scaling))
        for values, offset, scale in ((rows.X, x_offset, x_scale), (rows.y, y_offset, y_scale)):
            values -= offset  # in place: the rows are a copy already, and may be many
            values /= scale
        with serial_blas():
            core = self._fit(rows)
        self.predictor_ = Scaled(core, x_offset, x_scale, y_offset, y_scale, bool(self.log_target))
        return self

    def predict(self, X: ArrayLike) -> Floats:
        """The target, in its own units."""
        inputs = self._inputs(X)
        with serial_blas():
            return self.predictor_(inputs)

    def details(self) -> dict[str, float]:
        """What the fit found that is worth showing, by label."""
        return {}

    def _inputs(self, X: ArrayLike) -> Floats:
        check_is_fitted(self, "predictor_")
        return validate_data(self, X, dtype=np.float64, reset=False)


def check_choice(name: str, value: Any, choices: Collection[Any]) -> None:
    """Refuse a setting that is not one of `choices`."""
    if value not in list(choices):
        raise InputError(f"{name} is {value!r}. Choose from {', '.join(map(str, choices))}.")


def check_number(name: str, value: Any, low: float, high: float = math.inf, *, whole: bool = False) -> None:
    """Refuse a setting that is not a number from `low` to `high`."""
    kind = Integral if whole else Real
    number: Any = value
    if not isinstance(value, kind) or isinstance(value, bool) or not low <= number <= high or number == math.inf:
        span = f"of at least {low:,}" if high == math.inf else f"from {low:,} to {high:,}"
        raise InputError(f"{name} is {value!r}. It must be a {'whole ' * whole}number {span}.")


def check_positive(y: Floats) -> None:
    """Refuse a target whose logarithm does not exist."""
    if y.min() <= 0:
        raise InputError(f"A log target needs values above zero, but the lowest is {y.min():g}. Fit it as it is.")


def _weights(sample_weight: ArrayLike | None, rows: int) -> Floats:
    if sample_weight is None:
        return np.ones(rows)
    weights = check_array(sample_weight, ensure_2d=False, dtype=np.float64, input_name="sample_weight")
    if weights.shape != (rows,):
        raise InputError(f"sample_weight has shape {weights.shape}. Give one weight for each of the {rows} rows.")
    if weights.min() < 0 or not weights.any():
        raise InputError("Sample weights must not be negative, and not all weights may be zero.")
    return weights


def _distinct(X: Floats, y: Floats, weights: Floats, groups: ArrayLike | None) -> Rows:
    """Sorted rows, with exact repeats merged into their weight.

    A fit then does not depend on the order of the rows, a weight of 2 equals a repeated row, and a copy of a row is
    neither new evidence nor a test of the original.
    """
    labels = np.zeros(len(y), np.intp) if groups is None else group_codes(groups, len(y))
    order = np.argsort(y)
    if not np.diff(y[order]).all():
        order = np.lexsort((labels, *X.T, y))
    order = order[weights[order] > 0]
    X, y, labels = X[order], y[order], labels[order]
    first = np.flatnonzero(np.r_[True, (y[1:] != y[:-1]) | (X[1:] != X[:-1]).any(axis=1) | (labels[1:] != labels[:-1])])
    merged = np.add.reduceat(weights[order], first)
    return Rows(X[first], y[first], merged / merged.mean(), np.arange(len(first)) if groups is None else labels[first])


def _scaling(values: Floats, weights: Floats, scaling: str) -> tuple[Floats, Floats]:
    """Offset and scale of each column. Min-max maps onto [−1, 1], as MATLAB's mapminmax does."""
    low, high = values.min(axis=0), values.max(axis=0)
    if scaling == "none":
        return np.zeros_like(low), np.ones_like(low)
    if scaling == "minmax":
        offset, scale = (low + high) / 2, (high - low) / 2
    else:
        offset = np.average(values, axis=0, weights=weights)
        scale = np.sqrt(np.average((values - offset) ** 2, axis=0, weights=weights))
    varies = high - low > 1e-12 * np.abs(offset)  # rounding noise in a constant column must not be blown up
    return offset, np.where(varies & (scale > 0), scale, np.where(offset == 0, 1.0, np.abs(offset)))
