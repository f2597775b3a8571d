"""Fitting the heating-value model, and its intervals to its errors on studies that it has not seen."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from propcast.arrays import Floats
from propcast.fuels.correction import FORMULA_PARTS, Features, features
from propcast.fuels.elementwise import Contents, Values
from propcast.fuels.estimate import Estimate
from propcast.fuels.estimator import Constants, CorrectedFormula
from propcast.fuels.fit_correction import Trends, basis, fit_half_width, quantile_regression
from propcast.fuels.fit_population import fit_population
from propcast.fuels.names import Fuel, Names
from propcast.fuels.notes import Notes
from propcast.fuels.parts import PROXIMATE
from propcast.fuels.population import Population
from propcast.fuels.prior import make_prior
from propcast.fuels.report import UNNAMED
from propcast.learn.conformal import conformal_quantile
from propcast.learn.folds import make_folds
from propcast.prediction import COVERAGE

OUTSIDE = 0.003  # the share of fuels beyond each end of a content's range
STAND_IN_WEIGHT = 0.3
# Torrefied biomass and char come from few studies, so a new study scatters more than those that set their widths.
CLASS_COVERAGE = {"torrefied biomass": 0.95, "char": 0.95}
# So many wt % more of a part, in place of another, are worth about 0.2 MJ/kg, and must give at least LEAST_RISE.
TRENDS = {("C", "O"): 0.45, ("H", "O"): 0.16, ("FC", "VM"): 1.0}
LEAST_RISE = 0.047  # MJ/kg
TREND_PAIRS = 1500  # for each trend
TREND_SPREAD = {"C": 0.02, "H": 0.3, "FC": 0.3}  # relative; the trends are kept this far around the data
LEAST_WIDENING = 0.03  # relative, of the interval when a part of the analysis is left out


class Inputs(NamedTuple):
    """The `parts` that a user may give, whether the fuel is `named` too, and the `weight` of that case in the fit."""

    parts: tuple[str, ...]
    named: bool
    weight: float


WHOLE = (*FORMULA_PARTS, "VM", "FC")
ULTIMATE, BOTH = "ultimate analysis", "both analyses"
INPUTS = {
    ULTIMATE: Inputs(FORMULA_PARTS, named=False, weight=1.65),
    "ultimate analysis and name": Inputs(FORMULA_PARTS, named=True, weight=0.55),
    BOTH: Inputs(WHOLE, named=False, weight=1.1),
    "both analyses and name": Inputs(WHOLE, named=True, weight=0.55),
    "C and H": Inputs(("C", "H"), named=False, weight=0.45),
    "C and ash": Inputs(("C", "ash"), named=False, weight=0.05),
    "proximate analysis": Inputs(PROXIMATE, named=False, weight=1.1),
    "proximate analysis and name": Inputs(PROXIMATE, named=True, weight=0.35),
    "name and ash": Inputs(("ash",), named=True, weight=0.15),
    "name": Inputs((), named=True, weight=0.1),
}
# Inputs, fewer that should give a wider interval, and the weight of that trend. It is no law: the rest of an analysis
# can show a fuel to be an odd one.
NARROWER = {
    (ULTIMATE, "C and H"): 0.8,
    (BOTH, ULTIMATE): 2.0,
    (BOTH, "proximate analysis"): 1.2,
    ("ultimate analysis and name", "name and ash"): 0.8,
}
Folds = list[tuple[CorrectedFormula, pd.DataFrame]]


def fit_estimator(frame: pd.DataFrame, vocabulary: pd.DataFrame) -> CorrectedFormula:
    """Fit to `datasets.fuels.named()`. The heating values that were calculated are not used."""
    names, folds = _names(frame, vocabulary), []
    for train, test in make_folds(len(frame), frame["block"].to_numpy()):
        fitted, _ = _fit_values(frame.iloc[train], names)
        folds.append((fitted, _fitted_cases(frame.iloc[test], names, fitted.population)))
    model = _fit_widths(*_fit_values(frame, names), folds)
    return replace(model, constants=replace(model.constants, hydrogen_gaps=_hydrogen_gaps(folds)))


def cases(frame: pd.DataFrame, names: Names) -> pd.DataFrame:
    """Each fuel once for each of the INPUTS that it has, with the other parts blank and its name as `given_name`."""
    fuels = frame.assign(place=np.array([names.find(name) for name in frame["fuel"]], dtype=int))
    found = []
    for label, (parts, named, weight) in INPUTS.items():
        rows = fuels.dropna(subset=list(parts)).assign(**dict.fromkeys(set(WHOLE) - set(parts), np.nan))
        found.append(rows.assign(inputs=label, weight=weight, given_name=rows["place"] if named else UNNAMED))
    return pd.concat(found, ignore_index=True)


def estimates(model: CorrectedFormula, rows: pd.DataFrame) -> Estimate:
    """The model's estimates for `cases`."""
    return model.estimate(_contents(rows), rows["given_name"].to_numpy(), Notes(len(rows)))


