"""What every estimator shares: checking its settings, scaling, anchors between groups, and bounds."""

from dataclasses import dataclass
from typing import Any, Self, cast

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted, validate_data

from propcast.arrays import Floats
from propcast.errors import InputError
from propcast.learn.guide import Guide, descriptors
from propcast.learn.predictors import LARGEST_LOG, Bounds, Predictor, Scaled
from propcast.learn.rows import Rows, offset_and_scale, varying
from propcast.learn.threads import serial_blas
from propcast.limits import check_choice, check_number

SCALINGS = ("standard", "minmax", "none")
BOUND = 0.25


@dataclass(eq=False, repr=False, kw_only=True)
class ScaledRegressor(RegressorMixin, BaseEstimator):
    """A regressor that scales its own inputs and target. A subclass gives `_check` and `_fit`.

    Parameters
    ----------
    scaling : "standard", "minmax" or "none", for the inputs and the target.
    log_target : fit ln y.
    guidance : with groups, the weight of the anchors (see `learn.guide`) as a multiple of the real rows' weight.
        "auto" chooses it by leaving out each group, and 0 fits the real rows alone, as the papers do.
    bound : predictions are held within this share of the target's range beyond its ends. None leaves them free.

    Attributes
    ----------
    guidance_, n_anchors_ : the weight and the number of the anchors; 0 if there were none.
    """

    scaling: str = "standard"
    log_target: bool = False
    random_state: Any = 0

    # These two are settings only of a `GuidedRegressor`.
    guidance = cast(float | str, 0)
    bound = cast(float | None, None)
    # Anchors that outweigh the rows only smooth, which some learners do better by leaving out each group themselves.
    _smooths_over_groups = False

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
        if self.guidance != "auto":
            check_number("guidance", self.guidance, 0, 1000)
        if self.bound is not None:
            check_number("bound", self.bound, 0)
        self._check(rows, inputs)

    def fit(
        self,
        X: ArrayLike,
        y: ArrayLike,
        sample_weight: ArrayLike | None = None,
        groups: ArrayLike | None = None,
        validation: tuple[ArrayLike, ArrayLike] | None = None,
    ) -> Self:
        """Fit. Rows that share a label in `groups`, such as those of one liquid, count as correlated.

        `validation` is the X and y of further rows, on which a Levenberg–Marquardt network without anchors stops.
        """
        inputs, target = validate_data(self, X, y, dtype=np.float64, y_numeric=True)
        self.check(*inputs.shape)
        rows = Rows.of(inputs, self._transformed(target), sample_weight, groups)
        x_offset, x_scale = offset_and_scale(rows.X, rows.weights, self.scaling)
        y_offset, y_scale = (float(v[0]) for v in offset_and_scale(rows.y[:, None], rows.weights, self.scaling))
        if validation is not None:
            inputs, target = validate_data(self, *validation, dtype=np.float64, y_numeric=True, reset=False)
            rows = rows._replace(validation=Rows.of(inputs, self._transformed(target)))
        with serial_blas():
            guide = None if groups is None else self._guide(rows)
            bounds = self._bounds(rows, guide)
            rows = self._anchored(rows, guide)
            for part in filter(None, (rows, rows.validation)):
                for values, offset, scale in ((part.X, x_offset, x_scale), (part.y, y_offset, y_scale)):
                    values -= offset  # in place: the rows are a copy already, and may be many
                    values /= scale
            core = self._fit(rows)
        self.predictor_ = Scaled(core, x_offset, x_scale, y_offset, y_scale, bool(self.log_target), bounds)
        return self

    def predict(self, X: ArrayLike) -> Floats:
        """The target, in its own units."""
        inputs = self._inputs(X)
        with serial_blas():
            return self.predictor_(inputs)

    def details(self) -> dict[str, float]:
        """What the fit found that is worth showing, by label."""
        return {}

    def searched(self) -> dict[str, Any]:
        """The settings that the fit searched for, with which a fit to most of the same rows can do without that."""
        return {}

    def _inputs(self, X: ArrayLike) -> Floats:
        check_is_fitted(self, "predictor_")
        return validate_data(self, X, dtype=np.float64, reset=False)

    def _transformed(self, y: Floats) -> Floats:
        if self.log_target and y.min() <= 0:
            raise InputError(f"A log target needs values above zero, but the lowest is {y.min():g}. Fit it as it is.")
        return np.log(y, dtype=float) if self.log_target else y.astype(float)

    def _guide(self, rows: Rows) -> Guide | None:
        if not self.guidance or not (describes := descriptors(rows)).any():
            return None
        return Guide(rows, describes, check_random_state(self.random_state))

    def _anchored(self, rows: Rows, guide: Guide | None) -> Rows:
        """The rows and their anchors. The guide has accounted for the groups, so each row now stands alone."""
        self.guidance_, self.n_anchors_ = 0.0, 0
        if guide is None or (self._smooths_over_groups and self.guidance == "auto" and guide.guidance > 1):
            return rows
        X, y = guide.anchors()
        self.guidance_, self.n_anchors_ = guide.guidance if self.guidance == "auto" else float(self.guidance), len(y)
        weights = np.r_[rows.weights, np.full(len(y), self.guidance_ * len(rows.y) / len(y))]
        return Rows.of(np.vstack([rows.X, X]), np.r_[rows.y, y], weights)

    def _bounds(self, rows: Rows, guide: Guide | None) -> Bounds:
        if self.bound is None:
            return Bounds.none(rows.X.shape[1], self.log_target)
        low, high = float(rows.y.min()), float(rows.y.max())
        y_low, y_high = low - self.bound * (high - low), high + self.bound * (high - low)
        if self.log_target:
            y_low, y_high = max(y_low, -LARGEST_LOG), min(y_high, LARGEST_LOG)
        elif low >= 0:  # what was never negative does not turn so
            y_low = max(y_low, low / 10)
        if guide:
            return Bounds(guide.low, guide.high, y_low, y_high)
        free = np.where(varying(rows.X), np.inf, 0)  # nothing was learnt of an input that never varied
        return Bounds(rows.X.min(axis=0) - free, rows.X.max(axis=0) + free, y_low, y_high)


@dataclass(eq=False, repr=False, kw_only=True)
class GuidedRegressor(ScaledRegressor):
    """One that could run wild between and beyond its groups, and so has anchors and bounds by default."""

    guidance: float | str = "auto"
    bound: float | None = BOUND
