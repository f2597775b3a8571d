"""The ordered pairs of components that mixtures hold."""

from dataclasses import dataclass

import numpy as np

from propcast.arrays import Indices
from propcast.liquids.mixtures.components import Keys
from propcast.materials.features import scramble
from propcast.materials.system import Mixtures

POINTS_AT_ONCE = 16_384  # few enough for the arrays to stay in the processor's cache


@dataclass(frozen=True, eq=False)
class Pairs:
    """Pair p is of the components `first[p]` and `second[p]`. Slots i and j of system s hold pair `number[i, j, s]`."""

    first: Indices
    second: Indices
    number: Indices

    @classmethod
    def of(cls, mixtures: Mixtures) -> "Pairs":
        count, (systems, size) = len(mixtures.components), mixtures.slots.shape
        apart = ~np.eye(size, dtype=bool)
        codes = (mixtures.slots.T[:, None] * count + mixtures.slots.T)[apart]
        distinct, index = np.unique(codes, return_inverse=True)
        number = np.zeros((size, size, systems), np.intp)
        number[apart] = index.reshape(codes.shape)
        return cls(*np.divmod(distinct, count), number)

    def __len__(self) -> int:
        return len(self.first)

    @property
    def reverse(self) -> Indices:
        """The number of each pair with its components swapped."""
        return np.lexsort((self.first, self.second))

    def keys(self, identity: Keys) -> Keys:
        """What a model's file knows each pair by, from the identities of the components."""
        return scramble(identity)[self.first] + identity[self.second]


def in_use(mixtures: Mixtures) -> Mixtures:
    """The same points, without the systems and components that none of them is of."""
    used = np.bincount(mixtures.which, minlength=len(mixtures.slots)) > 0
    if used.all():
        return mixtures
    present, slots = np.unique(mixtures.slots[used], return_inverse=True)
    components = [mixtures.components[j] for j in present]
    return Mixtures(components, slots.reshape(used.sum(), -1), (np.cumsum(used) - 1)[mixtures.which], mixtures.x)


def batches(count: int) -> list[slice]:
    return [slice(start, start + POINTS_AT_ONCE) for start in range(0, count, POINTS_AT_ONCE)]
