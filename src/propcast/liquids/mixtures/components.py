"""What the mixture models need to know of a component from its structure alone."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from propcast.arrays import Floats, Mask
from propcast.materials.features import GROUPS, describe, scramble
from propcast.materials.material import Component
from propcast.materials.salts import NON_METALS, WATER

Keys = NDArray[np.uint64]

# A component's inputs begin with ln of its sizes, then the roots of its counts per volume.
SIZE_INPUTS, ADDITIVE_INPUTS = 3, 69
# Molar volume over McGowan's volume, for a component whose density is unknown.
MOLECULE_PACKING, SALT_PACKING = 1.2, 0.7
# How many methylene groups of an alkyl tail each group counts for.
TAIL = {"alkyl tail": 1.0, "fluorinated carbon": 1.5, "silicon": 1.0, "benzene carbon": 0.3, "methyl": 0.3}


@dataclass(frozen=True, eq=False)
class Structures:
    """One row a component. `mass` is in g/mol, `core` is McGowan's volume in cm³/mol, `charge` that of its cations.

    `identity` is the same in every release of RDKit, and `skeleton` also for stereoisomers. `ionic_liquid` marks the
    salts that the models of pure salts answer for.
    """

    identity: Keys
    skeleton: Keys
    inputs: NDArray[np.float32]
    mass: Floats
    core: Floats
    charge: Floats
    water: Mask
    ionic_liquid: Mask

    @classmethod
    def of(cls, components: Sequence[Component]) -> "Structures":
        columns = zip(*map(_describe, components), strict=True)
        kinds = np.uint64, np.uint64, np.float32, float, float, float, bool, bool
        return cls(*(np.array(column, kind) for column, kind in zip(columns, kinds, strict=True)))

    def count(self, group: str) -> Floats:
        """How many of a group each component has."""
        return np.square(self.inputs[:, SIZE_INPUTS + list(GROUPS).index(group)]) * self.core / 100

    @property
    def tail(self) -> Floats:
        """The length of an alkyl tail that shuns water as much."""
        return np.sum([weight * self.count(group) for group, weight in TAIL.items()], axis=0)

    @property
    def rough_volume(self) -> Floats:
        """Molar volumes in cm³/mol, to about 15 %."""
        return self.core * np.where((self.charge > 0) & ~self.ionic_liquid, SALT_PACKING, MOLECULE_PACKING)


@lru_cache(maxsize=20_000)
def _describe(component: Component) -> tuple[object, ...]:
    features = [describe(species.smiles) for species, _ in component.species]
    count, charge = np.array([(count, species.charge) for species, count in component.species], float).T
    groups = np.array([found.counts for found in features])
    descriptors = np.column_stack([np.log1p(groups), [found.shape for found in features]])
    core = count @ [found.volume for found in features]
    share = count / count.sum()
    per_volume = count @ groups * 100 / core
    size = np.log([core, component.molar_mass, count @ [found.atoms for found in features]])
    inputs = np.r_[size, np.sqrt(per_volume), share @ descriptors, share * np.sign(charge) @ descriptors]

    skeleton = int((scramble(np.array([found.identity for found in features], np.uint64)) * count.astype("u8")).sum())
    stereo = zlib.crc32(component.smiles.encode()) if set(component.smiles) & set("@/\\") else 0
    cations = [species for species, _ in component.species if species.charge > 0]
    organic = any("C" in species.elements for species, _ in component.species)
    ionic_liquid = bool(cations) and organic and all("C" in c.elements or c.elements <= NON_METALS for c in cations)
    positive = count @ charge.clip(0)
    return (
        skeleton ^ stereo,
        skeleton,
        inputs,
        component.molar_mass,
        core,
        positive,
        component.smiles == WATER,
        ionic_liquid,
    )


def find(keys: Keys, among: Keys) -> NDArray[np.intp]:
    """Where each key stands in a sorted array of them, or −1."""
    if not len(among):
        return np.full(keys.shape, -1)
    rows = among.searchsorted(keys) % len(among)
    return np.where(among[rows] == keys, rows, -1)
