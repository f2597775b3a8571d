"""A finished liquid model from a table of measurements: fitted, calibrated, scored and described."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from propcast.errors import InputError
from propcast.learn.conformal import conformal_quantile, coverage
from propcast.liquids.conditions import refusals
from propcast.liquids.engine.evidence import fitted_curves, touchiness, unseen_scatter
from propcast.liquids.engine.model import LiquidModel
from propcast.liquids.engine.training import fit_structure
from propcast.liquids.engine.training_set import TrainingSet
from propcast.liquids.engine.validation import (
    ENOUGH_FOR_FACTOR,
    FEWEST_GROUPS,
    assign_folds,
    calibrate,
    conformal_factor,
    cross_validate,
    held_out_labs,
)  # fmt: skip
from propcast.liquids.measurements import Measurements
from propcast.properties import KIND_NAMES


def fit_measurements(
    measurements: Measurements, credits: Sequence[str] = (), hashes: Mapping[str, str] | None = None, folds: int = 5
) -> tuple[LiquidModel, pd.DataFrame]:
    """The shipped kind of model, and the held-out results behind its scores, indexed by row of the measurements.

    The model is for mixtures if any row is of one; pure liquids among them then help it learn.
    """
    property = measurements.property
    if not (measurements.value > 0).all():
        raise InputError(f"Every {property.label} must be a positive number; found {measurements.value.min():g}.")
    data = TrainingSet.of(measurements)
    if reason := next(filter(None, refusals(data.points.T[data.fitted], data.points.P[data.fitted])), None):
        raise InputError(reason)
    rows, trials = cross_validate(data, assign_folds(data, folds))
    fit = fit_structure(data)
    model = fit.model
    model.calibration = calibrate(trials)
    expected = fit.expected()
    model.fitted = fitted_curves(fit.data, expected, model.population)
    labs, lab_slopes = held_out_labs(fit.data, model, expected)
    unseen = unseen_scatter(fit.data) * touchiness(fit.data, expected)
    model.fitted.lab_variance += conformal_factor(labs.ratio, labs.family) ** 2 * unseen
    slopes = pd.concat([trial.slopes(model.calibration) for trial in trials], ignore_index=True)
    model.calibration.slope_errors[0] = conformal_factor(slopes.ratio, slopes.family)
    if lab_slopes.family.nunique() >= FEWEST_GROUPS:
        model.calibration.slope_errors[1] = conformal_quantile(lab_slopes.ratio, lab_slopes.family, highest=0.95)

    (coldest, _), (hottest, highest) = model.domain
    domain = {
        "liquids": f"{len(set(data.points.material[data.in_scope])):,} {KIND_NAMES[data.kind]}, {len(rows):,} points"
    }
    if property.form.with_T:
        domain |= {"T": f"{coldest:.0f} to {hottest:.0f} K", "P": f"up to {highest:.3g} MPa"}
    model.header |= {
        "domain": domain | {"elements": " ".join(model.header["elements"])},
        "scores": _scores(data, rows, labs, folds) | _slope_scores(slopes, lab_slopes, folds),
        "data": dict(hashes or {}),
        "credits": list(credits),
    }
    return model, rows


def _scores(data: TrainingSet, rows: pd.DataFrame, labs: pd.DataFrame, folds: int) -> dict[str, float | str]:
    relative = np.abs(np.expm1(rows.error))
    scores = {"median error %": 100 * relative.median(), "AARD %": 100 * relative.mean()}
    if data.property.logarithmic:
        scores["MAE of ln"] = rows.error.abs().mean()
    else:
        scores[f"MAE, {data.property.unit}"] = (relative * np.exp(data.points.y[rows.index])).mean()
    ratio = rows.error.abs() / rows.half_width
    scores["inside the 90 % interval, %"] = coverage(ratio <= 1, rows.family)
    for status, part in rows.groupby("status"):
        if part.family.nunique() >= ENOUGH_FOR_FACTOR:
            scores[f"inside when {status}, %"] = coverage(ratio[part.index] <= 1, part.family)
    if labs.family.nunique() >= ENOUGH_FOR_FACTOR:
        scores["inside when measured (a held-out lab), %"] = _held_out_coverage(labs, folds)
    split = f"{folds} folds by {'salt' if data.kind == 'il' else 'set of components'}"
    return {"split": split} | {name: float(f"{value:.3g}") for name, value in scores.items()}


def _slope_scores(slopes: pd.DataFrame, labs: pd.DataFrame, folds: int) -> dict[str, float]:
    """How often a series' slope against T is inside its interval, for a held-out liquid and for a held-out lab."""
    found = {"predicted": slopes.assign(family=pd.factorize(slopes.family)[0]), "measured": labs}
    return {
        f"slope inside when {status}, %": round(_held_out_coverage(rows, folds), 1)
        for status, rows in found.items()
        if rows.family.nunique() >= ENOUGH_FOR_FACTOR
    }


def _held_out_coverage(rows: pd.DataFrame, folds: int) -> float:
    """The percentage of `ratio`s under a bound that the other folds' families set."""
    fold = rows.family % folds
    bounds = {k: conformal_quantile(rows.ratio[fold != k], rows.family[fold != k]) for k in set(fold)}
    return coverage(rows.ratio <= fold.map(bounds), rows.family)
