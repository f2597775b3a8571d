"""Fitting the heating-value model, and calibrating its intervals on studies that it has not seen."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from propcast.arrays import Floats, Mask
from propcast.fuels.elementwise import Contents, Values
from propcast.fuels.estimate import Estimate
from propcast.fuels.estimator import Constants, CorrectedFormula
from propcast.fuels.fit_network import Trend, fit_correction, fit_half_width, untrained
from propcast.fuels.fit_population import fit_population
from propcast.fuels.names import Fuel, Names
from propcast.fuels.network import FORMULA_PARTS, Network, feature_matrix, features
from propcast.fuels.notes import Notes
from propcast.fuels.parts import PROXIMATE
from propcast.fuels.population import Population
from propcast.fuels.report import UNNAMED
from propcast.learn.conformal import conformal_quantile
from propcast.learn.folds import make_folds
from propcast.prediction import COVERAGE

OUTSIDE = 0.003  # the share of fuels beyond each end of a content's range
# No ramp is narrower than this, in wt % or else in standard deviations. A steeper one would learn how a source rounds,
# or that it writes 0 for what it did not measure.
RESOLUTION = {"S": 0.5, "N": 0.4, "ash": 1.0, "sum": 0.5}
NARROWEST = 0.08
STUDY_WEIGHT = 0.25  # a study's n samples of one fuel each weigh n to the minus this
MOST_UNDONE = 0.7  # the share of the formula's rise with C or H that the correction may take back
SMALL_CLASS = 50  # cases
# Torrefied biomass and char from other laboratories scatter more than those of the few studies here.
CLASS_COVERAGE = {"torrefied biomass": 0.96, "char": 0.96}
# Two classes that are far commoner in use than here, and that an analysis alone hardly tells from wood and from char.
CLASS_WEIGHT = {"torrefied biomass": 2.0, "coal": 3.0}
TREND_COPIES = 2
TREND_SPREAD = {"C": 0.08, "H": 0.15, "ash": 0.3}  # relative; the trends are kept this far around the data
TREND_STEP = {"C": 1.0, "H": 0.3}  # wt %


class Inputs(NamedTuple):
    """The `parts` that a user may give, whether the fuel is `named` too, and the `weight` of that case in the fit."""

    parts: tuple[str, ...]
    named: bool
    weight: float


WHOLE = (*FORMULA_PARTS, "VM", "FC")
ULTIMATE, BOTH, TWO = "ultimate analysis", "both analyses", "C and H"
INPUTS = {
    ULTIMATE: Inputs(FORMULA_PARTS, named=False, weight=1.5),
    "ultimate analysis and name": Inputs(FORMULA_PARTS, named=True, weight=0.5),
    BOTH: Inputs(WHOLE, named=False, weight=1.0),
    "both analyses and name": Inputs(WHOLE, named=True, weight=0.5),
    TWO: Inputs(("C", "H"), named=False, weight=0.4),
    "proximate analysis": Inputs(PROXIMATE, named=False, weight=1.0),
    "proximate analysis and name": Inputs(PROXIMATE, named=True, weight=0.3),
    "name and ash": Inputs(("ash",), named=True, weight=0.15),
    "name": Inputs((), named=True, weight=0.1),
}
Folds = list[tuple[CorrectedFormula, pd.DataFrame]]


def fit_estimator(frame: pd.DataFrame, vocabulary: pd.DataFrame) -> CorrectedFormula:
    """Fit to `datasets.fuels.named()`. The heating values that were calculated are not used."""
    names = _names(frame, vocabulary)
    folds = [
        (_fit_values(frame.iloc[train], names), _cases(frame.iloc[test], names))
        for train, test in make_folds(len(frame), frame["block"].to_numpy())
    ]
    model = _fit_widths(_fit_values(frame, names), folds)
    return replace(model, constants=_calibrate(model, folds))


def cases(frame: pd.DataFrame, names: Names) -> pd.DataFrame:
    """Each fuel once for each of the INPUTS that it has, with the other parts blank and its name as `given_name`."""
    fuels = frame.assign(place=[names.find(name) for name in frame["fuel"]])
    found = []
    for label, (parts, named, weight) in INPUTS.items():
        rows = fuels.dropna(subset=list(parts)).assign(**dict.fromkeys(set(WHOLE) - set(parts), np.nan))
        found.append(rows.assign(inputs=label, weight=weight, given_name=rows["place"] if named else UNNAMED))
    return pd.concat(found, ignore_index=True)


def estimates(model: CorrectedFormula, rows: pd.DataFrame) -> Estimate:
    """The model's estimates for `cases`."""
    return model.estimate(_contents(rows), rows["given_name"].to_numpy(), Notes(len(rows)))


