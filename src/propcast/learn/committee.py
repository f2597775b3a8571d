"""The committee machine: a linear blend of several models, with a bias."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import nnls

from propcast.arrays import Floats
from propcast.errors import InputError
from propcast.learn.base import GuidedRegressor, ScaledRegressor
from propcast.learn.folds import make_folds
from propcast.learn.predictors import Blend
from propcast.learn.registry import METHODS, configured, make
from propcast.learn.rows import Rows
from propcast.learn.validation import fit_rows, fold_predictions, held_out
from propcast.limits import check_choice, check_number

BLENDED_ROWS = 300


def blend(
    predictions: ArrayLike, y: ArrayLike, positive: bool = True, sample_weight: Floats | None = None
) -> tuple[Floats, float]:
    """The least-squares weights and bias for members' predictions, given as (rows, members).

    >>> weights, bias = blend([[1, 0], [0, 1], [1, 1], [2, 1]], [3, 4, 6, 8])
    >>> weights.round(6), round(bias, 6)
    (array([2., 3.]), 1.0)
    """
    columns = np.column_stack([predictions, y]).astype(float)
    means = np.average(columns, axis=0, weights=sample_weight)
    centred = (columns - means) * (1 if sample_weight is None else np.sqrt(sample_weight)[:, None])
    weights = (nnls if positive else np.linalg.lstsq)(centred[:, :-1], centred[:, -1])[0]
    return weights, float(means[-1] - means[:-1] @ weights)


@dataclass(eq=False, repr=False)
class CommitteeRegressor(GuidedRegressor):
    """bias + Σ weight · member, with the weights fitted to the members' out-of-fold predictions.

    Parameters
    ----------
    members : names of methods, or any scikit-learn regressors. The default is the viscosity paper's four.
    folds : folds for the out-of-fold predictions. None blends training predictions, as the paper does, which rewards
        the member that overfits most.
    positive : keep the weights from going below zero. Members agree closely, so free weights are unstable.
    scaling, log_target, guidance, bound : see `ScaledRegressor`.

    Attributes
    ----------
    members_, member_names_ : the members, fitted to all rows. They take and give scaled values.
    weights_, intercept_ : the blend, in the target's units (of ln y for a log target).
    """

    members: Sequence[Any] = ("lm", "br", "lssvm", "tree")
    _: KW_ONLY
    folds: int | None = 5
    positive: bool = True

    def _members(self) -> list[Any]:
        listed = [self.members] if isinstance(self.members, str) else self.members
        if not isinstance(listed, list | tuple) or not listed:
            raise InputError(f"members is {self.members!r}. List some methods, such as br,lssvm,tree.")
        members = [
            member if hasattr(member, "fit") else make(member, scaling=self.scaling, random_state=self.random_state)
            for member in listed
        ]
        # The committee itself takes the logarithm, adds the anchors and sets the bounds.
        plain = {"log_target": False, "guidance": 0, "bound": None}
        return [
            configured(member, {name: value for name, value in plain.items() if name in member.get_params()})
            if isinstance(member, ScaledRegressor)
            else member
            for member in members
        ]

    def _check(self, rows: int, inputs: int) -> None:
        if self.folds is not None:
            check_number("folds", self.folds, 2, 1000, whole=True)
        check_choice("positive", self.positive, (True, False))
        for member in self._members():
            if isinstance(member, ScaledRegressor):
                member.check(rows, inputs)

    def _fit(self, rows: Rows) -> Blend:
        members, count = self._members(), len(rows.y)
        groups = rows.groups if np.ptp(rows.groups) else None
        names = {method.estimator: name for name, method in METHODS.items()}
        self.member_names_ = [names.get(type(member).__name__, type(member).__name__) for member in members]
        self.members_ = [fit_rows(rows.X, rows.y, groups, (m, np.arange(count)), rows.weights) for m in members]
        tested = np.arange(count)
        if self.folds is None or count < 3:
            predictions = [member.predict(rows.X) for member in self.members_]
        else:
            folds = make_folds(count, groups, self.folds, self.random_state)
            if self.n_anchors_:  # each row stands alone, so a few hundred of them settle a handful of weights
                folds = folds[: -(-BLENDED_ROWS // len(folds[0][1]))]
                tested = np.concatenate([test for _, test in folds])
            settled = [configured(m, m.searched()) if isinstance(m, ScaledRegressor) else m for m in self.members_]
            by_fold = fold_predictions(settled, rows.X, rows.y, folds, groups, weights=rows.weights)
            predictions = [held_out(predicted, folds)[tested] for predicted in by_fold]
        self.weights_, self._bias = blend(
            np.transpose(predictions), rows.y[tested], self.positive, rows.weights[tested]
        )
        predictors = [m.predictor_ if isinstance(m, ScaledRegressor) else m.predict for m in self.members_]
        return Blend(predictors, self.weights_, self._bias)

    @property
    def intercept_(self) -> float:
        return float(self._bias * self.predictor_.y_scale + self.predictor_.y_offset * (1 - self.weights_.sum()))

    def details(self) -> dict[str, float]:
        names = self.member_names_
        labels = [name if names.count(name) == 1 else f"{name} {place}" for place, name in enumerate(names, 1)]
        weights = {f"weight of {label}": float(w) for label, w in zip(labels, self.weights_, strict=True)}
        return {**weights, "bias": self.intercept_}