def _contents(frame: pd.DataFrame, parts: tuple[str, ...] = WHOLE) -> Contents:
    return Contents({part: frame[part].to_numpy(float) for part in parts})


def _names(frame: pd.DataFrame, vocabulary: pd.DataFrame) -> Names:
    fuels = [
        Fuel(row.name, row.parent, list(filter(None, row.synonyms.split(";"))), 0) for row in vocabulary.itertuples()
    ]
    counts = Names(fuels).members(frame.dropna(subset="C")["fuel"]).sum(axis=1).tolist()
    return Names([fuel._replace(samples=count) for fuel, count in zip(fuels, counts, strict=True)])


def _seen(population: Population, rows: pd.DataFrame) -> Features:
    given, fuel = _contents(rows), rows["given_name"].to_numpy()
    return features(given, *population.complete(given, fuel), fuel != UNNAMED)


def _fitted_cases(frame: pd.DataFrame, names: Names, population: Population) -> pd.DataFrame:
    """The `cases` of the measured values, and stand-ins for the proximate analyses of coals.

    Few coals come with one. Without more, every one that is rich in fixed carbon would mean a char.
    """
    measured, coal = frame[~frame["calculated"]], names.find("coal")
    coals = measured[names.members(measured["fuel"])[coal] & measured["FC"].isna()]
    stand_ins = cases(_with_proximate(coals, population, coal).assign(C=np.nan), names).dropna(subset="FC")
    stand_ins["weight"] *= STAND_IN_WEIGHT
    return pd.concat([cases(measured, names), stand_ins], ignore_index=True)


def _with_proximate(rows: pd.DataFrame, population: Population, fuel: Values) -> pd.DataFrame:
    """Ultimate analyses with the proximate one that is to be expected."""
    fixed = np.clip(
        population.gaps(_contents(rows, FORMULA_PARTS), fuel).expected["FC"], 0, 100 - rows["ash"].to_numpy()
    )
    return rows.assign(FC=fixed, VM=100 - rows["ash"] - fixed)


def _fit_values(frame: pd.DataFrame, names: Names) -> tuple[CorrectedFormula, Floats]:
    """The model without its intervals, fitted to the median of the formula's errors; and the root of their prior."""
    analysed, constants = frame.dropna(subset="C"), Constants()
    population = fit_population(analysed, names)
    ranges = np.quantile(analysed[list(FORMULA_PARTS)], [OUTSIDE, 1 - OUTSIDE], axis=0)
    ranges[0, [part not in ("C", "H") for part in FORMULA_PARTS]] = 0
    rows = _fitted_cases(frame, names, population)
    seen = _seen(population, rows)
    corrected, errors = constants.trust(seen) > 0, rows["HHV"].to_numpy() - seen.formula
    untrained, root, width_root = make_prior(seen, corrected, errors)

    def trusted(seen: Features) -> Floats:
        return np.asarray(basis(untrained, seen.matrix()[0], root) * constants.trust(seen)[:, None])

    poorer, richer = (_seen(population, side) for side in _poorer_and_richer(rows[corrected]))
    trends = Trends(trusted(richer) - trusted(poorer), LEAST_RISE - (richer.formula - poorer.formula))
    fitted = quantile_regression(trusted(seen), errors, rows["weight"].to_numpy(), 0.5, trends)
    correction = replace(untrained, weights=np.c_[root @ fitted, untrained.weights[:, 1]])
    return CorrectedFormula(names, population, correction, ranges, constants), width_root


