"""Hold out whole liquids, to score a model and to size its intervals."""

import zlib
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from propcast.arrays import Floats, Indices, Mask
from propcast.errors import InputError
from propcast.learn.conformal import conformal_quantile, one_vote_each
from propcast.liquids.engine.calibration import NEW, ORDINARY, USER, Calibration
from propcast.liquids.engine.conditioning import condition_on
from propcast.liquids.engine.curve_fit import Points
from propcast.liquids.engine.curves import Curves
from propcast.liquids.engine.estimate import has_slope
from propcast.liquids.engine.evidence import fitted_curves, touchiness, unseen_scatter
from propcast.liquids.engine.model import LiquidModel
from propcast.liquids.engine.training import fit_structure
from propcast.liquids.engine.training_set import TrainingSet
from propcast.liquids.estimates import IN_MEASURED_RANGE, NEW_STRUCTURE, STATUS_BY_FLAGS, Z
from propcast.physics.curves import P_AMBIENT, T_ROOM

FEWEST_GROUPS = 10
ENOUGH_FOR_FACTOR = 20
USUAL_SHARE = 0.95  # of held-out liquids, on each side, that count as of a known kind
SMALL_GAP = 0.15  # is never new, even where every held-out salt had known ions
SPREAD_RIDGE = 2.0
SLOPE_SPREAD = 5.0  # the standard deviation of T, in K, from which a series shows a slope


def assign_folds(data: TrainingSet, folds: int) -> Indices:
    """A fold for each row; -1 for rows that only ever help in training.

    It comes from a hash of the family, so a salt has the same one for every property, unless families are so few that
    this would leave a fold short.
    """
    scope = data.in_scope
    number, names = pd.factorize(data.families[scope], sort=True)
    if len(set(number[data.fitted[scope]])) < FEWEST_GROUPS:
        raise InputError(
            f"Found {len(names)} different salts or sets of components; a model from structure needs {FEWEST_GROUPS}. "
            "Add the public data, or give a few points as measurements when you predict."
        )
    hashes = np.array([zlib.crc32(name.encode()) for name in names])
    if np.bincount(hashes % folds, minlength=folds).min() < len(names) / folds / 2:
        hashes = hashes.argsort().argsort()
    fold = np.full(len(scope), -1)
    fold[scope] = hashes[number] % folds
    return fold


class Trial:
    """A model fitted without some rows, and what it makes of them."""

    def __init__(self, data: TrainingSet, held_out: Mask) -> None:
        self.model, self.rows = fit_structure(data.select(~held_out)).model, np.flatnonzero(held_out)
        tested = data.select(held_out)
        self.points, self.doubtful, self.families = tested.points, tested.doubtful, tested.families
        self.liquids = tested.liquids
        self.structure = self.model.from_structure(self.liquids, tested.guiding)

    def results(self, calibration: Calibration) -> pd.DataFrame:
        """Per row: the error in ln y, the interval's half width and the status."""
        error, half_width, flags = self._errors(self.curves(calibration))
        columns = {"family": self.families, "error": error, "half_width": half_width}
        columns |= {"status": STATUS_BY_FLAGS[flags], "new": flags & NEW_STRUCTURE > 0}
        return pd.DataFrame(columns, index=self.rows)

    def with_one_point(self, calibration: Calibration) -> pd.DataFrame:
        """`results`, and the error and half width at other temperatures given that liquid's point near 298 K."""
        curves, points = self.curves(calibration), self.points
        distance = pd.Series(np.abs(points.T - T_ROOM) + 100 * (points.P > 1))
        nearest = distance.groupby(points.material).idxmin().to_numpy()
        given = np.isin(np.arange(len(self.rows)), nearest)
        updated_error, updated_width, _ = self._errors(condition_on(self.model, curves, points[given]))
        anchor = nearest[points.material]
        other_T = (distance.to_numpy()[anchor] < 5.5) & (np.abs(points.T - points.T[anchor]) > 1) & (points.P <= 1)
        return self.results(calibration).assign(
            updated_error=np.where(other_T, updated_error, np.nan),
            updated_width=updated_width,
            same_sample=(points.series == points.series[anchor]) & ~self.doubtful,
        )

    def slopes(self, calibration: Calibration) -> pd.DataFrame:
        """The errors of the predicted slopes, each with its `ratio` to the half width that the parameters give."""
        found = slope_errors(self.model, self.curves(calibration), self.points, self.families)
        return found.assign(ratio=found.error.abs() / (Z * found.spread))

    def curves(self, calibration: Calibration) -> Curves:
        self.model.calibration = calibration
        return self.model.expected(self.liquids, *self.structure)

    def _errors(self, curves: Curves) -> tuple[Floats, Floats, Indices]:
        model, points = self.model, self.points
        value, half_width, flags = model.evaluate(curves, points.material, points.T, points.P)
        return value - points.y, half_width, flags


