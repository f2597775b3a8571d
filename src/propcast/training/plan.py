"""Which rows are fitted, which choose among models, and which test the result."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from propcast.arrays import Indices, Mask, Texts
from propcast.errors import Hint, InputError
from propcast.learn.folds import Fold, make_folds, split
from propcast.training.problem import Problem

UNSEEN_FRACTION = 0.2


@dataclass(frozen=True, eq=False)
class Plan:
    """The final model is fitted to the rows in `fitted`, which the `folds` cross-validate. The test scores are those
    of the rows in `test`. `shares` are the percentages of a split, and empty if every row is fitted.
    """

    folds: list[Fold]
    fitted: Mask
    validation: Mask
    test: Mask
    seed: int
    shares: tuple[float, ...] = ()

    @property
    def every_fold(self) -> list[Fold]:
        """With a split, the final fit is one more fold."""
        last = (np.flatnonzero(self.fitted), np.flatnonzero(~self.fitted))
        return [*self.folds, last] if self.shares else self.folds

    @property
    def choosing(self) -> Mask:
        """The rows whose held-out error ranks methods. A split's test rows play no part in any choice."""
        return self.validation if self.validation.any() else self.fitted if self.shares else self.test

    @property
    def sets(self) -> Texts:
        return np.select([self.fitted, self.validation], ["training", "validation"], "test").astype(object)


def parse_split(shares: str | Sequence[float]) -> tuple[float, ...]:
    """The percentages of training, perhaps validation, and test rows.

    >>> parse_split("70/15/15"), parse_split((0.8, 0.2))
    ((70.0, 15.0, 15.0), (80.0, 20.0))
    """
    try:
        numbers = np.array(re.split(r"[/:,-]", shares.replace("%", "")) if isinstance(shares, str) else shares, float)
    except ValueError:
        numbers = np.empty(0)
    numbers = numbers * 100 if np.isclose(numbers.sum(), 1) else numbers
    if numbers.shape not in ((2,), (3,)) or not (numbers > 0).all() or not np.isclose(numbers.sum(), 100):
        cause = f"The split {shares!r} is not two or three percentages that sum to 100."
        raise InputError(cause, Hint("Give those of training, validation and test", "split", "70/15/15"))
    return tuple(numbers.round(9).tolist())


def make_plan(problem: Problem, shares: tuple[float, ...], folds: int, seed: int) -> Plan:
    """Cross-validation of all rows, or a split by the problem's groups with cross-validation of its training rows."""
    everything = np.arange(len(problem.y))
    if not shares:
        every = np.ones(len(everything), dtype=bool)
        return Plan(folds_of(everything, problem.groups, folds, seed), every, ~every, every, seed)
    units = problem.grouping.size or len(everything)
    if round(units * shares[0] / 100) < 2 or units < len(shares) + 1:
        cause = f"Holding out {problem.held_out_by} leaves {units} to divide, too few for this split."
        raise InputError(cause, Hint("Leave the split out, or divide random rows", "group", "none"))
    train, test = _part(everything, problem.groups, shares[-1] / 100, seed)
    validation = everything[:0]
    if len(shares) == 3:
        train, validation = _part(train, problem.groups, shares[1] / (100 - shares[2]), seed)
    fitted, validating, tested = (np.isin(everything, rows) for rows in (train, validation, test))
    return Plan(folds_of(train, problem.groups, folds, seed), fitted, validating, tested, seed, shares)


def search_plan(problem: Problem, plan: Plan, seed: int) -> tuple[Plan, list[Fold]]:
    """The plan for the settings that a search finds, and the folds that the search may see: none holds a test row."""
    if plan.validation.any():
        return plan, [(np.flatnonzero(plan.fitted), np.flatnonzero(plan.validation))]
    if plan.shares:
        return plan, plan.folds
    everything = np.arange(len(problem.y))
    searched, unseen = _part(everything, problem.groups, UNSEEN_FRACTION, seed)
    folds = folds_of(searched, problem.groups, len(plan.folds), seed)
    return replace(plan, folds=[*folds, (searched, unseen)], test=np.isin(everything, unseen)), folds


def folds_of(rows: Indices, groups: Texts | None, count: int, seed: int) -> list[Fold]:
    """Folds of some of the rows."""
    folds = make_folds(len(rows), None if groups is None else groups[rows], count, seed)
    return [(rows[train], rows[test]) for train, test in folds]


def _part(rows: Indices, groups: Texts | None, fraction: float, seed: int) -> Fold:
    kept, taken = split(len(rows), None if groups is None else groups[rows], fraction, seed)
    return rows[kept], rows[taken]
