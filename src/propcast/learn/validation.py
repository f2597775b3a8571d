"""Fitting an estimator to each fold, and predicting each row from the other folds."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import clone
from sklearn.utils.validation import has_fit_parameter

from propcast.arrays import Floats, Indices
from propcast.learn.folds import Fold, group_codes
from propcast.learn.parallel import Workers


def fit_rows(
    X: Floats,
    y: Floats,
    groups: ArrayLike | None,
    task: tuple[Any, Indices],
    weights: Floats | None = None,
    validation: tuple[Floats, Floats] | None = None,
) -> Any:
    """A copy of any scikit-learn regressor fitted to some rows, with whichever of the other arguments it takes."""
    estimator, rows = task
    by_row = {"groups": groups, "sample_weight": weights}
    extras: dict[str, Any] = {name: np.asarray(values)[rows] for name, values in by_row.items() if values is not None}
    extras |= {} if validation is None else {"validation": validation}
    taken = {name: values for name, values in extras.items() if has_fit_parameter(estimator, name)}
    return clone(estimator).fit(X[rows], y[rows], **taken)


def _predict_all(
    X: Floats, y: Floats, groups: ArrayLike | None, weights: Floats | None, task: tuple[Any, Indices]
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
