"""Intervals from the errors on held-out systems and held-out laboratories."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.optimize import minimize

from propcast.arrays import Floats, Indices
from propcast.learn.conformal import conformal_quantile, coverage, one_vote_each
from propcast.liquids.estimates import IN_MEASURED_RANGE, Z
from propcast.liquids.mixtures.conditioning import PUBLIC, conditioned
from propcast.liquids.mixtures.evidence import families
from propcast.liquids.mixtures.model import ERROR_COVARIATES, Described, MixtureModel
from propcast.liquids.mixtures.points import Points
from propcast.prediction import COVERAGE
from propcast.properties import Property

SERIES_POINTS, LARGEST_SYSTEM = 12, 3
SHRINKAGE = 10.0  # on the weights of the covariates, in families
ENOUGH_SYSTEMS, USUAL_REMAINING = 15, 0.3


@dataclass(frozen=True)
class Trial:
    """Held-out points. The variance of each `error` is Σ pairs · exp(2 covariates · weights) + rest."""

    error: Floats
    pairs: Floats
    covariates: Floats
    rest: Floats
    family: Indices
    fold: int

    def variance(self, weights: Floats) -> tuple[Floats, Floats]:
        """The variances, and their gradient by the weights."""
        parts = self.pairs * np.exp(2 * self.covariates @ weights)
        return parts.sum(0) + self.rest, 2 * np.einsum("tn,tnc->nc", parts, self.covariates)


def trials(model: MixtureModel, described: Described, sizes: Sequence[Points], fold: int) -> list[Trial]:
    """How a model does on systems that it has not seen."""
    found = []
    for points in (
        points.thinned(SERIES_POINTS) for points in sizes if len(points) and len(points.x) <= LARGEST_SYSTEM
    ):
        batch = model.surfaces_of(described, points.slots).batch(points.x, points.system)
        pairs, rest, _ = batch.variance_parts(points.T, points.P)
        error, covariates = batch.log_value(points.T, points.P) - points.y, model.pairs(described, points.slots)[1]
        family = families(described.placed.structures, points.slots)[points.system]
        pairs *= model.equations.mixing.excess**2
        found.append(Trial(error, pairs, covariates[:, points.system], rest, family, fold))
    return found


def calibrate(held_out: list[Trial], property: Property) -> tuple[Floats, dict[str, float]]:
    """The weights of the error covariates, and the scores. Each fold's coverage is with weights from the others."""
    inside = []
    for fold in sorted({trial.fold for trial in held_out}):
        weights = _weights([trial for trial in held_out if trial.fold != fold])
        inside.append(_ratios([trial for trial in held_out if trial.fold == fold], weights) <= 1)
    error, family = (np.concatenate([getattr(trial, name) for trial in held_out]) for name in ("error", "family"))
    relative = 100 * np.abs(np.expm1(error))
    scores = {"median error %": np.median(relative)}
    scores |= {"MAE of ln": np.abs(error).mean()} if property.logarithmic else {"AARD %": relative.mean()}
    scores["inside the 90 % interval, %"] = coverage(np.concatenate(inside), family)
    return _weights(held_out), {name: float(f"{value:.3g}") for name, value in scores.items()}


def _ratios(held_out: list[Trial], weights: Floats) -> Floats:
    return np.concatenate([np.abs(trial.error) / (Z * np.sqrt(trial.variance(weights)[0])) for trial in held_out])


def _weights(held_out: list[Trial]) -> Floats:
    """By the likelihood of Student-t errors with one vote a family; then the first is moved until 90 % fall inside."""
    family = np.concatenate([trial.family for trial in held_out])
    votes, error = one_vote_each(family, len(family)), np.concatenate([trial.error for trial in held_out])
    first = np.eye(ERROR_COVARIATES)[0]

    def cost(weights: Floats) -> tuple[float, Floats]:
        variance, gradient = map(np.concatenate, zip(*(trial.variance(weights) for trial in held_out), strict=True))
        squares, others = error**2 / (2 * variance), weights * (1 - first)
        value = votes @ (np.log(variance) / 2 + 2.5 * np.log1p(squares)) + SHRINKAGE * others @ others
        return value, (votes * (0.5 - 2.5 * squares / (1 + squares)) / variance) @ gradient + 2 * SHRINKAGE * others

    weights = minimize(cost, -first, jac=True, method="L-BFGS-B", options={"ftol": 1e-5}).x
    for _ in range(6):
        weights = weights + first * np.log(conformal_quantile(_ratios(held_out, weights), family))
    return weights


def between_labs(model: MixtureModel, described: Described, points: Points) -> tuple[float, dict[str, float]]:
    """The share of the variance that must remain in a measured range, if another laboratory is to fall inside."""
    last = np.maximum.reduceat(points.lab, points.starts[:-1])[points.system]
    shared = np.minimum.reduceat(points.lab, points.starts[:-1])[points.system] < last
    if len(np.unique(points.system[shared])) < ENOUGH_SYSTEMS:
        return USUAL_REMAINING, {}
    others = conditioned(model, described, [points[shared & (points.lab < last)]], PUBLIC, 1.0)
    tested = points[shared & (points.lab == last)].thinned(SERIES_POINTS)
    surface = others.surfaces_of(described, tested.slots)
    for remaining in np.geomspace(0.01, 1, 21).tolist():
        surface.ranges = [replace(measured, remaining=remaining) for measured in surface.ranges]
        value, half_width, flags = surface.evaluate(tested.x.T, tested.T, tested.P, tested.system)
        within = flags & IN_MEASURED_RANGE > 0
        held = coverage((np.abs(value - tested.y) <= half_width)[within], tested.system[within])
        if held >= 100 * COVERAGE:
            break
    return remaining, {"inside when measured (a held-out lab), %": round(held, 1)}
