"""What measurements add to the predicted excess: coefficients, and the ranges in which they were measured."""

from dataclasses import dataclass, replace

import numpy as np

from propcast.arrays import Floats
from propcast.liquids.mixtures.components import Keys
from propcast.liquids.mixtures.composition import Term
from propcast.materials.features import scramble
from propcast.physics.mixing import SHAPES

LARGEST_MEASURED = 5  # components
# The columns of `MeasuredTerms.ranges`.
LEAST, MOST, COLDEST, HOTTEST, HIGHEST_PRESSURE, MISFIT = range(6)


@dataclass(frozen=True, eq=False)
class MeasuredTerms:
    """One row a term, sorted by key. `coefficients` are by shape and parameter.

    `ranges` has the least and the most volume fraction of the host, the range of T, the highest P, and the scatter of
    the points about the fit. It is NaN for a pair known only from larger systems. Inside a range, the share `remaining`
    is left of an unmeasured system's variance: what another laboratory may find. Measurements `of_the_sample` are a
    user's own, and so also settle the ends near them.
    """

    keys: Keys
    coefficients: Floats
    ranges: Floats
    remaining: float
    of_the_sample: bool

    def plus(self, keys: Keys, coefficients: Floats, ranges: Floats) -> "MeasuredTerms":
        """With further rows. Rows of one new term are averaged, and added to any that it has already."""
        new, first, which = np.unique(keys, return_index=True, return_inverse=True)
        merged = np.union1d(self.keys, new)
        sums, spans = np.zeros((len(merged), *coefficients.shape[1:])), np.full((len(merged), MISFIT + 1), np.nan)
        old, added = merged.searchsorted(self.keys), merged.searchsorted(new)
        sums[old], spans[old] = self.coefficients, self.ranges
        np.add.at(sums, added[which], coefficients / np.bincount(which)[which, None, None])
        spans[added] = np.where(np.isnan(ranges[first]), spans[added], ranges[first])
        return replace(self, keys=merged, coefficients=sums, ranges=spans)

    @classmethod
    def none(cls, remaining: float, of_the_sample: bool) -> "MeasuredTerms":
        return cls(
            np.zeros(0, np.uint64), np.zeros((0, SHAPES, 4)), np.zeros((0, MISFIT + 1)), remaining, of_the_sample
        )


def term_keys(identity: Keys, terms: list[Term]) -> Keys:
    """A key by term and system, from the components' identities by place and system."""
    as_guest, as_host = scramble(identity), scramble(~identity)
    return np.array([as_host[host] + as_guest[list(guests)].sum(0, np.uint64) for host, guests in terms])
