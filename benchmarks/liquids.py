"""Accuracy of the liquid models on held-out liquids, beside baselines on the same folds.

    python benchmarks/liquids.py [il-viscosity des-density ...]

Needs the public data and the `benchmark` extra. All models take about 12 minutes.
"""

import sys

import lightgbm_baseline
import numpy as np
import pandas as pd
from scipy.optimize import least_squares

import propcast
from propcast.liquids.engine.estimate import evaluate
from propcast.liquids.engine.model import Calibration
from propcast.liquids.engine.training import Measurements, train
from propcast.liquids.engine.validation import Trial, assign_folds, coverage, cross_validate
from propcast.physics.sound import peyrovedin
from propcast.properties import PROPERTIES
from propcast.rebuild.liquids import training_data
from propcast.studies.viscosity_liquids import LIQUIDS


def score(declared, rows, error):
    if declared.logarithmic:
        return f"{rows[error].abs().mean():.3f} in ln"
    if declared.unit == "K":
        return f"{(np.expm1(rows[error]) * rows.value).abs().mean():.1f} K"
    return f"{percent(rows[error]).mean():.2f} %"


def percent(errors):
    return 100 * np.abs(np.expm1(errors))


def compare(label, declared, rows):
    ours, theirs, mean = (score(declared, rows, error) for error in ("error", "lightgbm", "mean"))
    inside = rows.error.abs() / rows.half_width
    print(f"  {label}: {rows.material.nunique():,} liquids; propcast {ours}, LightGBM {theirs}, the mean {mean}")
    print(
        f"    inside the interval: {coverage(inside, rows.family):.0f} % of liquids, {(inside <= 1).mean():.0%} of rows"
    )


def held_out(data, frame, fold):
    rows = frame.assign(lightgbm=lightgbm_baseline.held_out_errors(data, fold), y=data.points.y, fold=fold)[fold >= 0]
    rows["mean"] = rows.fold.map({k: rows.y[rows.fold != k].mean() for k in set(rows.fold)}) - rows.y
    return rows.join(cross_validate(data, fold)[0])


def salts(declared, rows):
    """The salts that ILBERT alone has are the less studied ones, and the nearest to what users ask about."""
    ilthermo = rows.source == "ilthermo"
    if ilthermo.any() and (further := ~rows.material.isin(rows.material[ilthermo]) & (rows.source == "ilbert")).any():
        compare("ILThermo's 1:1 salts", declared, rows[ilthermo & (rows.material.str.count(r"\.") == 1)])
        compare("salts that only ILBERT has", declared, rows[further])
        if rows.doubtful.any():
            compare("of those, the ones not marked doubtful", declared, rows[further & ~rows.doubtful])
            one_point("only ILBERT's salts", rows[further])


def one_point(label, rows):
    rows = rows.dropna(subset="sharp_error")
    own = rows[rows.same_sample]
    print(f"  one point near 298 K, {label}: MAE of ln at other T {rows.error.abs().mean():.3f} ->", end=" ")
    print(
        f"{own.sharp_error.abs().mean():.3f} in the same sound series, {rows.sharp_error.abs().mean():.3f} in all;",
        end=" ",
    )
    print(f"{coverage(own.sharp_error.abs() / own.sharp_width, own.family):.0f} % inside")


def pressure_effect(rows):
    """ln(η(P)/η(0.1)) against the same lab's point at ambient pressure and the same T."""
    rows = rows.assign(near=rows["T"].round())
    ambient = rows[rows.P < 1].groupby(["material", "lab", "near"])[["y", "error"]].mean()
    rows = rows[rows.P > 1].join(ambient.add_suffix("0"), on=ambient.index.names, how="inner")
    effect, errors = rows.y - rows.y0, []
    for k in set(rows.fold):
        others = rows.fold != k
        errors += list((rows.P * (effect * rows.P)[others].sum() / (rows.P[others] ** 2).sum() - effect)[~others])
    print(
        f"  pressure effect, {rows.material.nunique()} salts: MAE {(rows.error - rows.error0).abs().mean():.3f},",
        end=" ",
    )
    print(f"one coefficient for all {np.abs(errors).mean():.3f}")


