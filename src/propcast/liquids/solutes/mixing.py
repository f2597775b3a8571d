"""A mixture's isotherm from those of its components. At either end it is the pure component's own.

The physical uptake per volume mixes as its logarithm by volume fraction, as in Flory and Huggins' theory. Binding
sites add up by mole, and molecules that give hydrogen bonds or protons weaken those of the salts.
"""

from collections.abc import Sequence

import numpy as np

from propcast.arrays import Floats, Indices
from propcast.liquids.engine.inputs import Compositions
from propcast.liquids.solutes.binding import quenching
from propcast.liquids.solutes.isotherms import PHYSICAL, Isotherms, diagonal
from propcast.liquids.solutes.solvents import volumes
from propcast.materials.material import Component, Material, pure
from propcast.materials.system import Mixtures, System, systems_of
from propcast.physics.isotherm import AFFINITY, LEVEL, NO_SITES, PARAMETERS, SITES


class Blends:
    """Liquid i holds `components[slots[i]]` at the mole fractions `x[i]`, or the volume fractions `shares[i]`."""

    def __init__(self, components: Sequence[Component], slots: Indices, x: Floats) -> None:
        used, renumbered = np.unique(slots, return_inverse=True)
        self.components, self.slots, self.x = [components[j] for j in used], renumbered.reshape(slots.shape), x
        self.compounds = Compositions.of([pure(part) for part in self.components])
        self.is_salt = np.array([part.is_salt for part in self.components])
        self.volumes = volumes(self.compounds).sum(axis=1)[self.slots]
        self.volume = np.vecdot(self.volumes, x)
        self.shares = self.volumes * x / self.volume[:, None]
        self.molecular = np.vecdot(self.shares, ~self.is_salt[self.slots]).clip(0, 1)

    @classmethod
    def of(cls, materials: Sequence[Material]) -> "Blends":
        systems, which, x = systems_of(materials)
        held = Mixtures.of([System((one.components * x.shape[1])[: x.shape[1]]) for one in systems], which, x)
        return cls(held.components, held.slots[which], x)

    def species(self, rows: Indices) -> Compositions:
        """The ions and molecules in some of the liquids."""
        slots, amounts = self.compounds.slots[self.slots[rows]], self.compounds.amounts[self.slots[rows]]
        amounts = amounts * self.x[rows, :, None]
        return Compositions(self.compounds.species, slots.reshape(len(rows), -1), amounts.reshape(len(rows), -1))


def mixed(blends: Blends, parts: Isotherms, shares: Floats) -> Isotherms:
    """The rule, from the isotherm in each of the components. `shares` weigh their physical parameters."""
    parameters = parts.parameters[blends.slots]
    parameters[:, :, LEVEL] += np.log(blends.volumes / blends.volume[:, None])
    by_molecules = np.array([0 if part.is_salt else quenching(part.flat_smiles) for part in blends.components])
    weakened = np.vecdot(blends.shares, by_molecules[blends.slots])
    parameters[:, :, AFFINITY] -= weakened[:, None] * blends.is_salt[blends.slots]
    sites = blends.x * np.exp(parameters[:, :, SITES])
    weights = np.where(
        np.arange(len(PARAMETERS)) < PHYSICAL, shares[..., None], (sites / sites.sum(axis=1)[:, None])[..., None]
    )

    # The components' errors are taken to go together, which is the cautious choice.
    root = np.sqrt(weights)
    covariance = np.einsum("nki,nkij,nkj->nij", root, parts.covariance[blends.slots], root)
    diagonal(covariance)[:, AFFINITY] += (weakened / 2).clip(0, 2) ** 2
    found = Isotherms.of((weights * parameters).sum(axis=1), covariance)
    found.parameters[:, SITES] = np.log(sites.sum(axis=1)).clip(NO_SITES, None)
    return found
