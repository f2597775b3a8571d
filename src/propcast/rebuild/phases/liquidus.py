"""Fitting, calibrating and scoring the model of the liquidus."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from scipy.optimize import brentq, minimize

from propcast.arrays import Floats, Indices, Mask
from propcast.datasets import phases
from propcast.learn.conformal import one_vote_each
from propcast.learn.folds import group_codes, make_folds
from propcast.liquids.phases.conditioning import condition, measured_ranges
from propcast.liquids.phases.melting import LiquidusModel, MeasuredBranches
from propcast.liquids.phases.pairs import in_use
from propcast.liquids.phases.solids import Fusion
from propcast.liquids.phases.storage import LIQUIDUS_FILE, save
from propcast.materials.system import Mixtures
from propcast.physics.phases import KNOTS
from propcast.prediction import COVERAGE
from propcast.rebuild.phases.fusion import fit_fusion
from propcast.rebuild.phases.points import at_most, families, held
from propcast.rebuild.phases.slopes import fit_slopes

NOISE = 0.004  # in ln T, or about 1.3 K: the least by which a public point is taken to scatter
MOST_ROWS = 200  # of one system, when its branches are moved to them
FIRST_WIDTHS = np.array([0.03, 0.1, 0.2, 0.3, 1.0, 0.3])
LEAST_WIDTH = 0.02  # so that no term of an interval drops out
_NO_ROWS = np.zeros((0, len(KNOTS)))
NOTHING_MEASURED = MeasuredBranches(np.zeros(0, np.uint64), _NO_ROWS, _NO_ROWS, _NO_ROWS[:, 0], _NO_ROWS[:, :2])


@dataclass(frozen=True, eq=False)
class Rows:
    """Points of liquidus curves at T, in K. Those of a `eutectic` are from the DES set; the `sound` ones train."""

    mixtures: Mixtures
    T: Floats
    eutectic: Mask
    sound: Mask
    paper: Indices

    @classmethod
    def public(cls) -> "Rows":
        measured = phases.liquidus()
        mixtures, rows = held(measured.systems, measured.system, measured.state.x)
        papers = group_codes([sources[0] for sources in measured.sources[rows]], len(rows))
        # A paper that took a glass for a mixture's melting point has not found the liquidus at its other ratios.
        series = mixtures.which * len(rows) + papers
        sound = ~np.isin(series, series[measured.set_aside[rows] != ""]) & (mixtures.x.max(axis=1) < 1)
        return cls(mixtures, measured.value[rows], rows < len(phases.eutectic_liquidus()), sound, papers)

    def __getitem__(self, rows: Mask | Indices) -> "Rows":
        return Rows(*(column[rows] for column in vars(self).values()))


def rebuild(folder: Path) -> None:
    """Score the model by folds, calibrate it on them, fit it to all rows, and write it into `folder`."""
    rows, data = Rows.public(), phases.credited()
    fusion, fusion_error = fit_fusion(phases.fusion(), rows.mixtures[rows.sound], rows.T[rows.sound])
    folds = by_folds(fusion, rows)
    widths = _calibrated(folds)
    new_pairs = [(replace(model, widths=widths), tested) for model, tested in folds]
    model, new_papers = _with_laboratories(replace(predictor(fusion, rows), widths=widths), rows)
    scores: dict[str, float | str] = {"split": "5 folds by pair"}
    for name, cases in (("new pairs", new_pairs), ("new papers on measured pairs", [new_papers])):
        for kind, eutectic in (("DESs", True), ("other mixtures", False)):
            miss, inside = _judged([(fitted, tested[tested.eutectic == eutectic]) for fitted, tested in cases])
            scores[f"MAE, {name}, {kind}, K"] = round(float(np.abs(miss).mean()), 1)
            scores[f"inside the interval, {name}, {kind}, %"] = round(100 * float(inside.mean()), 1)
    scores["MAE of the melting point, new molecules, K"] = round(fusion_error, 1)
    domain = {
        "systems": f"{len(rows.mixtures.slots):,}, of which {len(np.unique(rows.mixtures.which[rows.eutectic]))} DESs",
        "points": f"{rows.sound.sum():,}, from {rows.T[rows.sound].min():.0f} to {rows.T[rows.sound].max():.0f} K",
    }
    described = {"domain": domain, "scores": scores, "data": data.hashes, "credits": data.credits}
    header = {"property": "melting_point", "unit": "K", **described}
    save(replace(with_measured(model, rows), header=header), "liquidus", folder / LIQUIDUS_FILE)


def predictor(fusion: Fusion, rows: Rows) -> LiquidusModel:
    """A model that predicts every branch from structure."""
    rows = rows[rows.sound]
    network = fit_slopes(fusion, rows.mixtures, np.log(rows.T), rows.eutectic)
    return LiquidusModel({}, fusion, network, FIRST_WIDTHS, NOTHING_MEASURED)


def by_folds(fusion: Fusion, rows: Rows) -> list[tuple[LiquidusModel, Rows]]:
    """Five models, each with the rows of the pairs that it has not seen."""
    folds = make_folds(len(rows.T), families(rows.mixtures))
    return [(predictor(fusion, rows[train]), rows[test]) for train, test in folds]


def with_measured(model: LiquidusModel, rows: Rows) -> LiquidusModel:
    """Moves each system's branches to its points. A larger system moves only those that no smaller one has."""
    rows = rows[rows.sound]
    rows = rows[at_most(MOST_ROWS, rows.mixtures.which)]
    mixtures = in_use(rows.mixtures)
    prior = model.branches(model.outlook(mixtures))
    log_slopes, left, scatter = prior.log_slopes.copy(), np.ones(prior.log_slopes.shape), np.zeros(len(prior.pairs))
    ranges, sizes = prior.measured.copy(), [len(set(slots)) for slots in mixtures.slots.tolist()]
    for system in np.argsort(sizes, kind="stable"):
        size, points = sizes[system], mixtures.which == system
        number, x = prior.pairs.number[:size, :size, system], mixtures.x[points, :size]
        free = ~np.eye(size, dtype=bool) & (scatter[number] == 0)
        ends = prior.solids.log_T[mixtures.slots[system, :size]]
        found = condition(log_slopes[number], ends, x, np.log(rows.T[points]), NOISE, free, np.zeros(size))
        log_slopes[number[free]], left[number[free]] = found.log_slopes[free], found.left[free]
        scatter[number[free]], ranges[number[free]] = found.scatter, measured_ranges(x[~found.strays])[free]
    moved = np.flatnonzero(scatter)
    keys, first = np.unique(prior.pairs.keys(prior.solids.structures.identity)[moved], return_index=True)
    columns = log_slopes - prior.log_slopes, left, scatter, ranges
    packed = [column[moved[first]].astype(kind) for column, kind in zip(columns, ["f2", "f2", "f2", "f4"], strict=True)]
    return replace(model, measured=MeasuredBranches(keys, *packed))


