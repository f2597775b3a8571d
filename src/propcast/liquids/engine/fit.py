"""A finished liquid model from a table of measurements: fitted, calibrated, scored and described."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from propcast.errors import InputError
from propcast.liquids.conditions import refusals
from propcast.liquids.engine.model import LiquidModel
from propcast.liquids.engine.training import Measurements, train, unseen_scatter
from propcast.liquids.engine.validation import (
    ENOUGH_FOR_FACTOR,
    assign_folds,
    calibrate,
    conformal_factor,
    coverage,
    cross_validate,
    held_out_labs,
)  # fmt: skip
from propcast.properties import KIND_NAMES, find_property


def fit_liquid_model(
    property: str,
    frame: pd.DataFrame,
    credits: Sequence[str] = (),
    hashes: Mapping[str, str] | None = None,
    folds: int = 5,
) -> LiquidModel:
    """Fit the shipped kind of model. The frame has the columns material, T (K), P (MPa) and value.

    An optional column `lab` tells who measured a row, and `doubtful` marks rows not to be trusted. The model is for
    mixtures if any row is of one; pure liquids among them then help it learn.
    """
    return fit_and_test(property, frame, credits, hashes, folds)[0]


def fit_and_test(
    property: str, frame: pd.DataFrame, credits: Sequence[str], hashes: Mapping[str, str] | None, folds: int
) -> tuple[LiquidModel, pd.DataFrame]:
    """The model, and the held-out results behind its scores, indexed by position in the frame."""
    declared = find_property(property)
    if not (frame["value"] > 0).all():
        raise InputError(f"Every {declared.label} must be a positive number; found {frame['value'].min():g}.")
    data = Measurements.from_frame(declared, frame)
    if data.kind not in declared.kinds:
        raise InputError(f"There is no {declared.label} model for {KIND_NAMES[data.kind]}.")
    if reason := next(filter(None, refusals(data.points.T, data.points.P)), None):
        raise InputError(reason)
    rows, trials = cross_validate(data, assign_folds(data, folds))
    model = train(data)
    model.calibration = calibrate(trials)
    fitted = data.select(data.fitted)
    labs = held_out_labs(fitted, model)
    model.own.floor += conformal_factor(labs.ratio, labs.family) ** 2 * unseen_scatter(fitted)

    (coldest, _), (hottest, highest) = model.domain
    domain = {"liquids": f"{len(set(data.given[data.in_scope])):,} {KIND_NAMES[data.kind]}, {len(rows):,} points"}
    if declared.form.with_T:
        domain |= {"T": f"{coldest:.0f} to {hottest:.0f} K", "P": f"up to {highest:.3g} MPa"}
    model.header |= {
        "domain": domain | {"elements": " ".join(model.header["elements"])},
        "scores": _scores(data, rows, labs, folds),
        "data": dict(hashes or {}),
        "credits": list(credits),
    }
    return model, rows


def _scores(data: Measurements, rows: pd.DataFrame, labs: pd.DataFrame, folds: int) -> dict[str, float | str]:
    relative = np.abs(np.expm1(rows.error))
    scores = {"median error %": 100 * relative.median(), "AARD %": 100 * relative.mean()}
    if data.declared.logarithmic:
        scores["MAE of ln"] = rows.error.abs().mean()
    else:
        scores[f"MAE, {data.declared.unit}"] = (relative * np.exp(data.points.y[rows.index])).mean()
    ratio = rows.error.abs() / rows.half_width
    scores["inside the 90 % interval, %"] = coverage(ratio, rows.family)
    for status, part in rows.groupby("status"):
        if part.family.nunique() >= ENOUGH_FOR_FACTOR:
            scores[f"inside when {status}, %"] = coverage(ratio[part.index], part.family)
    if labs.family.nunique() >= ENOUGH_FOR_FACTOR:
        fold, held = labs.family % folds, labs.ratio.copy()
        for k in range(folds):
            held[fold == k] /= conformal_factor(labs.ratio[fold != k], labs.family[fold != k])
        scores["inside when measured (a held-out lab), %"] = coverage(held, labs.family)
    split = f"{folds} folds by {'salt' if data.kind == 'il' else 'set of components'}"
    return {"split": split} | {name: float(f"{value:.3g}") for name, value in scores.items()}
