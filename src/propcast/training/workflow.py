"""Train one method on a user's table, several on the same folds, or one with a search for its settings."""

from collections.abc import Mapping, Sequence
from typing import Any

from propcast.errors import InputError
from propcast.learn.registry import METHODS, Space, configured
from propcast.learn.search import STRATEGIES, architectures, search
from propcast.limits import check_choice
from propcast.training.job import Job
from propcast.training.plan import Plan, search_plan
from propcast.training.problem import Problem
from propcast.training.results import Training, Tuning


def train(
    table: Any,
    target: str,
    method: str = "lm",
    *,
    settings: Mapping[str, Any] | None = None,
    preset: str | None = None,
    **options: Any,
) -> Training:
    """Cross-validate one method on a table, then fit it to all rows, or to the training rows of a split.

    Parameters
    ----------
    table : a file, DataFrame or dictionary of columns.
    target : the column to predict.
    method : "lm", "br", "lssvm", "tree", "catboost", "mlp" or "committee".
    settings : the estimator's own parameters, such as `{"hidden_layer_sizes": (11, 11, 9)}`.
    preset : "trainlm" for MATLAB's settings of the method lm, which `settings` then amend.
    inputs : the numeric columns to use. By default all, except labels and copies of the target.
    material, features : a column of names or SMILES, and whether it becomes "groups" (counts of substructures) or
        "critical" (critical properties).
    group : the column whose groups are held out whole, or "none" for random rows. By default whole materials or sets
        of components, or the rows that differ only in their conditions.
    split : "80/20" or "70/15/15", the percentages of training, validation and test groups.
    sheet, ignore : the workbook's sheet, and columns that do not matter.
    log_target : fit ln y. By default if the target is positive and spans decades.
    scaling : "standard", "minmax" or "none".
    folds, seed : the number of folds, and the seed of every random choice.
    jobs, scheduler : fits to run at once (-1: one a core), or the address of a Dask scheduler.
    progress : called with (stage, fits done, fits in all). An exception raised in it cancels the work.
    """
    job = Job(table, target, **options)
    with job.workers:
        return trained(job, method, job.estimator(method, settings, preset))


def trained(job: Job, method: str, estimator: Any, plan: Plan | None = None) -> Training:
    """The training of one of the learners."""
    return Training(**vars(job.fit(METHODS[method].label, estimator, plan)), method=method)


def contestants(job: Job, methods: Sequence[str] | None) -> tuple[dict[str, Any], dict[str, str]]:
    """The estimator of each method; with None, of all that can take the problem, and the reason for each other."""
    estimators, skipped = {}, dict[str, str]()
    for method in METHODS if methods is None else methods:
        try:
            estimators[method] = job.estimator(method)
        except InputError as error:
            if methods or method == "tree":  # nothing but a wrong option stops a tree, and that stops every method
                raise
            skipped[method] = error.remark
    return estimators, skipped


def tune(
    table: Any,
    target: str,
    method: str = "lm",
    *,
    strategy: str = "stepwise",
    space: Space | None = None,
    trials: int = 30,
    settings: Mapping[str, Any] | None = None,
    preset: str | None = None,
    **options: Any,
) -> Tuning:
    """Search for a method's best settings on four fifths of the groups, and test them on the fifth that is left.

    `strategy` is "stepwise" (one setting at a time), "grid", "random", "bat" (both for `trials` candidates) or
    "architectures" (networks of 1 to 3 layers). `space` lists the values to try for each setting, in place of the
    method's own; `settings` are held fixed. Options are `train`'s. The final model is fitted to all rows. With a
    `split`, its test rows are the ones left, and the final model is fitted to its training rows.
    """
    check_choice("strategy", strategy, [*STRATEGIES, "architectures"])
    job = Job(table, target, **options)
    estimator, problem = job.estimator(method, settings, preset), job.problem
    plan, folds = search_plan(problem, job.plan, job.seed)
    space = space or _default_space(method, strategy, estimator, problem, settings or {})
    with job.workers:
        found = search(
            estimator, problem.X, problem.y, space, strategy.replace("architectures", "grid"),
            folds=folds, groups=problem.groups, trials=trials, seed=job.seed, workers=job.workers,
        )  # fmt: skip
        return Tuning([trained(job, method, configured(estimator, found.best), plan)], strategy, found)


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