def _cases(frame: pd.DataFrame, names: Names) -> pd.DataFrame:
    return cases(frame[~frame["calculated"]], names)


def _contents(frame: pd.DataFrame, parts: tuple[str, ...] = WHOLE) -> Contents:
    return Contents({part: frame[part].to_numpy(float) for part in parts})


def _names(frame: pd.DataFrame, vocabulary: pd.DataFrame) -> Names:
    fuels = [
        Fuel(row.name, row.parent, list(filter(None, row.synonyms.split(";"))), 0) for row in vocabulary.itertuples()
    ]
    counts = Names(fuels).members(frame.dropna(subset="C")["fuel"]).sum(axis=1).tolist()
    return Names([fuel._replace(samples=count) for fuel, count in zip(fuels, counts, strict=True)])


def _seen(population: Population, given: Contents, fuel: Values) -> tuple[dict[str, Values], Floats]:
    """The network's features of analyses, by name and as its matrix."""
    complete, gaps = population.complete(given, fuel)
    seen = features(given, complete, fuel != UNNAMED)
    return seen, feature_matrix(seen, gaps.classes)[0]


def _fit_values(frame: pd.DataFrame, names: Names) -> CorrectedFormula:
    """The model without its intervals."""
    analysed = frame.dropna(subset="C")
    population = fit_population(analysed, names)
    ranges = np.quantile(analysed[list(FORMULA_PARTS)], [OUTSIDE, 1 - OUTSIDE], axis=0)
    ranges[0, [part not in ("C", "H") for part in FORMULA_PARTS]] = 0

    # Few coals come with a proximate analysis. Without more, every one that is rich in fixed carbon would mean a char.
    coals = analysed[names.members(analysed["fuel"])[names.find("coal")] & analysed["FC"].isna()]
    fixed = population.complete(_contents(coals), names.find("coal"))[1].expected["FC"]
    stand_ins = coals.assign(C=np.nan, FC=fixed, VM=100 - coals["ash"] - fixed)
    stand_ins = _cases(stand_ins, names).dropna(subset="FC")
    rows, constants = pd.concat([_cases(frame, names), stand_ins], ignore_index=True), Constants()
    seen, matrix = _seen(population, _contents(rows), rows["given_name"].to_numpy())
    trust = constants.trust(seen)
    study = rows.groupby(["block", "fuel", "inputs"])["weight"].transform("size")
    weights = (trust * rows["weight"] * study**-STUDY_WEIGHT).to_numpy()
    errors = (rows["HHV"].to_numpy() - seen["formula"]) / np.maximum(trust, 0.1)
    trend = _trend(population, rows[(trust > 0) & rows["C"].notna() & rows["O"].notna()])
    narrowest = [RESOLUTION.get(name, NARROWEST * np.std(values)) for name, values in seen.items()]
    network = fit_correction(untrained(matrix, narrowest), matrix, errors, weights, trend)
    return CorrectedFormula(names, population, network, ranges, constants)


def _trend(population: Population, frame: pd.DataFrame) -> Trend:
    """Analyses around the data, and the same with a little more C or H in place of O, which must give more heat."""
    random = np.random.default_rng(0)
    poorer = Contents({part: np.tile(values, TREND_COPIES) for part, values in _contents(frame).items()})
    rows = len(poorer["C"])
    for part, spread in TREND_SPREAD.items():
        change = np.minimum(poorer[part] * (random.lognormal(0, spread, rows) - 1), poorer["O"] / 2)
        poorer[part], poorer["O"] = poorer[part] + change, poorer["O"] - change
    richer, turn = Contents(poorer), random.integers(len(TREND_STEP), size=rows)
    for place, (part, step) in enumerate(TREND_STEP.items()):
        richer[part], richer["O"] = richer[part] + (turn == place) * step, richer["O"] - (turn == place) * step
    fuel = np.tile(frame["given_name"], TREND_COPIES)
    (before, poorer_matrix), (after, richer_matrix) = _seen(population, poorer, fuel), _seen(population, richer, fuel)
    return Trend(poorer_matrix, richer_matrix, -MOST_UNDONE * (after["formula"] - before["formula"]))


