"""Accuracy of the ionic liquids' models on held-out salts, beside LightGBM on the same folds.

    python benchmarks/liquids.py [viscosity density ...]

Needs the public data and the `benchmark` extra. All properties take about 8 minutes.
"""

from dataclasses import replace

import figures
import lightgbm_baseline
import numpy as np
import pandas as pd
from scipy.optimize import least_squares

import propcast
from propcast import datasets
from propcast.learn.conformal import coverage
from propcast.liquids.engine.ceilings import below
from propcast.liquids.engine.storage import has_shipped, shipped
from propcast.liquids.engine.training import train
from propcast.liquids.engine.training_set import TrainingSet
from propcast.liquids.engine.validation import Trial, assign_folds, calibrate, cross_validate
from propcast.properties import DENSITY, MELTING_POINT, PROPERTIES, VISCOSITY
from propcast.rebuild.liquids import coldest_as_liquid
from propcast.studies.viscosity_liquids import LIQUIDS

FOLDS = 5


def load(property):
    found = datasets.load(f"il-{property.name.replace('_', '-')}")
    data = TrainingSet.of(found.measurements)
    return data, found.frame.assign(y=data.points.y, fold=assign_folds(data, FOLDS))


def score(property, rows, error):
    """The mean absolute error: of the logarithm, in K or in per cent, as is usual for the property."""
    if property.logarithmic:
        return rows[error].abs().mean()
    if property.unit == "K":
        return (np.expm1(rows[error]) * rows.value).abs().mean()
    return percent(rows[error]).mean()


def percent(errors):
    return 100 * np.abs(np.expm1(errors))


def compare(property, rows):
    inside = rows.error.abs() <= rows.half_width
    errors = {name: score(property, rows, name) for name in ("error", "lightgbm")}
    covered = {"inside": coverage(inside, rows.family), "rows_inside": 100 * inside.mean()}
    return {"salts": rows.material.nunique(), **errors, **covered, "percent": percent(rows.error).mean()}


def little_studied(save, property, rows):
    """The salts that ILBERT alone has are the nearest to what users ask about."""
    further = rows[(rows.source == "ilbert").groupby(rows.material).transform("all")]
    if property in (VISCOSITY, DENSITY):
        save("ilbert", **compare(property, further))
    if property == VISCOSITY:
        save("ilbert undoubted", **compare(property, further[~further.doubtful]))
        save("one point ilbert", **one_point(further))
        save("one point", **one_point(rows))


def one_point(rows):
    """The error of ln y at other temperatures, before and after one point near 298 K is given."""
    rows = rows.dropna(subset="updated_error")
    own = rows[rows.same_sample]
    errors = {"before": rows.error, "after": rows.updated_error, "same_series": own.updated_error}
    inside = coverage(own.updated_error.abs() <= own.updated_width, own.family)
    return {name: error.abs().mean() for name, error in errors.items()} | {"inside": inside}


def by_status(save, property):
    """The coverage that the shipped model's header states, as `propcast models` prints it."""
    scores = shipped("il", property.name).header["scores"]
    save("shipped", **{s: scores.get(f"inside when {s}, %") for s in ("predicted", "extrapolated")})
    save("shipped", measured=scores.get("inside when measured (a held-out lab), %"))


def wholly_new(data, rows, trials):
    """The guide too is fitted without the fold, so nothing is known of a held-out salt."""
    guide_data, guide_rows = load(data.guide.property)
    results = []
    for k in range(FOLDS):
        guide = train(guide_data.select((guide_rows.fold != k).to_numpy()), data.guide.calibration)
        trial = Trial(replace(data, guide=guide), (rows.fold == k).to_numpy())
        results.append(trial.results(calibrate(trials[:k] + trials[k + 1 :])))
    return compare(data.property, rows.assign(**pd.concat(results)))


