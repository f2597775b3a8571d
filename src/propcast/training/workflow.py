"""Train, compare and tune on a user's table."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from propcast.errors import InputError, TableError
from propcast.learn.base import check_choice, check_number
from propcast.learn.metrics import scores
from propcast.learn.parallel import Progress, Workers
from propcast.learn.registry import METHODS, Space, configured, make
from propcast.learn.search import STRATEGIES, architectures, search
from propcast.learn.validation import Fold, fit_rows, fold_predictions, held_out, make_folds, split, trained_on
from propcast.training.problem import Problem
from propcast.training.reading import read_problem
from propcast.training.results import Comparison, Training, Tuning

UNSEEN_FRACTION = 0.2
MOST_FOLDS = 100


def train(
    table: Any, target: str, method: str = "lm", *, settings: Mapping[str, Any] | None = None, **options: Any
) -> Training:
    """Cross-validate one method on a table, then fit it to all rows.

    Parameters
    ----------
    table : a file, DataFrame or dictionary of columns.
    target : the column to predict.
    method : "lm", "br", "lssvm", "tree", "catboost", "mlp" or "committee".
    settings : the estimator's own parameters, such as `{"hidden_layer_sizes": (11, 11, 9)}`.
    inputs : the numeric columns to use. By default all, except labels and copies of the target.
    material, features : a column of names or SMILES, and whether it becomes "groups" (counts of substructures) or
        "critical" (critical properties).
    group : the column whose groups are held out whole, or "none" for random rows. By default whole materials, or the
        rows that differ only in T and P.
    sheet : the workbook's sheet.
    log_target, scaling : fit ln y; scale by "standard", "minmax" or "none".
    folds, seed : the number of folds, and the seed of every random choice.
    jobs, scheduler : fits to run at once (-1: one a core), or the address of a Dask scheduler.
    progress : called with (stage, fits done, fits in all). An exception raised in it cancels the work.
    """
    job = _Job(table, target, **options)
    with job.workers:
        return job.run(method, job.estimator(method, settings))


def compare(table: Any, target: str, methods: Sequence[str] | None = None, **options: Any) -> Comparison:
    """Train several methods on the same folds, and rank them by their test RMSE (of ln y for a log target).

    By default every method takes part that is installed and can take a table of this size. Options are `train`'s.
    """
    job = _Job(table, target, **options)
    estimators, skipped = {}, {}
    for method in [methods] if isinstance(methods, str) else methods or METHODS:
        try:
            estimators[method] = job.estimator(method)
        except InputError as error:
            if methods or method == "tree":  # nothing but a wrong option stops a tree, and that stops every method
                raise
            skipped[method] = str(error)
    with job.workers:
        trainings = [job.run(method, estimator) for method, estimator in estimators.items()]
    return Comparison(sorted(trainings, key=lambda training: np.nan_to_num(training.error, nan=np.inf)), skipped)


def tune(
    table: Any,
    target: str,
    method: str = "lm",
    *,
    strategy: str = "stepwise",
    space: Space | None = None,
    trials: int = 30,
    settings: Mapping[str, Any] | None = None,
    **options: Any,
) -> Tuning:
    """Search for a method's best settings on four fifths of the groups, and test them on the fifth that is left.

    `strategy` is "stepwise" (one setting at a time), "grid", "random", "bat" (both for `trials` candidates) or
    "architectures" (networks of 1 to 3 layers). `space` lists the values to try for each setting, in place of the
    method's own; `settings` are held fixed. Options are `train`'s. The final model is fitted to all rows.
    """
    check_choice("strategy", strategy, [*STRATEGIES, "architectures"])
    job = _Job(table, target, **options)
    estimator, problem = job.estimator(method, settings), job.problem
    searched, unseen = split(len(problem.y), problem.groups, UNSEEN_FRACTION, job.seed)
    groups = None if problem.groups is None else problem.groups[searched]
    folds = make_folds(len(searched), groups, job.folds, job.seed)
    space = space or _default_space(method, strategy, estimator, problem, settings or {})
    with job.workers:
        found = search(
            estimator, problem.X[searched], problem.y[searched], space, strategy.replace("architectures", "grid"),
            folds=folds, groups=groups, trials=trials, seed=job.seed, workers=job.workers,
        )  # fmt: skip
        every_fold = [*((searched[train], searched[test]) for train, test in folds), (searched, unseen)]
        tested = np.isin(np.arange(len(problem.y)), unseen)
        return Tuning([job.run(method, configured(estimator, found.best), every_fold, tested)], strategy, found)


def _default_space(method: str, strategy: str, estimator: Any, problem: Problem, fixed: Mapping[str, Any]) -> Space:
    """The method's own space, less the settings held fixed and the values too large for this table."""
    space = METHODS[method].space
    if strategy == "architectures":
        if "hidden_layer_sizes" not in space:
            raise InputError(f"The method {method} has no architecture to sweep. Use lm, br or mlp.")
        space, fixed = {"hidden_layer_sizes": architectures()}, {}

    def possible(name: str, value: Any) -> bool:
        try:
            configured(estimator, {name: value}).check(*problem.X.shape)
        except InputError:
            return False
        return True

    left = {name: [v for v in values if possible(name, v)] for name, values in space.items() if name not in fixed}
    if not any(left.values()):
        raise InputError("Every setting of the search is held fixed. Free one, or list the values to try.")
    return {name: values for name, values in left.items() if values}