def measured_salts(data, frame):
    """Random 80/20 rows of the viscosity paper's liquids, against a VFT curve with a pressure term for each."""
    ours = frame.material.isin([propcast.resolve(name).smiles for name in LIQUIDS]) & (frame.source == "ilthermo")
    for seed in (1, 2, 3):
        test = ours & (np.random.default_rng(seed).random(len(frame)) < 0.2)
        model, tested = train(data.select(~test.to_numpy())), data.select(test.to_numpy())
        points = tested.points
        value = evaluate(model.form, model.curves(tested.materials), model.domain, points.material, points.T, points.P)
        errors = percent(value[0] - points.y)
        by_curve = percent(
            np.concatenate([own_vft(rows, test[rows.index]) for _, rows in frame[ours].groupby("material")])
        )
        print(f"  the paper's liquids, random rows, seed {seed}: mean {errors.mean():.2f} %, median", end=" ")
        print(f"{np.median(errors):.2f} %; a curve per liquid {by_curve.mean():.2f} %, {np.median(by_curve):.2f} %")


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


def component_sets(data, frame):
    """DESignSolvents' rows in its authors' split, where a mixture with water is another set than the dry one."""
    sets = [" + ".join(part.smiles for part in material.components) for material in data.given]
    rows = held_out(data, frame, assign_folds(data, 5, sets)).query("source == 'designsolvents-ml'")
    for label, part in (("all", rows), ("not doubtful", rows[~rows.doubtful])):
        y = part.y if data.declared.logarithmic else part.value
        errors = (part[e] if data.declared.logarithmic else np.expm1(part[e]) * y for e in ("error", "lightgbm"))
        ours, theirs = (1 - (error**2).mean() / y.var(ddof=0) for error in errors)
        print(f"  DESignSolvents, {label} ({len(part):,} rows): R² {ours:.3f}, LightGBM {theirs:.3f}")


def sound_by_pair(data, frame):
    """Leave out each pair of components, with every mixture that contains both."""
    parts = pd.Series([frozenset(material.components) for material in data.given])
    binary = (parts.map(len) == 2).to_numpy()

    def left_out(pair):
        error = Trial(data, parts.map(pair.issubset).to_numpy()).results(Calibration.neutral()).error
        return error[parts[error.index] == pair]

    errors = pd.concat(map(left_out, parts[binary].unique()))
    rows, materials = frame[binary], data.given[binary]
    critical = [propcast.critical_properties(material) for material in materials]
    M, Vc, omega = np.array([(m.molar_mass, c.Vc, c.omega) for m, c in zip(materials, critical, strict=True)]).T
    correlation = percent(np.log(peyrovedin(rows["T"], M, Vc, omega) / rows.value))
    ours = percent(errors).mean()
    print(f"  each pair left out, {len(errors)} points: {ours:.2f} %, Peyrovedin {correlation.mean():.2f} %")
    fitted = percent(np.log(propcast.predict(materials, "speed_of_sound", rows["T"]).value / rows.value))
    print(f"  the shipped model on these points: median {fitted.median():.3f} %")


def main():
    for kind in ("il", "des"):
        for name, declared in PROPERTIES.items():
            model = f"{kind}-{name.replace('_', '-')}"
            if kind not in declared.kinds or (sys.argv[1:] and model not in sys.argv):
                continue
            print(model, flush=True)
            frame = training_data(kind, name).frame
            data = Measurements.from_frame(declared, frame)
            rows = held_out(data, frame, assign_folds(data, 5))
            compare("all", declared, rows)
            if kind == "il":
                salts(declared, rows)
            if model == "il-viscosity":
                one_point("all salts", rows)
                pressure_effect(rows)
                measured_salts(data, frame)
            if model in ("des-viscosity", "des-density"):
                compare("not doubtful", declared, rows[~rows.doubtful])
                component_sets(data, frame)
            if model == "des-speed-of-sound":
                sound_by_pair(data, frame)


if __name__ == "__main__":
    main()
