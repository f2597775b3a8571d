"""What the inputs are like, and how much each matters to a model."""

from collections.abc import Sequence
from functools import reduce
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from propcast.learn.metrics import fit_error

PERMUTED_ROWS = 2_000


def data_summary(frame: pd.DataFrame) -> pd.DataFrame:
    """Count, range, centre, spread and shape of each numeric column."""
    measures = ["count", "min", "median", "mean", "max", "std", "skew", "kurt"]
    summary = pd.DataFrame(frame).select_dtypes("number").agg(measures).T.astype({"count": int})
    return summary.rename(columns={"count": "rows", "std": "sd", "kurt": "excess kurtosis"}).rename_axis("column")


def pearson_matrix(frame: pd.DataFrame) -> pd.DataFrame:
    """Pearson's correlation between each pair of numeric columns."""
    return pd.DataFrame(frame).corr(numeric_only=True)


def relevancy_factors(X: ArrayLike, predicted: ArrayLike) -> pd.Series:
    """The correlation of each input with the model's output (Eq. 48 of the viscosity paper); 0 for a constant."""
    inputs = pd.DataFrame(X)
    with np.errstate(invalid="ignore", divide="ignore"):
        factors = inputs.corrwith(pd.Series(np.ravel(predicted), inputs.index))
    return factors.fillna(0.0).rename("relevancy").rename_axis("input")


def garson_importance(weights: Sequence[ArrayLike], names: Sequence[str] | None = None) -> pd.Series:
    """Each input's share, in %, of a network's absolute weights (Garson, 1991; Eq. 15 of the DES paper).

    `weights` holds one (from, to) matrix per layer, as `coefs_` does. Each neuron shares itself among those
    that feed it, so the shares of a deep network are the product of its layers' shares.

    >>> garson_importance([[[3.0, 1.0], [-1.0, 1.0]], [[1.0], [-1.0]]]).tolist()
    [62.5, 37.5]
    """
    sizes = [np.abs(np.asarray(layer, dtype=float)) for layer in weights]
    shares = [layer / np.maximum(layer.sum(axis=0), np.finfo(float).tiny) for layer in sizes]
    importance = reduce(np.matmul, shares).sum(axis=1)
    return pd.Series(100 * importance / importance.sum(), names, name="importance").rename_axis("input")


def permutation_importance(model: Any, X: ArrayLike, y: ArrayLike, repeats: int = 5, seed: int = 0) -> pd.DataFrame:
    """The rise in RMSE when one input is shuffled: its mean and sd over `repeats`, on at most 2,000 rows.

    `model` needs only `predict`, which scikit-learn's function of this name does not accept. One with `log_target`
    is scored on ln y.
    """
    random = np.random.default_rng(seed)
    inputs = pd.DataFrame(X)
    rows = random.permutation(len(inputs))[:PERMUTED_ROWS]
    inputs, measured = inputs.iloc[rows], np.ravel(y)[rows]

    def error(table: pd.DataFrame) -> float:
        predicted = model.predict(table if hasattr(X, "columns") else table.to_numpy())
        return fit_error(measured, predicted, getattr(model, "log_target", False))

    shuffled = np.empty((inputs.shape[1], repeats))
    for column, repeat in np.ndindex(shuffled.shape):
        table = inputs.copy()
        table.isetitem(column, random.permutation(inputs.iloc[:, column]))
        shuffled[column, repeat] = error(table)
    rise = shuffled - error(inputs)
    return pd.DataFrame({"mean": rise.mean(axis=1), "sd": rise.std(axis=1)}, inputs.columns).rename_axis("input")
