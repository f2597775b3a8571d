"""Intervals from the errors on held-out systems and held-out laboratories."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.optimize import minimize

from propcast.arrays import Floats, Indices, Mask
from propcast.learn.conformal import conformal_quantile, coverage, one_vote_each
from propcast.liquids.estimates import IN_MEASURED_RANGE, Z
from propcast.liquids.mixtures.conditioning import GRADES, PUBLIC, conditioned, grades
from propcast.liquids.mixtures.described import Described
from propcast.liquids.mixtures.evidence import families
from propcast.liquids.mixtures.model import MixtureModel
from propcast.liquids.mixtures.points import Points
from propcast.liquids.mixtures.uncertainty import (
    CONSTANT,
    ERROR_COVARIATES,
    EUTECTIC,
    METAL,
    largest_error,
    pair_variances,
)
from propcast.prediction import COVERAGE
from propcast.properties import Property

SERIES_POINTS, THOROUGH, LARGEST_SYSTEM = 12, 4, 3
SHRINKAGE = 10.0  # on the weights of the covariates, in families
ENOUGH_SYSTEMS = 8
LARGEST_LAB_ERROR = 6.0  # times the usual scatter


@dataclass(frozen=True)
class Trial:
    """Held-out points. The variance of each `error` is Σ pairs · (pair's error)² + rest.

    All are scored, but only those of `thorough` series set the intervals' size, and only `sound` ones their shape.
    A value or two from a review's table are wrong too often to say how far off a careful measurement will be.
    """

    error: Floats
    pairs: Floats
    covariates: Floats
    rest: Floats
    family: Indices
    sound: Mask
    thorough: Mask
    fold: int
    excess: float

    def variance(self, weights: Floats) -> tuple[Floats, Floats]:
        """The variances, and their gradient by the weights."""
        usual, eutectic = pair_variances(self.covariates, weights, self.excess)
        free = usual < largest_error(self.excess) ** 2
        gradient = 2 * np.einsum("tn,tnc->nc", self.pairs * usual * free, self.covariates)
        gradient[:, EUTECTIC] = 2 * (self.pairs * eutectic).sum(0)
        return (self.pairs * (usual + eutectic)).sum(0) + self.rest, gradient


def trials(
    model: MixtureModel, described: Described, sizes: Sequence[Points], suspect: Indices, fold: int
) -> list[Trial]:
    """How a model does on systems that it has not seen. `suspect` lists rows that look like slips."""
    found = []
    for points in (
        points.thinned(SERIES_POINTS) for points in sizes if len(points) and len(points.x) <= LARGEST_SYSTEM
    ):
        batch = model.surfaces_of(described, points.slots).batch(points.x, points.system)
        value = batch.log_value(points.T, points.P)
        pairs, rest, _ = batch.variance_parts(points.T, points.P, value)
        error, covariates = value - points.y, model.pairs(described, points.slots)[1]
        family = families(described.placed.structures, points.slots)[points.system]
        sound, excess = ~np.isin(points.row, suspect), model.equations.mixing.excess
        thorough = (np.bincount(series := points.series())[series] >= THOROUGH) & ~points.doubtful
        found.append(Trial(error, pairs, covariates[:, points.system], rest, family, sound, thorough, fold, excess))
    return found


def scored(held_out: list[Trial], weights: Sequence[Floats], property: Property) -> dict[str, float]:
    """The errors and the coverage, given the `weights` for each fold."""
    inside = [_ratios([trial], weights[trial.fold]) <= 1 for trial in held_out]
    error, family = (np.concatenate([getattr(trial, name) for trial in held_out]) for name in ("error", "family"))
    relative = 100 * np.abs(np.expm1(error))
    scores = {"median error %": np.median(relative)}
    scores |= {"MAE of ln": np.abs(error).mean()} if property.logarithmic else {"AARD %": relative.mean()}
    scores["inside the 90 % interval, %"] = coverage(np.concatenate(inside), family)
    return {name: float(f"{value:.3g}") for name, value in scores.items()}


def _ratios(held_out: list[Trial], weights: Floats) -> Floats:
    return np.concatenate([np.abs(trial.error) / (Z * np.sqrt(trial.variance(weights)[0])) for trial in held_out])


def error_weights(held_out: list[Trial], known_eutectics: Indices) -> Floats:
    """The covariates' weights by a Student-t likelihood with one vote a family; then moved until 90 % fall inside.

    DESs have longer tails than the solutions that resemble them, so the weight of a pair like a eutectic is set by the
    dry, metal-free families of `known_eutectics` alone. Suspect points count in that, since they may just be hard to
    predict, unless they are tenfold off. A quantile is not raised for a small number of families, which would let one
    or two slips set it.
    """
    family, sound, thorough, error = (
        np.concatenate([getattr(trial, name) for trial in held_out])
        for name in ("family", "sound", "thorough", "error")
    )
    votes = sound * one_vote_each(family, len(family))
    first, second = np.eye(ERROR_COVARIATES)[[CONSTANT, EUTECTIC]]

    def cost(weights: Floats) -> tuple[float, Floats]:
        variance, gradient = map(np.concatenate, zip(*(trial.variance(weights) for trial in held_out), strict=True))
        squares, others = error**2 / (2 * variance), weights * (1 - first)
        value = votes @ (np.log(variance) / 2 + 2.5 * np.log1p(squares)) + SHRINKAGE * others @ others
        return value, (votes * (0.5 - 2.5 * squares / (1 + squares)) / variance) @ gradient + 2 * SHRINKAGE * others

    weights = minimize(cost, -first, jac=True, method="L-BFGS-B", options={"ftol": 1e-5}).x
    slip = ~sound & (np.abs(error) > np.log(10))
    _, alike, wet, metallic = np.concatenate([trial.covariates[..., : METAL + 1].any(axis=0) for trial in held_out]).T
    eutectic, others = thorough & alike & ~slip & ~wet & ~metallic & np.isin(family, known_eutectics), thorough & ~alike
    eutectic_count, other_count = (len(np.unique(family[rows])) for rows in (eutectic, others))
    steps = 8 * [(thorough | ~thorough.any(), first + second, 0)]
    if min(eutectic_count, other_count) >= 2 * ENOUGH_SYSTEMS:
        steps = 8 * [(others, first, 0), (eutectic, second, 0)]
    if eutectic_count >= ENOUGH_SYSTEMS:  # fewer DESs than would set their own intervals may still widen them
        steps += 8 * [(eutectic, second, 1)]
    for rows, direction, least_ratio in steps:
        ratio = conformal_quantile(_ratios(held_out, weights)[rows], family[rows], COVERAGE)
        weights = weights + direction * np.log(max(ratio, least_ratio))
    return weights


def between_labs(
    model: MixtureModel, described: Described, points: Points
) -> tuple[tuple[float, ...], dict[str, float]]:
    """The error in ln y to allow inside a measured range, by grade, if another laboratory is to fall within 90 % of it.

    The last laboratory of each system that has several is held out. A grade with few such systems gets the
    usual scatter.
    """
    errors = np.full(GRADES, model.property.scatter.lab)
    first, last = (pick.reduceat(points.lab, points.starts[:-1])[points.system] for pick in (np.minimum, np.maximum))
    if not (first < last).any():
        return tuple(errors), {}
    others = conditioned(model, described, [points[points.lab < last]], PUBLIC)
    tested = points[(first < last) & (points.lab == last)].thinned(SERIES_POINTS)
    surface = others.surfaces_of(described, tested.slots)
    ranges, grade, held = surface.ranges, grades(surface)[tested.system], np.zeros(len(tested), bool)

    def inside(error: float) -> Mask:
        surface.ranges = [replace(measured, misfit=np.hypot(measured.misfit, error)) for measured in ranges]
        return np.abs(value - tested.y) <= surface.evaluate(tested.x.T, tested.T, tested.P, tested.system)[1]

    value, _, flags = surface.evaluate(tested.x.T, tested.T, tested.P, tested.system)
    within = flags & IN_MEASURED_RANGE > 0
    for number in range(GRADES):
        rows = within & (grade == number)
        if len(np.unique(tested.system[rows])) >= ENOUGH_SYSTEMS:
            tried = errors[number] * np.geomspace(0.05, LARGEST_LAB_ERROR, 25)
            enough = (e for e in tried if coverage(inside(e)[rows], tested.system[rows]) >= 100 * COVERAGE)
            errors[number] = next(enough, tried[-1])
        held[rows] = inside(errors[number])[rows]
    if len(np.unique(tested.system[within])) < ENOUGH_SYSTEMS:
        return tuple(errors), {}
    return tuple(errors), {
        "inside when measured (a held-out lab), %": round(coverage(held[within], tested.system[within]), 1)
    }
