"""Fitting the correction and its half-width, both by quantile regression under the Gaussian process's prior."""

from typing import Any, NamedTuple

import numpy as np

from propcast.arrays import Floats, Indices, Mask
from propcast.fuels.correction import Correction

ROUNDS = 10  # of reweighted least squares
SMOOTH = 0.08  # the loss is quadratic within this error
TREND_PENALTY = 40.0
RELEASE = 0.4  # what stays each round of the hold on a trend that is now kept; letting go at once would oscillate
BALANCING_ROUNDS = 11
BALANCING_GAIN = 6.0  # in the logarithm of the cost of a miss, for each unit of coverage that a group lacks
MOST_TILT = 3.0
SMALL_GROUP = 40  # cases; a smaller group's coverage is mostly chance


class Trends(NamedTuple):
    """Each row of `changes` is the difference of two rows of a basis. Over it, the fit is to rise by the `least`."""

    changes: Floats
    least: Floats


def basis(model: Correction, matrix: Floats, root: Floats) -> Floats:
    """A row for each column of a `Features.matrix`, whose coefficients are standard normal under the prior's `root`."""
    return np.asarray(np.c_[model.kernels(matrix), matrix[model.centres.shape[1] :].T] @ root)


def quantile_regression(
    basis: Floats, targets: Floats, weights: Floats, levels: Floats | float, trends: Trends, start: Floats | None = None
) -> Floats:
    """The b that minimises Σ w (√(e² + SMOOTH²) + (2 level − 1) e) + TREND_PENALTY Σ s²/2 + |b|²/2.

    e = target − basis·b, and s is by how much a trend falls short. Each step of the majorisation is a weighted ridge
    regression (Hunter and Lange, 2000). From a `start` nearby, a third of the steps do.
    """
    rows = np.vstack([basis, trends.changes], dtype=np.float32)
    fitted, hold = np.zeros(basis.shape[1]) if start is None else start, np.zeros(len(trends.least))
    errors = np.maximum(abs(targets), 1) if start is None else targets - basis @ start
    for _ in range(ROUNDS if start is None else ROUNDS // 3):
        rise, curvature = trends.changes @ fitted, weights / np.hypot(errors, SMOOTH)
        hold = np.where(rise < trends.least, TREND_PENALTY, RELEASE * hold)
        scaled = rows * np.sqrt(np.r_[curvature, hold], dtype=np.float32)[:, None]
        pull = (curvature * targets + weights * (2 * levels - 1)) @ basis
        pull += hold * np.maximum(rise, trends.least) @ trends.changes
        fitted = np.linalg.solve(scaled.T @ scaled + np.eye(len(fitted)), pull)
        errors = targets - basis @ fitted
    return fitted


def fit_half_width(
    basis: Floats, errors: Floats, levels: Floats, groups: Indices, folds: Indices, trends: Trends
) -> Floats:
    """The coefficients of the bound on ln|`errors`| that covers each of the `groups` at its level, in unseen `folds`.

    Classes that an analysis hardly tells apart share a width, which is too wide for one and too narrow for the other.
    So the cost of a miss is raised for a group that falls short, and lowered for one that is over.
    """
    targets, sizes = np.log(errors + 1e-3), np.bincount(groups)
    weights, lacking = (sizes[groups] + SMALL_GROUP) ** -0.5, np.zeros(len(sizes))
    weights /= weights.mean()

    def fitted_to(used: Mask, start: Floats | None) -> Floats:
        tilt = np.exp(np.clip(BALANCING_GAIN * lacking, -MOST_TILT, MOST_TILT))[groups]
        too_narrow, too_wide = levels * tilt, (1 - levels) / tilt
        cost = too_narrow + too_wide
        return quantile_regression(
            basis[used], targets[used], (cost * weights)[used], (too_narrow / cost)[used], trends, start
        )

    fits: list[Any] = [None] * (folds.max() + 1)
    for _ in range(BALANCING_ROUNDS):
        fits = [fitted_to(folds != fold, start) for fold, start in enumerate(fits)]
        held_out = np.einsum("ij,ij->i", basis, np.array(fits)[folds])
        lacking += np.bincount(groups, levels - (held_out > targets)) * sizes / (sizes**2 + SMALL_GROUP**2)
    return np.asarray(np.mean(fits, axis=0))
