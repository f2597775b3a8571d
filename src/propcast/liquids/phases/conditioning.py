"""Moving the branches of one system to measured points of its liquidus.

The changes to the logarithms of the slopes have a normal prior that is smooth along each branch, and the points have
Student-t errors. The posterior's mode is found by Gauss–Newton steps on reweighted rows, and its covariance by
Laplace's approximation.
"""

from dataclasses import dataclass

import numpy as np

from propcast.arrays import Floats, Mask
from propcast.learn.student import student_weight
from propcast.liquids.estimates import Z
from propcast.liquids.phases.branches import TRACE, shares_of
from propcast.physics.phases import KNOT_FRACTIONS, KNOTS, depression_basis

SLOPE_SPREAD, KNOTS_ALIKE = 0.9, 3.5  # the prior's standard deviation, and its correlation length in knots
FREEDOM, STEPS, LONGEST_STEP = 3.0, 16, 0.7
STRAY = 5.0  # scatters
NEAR = 0.02  # a mole fraction this near to a measured one counts as measured

_APART = np.abs(np.subtract.outer(*[np.arange(len(KNOTS))] * 2))
_PRIOR_ROOT = np.linalg.cholesky(SLOPE_SPREAD**2 * np.exp(-_APART / KNOTS_ALIKE))
_AT_KNOTS = depression_basis(KNOT_FRACTIONS)


@dataclass(frozen=True, eq=False)
class Posterior:
    """By solid, companion and knot: the new `log_slopes`, and the share of the prior's width that is `left`.

    By solid: the new ln Tm, and the share of its width that is left. `scatter` is that of the points, in ln T.
    """

    log_slopes: Floats
    left: Floats
    log_T: Floats
    end_left: Floats
    scatter: float
    strays: Mask


def condition(
    log_slopes: Floats, log_T: Floats, x: Floats, observed: Floats, noise: float, free: Mask, end_widths: Floats
) -> Posterior:
    """The branches after points of ln T `observed` at the mole fractions `x`, which scatter by at least `noise`.

    Only the branches that are `free`, by solid and companion, move; and the melting points, within their `end_widths`.
    """
    size, knots = len(log_T), len(KNOTS)
    basis, share, end_spread = depression_basis(x), companions(x), end_widths / Z
    eligible = can_crystallise(log_T + 2 * end_widths, x, observed)
    solid, companion = np.nonzero(free)
    moves = np.zeros(len(solid) * knots + size)  # in the prior's standard deviations
    for step in range(STEPS + 1):
        moved, ends = log_slopes.copy(), log_T + end_spread * moves[-size:]
        moved[free] += moves[:-size].reshape(-1, knots) @ _PRIOR_ROOT.T
        terms = share[..., None] * basis[:, :, None] * np.exp(moved)
        lowered = 1 + terms.sum(axis=(2, 3))
        branches = np.where(eligible, ends - np.log(lowered), -np.inf)
        miss = observed - branches.max(axis=1)
        # At first every point pulls, and on any branch near the top; both narrow as the fit settles.
        loosening = 0.5**step
        scatter = max(noise, 1.5 * float(np.median(np.abs(miss))))
        pull = np.exp((branches - branches.max(axis=1, keepdims=True)) / (0.002 + 0.03 * loosening))
        pull /= pull.sum(axis=1, keepdims=True)
        by_slope = -(terms[:, solid, companion] * (pull / lowered)[:, solid, None]) @ _PRIOR_ROOT
        jacobian = np.column_stack([by_slope.reshape(len(x), -1), pull * end_spread])
        scale = min(scatter, 4 * noise) + loosening * np.abs(miss).mean()
        weighted = jacobian.T * (student_weight(miss / scale, FREEDOM) / scale**2)
        precision = weighted @ jacobian + np.eye(len(moves))
        if step < STEPS:
            change = np.linalg.solve(precision, weighted @ miss - moves)
            longest = np.abs(change[:-size].reshape(-1, knots) @ _PRIOR_ROOT.T).max(initial=0)
            moves += change * (1 - step / (2 * STEPS)) / max(1, longest / LONGEST_STEP)

    covariance, left = np.linalg.inv(precision), np.ones(log_slopes.shape)
    for number, branch in enumerate(zip(solid, companion, strict=True)):
        block = slice(number * knots, (number + 1) * knots)
        at_knots = (_AT_KNOTS[1:] * np.exp(moved[branch])) @ _PRIOR_ROOT
        left[branch][1:] = np.sqrt(
            np.vecdot(at_knots @ covariance[block, block], at_knots) / np.vecdot(at_knots, at_knots)
        )
    return Posterior(moved, left, ends, np.sqrt(covariance.diagonal()[-size:]), scatter, np.abs(miss) > STRAY * scatter)


def measured_ranges(x: Floats) -> Floats:
    """By solid and companion: the range of the solid's fraction among the points that hold only those two, or NaN."""
    binary = (x[:, :, None] + x[:, None] > 1 - TRACE) & (x.max(axis=1) < 1)[:, None, None]
    shares = np.where(binary, x[:, :, None], np.nan)
    low, high = (extreme.reduce(shares, axis=0, initial=np.nan) for extreme in (np.fmin, np.fmax))
    return np.stack([low - np.minimum(NEAR, low / 2), high + np.minimum(NEAR, (1 - high) / 2)], axis=-1)


def companions(x: Floats) -> Floats:
    """By point, solid and companion: the companion's share of all that is not the solid."""
    return np.stack([shares_of(x.T * apart[:, None]).T for apart in ~np.eye(x.shape[1], dtype=bool)], axis=1)


def can_crystallise(highest: Floats, x: Floats, observed: Floats) -> Mask:
    """Which components a point may be the liquidus of: those that melt above it, or else the one that melts highest."""
    highest = np.where(x > 0, highest, -np.inf)
    return highest >= np.minimum(observed, highest.max(axis=1))[:, None]
