"""Rows of many systems as the models take them: canonical, and all with three slots."""

from collections.abc import Sequence

import numpy as np

from propcast.arrays import Floats, Indices
from propcast.learn.folds import group_codes
from propcast.liquids.groups import groups_of
from propcast.liquids.query import Liquids
from propcast.materials.system import Mixtures, System

SLOTS = 3


def held(systems: Sequence[System], system: Indices, x: Floats) -> tuple[Mixtures, Indices]:
    """The rows that hold at most three compounds, and their numbers. A spare slot repeats the first, with x = 0."""
    numbers: dict[System, int] = {}
    which, fractions = np.full(len(x), -1), np.zeros((len(x), SLOTS))
    for group in groups_of(Liquids(systems, system, x)):
        if (size := group.held.slots.shape[1]) <= SLOTS:
            found = [group.held.system(j).components for j in range(len(group.held.slots))]
            number = [numbers.setdefault(System(parts + parts[:1] * (SLOTS - size)), len(numbers)) for parts in found]
            members = np.flatnonzero(group.place >= 0)
            which[members], fractions[members, :size] = np.array(number)[group.held.which], group.held.x
    rows = np.flatnonzero(which >= 0)
    return Mixtures.of(list(numbers), which[rows], fractions[rows]), rows


def families(mixtures: Mixtures) -> Indices:
    """A label for each point, shared by all points of the same compounds or of their stereoisomers."""
    flat = [part.flat_smiles for part in mixtures.components]
    labels = [" ".join(sorted({flat[j] for j in slots})) for slots in mixtures.slots.tolist()]
    return group_codes(labels, len(labels))[mixtures.which]


def at_most(count: int, groups: Indices, seed: int = 0) -> Indices:
    """Up to `count` rows of each group, drawn at random."""
    order = np.lexsort((np.random.default_rng(seed).random(len(groups)), groups))
    rank = np.arange(len(groups)) - np.searchsorted(groups[order], groups[order])
    return np.sort(order[rank < count])
