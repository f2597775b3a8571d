"""Held-out predictions of the heating-value model, for each set of inputs that a user may have."""

import numpy as np
import pandas as pd

from propcast.fuels.fit import cases, estimates, fit_estimator
from propcast.learn.folds import make_folds
from propcast.prediction import EXTRAPOLATED, PREDICTED

CLASS_SCORE = "R² from both analyses, with whole fuel classes held out"


def held_out(frame: pd.DataFrame, vocabulary: pd.DataFrame, by: str = "sample", folds: int = 5) -> pd.DataFrame:
    """Each fuel with `inputs`, `value`, `low`, `high` and `status`, from a model fitted without its `by` group.

    The folds are of equal size in analyses, ultimate or proximate. Inputs without FC are all scored on the one set of
    ultimate analyses, so that their figures compare.
    """
    results, groups = [], np.r_[frame.loc[~frame["compiled"], by], frame.loc[frame["FC"].notna(), by]]
    for _, test in make_folds(len(groups), groups, folds):
        tested = frame[by].isin(groups[test])
        model = fit_estimator(frame[~tested], vocabulary)
        rows = cases(frame[tested], model.names)
        rows = rows[rows["FC"].notna() | ~rows["compiled"]]
        found = estimates(model, rows)
        status = np.where(found.outside, EXTRAPOLATED, PREDICTED)
        results.append(rows.assign(value=found.value, low=found.low, high=found.high, status=status))
    return pd.concat(results, ignore_index=True)


def summary(results: pd.DataFrame, by: str | list[str]) -> pd.DataFrame:
    """The rows, MAE, mean half-width (both in MJ/kg) and % of measurements inside the interval, for each group."""
    scores = {
        "MAE": (results["value"] - results["HHV"]).abs(),
        "half-width": (results["high"] - results["low"]) / 2,
        "inside %": 100.0 * results["HHV"].between(results["low"], results["high"]),
    }
    groups = results.assign(**scores).groupby(by, sort=False)
    return groups.size().to_frame("rows").join(groups[list(scores)].mean())
