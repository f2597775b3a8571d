"""Where a trained model can be trusted, and how far: the status and 90 % interval of each row."""

import hashlib
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from propcast.arrays import Floats
from propcast.learn.predictors import Integers
from propcast.prediction import COVERAGE, EXTRAPOLATED, MEASURED, PREDICTED
from propcast.training.design import Design, Reading
from propcast.training.problem import Problem, conditions

Folds = Sequence[tuple[Integers, Integers]]

# A row is outside a range once it is this share of the range beyond its end.
MARGIN = 0.02
# No held-out row can calibrate a distance that the data do not reach. So for each standard deviation that an input
# lies outside its range, the interval grows by this many standard deviations of the target.
GROWTH = 0.5
LEAST_WIDENING = 1.25
# Fewer errors than this cannot set an interval of their own.
FEWEST_ERRORS = 10
# A leverage this many times the greatest in training marks a new combination of inputs.
ODD = 1.25
RIDGE = 0.01
# Newer releases of RDKit bracket the neighbours of a metal: Cl[Al-] became [Cl][Al-]. A saved key must fit both.
_BRACKETED = re.compile(r"\[(Cl|Br|[BCNOFPSI])\]")


@dataclass(frozen=True, eq=False)
class Domain:
    """Half-widths are in the fitted scale, y or ln y.

    `whitening` turns a row's distance from `centre` into its leverage, scaled so that the greatest in training is 1.
    A measured material is known by a key made of its structure and its `fixed` inputs; `low` and `high` are the ranges
    over which its `moving` inputs were measured.
    """

    measured_width: float
    predicted_width: float
    extrapolated_width: float
    target_spread: float
    centre: Floats
    spread: Floats
    whitening: Floats
    fixed: Integers
    moving: Integers
    keys: NDArray[np.uint64]
    low: Floats
    high: Floats

    def assess(self, design: Design, rows: Reading) -> tuple[Floats, NDArray[Any], NDArray[Any]]:
        """Each row's half-width, status and note."""
        inputs, fitted = design.inputs, design.fitted
        low, high = np.array([[entry.low, entry.high] for entry in inputs]).T
        distance = np.minimum(_beyond(rows.values, low, high) / self.spread, np.where(high > low, np.inf, 1))
        leverage = np.linalg.norm((rows.values[:, fitted] - self.centre) @ self.whitening, axis=1)
        outside, odd, unknown = distance.any(axis=1), leverage > ODD, rows.unknown != ""

        note = np.full(len(distance), "", dtype=object)
        note[odd] = "Each input is within its range, but no training row combines them like this."
        ranges = [
            f"{e.name} is outside the training range, {e.low:g} to {e.high:g} {e.unit}".strip() + "." for e in inputs
        ]
        note[outside] = np.array(ranges, dtype=object)[distance[outside].argmax(axis=1)]
        note[unknown] = [f"No training material has the substructure {name}." for name in rows.unknown[unknown]]
        extrapolated = outside | odd | unknown
        measured = ~extrapolated & self._measured(rows, MARGIN * (high - low))
        widened = self.extrapolated_width + GROWTH * self.target_spread * (np.linalg.norm(distance, axis=1) + unknown)
        width = np.select([extrapolated, measured], [widened, self.measured_width], self.predicted_width)
        return width, np.array([PREDICTED, MEASURED, EXTRAPOLATED], dtype=object)[measured + 2 * extrapolated], note

    def _measured(self, rows: Reading, slack: Floats) -> NDArray[np.bool_]:
        if not len(self.keys):
            return np.zeros(len(rows.values), dtype=bool)
        keys = _keys(rows.values[:, self.fixed], rows.smiles)
        at = np.minimum(np.searchsorted(self.keys, keys), len(self.keys) - 1)
        moving, slack = rows.values[:, self.moving], slack[self.moving]
        return (self.keys[at] == keys) & ((moving >= self.low[at] - slack) & (moving <= self.high[at] + slack)).all(1)


