"""How large the errors are, and how they are spread. An error is measured minus predicted, as in the papers."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from propcast.arrays import Floats
from propcast.errors import InputError
from propcast.learn import metrics

Predictions = Mapping[str, ArrayLike]
METRICS = {name.removesuffix(" %"): metric for name, metric in metrics.METRICS.items()}


def paired(y: ArrayLike, predicted: ArrayLike) -> tuple[Floats, Floats]:
    """Measured and predicted values as two flat arrays of one length."""
    measured, estimated = np.ravel(np.asarray(y, dtype=float)), np.ravel(np.asarray(predicted, dtype=float))
    if measured.size != estimated.size or not measured.size:
        raise InputError(f"Found {measured.size:,} measurements and {estimated.size:,} predictions. Give one of each.")
    if missing := np.count_nonzero(~np.isfinite(measured + estimated)):
        raise InputError(f"{missing:,} rows lack a finite measurement or prediction. Leave them out first.")
    return measured, estimated


def is_relative(y: ArrayLike) -> bool:
    """Whether errors in % mean anything: they do not for a quantity that reaches or crosses zero."""
    return bool(np.all(np.asarray(y, dtype=float) > 0))


def errors(y: ArrayLike, predicted: ArrayLike, relative: bool | None = None) -> Floats:
    """Each row's error: by default in % of the measurement if all are positive, otherwise in their unit.

    >>> errors([100, 200], [90, 210])
    array([10., -5.])
    """
    measured, estimated = paired(y, predicted)
    if is_relative(measured) if relative is None else relative:
        return 100 * metrics.relative_errors(measured, estimated)
    return measured - estimated


def model_scores(y: ArrayLike, predictions: Predictions) -> pd.DataFrame:
    """Every metric, one row per model."""
    rows = [metrics.scores(*paired(y, predicted)) for predicted in predictions.values()]
    return pd.DataFrame(rows, index=pd.Index(list(predictions), name="model"))


def error_histogram(y: ArrayLike, predicted: ArrayLike) -> pd.DataFrame:
    """Rows per bin of `errors`, centred on zero. The outermost bins also take the worst 1 %, however far out."""
    error = errors(y, predicted)
    reach = np.quantile(np.abs(error), 0.99, method="higher") or 1.0
    bins = min(41, 2 * round(error.size**0.5 / 2) + 3)
    rows, edges = np.histogram(np.clip(error, -reach, reach), bins, (-reach, reach))
    return pd.DataFrame({"from": edges[:-1], "to": edges[1:], "rows": rows})


def cumulative_frequency(y: ArrayLike, predictions: Predictions) -> pd.DataFrame:
    """For each share of the rows, the size of error that they stay within; one column per model.

    >>> float(cumulative_frequency([100] * 4, {"a": [101, 98, 103, 60]}).loc[75, "a"])
    3.0
    """
    shares = pd.RangeIndex(1, 101, name="% of rows")
    sizes = {name: np.abs(errors(y, predicted)) for name, predicted in predictions.items()}
    return pd.DataFrame({name: np.percentile(e, shares, method="inverted_cdf") for name, e in sizes.items()}, shares)


def taylor_statistics(y: ArrayLike, predictions: Predictions) -> pd.DataFrame:
    """Standard deviation, correlation with the measurements and centred RMSE (Taylor, 2001).

    The first row is the measurements themselves. A constant prediction has correlation 0.
    """
    rows = []
    for predicted in (y, *predictions.values()):
        measured, estimated = paired(y, predicted)
        spreads = measured.std() * estimated.std()
        covariance = np.mean((measured - measured.mean()) * (estimated - estimated.mean()))
        rows.append((estimated.std(), covariance / spreads if spreads else 0.0, (measured - estimated).std()))
    return pd.DataFrame(rows, pd.Index(["measured", *predictions], name="model"), ["sd", "correlation", "centred_rmse"])


def material_errors(materials: ArrayLike, y: ArrayLike, predictions: Predictions, metric: str = "AARD") -> pd.DataFrame:
    """The count of rows and one metric per model for each material, worst first by the first model."""
    names = pd.Series(np.asarray(materials))
    members = names.groupby(names, sort=False, dropna=False).indices
    table = pd.DataFrame({"rows": list(map(len, members.values()))}, pd.Index(list(members), name="material"))
    for name, predicted in predictions.items():
        measured, estimated = paired(y, predicted)
        table[name] = [METRICS[metric](measured[rows], estimated[rows]) for rows in members.values()]
    return table.sort_values(next(iter(predictions)), ascending=False, kind="stable")
