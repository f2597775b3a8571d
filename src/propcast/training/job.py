"""A problem with the options that `train`, `compare` and `tune` share, and the fits of one method to it."""

import warnings
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np

from propcast.arrays import Floats
from propcast.errors import TableError
from propcast.learn.metrics import scores
from propcast.learn.parallel import Progress, Workers
from propcast.learn.registry import make
from propcast.learn.validation import fit_rows, fold_predictions, held_out, trained_on
from propcast.limits import check_choice, check_number
from propcast.training.plan import Plan, folds_of, make_plan, parse_split
from propcast.training.problem import Problem
from propcast.training.reading import read_problem
from propcast.training.results import Fits

MOST_FOLDS = 100


class Job:
    """The options are those of `train`."""

    def __init__(
        self,
        table: Any,
        target: str,
        *,
        log_target: bool | None = None,
        scaling: str | None = None,
        split: str | Sequence[float] | None = None,
        folds: int = 5,
        seed: int = 0,
        jobs: int = 1,
        scheduler: str | None = None,
        progress: Progress | None = None,
        **columns: Any,
    ) -> None:
        check_number("folds", folds, 2, MOST_FOLDS, whole=True)
        check_number("seed", seed, 0, 2**31 - 1, whole=True)
        check_choice("log_target", log_target, (True, False, None))
        shares = () if split is None else parse_split(split)
        self.folds, self.seed, self.workers = folds, seed, Workers(jobs, scheduler, progress)
        self.problem = table if isinstance(table, Problem) else read_problem(table, target, folds=folds, **columns)
        for warning in self.problem.warnings if self.problem is not table else ():
            warnings.warn(str(warning), stacklevel=3)
        self.plan = make_plan(self.problem, shares, folds, seed)
        self.log_target = self.problem.measured.logarithmic if log_target is None else log_target
        self._common = {"log_target": self.log_target, "random_state": seed} | ({"scaling": scaling} if scaling else {})

    def estimator(self, method: str, settings: Mapping[str, Any] | None = None, preset: str | None = None) -> Any:
        """An unfitted estimator that can take the problem."""
        estimator, y = make(method, preset, **{**self._common, **(settings or {})}), self.problem.y
        estimator.check(len(y), len(self.problem.design.fitted))
        if estimator.log_target and y.min() <= 0:
            raise TableError(
                f"Row {self.problem.lines[y.argmin()]}: the target is {y.min():g}, which has no logarithm. "
                "Correct it, or fit the target as it is."
            )
        return estimator

    def fit(self, label: str, estimator: Any, plan: Plan | None = None, X: Floats | None = None) -> Fits:
        """Cross-validate an estimator by groups and by random rows, then fit it. `X` stands in for the inputs."""
        plan, X = plan or self.plan, self.problem.X if X is None else X
        y, groups, rows = self.problem.y, self.problem.groups, np.flatnonzero(plan.fitted)
        predict_all = partial(fold_predictions, [estimator], X, y, groups=groups, workers=self.workers)
        [by_fold] = predict_all(plan.folds, stage=f"{label}: testing")
        random_rows = None
        if 0 < self.problem.grouping.size < len(y):
            # Only the split differs, so these are the final model's errors on materials that it knows.
            shuffled = folds_of(rows, None, self.folds, self.seed)
            random_rows = held_out(predict_all(shuffled, stage=f"{label}: random rows")[0], shuffled)
        validation = (X[plan.validation], y[plan.validation]) if plan.validation.any() else None
        final_fit = partial(fit_rows, X, y, groups, validation=validation)
        [final] = self.workers.map(final_fit, [(estimator, rows)], f"{label}: the final fit")
        fitted = final.predict(X)
        training = (y[rows], fitted[rows]) if plan.shares else trained_on(y, by_fold, plan.folds)
        unseen = np.where(plan.fitted, held_out(by_fold, plan.folds), fitted)
        return Fits(self.problem, plan, final, scores(*training), fitted, unseen, random_rows)
