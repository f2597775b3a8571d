"""Where a trained model can be trusted, and how far: the status and 90 % interval of each row."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from propcast.arrays import Floats, Texts
from propcast.learn.conformal import conformal_quantile
from propcast.learn.folds import group_codes
from propcast.prediction import EXTRAPOLATED, MEASURED, PREDICTED
from propcast.training.design import Design, Reading
from propcast.training.known import KnownMaterials
from propcast.training.plan import Plan
from propcast.training.problem import Problem

LEAST_WIDENING = 1.25
# Fewer errors than this cannot set an interval of their own.
FEWEST_ERRORS = 10
RIDGE = 0.01


class Widths(NamedTuple):
    """The interval's half-width for each status, and the target's standard deviation, in the fitted scale."""

    measured: float
    predicted: float
    extrapolated: float
    target_spread: float


class Rules(NamedTuple):
    """A row is outside a range once it is the share `margin` of the range beyond its end. A leverage `odd` times the
    greatest in training marks a new combination of inputs.

    No held-out row can calibrate a distance that the data do not reach. So for each standard deviation that an input
    lies outside its range, the interval grows by `growth` standard deviations of the target.
    """

    margin: float = 0.02
    odd: float = 1.25
    growth: float = 0.5


@dataclass(frozen=True, eq=False)
class Domain:
    """`whitening` turns a row's distance from `centre` into its leverage, of which the greatest in training is 1."""

    widths: Widths
    rules: Rules
    centre: Floats
    spread: Floats
    whitening: Floats
    known: KnownMaterials

    def assess(self, design: Design, rows: Reading) -> tuple[Floats, Texts, Texts]:
        """Each row's half-width, status and note."""
        inputs, widths, rules = design.inputs, self.widths, self.rules
        low, high = np.array([[entry.low, entry.high] for entry in inputs]).T
        beyond = _beyond(rows.values, low, high, rules.margin) / self.spread
        distance = np.minimum(beyond, np.where(high > low, np.inf, 1))
        leverage = np.linalg.norm((rows.values[:, design.fitted] - self.centre) @ self.whitening, axis=1)
        outside, odd, doubted = distance.any(axis=1), leverage > rules.odd, rows.doubts != ""

        note = np.full(len(distance), "", dtype=object)
        note[odd] = "Each input is within its range, but no training row combines them like this."
        ranges = [
            f"{e.name} is outside the training range, {e.low:g} to {e.high:g} {e.unit}".strip() + "." for e in inputs
        ]
        note[outside] = np.array(ranges, dtype=object)[distance[outside].argmax(axis=1)]
        note[doubted] = rows.doubts[doubted]
        extrapolated = outside | odd | doubted
        measured = ~extrapolated & self.known.include(rows, rules.margin * (high - low))
        growth = rules.growth * widths.target_spread * (np.linalg.norm(distance, axis=1) + doubted)
        width = np.select([extrapolated, measured], [widths.extrapolated + growth, widths.measured], widths.predicted)
        return width, np.array([PREDICTED, MEASURED, EXTRAPOLATED], dtype=object)[measured + 2 * extrapolated], note


def calibrate(problem: Problem, plan: Plan, y: Floats, held_out: Floats, random_rows: Floats | None) -> Domain:
    """The domain of a plan's fitted rows, with widths from its held-out errors. The arrays are in the fitted scale."""
    values, rules = problem.values[plan.fitted], Rules()
    # An input that never varied has no spread of its own; moving it by its own size counts as one deviation.
    spread = np.where(np.ptp(values, axis=0) > 0, values.std(axis=0), np.abs(values[0]))
    spread = np.where(spread > 0, spread, 1.0)
    X, scale = values[:, problem.design.fitted], spread[problem.design.fitted]
    scaled = (X - X.mean(axis=0)) / scale
    variances, axes = np.linalg.eigh(scaled.T @ scaled / len(X))
    whitening = axes / np.sqrt(variances + RIDGE)
    whitening /= (np.linalg.norm(scaled @ whitening, axis=1).max() or 1) * scale[:, None]
    widths = _widths(problem, plan, y, held_out, random_rows, rules.margin)
    return Domain(widths, rules, X.mean(axis=0), spread, whitening, KnownMaterials.of(problem, plan.fitted))


def _widths(
    problem: Problem, plan: Plan, y: Floats, held_out: Floats, random_rows: Floats | None, margin: float
) -> Widths:
    X, groups = problem.X, group_codes(problem.groups, len(y))
    errors, inside = np.abs(y - held_out), np.ones(len(y), dtype=bool)
    for train, test in plan.every_fold:
        inside[test] = ~_beyond(X[test], X[train].min(axis=0), X[train].max(axis=0), margin).any(axis=1)
    if len(set(groups[inside])) < FEWEST_ERRORS:
        inside[:] = True
    predicted = measured = conformal_quantile(errors[inside], groups[inside])
    repeated = plan.fitted & (np.bincount(groups)[groups] > 1)
    if random_rows is not None and repeated.sum() >= FEWEST_ERRORS:
        measured = conformal_quantile(np.abs(y - random_rows)[repeated])
    extrapolated = max(conformal_quantile(errors, groups), LEAST_WIDENING * predicted)
    return Widths(measured, predicted, extrapolated, float(y[plan.fitted].std()))


def _beyond(values: Floats, low: Floats, high: Floats, margin: float) -> Floats:
    """How far each value lies outside its column's range; zero within it."""
    slack = margin * np.where(high > low, high - low, np.abs(low))
    return np.maximum(0, np.maximum(low - slack - values, values - high - slack))
