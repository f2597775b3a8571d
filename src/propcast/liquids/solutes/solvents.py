"""Liquids as the model of solutes sees them: two blocks of descriptors, and the columns of a linear trend."""

from dataclasses import dataclass

import numpy as np

from propcast.arrays import Floats, Indices
from propcast.liquids.engine.inputs import Compositions
from propcast.liquids.solutes.binding import sites_of
from propcast.materials.features import describe

USUAL_VOLUME = 200.0  # cm³/mol


@dataclass(frozen=True, eq=False)
class Solvents:
    """Liquid i has the row `index[i, b]` of block b. `linear` starts with the ln of McGowan's volume."""

    blocks: tuple[Floats, Floats]
    index: Indices
    linear: Floats

    def __len__(self) -> int:
        return len(self.index)


def volumes(liquids: Compositions) -> Floats:
    """The volume in each slot, in cm³ per mole of the liquid."""
    return np.array([describe(species.smiles).volume for species in liquids.species])[liquids.slots] * liquids.amounts


def salts_of(liquids: Compositions) -> Solvents:
    """Pure salts, by cation and anion. Salts that share an ion share its row."""
    descriptors, each = _descriptors(liquids), np.arange(len(liquids))
    ions = (liquids.slots[each, (sign * liquids.charges > 0).argmax(axis=1)] for sign in (1, -1))
    (cations, cation), (anions, anion) = (np.unique(slots, return_inverse=True) for slots in ions)
    return Solvents((descriptors[cations], descriptors[anions]), np.column_stack([cation, anion]), _linear(liquids))


def mixtures_of(liquids: Compositions) -> Solvents:
    """Liquids that hold molecules, by their ions and their molecules. Both blocks are continuous in composition."""
    volume, charged = volumes(liquids), liquids.charges != 0
    shares = volume * charged / volume.sum(axis=1, keepdims=True), volume * ~charged
    shares = shares[0], shares[1] / shares[1].sum(axis=1, keepdims=True)
    descriptors = _descriptors(liquids)[liquids.slots]
    ions, molecules = (np.einsum("nk,nkd->nd", share, descriptors) for share in shares)
    return Solvents((ions, molecules), np.repeat(np.arange(len(liquids))[:, None], 2, axis=1), _linear(liquids))


def _descriptors(liquids: Compositions) -> Floats:
    rows = []
    for species in liquids.species:
        features, sites = describe(species.smiles), sites_of(species.smiles)
        rows.append(np.r_[np.log1p(features.counts), features.shape, min(sites.pKa, 6) / 3])
    return np.array(rows)


def _linear(liquids: Compositions) -> Floats:
    """ln volume, and the count of each group per 100 cm³."""
    counts = np.array([np.r_[0, describe(species.smiles).counts] for species in liquids.species])
    volume = volumes(liquids).sum(axis=1)
    linear = np.einsum("nk,nkd->nd", liquids.amounts * (100 / volume[:, None]), counts[liquids.slots])
    linear[:, 0] = np.log(volume / USUAL_VOLUME)
    return linear