def calibrate(trials: Sequence[Trial]) -> Calibration:
    """Learn how large errors are from their covariates, then scale the intervals until they hold (split conformal)."""

    def scored(calibration: Calibration) -> pd.DataFrame:
        return pd.concat([trial.results(calibration) for trial in trials])

    rows = scored(Calibration.neutral())
    covariates = np.concatenate([trial.structure[1][trial.points.material] for trial in trials])
    weights = one_vote_each(rows.family, len(rows))
    usual_distance = np.quantile(covariates[:, :2], USUAL_SHARE, axis=0, weights=weights, method="inverted_cdf")
    calibration = replace(
        Calibration.neutral(),
        weights=_spread_weights(covariates, rows.error.abs().to_numpy() * np.sqrt(np.pi / 2), weights),
        covariate_range=np.quantile(covariates, [0.005, 1], axis=0),
        usual_distance=usual_distance.clip(SMALL_GAP),
    )
    rows = scored(calibration)
    ratio, factors = rows.error.abs() / rows.half_width, calibration.factors
    factors[[ORDINARY, NEW]] = conformal_factor(ratio, rows.family)
    if rows.family[rows.new].nunique() >= ENOUGH_FOR_FACTOR:
        factors[ORDINARY] = conformal_factor(ratio[~rows.new], rows.family[~rows.new])
        factors[NEW] = conformal_factor(ratio[rows.new], rows.family[rows.new])
    rows = pd.concat([trial.with_one_point(calibration) for trial in trials]).query("same_sample").dropna()
    factors[USER] = conformal_factor(rows.updated_error.abs() / rows.updated_width, rows.family)
    return calibration


def cross_validate(data: TrainingSet, fold: Indices) -> tuple[pd.DataFrame, list[Trial]]:
    """Held-out results for each row that has a fold. A fold's intervals are calibrated on the other folds."""
    trials = [Trial(data, fold == k) for k in range(fold.max() + 1)]
    results = [trial.with_one_point(calibrate([other for other in trials if other is not trial])) for trial in trials]
    return pd.concat(results).sort_index(), trials