def calibrate(problem: Problem, y: Floats, held_out: Floats, random_rows: Floats | None, folds: Folds) -> Domain:
    """The domain of a problem, with widths from its held-out errors. The three arrays are in the fitted scale."""
    values, X = problem.values, problem.X
    # An input that never varied has no spread of its own; moving it by its own size counts as one deviation.
    spread = np.where(np.ptp(values, axis=0) > 0, values.std(axis=0), np.abs(values[0]))
    spread = np.where(spread > 0, spread, 1.0)
    scale, centre = spread[problem.design.fitted], X.mean(axis=0)
    scaled = (X - centre) / scale
    variances, axes = np.linalg.eigh(scaled.T @ scaled / len(X))
    whitening = axes / np.sqrt(variances + RIDGE)
    whitening /= np.linalg.norm(scaled @ whitening, axis=1).max() * scale[:, None]

    groups = np.arange(len(y)) if problem.groups is None else pd.factorize(problem.groups)[0]
    errors, inside = np.abs(y - held_out), np.ones(len(y), dtype=bool)
    for train, test in folds:
        inside[test] = ~_beyond(X[test], X[train].min(axis=0), X[train].max(axis=0)).any(axis=1)
    if len(set(groups[inside])) < FEWEST_ERRORS:
        inside[:] = True
    predicted_width = measured_width = _half_width(errors[inside], len(set(groups[inside])))
    extrapolated_width = max(_half_width(errors, groups.max() + 1), LEAST_WIDENING * predicted_width)
    first = np.unique(groups, return_index=True)[1]
    steady = (values == values[first[groups]]).all(axis=0) | (np.arange(values.shape[1]) >= len(problem.design.columns))
    steady[conditions(problem.design.columns)] = False
    fixed, moving = np.flatnonzero(steady), np.flatnonzero(~steady)
    by_key = pd.DataFrame(values[:, moving]).groupby(_keys(values[:, fixed], problem.smiles))
    low, high = by_key.min(), by_key.max()
    # Inputs that several groups share, such as a two-level setting of each batch, do not identify a material.
    if random_rows is None or (problem.smiles is None and by_key.ngroups < 0.9 * len(first)):
        low = high = low[:0]
    elif (repeated := np.bincount(groups)[groups] > 1).sum() >= FEWEST_ERRORS:
        measured_width = _half_width(np.abs(y - random_rows)[repeated], int(repeated.sum()))
    return Domain(
        measured_width, predicted_width, extrapolated_width, float(y.std()), centre, spread, whitening, fixed, moving,
        low.index.to_numpy(np.uint64), low.to_numpy(float), high.to_numpy(float),
    )  # fmt: skip


def _beyond(values: Floats, low: Floats, high: Floats) -> Floats:
    """How far each value lies outside its column's range; zero within it."""
    slack = MARGIN * np.where(high > low, high - low, np.abs(low))
    return np.maximum(0, np.maximum(low - slack - values, values - high - slack))


def _half_width(errors: Floats, independent: int) -> float:
    """The conformal quantile of the errors. Rows of a group err together, so the groups set its correction."""
    return float(np.quantile(errors, min(1.0, COVERAGE * (1 + 1 / independent)), method="higher"))


def _keys(values: Floats, smiles: NDArray[Any] | None) -> NDArray[np.uint64]:
    """A 64-bit FNV-style hash of each row. Rounding to float32 forgives a conversion of units."""
    keys = np.zeros(len(values), np.uint64)
    if smiles is not None:
        codes, distinct = pd.factorize(smiles)
        digests = (hashlib.sha256(_BRACKETED.sub(r"\1", text).encode()).hexdigest() for text in distinct)
        keys = np.array([int(digest[:16], 16) for digest in digests], np.uint64)[codes]
    for column in (values.T + 0.0).astype(np.float32):
        keys = (keys ^ column.view(np.uint32)) * np.uint64(0x100000001B3)
    return keys
