"""Moving the branches of one system to the records of its liquidus.

The changes to the logarithms of the slopes have a normal prior that is smooth along each branch. The posterior's mode
is found by Gauss–Newton steps on reweighted rows, and its covariance by Laplace's approximation. Records that
contradict each other give it several modes, so the search then starts again from other guesses, and the likeliest wins.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress
from typing import NamedTuple

import numpy as np

from propcast.arrays import Floats, Mask
from propcast.liquids.estimates import Z
from propcast.liquids.phases.branches import TRACE, shares_of
from propcast.liquids.phases.records import Records
from propcast.physics.phases import KNOTS, depression_basis

SLOPE_SPREAD, KNOTS_ALIKE = 1.15, 3.5  # the prior's standard deviation, and its correlation length in knots
STEPS, FIRST_STEPS, LONGEST_STEP = 20, 8, 0.7
FROM_ABOVE = 0.02  # the first weight of a record below the curve, beside one above it
SECOND_LOOK = 0.015  # in ln T: the extra noise with which the records are first judged
MOST_PAPERS = 4  # from which a search starts
OCCAM = 0.3  # the weight of a mode's narrowness against it; in full, it would throw out deep eutectics
ROUGH = 3.0  # how much more a rough paper scatters
NEAR = 0.02  # a mole fraction this near to a measured one counts as measured

_APART = np.abs(np.subtract.outer(*[np.arange(len(KNOTS))] * 2))
_PRIOR_ROOT = np.linalg.cholesky(SLOPE_SPREAD**2 * np.exp(-_APART / KNOTS_ALIKE))
# Each knot but the first, and the points halfway to its neighbours.
_AROUND = np.interp(np.add.outer([-0.5, 0, 0.5], np.arange(1, len(KNOTS))), np.arange(len(KNOTS)), KNOTS)
_AROUND_KNOTS = depression_basis(np.exp(-_AROUND))


@dataclass(frozen=True, eq=False)
class Posterior:
    """By solid, companion and knot: the new `log_slopes`, and the share of the prior's width that is `left`.

    By solid: the new ln Tm, and the share of its width that is left. By record: the probability that it is a `sound`
    melting point, and its `miss` in ln T.
    """

    log_slopes: Floats
    left: Floats
    log_T: Floats
    end_left: Floats
    sound: Floats
    miss: Floats

    @property
    def kept(self) -> Mask:
        return self.sound > 0.5

    @property
    def scatter(self) -> float:
        """The root mean square of the sound records' misses."""
        return float(np.sqrt(self.sound @ self.miss**2 / max(self.sound.sum(), 1)))


def condition(log_slopes: Floats, log_T: Floats, records: Records, free: Mask, end_widths: Floats) -> Posterior:
    """The branches, given by solid and companion, and the melting points, after the `records`.

    Only the branches that are `free` move; and the melting points, within their `end_widths`.
    """
    diagram = _Diagram(log_slopes, log_T, records, free, end_widths)
    best, points = _likeliest(diagram), ~records.liquid
    if (best.sound[points] < 0.5).any() and not np.ptp(records.paper[points]):
        # No other paper contradicts this one, whose points may only be rough.
        noise = np.where(points, ROUGH * records.noise, records.noise)
        rough = _likeliest(replace(diagram, records=replace(records, noise=noise)))
        best = max(best, rough, key=lambda mode: np.count_nonzero(mode.sound > 0.5))
    (moved, ends), covariance = diagram.moved(best.moves), np.linalg.inv(best.precision)
    left = np.ones(log_slopes.shape)
    for number, branch in enumerate(zip(*np.nonzero(free), strict=True)):
        block = slice(number * len(KNOTS), (number + 1) * len(KNOTS))
        effect = (_AROUND_KNOTS * np.exp(moved[branch])) @ _PRIOR_ROOT
        shares = np.vecdot(effect @ covariance[block, block], effect) / np.vecdot(effect, effect)
        left[branch][1:] = np.sqrt(shares.min(axis=0))
    return Posterior(moved, left, ends, np.sqrt(covariance.diagonal()[-len(ends) :]), best.sound, best.miss)