def held_out_labs(data: TrainingSet, model: LiquidModel, expected: Curves) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Predict one lab from the others, within their range: a table of its points, and one of its slopes.

    A point's `ratio` is the root of the multiple of `unseen_scatter`, times `touchiness`, that it needs.
    """
    shared = (data.labs > 1) & (np.bincount(data.points.material, data.in_scope) > 0)
    levels, slopes = [pd.DataFrame({"family": [], "ratio": []})], [pd.DataFrame({"family": [], "ratio": []})]
    touchy = touchiness(data, expected)[shared]
    data = data.select(shared[data.points.material]) if shared.any() else data
    for held_out in _one_lab_each(data) if shared.any() else []:
        others, points, curves = data.select(~held_out), data.points[held_out], expected[shared]
        fitted_curves(others, curves, model.population).apply(curves, others.identities)
        i = points.material
        value, half_width, flags = model.evaluate(curves, i, points.T, points.P)
        inside = flags & IN_MEASURED_RANGE > 0
        shortfall = np.maximum((value - points.y) ** 2 - half_width**2, 0) / Z**2
        unseen = unseen_scatter(others) * touchy
        levels.append(pd.DataFrame({"family": i, "ratio": np.sqrt(shortfall / unseen[i])})[inside])
        inside &= has_slope(curves)[i]
        found = slope_errors(model, curves, points[inside], i[inside])
        slopes.append(found.assign(ratio=np.sqrt(np.maximum((found.error / Z) ** 2 - found.spread**2, 0))))
    return pd.concat(levels, ignore_index=True), pd.concat(slopes, ignore_index=True)


def slope_errors(model: LiquidModel, curves: Curves, points: Points, families: NDArray[Any]) -> pd.DataFrame:
    """For each series that shows a slope at ambient pressure: the error in the log of that slope, and its spread."""
    residual = points.y - model.evaluate(curves, points.material, points.T, points.P)[0]
    rows = pd.DataFrame({"liquid": points.material, "series": points.series, "family": families, "T": points.T})
    rows = rows.assign(residual=residual)[points.P <= 1]
    offset = rows["T"] - rows.groupby(["liquid", "series"])["T"].transform("mean")
    series = (
        rows.assign(square=offset**2, product=offset * rows.residual)
        .groupby(["liquid", "series"], as_index=False)
        .agg({"family": "first", "T": "mean", "square": "mean", "product": "mean"})
        .query(f"square >= {SLOPE_SPREAD**2}")
    )
    at = series["T"].to_numpy(), np.full(len(series), P_AMBIENT)
    slope, spread = model.slope(curves, series.liquid.to_numpy(), *at)
    observed = np.maximum(1 + series["product"] / series.square / slope, 1e-3)
    return pd.DataFrame({"family": series.family, "error": -np.log(observed), "spread": spread})


def conformal_factor(ratio: pd.Series, families: pd.Series) -> float:
    """The factor on the intervals that makes them hold, with one vote per family. Few families never narrow them."""
    count = families.nunique()
    if count < 3:
        return 1.0
    factor = conformal_quantile(ratio, families, highest=0.95)
    return max(factor, 0.3 if count >= ENOUGH_FOR_FACTOR else 1.0)


def _one_lab_each(data: TrainingSet, rounds: int = 4) -> Iterator[Mask]:
    shuffled = pd.Series(np.random.default_rng(0).permutation(data.points.series.max() + 1)[data.points.series])
    by_liquid = shuffled.groupby(data.points.material)
    rank, several = by_liquid.rank("dense").to_numpy(), by_liquid.transform("nunique").to_numpy() > 1
    return filter(np.any, ((rank == turn) & several for turn in range(1, rounds + 1)))


def _spread_weights(covariates: Floats, size: Floats, weights: Floats) -> Floats:
    """Regress the size of errors on the covariates, with a log link (a gamma model, by Fisher scoring)."""
    centre = np.average(covariates, axis=0, weights=weights)
    design = np.column_stack([np.ones(len(covariates)), covariates - centre])
    ridge = np.diag([0, *np.full(covariates.shape[1], SPREAD_RIDGE)])
    information = (design.T * weights) @ design + ridge
    coefficients = np.r_[np.log(np.average(size, weights=weights) + 1e-9), np.zeros(covariates.shape[1])]
    for _ in range(20):
        # Capping keeps a few wrong measurements from setting the spread.
        surplus = np.minimum(size / np.exp(design @ coefficients), 5) - 1
        coefficients += np.linalg.solve(information, design.T @ (weights * surplus) - ridge @ coefficients) / 2
    return np.r_[coefficients[0] - centre @ coefficients[1:], coefficients[1:]]