def _fit_widths(model: CorrectedFormula, folds: Folds) -> CorrectedFormula:
    """Fit the half-width to the held-out errors of ultimate analyses alone, and scale it in the same folds."""
    tests = [(fitted, test[test["O"].notna() & test["FC"].isna()]) for fitted, test in folds]
    errors = np.concatenate([abs(estimates(fitted, test).value - test["HHV"]) for fitted, test in tests])
    matrix = np.hstack([_seen(m.population, _contents(test), test["given_name"].to_numpy())[1] for m, test in tests])
    rows = pd.concat([test for _, test in tests])
    # Each class is to be covered, so a small one weighs more than its share.
    classes = model.population.classes[rows["place"]]
    weights = rows["weight"].to_numpy() / np.sqrt(np.bincount(classes, rows["weight"])[classes] + SMALL_CLASS)
    named = [fuel.name for fuel in model.names.fuels if not fuel.parent]
    weights *= np.array([CLASS_WEIGHT.get(name, 1) for name in named])[classes]
    levels = np.array([CLASS_COVERAGE.get(name, COVERAGE) for name in named])[classes]
    fold = np.repeat(np.arange(len(tests)), [len(test) for _, test in tests])

    def fitted_to(used: Mask) -> Network:
        count = model.population.class_count
        return fit_half_width(model.network, matrix[:, used], count, errors[used], weights[used], levels[used])

    widths = np.concatenate([fitted_to(fold != number)(matrix[:, fold == number])[1] for number in range(len(tests))])
    network = fitted_to(fold >= 0)
    network.bias[-1] += np.log(conformal_quantile((errors / widths)[levels == COVERAGE]))
    return replace(model, network=network)


def _calibrate(model: CorrectedFormula, folds: Folds) -> Constants:
    """The multiples of the gaps' deviations at which held-out intervals cover 90 %, and the relative errors."""
    gapless = replace(model, constants=replace(model.constants, unnamed_gaps=0, named_gaps=0))
    unnamed, named, hydrogen = [], [], []
    for fitted, test in folds:
        rows = test[test["C"].isna()]
        deviation = fitted.population.complete(_contents(rows), rows["given_name"].to_numpy())[1].heat_deviation
        error = estimates(fitted, rows).value - rows["HHV"].to_numpy()
        needed = np.sqrt(np.maximum(error**2 - estimates(gapless, rows).margin ** 2, 0)) / deviation
        unnamed.append(needed[rows["given_name"] == UNNAMED])
        named.append(needed[rows["given_name"] != UNNAMED])

        rows = test[test["inputs"] == ULTIMATE]
        complete, gaps = fitted.population.complete(_contents(rows, ("HHV",)), UNNAMED)
        hydrogen.append(np.abs(complete["H"] - rows["H"].to_numpy()) / gaps.hydrogen_deviation)
    # No multiple is under 1, or the interval would not reach across both of two fuels that the analysis allows.
    multiples = [max(conformal_quantile(np.concatenate(scores)), 1.0) for scores in (unnamed, named, hydrogen)]
    calibrated = dict(zip(("unnamed_gaps", "named_gaps", "hydrogen_gaps"), multiples, strict=True))
    rows = pd.concat([test.assign(error=abs(estimates(fitted, test).value - test["HHV"])) for fitted, test in folds])
    errors = rows.pivot_table("error", "sample", "inputs")

    def relative(inputs: str) -> float:
        return float(errors[inputs].mean() / errors.loc[errors[inputs].notna(), ULTIMATE].mean())

    # However few the fuels with both analyses, more input is not to widen the interval.
    return replace(model.constants, **calibrated, with_both=min(relative(BOTH), 0.999), without_ash=relative(TWO))
