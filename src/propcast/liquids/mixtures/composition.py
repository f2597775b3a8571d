"""From mole fractions to the functions of composition that a mixture's curve is linear in.

    curve = rule(pure curves) + Σᵢ (wᵢ − φᵢ⁴) shiftᵢ + Σ_terms coefficient · φ_host · φ_guest · shape(φ_guest)

φ are volume fractions, and w the shares by the rule. A shift says how a component whose pure curve is uncertain, such
as choline chloride, behaves in mixtures. Where no pure curve is known, the φ⁴ is left out, so the shift moves that end
too. Every term vanishes when any of its members does, so the ends are exact and a vanishing component changes nothing.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import permutations

import numpy as np

from propcast.arrays import Floats
from propcast.physics.mixing import SHAPES, Mixing

# A host and its guests, by their places in the system. A host with none moves its own end.
Term = tuple[int, tuple[int, ...]]
TINY = 1e-300


def pair_terms(size: int) -> list[Term]:
    return [(host, (guest,)) for host, guest in permutations(range(size), 2)]


def terms_of(members: Sequence[int]) -> list[Term]:
    """The terms that need all these members: each is host to the others in turn."""
    return [(host, tuple(guest for guest in members if guest != host)) for host in members]


@dataclass(frozen=True, eq=False)
class Composition:
    """By component and point: the `volume` fractions, the rule's `weights`, and the shares of all `charge`.

    `concentration` is that of the cations' charge, in mol/cm³.
    """

    mixing: Mixing
    volume: Floats
    weights: Floats
    charge: Floats
    concentration: Floats

    @classmethod
    def of(cls, mixing: Mixing, x: Floats, mass: Floats, volume: Floats, charge: Floats) -> "Composition":
        """From amounts on any scale, and the components' molar masses, volumes and charges."""
        filled, charges = x * volume, x * charge
        total, ions = filled.sum(0), charges.sum(0)
        filled /= total
        amounts = {"mole": x, "mass": x * mass, "volume": filled}[mixing.by]
        return cls(mixing, filled, amounts / amounts.sum(0), charges / (ions + TINY), ions / total)

    @property
    def nearness(self) -> Floats:
        """φ⁴: how near each component's pure end a point is."""
        return np.square(np.square(self.volume))

    def design(self, terms: Sequence[Term], reach: Floats | None = None) -> Floats:
        """One row for each shape of each term. Several guests count as their harmonic mean, times their number.

        `reach` is how much of each shape each component can have as a guest, if that is not all. For ions the last
        shape goes by the host's share of the charge, which lasts to infinite dilution.
        """
        volume, design = self.volume, np.empty((len(terms), SHAPES, self.volume.shape[1]))
        as_guest = self.mixing.shapes(volume)
        as_rest = self.mixing.shapes(1 - volume) if any(len(guests) != 1 for _, guests in terms) else as_guest
        for rows, (host, guests) in zip(design, terms, strict=True):
            if len(guests) == 1:
                share, shapes = volume[guests[0]], as_guest[guests[0]]
            else:
                share = len(guests) ** 2 / (1 / (volume[list(guests)] + TINY)).sum(0) if guests else 1.0
                shapes = as_rest[host]
            np.multiply(shapes, share * volume[host], out=rows)
            if self.mixing.carried_by_ions:
                rows[-1] = share * self.charge[host]
            if reach is not None and guests:
                rows *= reach[:, list(guests)].min(axis=1)
        return design.reshape(len(terms) * SHAPES, volume.shape[1])
