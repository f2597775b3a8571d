"""Splitting rows so that a group is never on both sides, and predicting each row from the other folds."""

import heapq
from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import clone
from sklearn.utils import check_random_state
from sklearn.utils.validation import has_fit_parameter

from propcast.arrays import Floats
from propcast.errors import InputError
from propcast.learn.parallel import Workers
from propcast.learn.predictors import Integers

Fold = tuple[Integers, Integers]


def group_codes(groups: ArrayLike | None, rows: int) -> Integers:
    """A number from 0 for each row's group. Without groups, each row is its own."""
    if groups is None:
        return np.arange(rows)
    labels = np.asarray(groups)
    if labels.shape != (rows,):
        raise InputError(f"groups has shape {labels.shape}. Give one label for each of the {rows} rows.")
    return np.unique(labels.astype(str) if labels.dtype == object else labels, return_inverse=True)[1]


def _shuffled(rows: int, groups: ArrayLike | None, seed: Any) -> tuple[Integers, Integers, Integers]:
    """Each row's group, each group's size, and the groups in random order."""
    codes = group_codes(groups, rows)
    sizes = np.bincount(codes)
    if len(sizes) < 2:
        raise InputError(f"Validation needs at least 2 groups or rows to hold out, and there is {len(sizes)} sample.")
    return codes, sizes, check_random_state(seed).permutation(len(sizes))


def make_folds(rows: int, groups: ArrayLike | None = None, count: int = 5, seed: Any = 0) -> list[Fold]:
    """Training and test rows of `count` folds of about equal size; fewer if there are fewer groups.

    >>> [test.tolist() for _, test in make_folds(5, ["a", "b", "a", "c", "c"], seed=1)]
    [[0, 2], [3, 4], [1]]
    """
    if count < 2:
        raise InputError(f"Cross-validation needs at least 2 folds, not {count}.")
    codes, sizes, order = _shuffled(rows, groups, seed)
    count = min(count, len(sizes))
    # Groups large enough to upset the balance are placed first; the next group always goes to the smallest fold.
    order = order[np.argsort(sizes[order] < rows / (2 * count), kind="stable")]
    filled = [(0, fold) for fold in range(count)]
    fold_of = np.empty(len(sizes), np.intp)
    for group, size in zip(order.tolist(), sizes[order].tolist(), strict=True):
        held, fold_of[group] = filled[0]
        heapq.heapreplace(filled, (held + size, filled[0][1]))
    return [(np.flatnonzero(fold_of[codes] != fold), np.flatnonzero(fold_of[codes] == fold)) for fold in range(count)]


def split(rows: int, groups: ArrayLike | None = None, fraction: float = 0.2, seed: Any = 0) -> Fold:
    """Training rows and test rows, with `fraction` of the groups, and at least one, in the test."""
    codes, sizes, order = _shuffled(rows, groups, seed)
    tested = np.isin(codes, order[: np.clip(round(fraction * len(sizes)), 1, len(sizes) - 1)])
    return np.flatnonzero(~tested), np.flatnonzero(tested)


def fit_rows(
    X: Floats, y: Floats, groups: ArrayLike | None, task: tuple[Any, Integers], weights: Floats | None = None
) -> Any:
    """A copy of any scikit-learn regressor fitted to some rows, with their groups and weights if it takes them."""
    estimator, rows = task
    extras = {
        name: np.asarray(values)[rows]
        for name, values in {"groups": groups, "sample_weight": weights}.items()
        if values is not None and has_fit_parameter(estimator, name)
    }
    return clone(estimator).fit(X[rows], y[rows], **extras)


def _predict_all(
    X: Floats, y: Floats, groups: ArrayLike | None, weights: Floats | None, task: tuple[Any, Integers]
) -> Floats:
    return fit_rows(X, y, groups, task, weights).predict(X)


def fold_predictions(
    estimators: Sequence[Any],
    X: ArrayLike,
    y: ArrayLike,
    folds: Sequence[Fold],
    groups: ArrayLike | None = None,
    workers: Workers | None = None,
    *,
    weights: Floats | None = None,
    stage: str = "Cross-validating",
) -> Floats:
    """What each estimator, fitted to each fold's training rows, predicts for every row: (estimators, folds, rows)."""
    X, y = np.asarray(X, dtype=float), np.asarray(y, dtype=float)
    codes = None if groups is None else group_codes(groups, len(y))
    tasks = [(estimator, train) for estimator in estimators for train, _ in folds]
    predictions = (workers or Workers()).map(partial(_predict_all, X, y, codes, weights), tasks, stage)
    return np.reshape(predictions, (len(estimators), len(folds), len(y)))


def held_out(predictions: Floats, folds: Sequence[Fold]) -> Floats:
    """From one estimator's (folds, rows) predictions, each row's value in the fold that tested it; else NaN."""
    result = np.full(predictions.shape[1], np.nan)
    for predicted, (_, test) in zip(predictions, folds, strict=True):
        result[test] = predicted[test]
    return result


def trained_on(y: Floats, predictions: Floats, folds: Sequence[Fold]) -> tuple[Floats, Floats]:
    """Measured and predicted values of every fold's own training rows, end to end."""
    pairs = [(y[train], predicted[train]) for predicted, (train, _) in zip(predictions, folds, strict=True)]
    measured, predicted = np.concatenate(pairs, axis=1)
    return measured, predicted


def out_of_fold(
    estimator: Any,
    X: ArrayLike,
    y: ArrayLike,
    folds: Sequence[Fold],
    groups: ArrayLike | None = None,
    workers: Workers | None = None,
) -> Floats:
    """Each row, predicted by a copy of the estimator that was fitted without its fold."""
    return held_out(fold_predictions([estimator], X, y, folds, groups, workers)[0], folds)