@dataclass(frozen=True, eq=False)
class _Diagram:
    """The liquidus at the records as a function of `moves` of each free knot, then each end, in prior deviations."""

    log_slopes: Floats
    log_T: Floats
    records: Records
    free: Mask
    end_widths: Floats

    @cached_property
    def _basis(self) -> Floats:
        return companions(self.records.x)[..., None] * depression_basis(self.records.x)[:, :, None]

    @cached_property
    def _eligible(self) -> Mask:
        return can_crystallise(self.log_T + 2 * self.end_widths, self.records.x, self.records.log_T)

    def shifts(self, moves: Floats) -> Floats:
        return moves[: -len(self.log_T)].reshape(-1, len(KNOTS)) @ _PRIOR_ROOT.T

    def moved(self, moves: Floats) -> tuple[Floats, Floats]:
        log_slopes = self.log_slopes.copy()
        log_slopes[self.free] += self.shifts(moves)
        return log_slopes, self.log_T + self.end_widths / Z * moves[-len(self.log_T) :]

    def linearised(self, moves: Floats, reach: float = 0.002, solids: Mask | bool = True) -> tuple[Floats, Floats]:
        """Each record's miss, and the derivatives of the branches within about `reach` of the highest, in ln T.

        Only the branches of a record's `solids` count, if any of them can crystallise there.
        """
        (log_slopes, ends), (solid, companion) = self.moved(moves), np.nonzero(self.free)
        terms = self._basis * np.exp(log_slopes)
        lowered = 1 + terms.sum(axis=(2, 3))
        chosen = self._eligible & solids
        branches = np.where(
            chosen | self._eligible & ~chosen.any(axis=1, keepdims=True), ends - np.log(lowered), -np.inf
        )
        highest = branches.max(axis=1)
        # Every branch that lies above a record has to come down to it.
        reaches = reach + np.maximum(highest - self.records.log_T, 0) / 2
        pull = np.exp((branches - highest[:, None]) / reaches[:, None])
        pull /= pull.sum(axis=1, keepdims=True)
        by_slope = -(terms[:, solid, companion] * (pull / lowered)[:, solid, None]) @ _PRIOR_ROOT
        jacobian = np.column_stack([by_slope.reshape(len(pull), -1), pull * self.end_widths / Z])
        return self.records.log_T - highest, jacobian


class _Start(NamedTuple):
    """In the first steps: the weights of the records above the curve and below it, and the solids that each is of."""

    above: Floats
    below: Floats
    solids: Mask | bool = True


def _starts(records: Records) -> Iterator[_Start]:
    """From all records, the highest, none, and each large paper with the eutectic at its coldest record."""
    every = (~records.liquid).astype(float)
    trusted = every * (1 - records.suspicion)
    yield _Start(every, trusted)
    yield _Start(every, FROM_ABOVE * trusted)
    yield _Start(0 * every, 0 * every)
    sizes = np.bincount(records.paper, trusted)
    for paper in np.argsort(-sizes)[: min(np.count_nonzero(sizes), MOST_PAPERS)]:
        own = trusted * (records.paper == paper)
        coldest = np.where(own > own.max() / 2, records.log_T, np.inf).argmin()
        yield _Start(own, own, records.x >= records.x[coldest] - TRACE)


class _Mode(NamedTuple):
    """`score` is ln of the posterior, less `OCCAM` times half ln of the determinant of its `precision`."""

    moves: Floats
    precision: Floats
    sound: Floats
    miss: Floats
    score: float


def _likeliest(diagram: _Diagram) -> _Mode:
    records, starts = diagram.records, _starts(diagram.records)
    modes = [_mode(diagram, next(starts))]
    if (~records.liquid & ((modes[0].sound < 0.9) | (records.suspicion > 0.5))).any():
        modes += [_mode(diagram, start) for start in starts]
    # The prior can be far off, so it may not outvote most of the records that some curve does pass through.
    kept = np.array([mode.sound @ (1 - records.suspicion) for mode in modes])
    return max(compress(modes, 2 * kept + 1 > kept.max()), key=lambda mode: mode.score)


def _mode(diagram: _Diagram, start: _Start) -> _Mode:
    """Where two branches meet at a record, the steps swing between them, so the best one is kept and not the last."""
    records, moves = diagram.records, np.zeros(diagram.free.sum() * len(KNOTS) + len(diagram.log_T))
    highest, best = -np.inf, moves
    for step in range(STEPS):
        # At first every record pulls, and on any branch near the top; both narrow as the fit settles.
        loosening = 0.5**step
        miss, jacobian = diagram.linearised(moves, 0.002 + 0.03 * loosening, start.solids | (step >= FIRST_STEPS))
        scale = records.noise + loosening * np.abs(miss).mean()
        if step < FIRST_STEPS:
            sound = np.where(miss < 0, start.below, start.above)
        else:
            scale += SECOND_LOOK * 0.6 ** (step - FIRST_STEPS)
            sound = records.soundness(miss, scale)[0]
            if (height := records.log_likelihood(miss) - moves @ moves / 2) > highest:
                highest, best = height, moves
        residual, weight = records.weighed(miss, scale, sound)
        change = np.linalg.solve(_precision(jacobian, weight), (weight * residual) @ jacobian - moves).astype(float)
        longest = np.abs(diagram.shifts(change)).max(initial=0)
        moves = moves + change * min(1, 1.5 * (1 - step / STEPS)) / max(1, longest / LONGEST_STEP)
    miss, jacobian = diagram.linearised(best)
    sound = records.soundness(miss, records.noise)[0]
    precision = _precision(jacobian, records.weighed(miss, records.noise, sound)[1])
    return _Mode(best, precision, sound, miss, highest - OCCAM * np.linalg.slogdet(precision)[1] / 2)


def _precision(jacobian: Floats, weight: Floats) -> Floats:
    return (jacobian.T * weight) @ jacobian + np.eye(jacobian.shape[1])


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
