"""The part of the mixture models that all properties share: the training components, and how others compare."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from propcast.arrays import Floats, Indices
from propcast.liquids.mixtures.components import ADDITIVE_INPUTS, Keys, Structures, find
from propcast.liquids.mixtures.pure import SaltModels, molar_volumes, salt_curves
from propcast.materials.material import Component
from propcast.properties import DENSITY

AXES = 32
FARTHEST, STEP = 5.0, 1 / 16  # standard deviations: inputs are cut back to the first, and rounded to the second


@dataclass(frozen=True, eq=False)
class Placed:
    """Components beside the library: each one's `row` in it or −1, its molar volume, inputs and position."""

    components: Sequence[Component]
    structures: Structures
    row: Indices
    volume: Floats
    inputs: Floats
    position: Floats


@dataclass(eq=False, repr=False)
class Library:
    """`standard` has the mean and the spread that the inputs were standardised by. `steps` holds them in bytes.

    A component's `position` is its inputs on their leading principal `axes`. A user's file brings the models of pure
    `salts` that it was made with.
    """

    smiles: list[str]
    identity: Keys
    volume: Floats
    steps: NDArray[np.int8]
    position: Floats
    standard: Floats
    axes: Floats
    salts: SaltModels = field(default_factory=dict)

    @classmethod
    def of(cls, components: Sequence[Component], structures: Structures, volume: Floats) -> "Library":
        raw = _by_ion(structures)
        # Rare groups are not blown up to the size of common ones.
        standard = np.array([raw.mean(axis=0), np.sqrt(raw.var(axis=0) + 0.1)])
        inputs = _standardised(structures, standard)
        axes = np.linalg.eigh(inputs.T @ inputs)[1][:, -AXES:]
        position = (inputs @ axes).astype(np.float16).astype(np.float32)
        smiles = [part.smiles for part in components]
        return cls(smiles, structures.identity, volume, (inputs / STEP).astype(np.int8), position, standard, axes)

    @cached_property
    def _order(self) -> Indices:
        return self.identity.argsort()

    def place(self, components: Sequence[Component]) -> Placed:
        structures = Structures.of(components)
        found = find(structures.identity, self.identity[self._order])
        row = np.where(found < 0, -1, self._order[found])
        densities = salt_curves(DENSITY, components, (row < 0) & structures.ionic_liquid, self.salts)
        volume = np.where(row < 0, molar_volumes(structures, densities), self.volume[row])
        inputs = _standardised(structures, self.standard)
        return Placed(components, structures, row, volume, inputs, inputs @ self.axes.astype(float))


def _by_ion(structures: Structures) -> Floats:
    """The inputs with one block for cations and one for anions. A molecule counts half in each."""
    additive, rest = np.split(structures.inputs, [ADDITIVE_INPUTS], axis=1)
    mean, signed = np.split(rest, 2, axis=1)
    return np.hstack([additive, mean + signed, mean - signed])


def _standardised(structures: Structures, standard: Floats) -> Floats:
    inputs = ((_by_ion(structures) - standard[0]) / standard[1]).clip(-FARTHEST, FARTHEST)
    return (STEP * np.rint(inputs / STEP)).astype(np.float32)
