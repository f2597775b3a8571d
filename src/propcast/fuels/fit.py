"""Fitting the heating-value model, and calibrating its intervals on studies that it has not seen."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from propcast.arrays import Floats, Mask
from propcast.fuels.correction import FORMULA_PARTS, Correction, Features, features
from propcast.fuels.elementwise import Contents, Values
from propcast.fuels.estimate import Estimate
from propcast.fuels.estimator import Constants, CorrectedFormula
from propcast.fuels.fit_correction import Trend, fit_correction, fit_half_width, untrained
from propcast.fuels.fit_population import fit_population
from propcast.fuels.names import Fuel, Names
from propcast.fuels.notes import Notes
from propcast.fuels.parts import PROXIMATE
from propcast.fuels.population import Population
from propcast.fuels.report import UNNAMED
from propcast.learn.conformal import conformal_quantile
from propcast.learn.folds import make_folds
from propcast.prediction import COVERAGE

OUTSIDE = 0.003  # the share of fuels beyond each end of a content's range
MOST_COAL_HYDROGEN = 6.5  # wt %, ash-free. Oils and plastics are too few and far apart to be given centres.
STUDY_WEIGHT = 0.25  # a study's n samples of one fuel each weigh n to the minus this
# Torrefied biomass and char come from few studies, so a new study scatters more than those that set their widths.
CLASS_COVERAGE = {"torrefied biomass": 0.95, "char": 0.985}
# So many wt % more of a part, in place of another, are worth about 0.2 MJ/kg, and must give at least LEAST_RISE.
TRENDS = {("C", "O"): 0.45, ("H", "O"): 0.16, ("FC", "VM"): 1.0}
LEAST_RISE = 0.03  # MJ/kg
TREND_PAIRS = 1000  # for each trend
TREND_SPREAD = {"C": 0.06, "H": 0.2, "FC": 0.3}  # relative; the trends are kept this far around the data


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


def _seen(population: Population, given: Contents, fuel: Values) -> tuple[Features, Floats]:
    """The features of analyses, and their matrix."""
    complete, gaps = population.complete(given, fuel)
    seen = features(given, complete, fuel != UNNAMED)
    return seen, seen.matrix(gaps.classes)[0]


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
    study = rows.groupby(["block", "fuel", "inputs"])["weight"].transform("size")
    weights = (rows["weight"] * study**-STUDY_WEIGHT).to_numpy()
    trust, errors = constants.trust(seen), rows["HHV"].to_numpy() - seen.formula
    trend = _trend(population, constants, rows[trust > 0])
    covered = (trust > 0) | (seen.coordinates["H daf"] < MOST_COAL_HYDROGEN)
    correction = fit_correction(untrained(matrix[:, covered]), matrix, trust, errors, weights, trend)
    return CorrectedFormula(names, population, correction, ranges, constants)


def _trend(population: Population, constants: Constants, rows: pd.DataFrame) -> Trend:
    """Analyses around the data, and the same with a little more C, H or fixed carbon, which must give more heat."""
    random, poorer, richer = np.random.default_rng(0), [], []
    for (part, other), step in TRENDS.items():
        suited = rows["C"].isna() & rows["FC"].notna() if part == "FC" else rows["C"].notna()
        near = rows[suited].sample(TREND_PAIRS, replace=True, random_state=random).reset_index(drop=True)
        for varied, rest in TRENDS:
            change = near[varied] * (random.lognormal(0, TREND_SPREAD[varied], len(near)) - 1)
            near = _exchanged(near, varied, rest, np.minimum(change, near[rest].fillna(np.inf) / 2))
        poorer.append(near)
        richer.append(_exchanged(near, part, other, step))
    (before, poorer_matrix), (after, richer_matrix) = (
        _seen(population, _contents(side), side["given_name"].to_numpy()) for side in map(pd.concat, (poorer, richer))
    )
    least_change = LEAST_RISE - (after.formula - before.formula)
    return Trend(poorer_matrix, richer_matrix, constants.trust(before), constants.trust(after), least_change)


def _exchanged(rows: pd.DataFrame, part: str, other: str, amount: Values) -> pd.DataFrame:
    return rows.assign(**{part: rows[part] + amount, other: rows[other] - amount})


def _fit_widths(model: CorrectedFormula, folds: Folds) -> CorrectedFormula:
    """Fit the half-width to the held-out errors of ultimate analyses alone, and scale it in the same folds."""
    tests = [(fitted, test[test["O"].notna() & test["FC"].isna()]) for fitted, test in folds]
    errors = np.concatenate([abs(estimates(fitted, test).value - test["HHV"]) for fitted, test in tests])
    matrix = np.hstack([_seen(m.population, _contents(test), test["given_name"].to_numpy())[1] for m, test in tests])
    rows = pd.concat([test for _, test in tests])
    classes = model.population.classes[rows["place"]]
    levels = np.array([CLASS_COVERAGE.get(fuel.name, COVERAGE) for fuel in model.names.fuels if not fuel.parent])
    levels, groups = levels[classes], 2 * classes + (rows["given_name"] != UNNAMED).to_numpy()
    fold = np.repeat(np.arange(len(tests)), [len(test) for _, test in tests])

    def fitted_to(used: Mask) -> Correction:
        return fit_half_width(model.correction, matrix[:, used], errors[used], levels[used], groups[used])

    widths = np.concatenate([fitted_to(fold != number)(matrix[:, fold == number])[1] for number in range(len(tests))])
    scale = conformal_quantile((errors / widths)[levels == COVERAGE])
    return replace(model, correction=fitted_to(fold >= 0), constants=replace(model.constants, width_scale=scale))


def _calibrate(model: CorrectedFormula, folds: Folds) -> Constants:
    """The scales of the interval for inputs other than a whole ultimate analysis, from their held-out errors."""
    scored, hydrogen = [], []
    for fitted, test in folds:
        error = abs(estimates(fitted, test).value - test["HHV"])
        scored.append(test.assign(error=error, needed=error / estimates(model, test).margin))
        analysed = test[test["inputs"] == ULTIMATE]
        complete, gaps = fitted.population.complete(_contents(analysed, ("HHV",)), UNNAMED)
        hydrogen.append(np.abs(complete["H"] - analysed["H"].to_numpy()) / gaps.hydrogen_deviation)
    rows = pd.concat(scored)
    errors, lacking = rows.pivot_table("error", "sample", "inputs"), rows[rows["C"].isna()]

    def relative(inputs: str) -> float:
        return float(errors[inputs].mean() / errors.loc[errors[inputs].notna(), ULTIMATE].mean())

    return replace(
        model.constants,
        with_both=min(relative(BOTH), 0.999),  # however few such fuels, more input is not to widen the interval
        without_ash=relative(TWO),
        proximate_only=conformal_quantile(lacking["needed"][lacking["FC"].notna()]),
        without_analysis=conformal_quantile(lacking["needed"][lacking["FC"].isna()]),
        hydrogen_gaps=conformal_quantile(np.concatenate(hydrogen)),
    )
