"""The miscibility gaps of pairs of components, and those that follow for mixtures of more.

A mixture can part in as many ways as its components can be sorted into two groups. The gap between two groups is the
mean of the gaps between their members, by volume fraction within each group. For a solute in a mixed solvent, that is
the log-linear rule of cosolvency. Some cosolvents act sooner than others, so each pair's weight has a learned factor.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

import numpy as np

from propcast.arrays import Floats, Indices
from propcast.liquids.mixtures.components import Structures
from propcast.liquids.phases.branches import shares_of
from propcast.liquids.phases.pairs import Pairs
from propcast.materials.system import Mixtures
from propcast.physics.phases import gap_depth

Grouping = tuple[list[int], list[int]]

# A second liquid of less than this share of the volume is a haze, which changes no property much.
HAZE = 0.003
# The temperatures, in K, beyond which a gap is taken to change no further.
T_RANGE = (250.0, 420.0)
MOST_SORTED = 6
# The margin that groups add, per standard deviation of their pairs' depths.
PER_DISAGREEMENT = 0.5


@dataclass(frozen=True, eq=False)
class Gaps:
    """Column p of `parameters` is the gap of pair p (see `physics.phases.gap_depth`), then ln of that factor.

    A split is clear where the depth exceeds the pair's `margin`, and between groups up to `mixed_margin` more.
    """

    structures: Structures
    pairs: Pairs
    parameters: Floats
    margin: Floats
    mixed_margin: float

    def weighted_pairs(self, mixtures: Mixtures, volumes: Floats, grouping: Grouping) -> list[tuple[Indices, Floats]]:
        """Each pair across two groups of slots, and its weight in their gap."""
        which = mixtures.which[: 1 if len(mixtures.slots) == 1 else None]
        touching = [(self.pairs.number[i, j, which], weight) for i, j, weight in contacts(volumes, grouping)]
        weights = np.array([weight * np.exp(self.parameters[-1, pair]) for pair, weight in touching])
        return list(zip((pair for pair, _ in touching), shares_of(weights), strict=True))

    def mean(self, terms: list[tuple[Indices, Floats]]) -> Floats:
        """The parameters of the gap between two groups, from their `weighted_pairs`."""
        return np.asarray(sum(weight * self.parameters[:-1, pair] for pair, weight in terms))

    def excess(self, terms: list[tuple[Indices, Floats]], z: Floats, T: Floats) -> Floats:
        """By how much the depth in the gap between two groups exceeds its margin.

        Averaging is in doubt only as far as the pairs disagree: a blend of two oils is as surely an oil as each is.
        """
        depth = gap_depth(z, T, self.mean(terms))
        margin = sum(weight * self.margin[pair] for pair, weight in terms)
        if len(terms) == 1:
            return depth - margin
        variance = sum(weight * (gap_depth(z, T, self.parameters[:, pair]) - depth) ** 2 for pair, weight in terms)
        most = self.mixed_margin * sum(weight * (1 - weight) for _, weight in terms)
        return depth - margin - np.minimum(most, PER_DISAGREEMENT * np.sqrt(variance))

    def clearest(self, mixtures: Mixtures, T: Floats) -> tuple[Floats, Indices]:
        """By how much each point's depth in a gap exceeds the margin at most, and for which of the `groupings`."""
        volumes, T = volume_fractions(mixtures, self.structures), T.clip(*T_RANGE)
        best, chosen = np.full(len(mixtures), -np.inf), np.zeros(len(mixtures), np.intp)
        for number, grouping in enumerate(groupings(len(volumes))):
            z = log_ratio(volumes, grouping)
            excess = self.excess(self.weighted_pairs(mixtures, volumes, grouping), z, T)
            better = (excess > best) & (np.abs(z) < -np.log(HAZE))
            np.copyto(best, excess, where=better)
            np.copyto(chosen, number, where=better)
        return best, chosen


def groupings(size: int) -> list[Grouping]:
    """Every way to sort slots into two groups; or, where swapped ions make very many, each slot against the rest.

    >>> groupings(3)
    [([0, 1], [2]), ([0, 2], [1]), ([0], [1, 2])]
    """
    sides = np.eye(size) if size > MOST_SORTED else [(0, *rest) for rest in product((0, 1), repeat=size - 1)][1:]
    return [([i for i in range(size) if not side[i]], [i for i in range(size) if side[i]]) for side in sides]


def volume_fractions(mixtures: Mixtures, structures: Structures) -> Floats:
    """By slot and point."""
    volumes = mixtures.x.T * structures.rough_volume[mixtures.slots.T].take(mixtures.which, axis=1)
    return volumes / volumes.sum(axis=0)


def contacts(volumes: Floats, grouping: Grouping) -> Iterator[tuple[int, int, Floats]]:
    """Each slot of one group with each of the other, and the weight of that pair."""
    members = (zip(group, shares_of(volumes[group]), strict=True) for group in grouping)
    return ((i, j, first * second) for (i, first), (j, second) in product(*members))


def log_ratio(volumes: Floats, grouping: Grouping) -> Floats:
    """ln of the first group's volume over the second's."""
    first, second = (volumes[group].sum(axis=0) + 1e-30 for group in grouping)
    return np.log(first / second)