class _Job:
    """A problem with the options that all three commands share."""

    def __init__(
        self,
        table: Any,
        target: str,
        *,
        log_target: bool = False,
        scaling: str = "standard",
        folds: int = 5,
        seed: int = 0,
        jobs: int = 1,
        scheduler: str | None = None,
        progress: Progress | None = None,
        **columns: Any,
    ) -> None:
        check_number("folds", folds, 2, MOST_FOLDS, whole=True)
        check_number("seed", seed, 0, 2**31 - 1, whole=True)
        self.folds, self.seed, self.workers = folds, seed, Workers(jobs, scheduler, progress)
        self.common = {"log_target": log_target, "scaling": scaling, "random_state": seed}
        self.problem = table if isinstance(table, Problem) else read_problem(table, target, folds=folds, **columns)

    def estimator(self, method: str, settings: Mapping[str, Any] | None = None) -> Any:
        estimator, y = make(method, **{**self.common, **(settings or {})}), self.problem.y
        estimator.check(len(y), len(self.problem.design.fitted))
        if estimator.log_target and y.min() <= 0:
            raise TableError(
                f"Row {self.problem.lines[y.argmin()]}: the target is {y.min():g}, which has no logarithm. "
                "Correct it, or fit the target as it is."
            )
        return estimator

    def run(
        self, method: str, estimator: Any, folds: list[Fold] | None = None, tested: NDArray[np.bool_] | None = None
    ) -> Training:
        X, y, groups, label = self.problem.X, self.problem.y, self.problem.groups, METHODS[method].label
        folds = folds or make_folds(len(y), groups, self.folds, self.seed)
        [by_fold] = fold_predictions([estimator], X, y, folds, groups, self.workers, stage=f"{label}: testing")
        random_rows = None
        if groups is not None:  # only the split differs, so these are the final model's errors on materials it knows
            shuffled = make_folds(len(y), None, self.folds, self.seed)
            [predicted] = fold_predictions(
                [estimator], X, y, shuffled, groups, self.workers, stage=f"{label}: random rows"
            )
            random_rows = held_out(predicted, shuffled)
        [final] = self.workers.map(
            partial(fit_rows, X, y, groups), [(estimator, np.arange(len(y)))], f"{label}: all rows"
        )
        training_scores = scores(*trained_on(y, by_fold, folds))
        tested = np.ones(len(y), dtype=bool) if tested is None else tested
        return Training(
            method, self.problem, final, folds, training_scores, held_out(by_fold, folds), random_rows, tested
        )
