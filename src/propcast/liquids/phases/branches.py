"""The branches of phase diagrams, one for each solid in the company of each other component, and their upper edge."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from propcast.arrays import Floats, Indices, Mask
from propcast.liquids.phases.pairs import Pairs, batches
from propcast.liquids.phases.solids import Solids
from propcast.materials.system import Mixtures
from propcast.physics.phases import KNOTS, among_knots, depression, spline

# A component below this mole fraction does not make a mixture another system.
TRACE = 0.002
NEARBY = 0.03  # in ln T: how far below the highest branch another still bears on the interval


@dataclass(frozen=True, eq=False)
class Branches:
    """Row p is the branch on which the first of pair p crystallises.

    It has ln of its slopes (see `physics.phases`) and the half width in ln T at each knot. `measured` is the range of
    the first's share of the pair in which the liquidus was measured, or NaN. `overruled` is that of the records which
    were found to be far too low.
    """

    solids: Solids
    pairs: Pairs
    log_slopes: Floats
    half_widths: Floats
    measured: Floats
    overruled: Floats

    @cached_property
    def _tables(self) -> tuple[Floats, Floats]:
        widening = np.zeros(self.half_widths.shape)
        widening[:, :-1] = np.diff(self.half_widths) / np.diff(KNOTS)
        return spline(np.exp(self.log_slopes)), widening

    def each(self, mixtures: Mixtures) -> tuple[Floats, Floats]:
        """ln T and its half width on each component's branch, by slot and point. ln T is −inf where x is 0.

        Among several other components, a solid's depression is the mean of its binary ones by their mole fractions.
        """
        table, widening = self._tables
        x, which = np.ascontiguousarray(mixtures.x.T), _one_or_each(mixtures)
        log_T, half_width = np.zeros((2, *x.shape))
        for i, (knot, beyond) in enumerate(map(among_knots, x)):
            others = [j for j in range(len(x)) if j != i]
            for j, share in zip(others, shares_of(x[others]), strict=True):
                cell = knot + len(KNOTS) * self.pairs.number[i, j, which]
                log_T[i] += share * depression(table, cell, beyond)
                half_width[i] += share * (self.half_widths.take(cell) + beyond * widening.take(cell))
            solid = mixtures.slots[which, i]
            log_T[i] = self.solids.log_T[solid] - np.log1p(log_T[i])
            np.copyto(half_width[i], self.solids.half_width[solid], where=x[i] >= 1)
        log_T[x <= 0] = -np.inf
        return log_T, half_width

    def liquidus(self, mixtures: Mixtures) -> tuple[Floats, Floats, Indices]:
        """ln T of the highest branch, the half width of its interval, and the component that crystallises.

        Near a eutectic the width passes smoothly from that of one branch to that of the other.
        """
        (log_T, half_width), solid = np.empty((2, len(mixtures))), np.empty(len(mixtures), np.intp)
        for part in batches(len(mixtures)):
            values, widths = self.each(points := mixtures[part])
            log_T[part] = values.max(axis=0)
            slots = mixtures.slots[_one_or_each(points)].T
            half_width[part] = (shares_of(np.exp((values - log_T[part]) / NEARBY)) * widths).sum(axis=0)
            for slot, branch in zip(slots, values, strict=True):
                np.copyto(solid[part], slot, where=branch == log_T[part])
        return log_T, half_width, solid

    def within(self, ranges: Floats, mixtures: Mixtures) -> Mask:
        """Which points are mixtures of two components, within their pair's range of ratios."""
        inside, x, which = np.zeros(len(mixtures), bool), mixtures.x.T, _one_or_each(mixtures)
        for i, j in zip(*np.triu_indices(len(x), 1), strict=True):
            low, high = ranges.T[:, self.pairs.number[i, j, which]]
            inside |= (x[i] >= low) & (x[i] <= high) & (x[i] + x[j] > 1 - TRACE)
        return inside


def shares_of(others: Floats) -> Floats:
    """Each row's share of the sum of the rows."""
    return others / (others.sum(axis=0) + 1e-300) if len(others) > 1 else np.ones((len(others), 1))


def _one_or_each(mixtures: Mixtures) -> Indices:
    """Each point's system; or just one number, which broadcasts and saves looking up the same thing for each."""
    return mixtures.which[: 1 if len(mixtures.slots) == 1 else None]
