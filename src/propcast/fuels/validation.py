"""Held-out predictions of the heating-value model, for each set of inputs that a user may have."""

import numpy as np
import pandas as pd

from propcast.fuels.fit import contents, fit_fuel_model
from propcast.fuels.notes import Notes
from propcast.fuels.sums import PROXIMATE, TOLERANCE, ULTIMATE
from propcast.learn.validation import make_folds
from propcast.prediction import EXTRAPOLATED, PREDICTED

CLASS_SCORE = "R² from both analyses, with whole fuel classes held out"


def held_out(ultimate: pd.DataFrame, proximate: pd.DataFrame, by: str = "sample", folds: int = 5) -> pd.DataFrame:
    """Each fuel with `inputs`, `value`, `low`, `high` and `status`, from a model fitted without its `by` group.

    A fuel in both frames is held out of both at once.
    """
    groups = pd.concat([ultimate[by], proximate[by]]).to_numpy()
    results = []
    for _, test in make_folds(len(groups), groups, folds):
        in_ultimate, in_proximate = (frame[by].isin(groups[test]) for frame in (ultimate, proximate))
        model = fit_fuel_model(ultimate[~in_ultimate], proximate[~in_proximate], {})
        whole = (proximate.filter(ULTIMATE).sum(axis=1, skipna=False) - 100).abs() <= TOLERANCE
        for frame, parts in (
            (ultimate[in_ultimate], ULTIMATE),
            (ultimate[in_ultimate], ("C", "H")),
            (proximate[in_proximate], PROXIMATE),
            (proximate[in_proximate & whole], (*ULTIMATE, "VM", "FC")),
        ):
            found = model.estimate(contents(frame.filter(parts)), Notes(len(frame)))
            status = np.where(found.outside, EXTRAPOLATED, PREDICTED)
            results.append(
                frame.assign(inputs=found.inputs, value=found.value, low=found.low, high=found.high, status=status)
            )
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