def known_as_liquid(save, data, rows, trials):
    """Melting points of held-out salts whose other properties were measured on the liquid."""
    coldest, results = coldest_as_liquid(), []
    for trial in trials:
        curves = trial.curves(calibrate([other for other in trials if other is not trial]))[trial.points.material]
        T = np.array([coldest.get(material, np.inf) for material in data.given[trial.rows]])
        lowered = below(curves, T, data.constants.z)
        found = {
            "error": lowered.parameters[:, 0] - trial.points.y,
            "half_width": data.constants.z * lowered.level_spread,
        }
        results.append(pd.DataFrame(found, trial.rows)[np.isfinite(T)])
    found = pd.concat(results)
    save("liquids", **compare(data.property, rows.loc[found.index]))
    save("known liquids", **compare(data.property, rows.loc[found.index].assign(**found)))


def pressure_effect(rows):
    """ln(η(P)/η(0.1)) against the same lab's point at ambient pressure and the same T."""
    rows = rows.assign(near=rows["T"].round())
    ambient = rows[rows.P < 1].groupby(["material", "lab", "near"])[["y", "error"]].mean()
    rows = rows[rows.P > 1].join(ambient.add_suffix("0"), on=ambient.index.names, how="inner")
    effect, errors = rows.y - rows.y0, []
    for k in set(rows.fold):
        others = rows.fold != k
        errors += list((rows.P * (effect * rows.P)[others].sum() / (rows.P[others] ** 2).sum() - effect)[~others])
    ours = (rows.error - rows.error0).abs().mean()
    return {"salts": rows.material.nunique(), "error": ours, "one_coefficient": np.abs(errors).mean()}


def measured_salts(data, frame):
    """Random 80/20 rows of the viscosity paper's liquids, against a VFT curve with a pressure term for each."""
    ours = frame.material.isin([propcast.resolve(name).smiles for name in LIQUIDS]) & (frame.source == "ilthermo")
    test = ours & (np.random.default_rng(1).random(len(frame)) < 0.2)
    model = train(data.select(~test.to_numpy()), shipped("il", data.property.name).calibration)
    tested = data.select(test.to_numpy())
    points = tested.points
    errors = percent(model.evaluate(model.curves(tested.materials), points.material, points.T, points.P)[0] - points.y)
    by_curve = percent(np.concatenate([own_vft(rows, test[rows.index]) for _, rows in frame[ours].groupby("material")]))
    return {
        "mean": errors.mean(),
        "median": np.median(errors),
        "vft_mean": by_curve.mean(),
        "vft_median": np.median(by_curve),
    }


def own_vft(rows, test):
    T, P, y, start = (
        rows["T"].to_numpy(),
        rows.P.to_numpy(),
        np.log(rows.value.to_numpy()),
        np.array([-2, 8, 1.65, 1.5]),
    )

    def errors(p):
        return p[0] + (100 * p[1] + p[3] * P) / (T - 100 * p[2]) - y

    fit = least_squares(lambda p: np.r_[errors(p)[~test], 1e-3 * (p - start)], start, loss="soft_l1", f_scale=0.03)
    return errors(fit.x)[test]


def held_out(save, property):
    data, rows = load(property)
    results, trials = cross_validate(data, rows.fold.to_numpy())
    rows = rows.join(results).assign(lightgbm=lightgbm_baseline.held_out_errors(data, rows.fold.to_numpy()))
    save("all", **compare(property, rows))
    if data.set_aside.any():
        save("audited", **compare(property, rows[~data.set_aside]))
    by_status(save, property)
    little_studied(save, property, rows)
    if data.guide:
        save("wholly new", **wholly_new(data, rows, trials))
    if property == MELTING_POINT:
        known_as_liquid(save, data, rows, trials)
    if property == VISCOSITY:
        save("pressure", **pressure_effect(rows))
        save("paper", **measured_salts(data, rows))


if __name__ == "__main__":
    for name in figures.chosen([name for name in PROPERTIES if has_shipped("il", name)]):
        with figures.saving("liquids", name) as save:
            held_out(save, PROPERTIES[name])