def _poorer_and_richer(rows: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Analyses around the data, and the same with a little more C, H or fixed carbon, which must give more heat."""
    random, poorer, richer = np.random.default_rng(0), [], []
    for (part, other), step in TRENDS.items():
        suited = rows["C"].isna() & rows["FC"].notna() if part == "FC" else rows["H"].notna()
        near = rows[suited].sample(TREND_PAIRS, replace=True, random_state=random).reset_index(drop=True)
        for varied, rest in TRENDS:
            change = near[varied] * (random.lognormal(0, TREND_SPREAD[varied], len(near)) - 1)
            near = _exchanged(near, varied, rest, np.minimum(change, near[rest].fillna(np.inf) / 2))
        poorer.append(near)
        richer.append(_exchanged(near, part, other, step))
    return pd.concat(poorer), pd.concat(richer)


def _exchanged(rows: pd.DataFrame, part: str, other: str, amount: Values) -> pd.DataFrame:
    return rows.assign(**{part: rows[part] + amount, other: rows[other] - amount})


def _fit_widths(model: CorrectedFormula, root: Floats, folds: Folds) -> CorrectedFormula:
    """Fit the half-width to the held-out errors, for each class and each of the INPUTS."""

    def basis_of(fitted: CorrectedFormula, rows: pd.DataFrame) -> Floats:
        return basis(model.correction, _seen(fitted.population, rows).matrix()[0], root)

    def needed(fitted: CorrectedFormula, rows: pd.DataFrame) -> Floats:
        """The learned half-width is still 1, so the interval's is the factor by which it widens beyond the data."""
        found = estimates(fitted, rows)
        return np.asarray(abs(found.value - rows["HHV"]) / (found.high - found.value))

    rows = pd.concat(test.assign(fold=number) for number, (_, test) in enumerate(folds))
    classes = model.population.classes[rows["place"]]
    levels = np.array([CLASS_COVERAGE.get(fuel.name, COVERAGE) for fuel in model.names.fuels if not fuel.parent])
    whole = rows[rows["inputs"] == ULTIMATE]
    whole = _with_proximate(whole, model.population, whole["place"].to_numpy())
    as_given = dict(tuple(cases(whole, model.names).groupby("inputs")))
    changes = [
        weight * (basis_of(model, as_given[few]) - basis_of(model, as_given[many]))
        for (many, few), weight in NARROWER.items()
    ]
    least = LEAST_WIDENING * np.repeat(list(NARROWER.values()), len(whole))
    fitted = fit_half_width(
        np.vstack([basis_of(*fold) for fold in folds]),
        np.concatenate([needed(*fold) for fold in folds]),
        levels[classes],
        groups=len(INPUTS) * classes + pd.factorize(rows["inputs"])[0],
        folds=rows["fold"].to_numpy(),
        trends=Trends(np.vstack(changes), least),
    )
    return replace(
        model, correction=replace(model.correction, weights=model.correction.weights + np.outer(root @ fitted, (0, 1)))
    )


def _hydrogen_gaps(folds: Folds) -> float:
    """The half-width, in standard deviations, that covers an H which is estimated from a measured HHV alone."""
    needed = []
    for fitted, test in folds:
        analysed = test[test["inputs"] == ULTIMATE]
        complete, gaps = fitted.population.complete(_contents(analysed, ("HHV",)), UNNAMED)
        needed.append(abs(complete["H"] - analysed["H"].to_numpy()) / gaps.hydrogen_deviation)
    return conformal_quantile(np.concatenate(needed))
