"""Fitting, calibrating and scoring the model of the liquidus."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.optimize import brentq, minimize

from propcast.arrays import Floats, Mask
from propcast.datasets import phases
from propcast.learn.conformal import one_vote_each
from propcast.learn.folds import make_folds
from propcast.liquids.phases.melting import LiquidusModel
from propcast.liquids.phases.pairs import in_use
from propcast.liquids.phases.solids import Fusion
from propcast.liquids.phases.storage import LIQUIDUS_FILE, save
from propcast.prediction import COVERAGE
from propcast.rebuild.phases.fusion import fit_fusion
from propcast.rebuild.phases.measured import NOTHING_MEASURED, with_measured
from propcast.rebuild.phases.points import at_most, families
from propcast.rebuild.phases.rows import Rows
from propcast.rebuild.phases.slopes import fit_slopes

FIRST_WIDTHS = np.array([0.03, 0.1, 0.3, 0.5, 3.0, 0.4, 0.3, 0.1])
OF_STRUCTURE, OF_LABORATORIES = slice(-2), slice(-2, None)
LEAST_WIDTH = 0.02  # so that no term of an interval drops out
OTHERS_VOTE = 0.7
PAPERS_HELD_OUT = 3  # of one system, in turn

# Models, each with melting points that it has not seen.
Cases = list[tuple[LiquidusModel, Rows]]


def rebuild(folder: Path) -> None:
    """Score the model by folds, calibrate it on them, fit it to all rows, and write it into `folder`."""
    rows, data = Rows.public(), phases.credited()
    points = rows[rows.usable & ~rows.liquid]
    fusion, fusion_error = fit_fusion(phases.fusion(), points.mixtures, points.T)
    rows = rows.telling(fusion)
    new_pairs = _calibrated(list(_without_pairs(fusion, rows)), OF_STRUCTURE)
    model = replace(_predictor(fusion, rows), widths=new_pairs[0][0].widths)
    new_papers = _calibrated(list(_without_papers(model, rows)), OF_LABORATORIES)
    scores = {
        "split": "5 folds by pair",
        **_scores("new pairs", new_pairs),
        **_scores("new papers on measured pairs", new_papers),
        "MAE of the melting point, new molecules, K": round(fusion_error, 1),
    }
    systems, eutectics = (len(np.unique(points.mixtures.which[among])) for among in (slice(None), points.eutectic))
    domain = {
        "systems": f"{systems:,}, of which {eutectics} DESs",
        "points": f"{len(points.T):,}, from {points.T.min():.0f} to {points.T.max():.0f} K",
        "systems measured as a liquid": f"{len(np.unique(rows.mixtures.which[rows.liquid])):,}",
    }
    described = {"domain": domain, "scores": scores, "data": data.hashes, "credits": data.credits}
    header = {"property": "melting_point", "unit": "K", **described}
    model = replace(with_measured(model, rows), header=header, widths=new_papers[0][0].widths)
    save(model, "liquidus", folder / LIQUIDUS_FILE)


def folds(rows: Rows) -> Iterator[Mask]:
    """The rows of each fifth of the pairs that have a melting point."""
    family, points = families(rows.mixtures), np.flatnonzero(~rows.liquid)
    return (np.isin(family, family[points[test]]) for _, test in make_folds(len(points), family[points]))


def _predictor(fusion: Fusion, rows: Rows) -> LiquidusModel:
    """A model that predicts every branch from structure."""
    return LiquidusModel({}, fusion, fit_slopes(fusion, rows[rows.usable]), FIRST_WIDTHS, NOTHING_MEASURED)


def _without_pairs(fusion: Fusion, rows: Rows) -> Iterator[tuple[LiquidusModel, Rows]]:
    """A held-out pair is answered as any without a melting point is: from structure, and where it was a liquid."""
    for held_out in folds(rows):
        model = with_measured(_predictor(fusion, rows[~held_out]), rows[held_out & rows.liquid])
        yield model, rows[held_out & ~rows.liquid]


def _without_papers(model: LiquidusModel, rows: Rows) -> Iterator[tuple[LiquidusModel, Rows]]:
    """Holds out the first paper of each system that has several, then the second, and so on."""
    which = rows.mixtures.which
    papers = pd.Series(rows.paper).where(~rows.liquid).groupby(which)
    rank = papers.rank(method="dense").to_numpy()
    for turn in range(1, PAPERS_HELD_OUT + 1):
        apart = rank == turn
        several = np.isin(which, np.intersect1d(which[apart], which[~apart & rows.usable & ~rows.liquid]))
        yield with_measured(model, rows[several & ~apart]), rows[several & apart]


def _scores(name: str, cases: Cases) -> dict[str, float]:
    found = []
    for model, rows in cases:
        estimates, pair = model.liquidus(rows.mixtures), families(rows.mixtures[rows.eutectic])
        votes = np.zeros(len(rows.T))
        votes[rows.eutectic] = one_vote_each(pair, len(pair))
        inside = np.abs(estimates.log_value - np.log(rows.T)) <= estimates.half_width
        found.append([np.abs(np.exp(estimates.log_value) - rows.T), 100 * inside, votes])
    miss, inside, votes = np.hstack(found)
    scores = {f"MAE with one vote a pair, {name}, DESs, K": np.average(miss, weights=votes)}
    for kind, among in (("DESs", votes > 0), ("other mixtures", votes == 0)):
        scores[f"MAE, {name}, {kind}, K"] = miss[among].mean()
        scores[f"inside the interval, {name}, {kind}, %"] = inside[among].mean()
    return {label: round(float(score), 1) for label, score in scores.items()}


def _calibrated(cases: Cases, which: slice) -> Cases:
    """With the widths that best give the 90 % quantile of the errors by the pinball loss, scaled to hold 90 % of them.

    Each row of a DES has a vote, and each other system has `OTHERS_VOTE`.
    """
    widths, prepared, votes = cases[0][0].widths.copy(), [], np.zeros(0)
    for model, rows in cases:
        rows = rows[np.union1d(np.flatnonzero(rows.eutectic), at_most(4, rows.mixtures.which))]
        mixtures = in_use(rows.mixtures)
        votes = np.r_[votes, np.where(rows.eutectic, 1, one_vote_each(mixtures.which, len(mixtures)) * OTHERS_VOTE)]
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
    scaled = np.arange(len(widths))[which] < len(widths) - 1  # the last is where a bias levels off, and no width

    def missing(factor: float) -> float:
        return np.average(beyond(best * factor**scaled) <= 0, weights=votes) - COVERAGE

    widths[which] = best * brentq(missing, 0.1, 10, xtol=0.01) ** scaled
    return [(replace(model, widths=widths), rows) for model, rows in cases]
