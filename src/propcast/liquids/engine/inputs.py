"""From what liquids are made of to the arrays that the models compare.

A liquid has two blocks of features. For a salt they are its cation and its anion. For a mixture, one block has its
ionic and its neutral part, and the other its groups per volume and its average molecule. Salts that share an ion share
one row of that block, so each ion is described once. The linear trend sees ln volume, ln mass and ln atoms per mole,
then the count of each group per 100 cm³.
"""

import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from propcast.arrays import Floats, Indices
from propcast.learn.gaussian_process import FeatureBlock, Features
from propcast.materials.features import describe, scramble
from propcast.materials.material import Material
from propcast.materials.salts import WATER
from propcast.materials.structure import Species

SIZE_COLUMNS = 3


@dataclass(frozen=True)
class Compositions:
    """Liquid i has `amounts[i, j]` moles of `species[slots[i, j]]` in a mole."""

    species: Sequence[Species]
    slots: Indices
    amounts: Floats
    described: dict[str, Features] = field(default_factory=dict, init=False)  # one description serves every model

    @classmethod
    def of(cls, materials: Sequence[Material]) -> "Compositions":
        numbers: dict[Species, int] = {}
        rows = [
            [(numbers.setdefault(species, len(numbers)), moles) for species, moles in material.species]
            for material in materials
        ]
        width = max(map(len, rows))
        table = np.array([row + [(row[0][0], 0.0)] * (width - len(row)) for row in rows])
        return cls(list(numbers), table[..., 0].astype(int), table[..., 1])

    def __len__(self) -> int:
        return len(self.slots)

    def batches(self, most: int, most_species: int) -> Iterator["Compositions"]:
        """The liquids in order, halved until no batch has too many of them or of their species."""
        if len(self) <= most and len(self.species) <= most_species:
            yield self
            return
        for slots, amounts in zip(np.array_split(self.slots, 2), np.array_split(self.amounts, 2), strict=True):
            used, renumbered = np.unique(slots, return_inverse=True)
            half = Compositions([self.species[i] for i in used], renumbered.reshape(slots.shape), amounts)
            yield from half.batches(most, most_species)

    def identities(self, isomers_apart: bool) -> NDArray[np.uint64]:
        """A number for each liquid that does not depend on how it was named or ordered."""
        of_species = np.array([describe(species.smiles).identity for species in self.species], np.uint64)
        for i, species in enumerate(self.species):
            if isomers_apart and species.isomeric_smiles != species.smiles:
                of_species[i] ^= zlib.crc32(species.isomeric_smiles.encode())
        return (scramble(of_species)[self.slots] * np.rint(self.amounts * 1e6).astype(np.uint64)).sum(axis=1)

    @cached_property
    def charges(self) -> Indices:
        """The charge in each slot."""
        return np.array([species.charge for species in self.species])[self.slots]


def family(material: Material) -> str:
    """A salt and its isomers, or all mixtures of the same components, wet or dry. A family is held out together."""
    return " + ".join(part.flat_smiles for part in material.components if part.smiles != WATER)


def inputs_of(liquids: Compositions, kind: str) -> Features:
    """The inputs of the models for ionic liquids (kind "il") or for mixtures ("des")."""
    if kind not in liquids.described:
        liquids.described[kind] = _describe(liquids, kind)
    return liquids.described[kind]


def _describe(liquids: Compositions, kind: str) -> Features:
    features = [describe(species.smiles) for species in liquids.species]
    counts = np.array([f.counts for f in features])
    descriptors = np.column_stack([np.log1p(counts), [f.shape for f in features]])
    fragments = np.array([f.fragments for f in features], float)
    sizes = np.array([(f.volume, f.mass, f.atoms) for f in features])

    linear = _mix(np.column_stack([sizes, counts]), liquids.slots, liquids.amounts)
    linear[:, SIZE_COLUMNS:] *= 100 / linear[:, :1]
    linear[:, :SIZE_COLUMNS] = np.log(linear[:, :SIZE_COLUMNS])

    if kind == "il":
        return Features(tuple(_ions(liquids, sign, descriptors, fragments) for sign in (1, -1)), linear)

    slots, charged, each = liquids.slots, liquids.charges != 0, np.arange(len(liquids))
    by_mole, by_volume = _shares(liquids.amounts), _shares(liquids.amounts * sizes[slots, 0])
    ionic, neutral, whole, molecule = (
        _mix(descriptors, slots, shares) for shares in (by_volume * charged, by_volume * ~charged, by_volume, by_mole)
    )
    whole[:, : counts.shape[1]] = np.log1p(linear[:, SIZE_COLUMNS:])
    first = _block(np.hstack([ionic, neutral]), _mix(fragments, slots, by_mole), each)
    second = _block(np.hstack([whole, molecule]), _mix(fragments, slots, by_volume), each)
    return Features((first, second), linear)


def _ions(liquids: Compositions, sign: int, descriptors: Floats, fragments: Floats) -> FeatureBlock:
    shares = _shares(liquids.amounts * (sign * liquids.charges > 0))
    # One number per blend of ions, which no two blends share, is far quicker to sort than whole rows.
    _, first, index = np.unique((shares * np.sin(liquids.slots + 1)).sum(axis=1), True, True)
    slots, shares = liquids.slots[first], shares[first]
    return _block(_mix(descriptors, slots, shares), _mix(fragments, slots, shares), index)


def _block(descriptors: Floats, fragments: Floats, index: Indices) -> FeatureBlock:
    return FeatureBlock(descriptors.astype(np.float16), np.sqrt(fragments).astype(np.float16), index)


def _shares(amounts: Floats) -> Floats:
    return amounts / amounts.sum(axis=1, keepdims=True)


def _mix(table: Floats, slots: Indices, amounts: Floats) -> Floats:
    return np.einsum("nk,nkd->nd", amounts, table[slots])