def _judged(cases: list[tuple[LiquidusModel, Rows]]) -> tuple[Floats, Mask]:
    """Each row's error in K, and whether it is inside its interval."""
    found = [(model.liquidus(rows.mixtures), rows.T) for model, rows in cases]
    log_T, half_width, T = map(np.concatenate, zip(*((e.log_value, e.half_width, T) for e, T in found), strict=True))
    return np.exp(log_T) - T, np.abs(log_T - np.log(T)) <= half_width


def _calibrated(cases: list[tuple[LiquidusModel, Rows]], which: slice = slice(-1)) -> Floats:
    """The widths that best give the 90 % quantile of held-out errors by the pinball loss, scaled to hold 90 % of them.

    Each row of a DES has a vote, and each other system has one.
    """
    widths, prepared, votes = cases[0][0].widths.copy(), [], np.zeros(0)
    for model, rows in cases:
        rows = rows[np.union1d(np.flatnonzero(rows.eutectic), at_most(4, rows.mixtures.which))]
        mixtures = in_use(rows.mixtures)
        votes = np.r_[votes, np.where(rows.eutectic, 1, one_vote_each(mixtures.which, len(mixtures)))]
        prepared.append((model, model.outlook(mixtures), mixtures, np.log(rows.T)))

    def beyond(values: Floats) -> Floats:
        """By how much each error exceeds its half width."""
        widths[which], parts = values, []
        for model, outlook, mixtures, observed in prepared:
            log_T, half_width, _ = replace(model, widths=widths).branches(outlook).liquidus(mixtures)
            parts.append(np.abs(log_T - observed) - half_width)
        return np.concatenate(parts)

    def pinball(logarithms: Floats) -> float:
        excess = beyond(LEAST_WIDTH + np.exp(logarithms))
        return float(votes @ np.maximum(COVERAGE * excess, (COVERAGE - 1) * excess))

    best = LEAST_WIDTH + np.exp(
        minimize(pinball, np.log(widths[which]), method="Powell", options={"maxfev": 300, "xtol": 0.02}).x
    )
    factor = brentq(lambda factor: np.average(beyond(factor * best) <= 0, weights=votes) - COVERAGE, 0.1, 10, xtol=0.01)
    widths[which] = factor * best
    return widths


def _with_laboratories(model: LiquidusModel, rows: Rows) -> tuple[LiquidusModel, tuple[LiquidusModel, Rows]]:
    """Calibrates how far laboratories differ, on one paper held out of each system that has several."""
    which = rows.mixtures.which
    held_out = np.zeros(len(rows.mixtures.slots), np.intp)
    drawn = at_most(1, which)
    held_out[which[drawn]] = rows.paper[drawn]
    apart = rows.paper == held_out[which]
    several = np.isin(which, which[~apart & rows.sound])
    others, tested = with_measured(model, rows[~apart]), rows[apart & several]
    widths = _calibrated([(others, tested)], slice(-1, None))
    return replace(model, widths=widths), (replace(others, widths=widths), tested)
