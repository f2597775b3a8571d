"""Fitting the correction and its half-width, both by quantile regression under the Gaussian process's prior."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from propcast.arrays import Floats, Indices
from propcast.fuels.correction import TERMS, Correction
from propcast.learn.distances import squared_distances

# The change in each coordinate over which the kernel halves.
LENGTHS = {
    "C daf": 25.0,
    "H daf": 4.0,
    "H/C": 0.06,
    "ln ash": 2.5,
    "ln N": 3.0,
    "FC daf": 30.0,
    "C and H given": 1.0,
    "ash guessed": 5.0,
}
CENTRES = 256
CLUSTERING_ROUNDS = 3
ROUNDS = 10  # of reweighted least squares
SMOOTH = 0.15  # the loss is quadratic within this error
TREND_SCALE = 4.0  # narrows that range for the trends, whose steps are small
TREND_WEIGHT = 0.4
BALANCING_ROUNDS = 5
BALANCING_GAIN = 8.0  # in the logarithm of the cost of a miss, for each unit of coverage that a class lacks
MOST_TILT = 1.5
SMALL_CLASS = 50  # cases; a smaller class's coverage is mostly chance


class Prior(NamedTuple):
    """Standard deviations of the Gaussian process, and of the coefficients of each kind of linear term."""

    process: float
    terms: float
    likely_class: float
    named_class: float


# A class's probability changes quickly with the analysis, so in the correction it would make ripples.
CORRECTION_PRIOR = Prior(process=6.0, terms=0.5, likely_class=0.0, named_class=0.3)
WIDTH_PRIOR = Prior(process=1.2, terms=1.0, likely_class=0.6, named_class=0.4)


class Trend(NamedTuple):
    """Pairs of analyses: their features, the share of the correction that each gets, and its least change."""

    poorer: Floats
    richer: Floats
    poorer_trust: Floats
    richer_trust: Floats
    least_change: Floats


def untrained(matrix: Floats) -> Correction:
    """A correction with weights of 0. Its centres are k-means, started half in the bulk and half at the edges."""
    lengths = np.array(list(LENGTHS.values()))
    points = np.random.default_rng(0).permutation(matrix[: len(lengths)].T / lengths)
    centres = points[:CENTRES].copy()
    nearest = squared_distances(points, centres[: CENTRES // 2]).min(axis=1)
    for place in range(CENTRES // 2, CENTRES):
        centres[place] = points[nearest.argmax()]
        nearest = np.minimum(nearest, ((points - centres[place]) ** 2).sum(axis=1))
    for _ in range(CLUSTERING_ROUNDS):
        cluster = squared_distances(points, centres).argmin(axis=1)
        np.add.at(centres, cluster, points)
        centres /= 1 + np.bincount(cluster, minlength=CENTRES)[:, None]
    return Correction(lengths, centres, np.zeros((CENTRES + len(matrix) - len(lengths), 2)))


def fit_correction(
    model: Correction, matrix: Floats, trust: Floats, errors: Floats, weights: Floats, trend: Trend
) -> Correction:
    """Fit the `trust`ed share of the correction to the median of the formula's `errors`.

    A trend is a row at the quantile 1: it costs nothing while it is kept.
    """
    root, pairs = _prior_root(model, CORRECTION_PRIOR), len(trend.least_change)
    change = _basis(model, trend.richer, trend.richer_trust) - _basis(model, trend.poorer, trend.poorer_trust)
    fitted = quantile_regression(
        np.vstack([_basis(model, matrix, trust), TREND_SCALE * change]) @ root,
        np.r_[errors, TREND_SCALE * trend.least_change],
        np.r_[weights, np.full(pairs, TREND_WEIGHT)],
        np.r_[np.full(len(errors), 0.5), np.ones(pairs)],
    )
    return replace(model, weights=np.c_[root @ fitted, model.weights[:, 1]])


def fit_half_width(model: Correction, matrix: Floats, errors: Floats, levels: Floats, classes: Indices) -> Correction:
    """Fit the logarithm of held-out absolute `errors`, so that each of the `classes` is covered at its level.

    Classes that an analysis hardly tells apart share a width, which is too wide for one and too narrow for the other.
    So the cost of a miss is raised for a class that falls short, and lowered for one that is over.
    """
    root, targets, sizes = _prior_root(model, WIDTH_PRIOR), np.log(errors + 1e-3), np.bincount(classes) + SMALL_CLASS
    basis, weights = _basis(model, matrix, np.ones(len(errors))) @ root, sizes[classes] ** -0.5
    lacking = np.zeros(len(sizes))
    for _ in range(BALANCING_ROUNDS):
        tilt = np.exp(np.clip(BALANCING_GAIN * lacking, -MOST_TILT, MOST_TILT))[classes]
        too_narrow, too_wide = levels * tilt, (1 - levels) / tilt
        cost = too_narrow + too_wide
        fitted = quantile_regression(basis, targets, cost * weights / weights.mean(), too_narrow / cost)
        lacking += np.bincount(classes, levels - (basis @ fitted > targets)) / sizes
    return replace(model, weights=np.c_[model.weights[:, 0], root @ fitted])


def quantile_regression(basis: Floats, targets: Floats, weights: Floats, levels: Floats) -> Floats:
    """The b that minimises Σ w (√(e² + SMOOTH²) + (2 level − 1) e) + |b|²/2, with e = target − basis·b.

    By majorisation, each step of which is a weighted ridge regression (Hunter and Lange, 2000).
    """
    single, errors = basis.astype(np.float32), np.maximum(np.abs(targets), 1)
    for _ in range(ROUNDS):
        curvature = weights / np.hypot(errors, SMOOTH)
        scaled = single * np.sqrt(curvature, dtype=np.float32)[:, None]
        pull = (curvature * targets + weights * (2 * levels - 1)) @ basis
        fitted = np.linalg.solve(scaled.T @ scaled + np.eye(basis.shape[1]), pull)
        errors = targets - basis @ fitted
    return np.asarray(fitted, dtype=float)


def _basis(model: Correction, matrix: Floats, share: Floats) -> Floats:
    return np.c_[model.kernels(matrix), matrix[len(model.lengths) :].T] * share[:, None]


def _prior_root(model: Correction, prior: Prior) -> Floats:
    """The matrix that turns independent standard normal coefficients into weights with the prior's distribution."""
    count = len(model.centres)
    classes = (len(model.weights) - count - TERMS) // 2
    root = np.diag(np.repeat(prior, [count, TERMS, classes, classes]))
    covariance = model.kernels((model.centres * model.lengths).T) + 1e-6 * np.eye(count)
    root[:count, :count] = prior.process * np.linalg.inv(np.linalg.cholesky(covariance)).T
    return root
