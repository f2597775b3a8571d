"""What a liquid is made of, apart from the state that it is in. A material is a system with one composition."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from propcast.arrays import Floats, Indices, Mask, Texts
from propcast.materials.material import Component, Material, mixture


@dataclass(frozen=True)
class System:
    """Components without amounts, in the order that `mixture` gives them."""

    components: tuple[Component, ...]

    @property
    def name(self) -> str:
        return " + ".join(part.name for part in self.components)

    @property
    def smiles(self) -> str:
        return " + ".join(part.smiles for part in self.components)

    def at(self, mole_fractions: Iterable[float]) -> Material:
        """The material of one composition. Fractions past the last component are padding."""
        return mixture(self.components, list(mole_fractions)[: len(self.components)])


@dataclass(frozen=True)
class State:
    """Points, one a row: T in K, P in MPa, the mole fractions `x`, and the SMILES of a solute or "".

    Column j of `x` is of component j of the row's system. Where systems differ in size, the rest is zero.
    """

    T: Floats
    P: Floats
    x: Floats
    solute: Texts

    def __len__(self) -> int:
        return len(self.T)

    def __getitem__(self, rows: Mask | Indices | slice) -> "State":
        return State(self.T[rows], self.P[rows], self.x[rows], self.solute[rows])


def is_pure_salt(components: Sequence[Component]) -> bool:
    """Whether these are one salt with carbon in it, which the models of pure ionic liquids answer."""
    first, *others = components
    return not others and first.is_salt and any("C" in ion.elements for ion, _ in first.species)


def distinct_compositions(system: Indices, x: Floats) -> tuple[Indices, Indices]:
    """The first row of each different system and composition, and which of those each row is."""
    # One number for each row, which no two different rows share, is far quicker to sort than whole rows.
    return np.unique(system + x @ np.sin(np.arange(x.shape[1]) + 1.0) ** 2, return_index=True, return_inverse=True)[1:]


def systems_of(materials: Sequence[Material]) -> tuple[list[System], Indices, Floats]:
    """The different systems among materials, which one each material is of, and each material's mole fractions."""
    numbers: dict[tuple[Component, ...], int] = {}
    index = np.array([numbers.setdefault(material.components, len(numbers)) for material in materials], np.intp)
    x = np.zeros((len(materials), max(map(len, numbers), default=1)))
    for row, material in zip(x, materials, strict=True):
        row[: len(material.mole_fractions)] = material.mole_fractions
    return list(map(System, numbers)), index, x


@dataclass(frozen=True, eq=False)
class Mixtures:
    """Many compositions of many systems of one size, with no object for each.

    System j is `components[slots[j]]`. Point i is of system `which[i]`, at the mole fractions `x[i]`.
    """

    components: Sequence[Component]
    slots: Indices
    which: Indices
    x: Floats

    @classmethod
    def of(cls, systems: Sequence[System], which: Indices, x: Floats) -> "Mixtures":
        numbers: dict[Component, int] = {}
        slots = np.array([[numbers.setdefault(part, len(numbers)) for part in s.components] for s in systems], np.intp)
        return cls(list(numbers), slots, which, x[:, : slots.shape[1]])

    def __len__(self) -> int:
        return len(self.which)

    def __getitem__(self, points: Mask | Indices | slice) -> "Mixtures":
        return Mixtures(self.components, self.slots, self.which[points], self.x[points])

    def system(self, number: int) -> System:
        return System(tuple(self.components[slot] for slot in self.slots[number]))
