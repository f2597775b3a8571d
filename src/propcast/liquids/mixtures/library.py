"""The part of the mixture models that all properties share: the training components and the network's inner layers."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from propcast.arrays import Floats, Indices
from propcast.liquids.mixtures.components import Keys, Structures, find
from propcast.liquids.mixtures.network import FARTHEST
from propcast.liquids.mixtures.pure import PureCurves, salt_volumes
from propcast.materials.material import Component


@dataclass(frozen=True, eq=False)
class Placed:
    """Components beside the library: each one's `row` in it or −1, its molar volume, inputs and position."""

    components: Sequence[Component]
    structures: Structures
    row: Indices
    volume: Floats
    inputs: Floats
    position: Floats


@dataclass(frozen=True, eq=False)
class Described:
    """Components as one property's model sees them: their first layer in the network, their `inner` curves and their
    ends, in how many systems each was `seen`, and its `distance` to the nearest one that the model was fitted to.
    """

    placed: Placed
    hidden: Floats
    inner: Floats
    end: PureCurves
    seen: Indices
    distance: Floats


@dataclass(eq=False, repr=False)
class Library:
    """`standard` has the mean and the spread of the network's inputs. A component's `position` is its inputs on their
    leading principal `axes`. Each of the `weights` has a leading axis, with one matrix for each network.
    """

    smiles: list[str]
    identity: Keys
    volume: Floats
    position: Floats
    standard: Floats
    axes: Floats
    weights: dict[str, Floats]

    @cached_property
    def _order(self) -> Indices:
        return self.identity.argsort()

    def place(self, components: Sequence[Component]) -> Placed:
        structures = Structures.of(components)
        found = find(structures.identity, self.identity[self._order])
        row = np.where(found < 0, -1, self._order[found])
        volume = np.where(row < 0, salt_volumes(components, structures, row < 0), self.volume[row])
        inputs = standardised(structures, self.standard)
        return Placed(components, structures, row, volume, inputs, inputs @ self.axes)


def standardised(structures: Structures, standard: Floats) -> Floats:
    return ((structures.inputs - standard[0]) / standard[1]).clip(-FARTHEST, FARTHEST)
