"""Which mixtures are clearly two liquids, and how much of one part the other dissolves."""

from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from propcast.arrays import Floats, Mask, Texts
from propcast.liquids.mixtures.components import Keys, Structures, find
from propcast.liquids.phases.gaps import T_RANGE, Gaps, Grouping, groupings, volume_fractions
from propcast.liquids.phases.network import Network
from propcast.liquids.phases.pairs import Pairs, batches, in_use
from propcast.liquids.phases.storage import SPLITS_FILE, restored
from propcast.materials.features import scramble
from propcast.materials.system import Mixtures
from propcast.model_file import SHIPPED, Arrays, read_model
from propcast.physics.phases import gap_at

# A gap is the usual one plus the network's outputs times these scales. Its centre changes sign with the pair's order.
SCALES, SWAPPED = np.array([1.5, 0.3, 0.08, 1.0, 0.2, 0.5]), np.array([1, 1, 1, -1, -1, 1])
USUAL = np.array([2.0, 0, 0, 0, 0, 0])


@dataclass(frozen=True, eq=False)
class MiscibilityModel:
    """The pairs with the sorted `keys` have data, which `shifts` their gaps. Some are `mapped`: a binodal was measured.

    `margins` are the depths that make a split clear: for a mapped pair; for any other, and per unit of the networks'
    disagreement on it; and the most that groups of components add. `spared` are ranges in which a system of
    `spared_keys` was measured as one liquid although the gaps say two: the lowest and the highest of T and of each
    mole fraction, in the order of the components' identities.
    """

    header: dict[str, Any]
    network: Network
    keys: Keys
    shifts: Floats
    mapped: Mask
    margins: Floats
    spared_keys: Keys
    spared: Floats

    def gaps(self, mixtures: Mixtures) -> Gaps:
        structures, pairs = Structures.of(mixtures.components), Pairs.of(mixtures)
        outputs = self.network.of_pairs(structures.inputs, pairs.first, pairs.second)
        members = gap_parameters(outputs, outputs[:, pairs.reverse], USUAL, SCALES, SWAPPED)
        parameters, doubt = members.mean(axis=0), members[..., 0].std(axis=0)
        mapped, new, per_doubt, mixed = self.margins
        margin, row = new + per_doubt * doubt, find(pairs.keys(structures.identity), self.keys)
        known = np.flatnonzero(row >= 0)
        parameters[known] += self.shifts[row[known]]
        margin[known[self.mapped[row[known]]]] = mapped
        return Gaps(structures, pairs, np.ascontiguousarray(parameters.T), margin, mixed)

    def is_spared(self, mixtures: Mixtures, T: Floats, structures: Structures) -> Mask:
        keys, states = spared_states(mixtures, T, structures)
        inside = np.zeros(len(mixtures), bool)
        candidates = np.flatnonzero(find(keys, self.spared_keys) >= 0)
        for row in np.flatnonzero(np.isin(self.spared_keys, keys[candidates])):
            points = candidates[keys[candidates] == self.spared_keys[row]]
            low, high = self.spared[row, :, : states.shape[1]]
            within = states[points, : len(low)]
            inside[points] |= ((within >= low) & (within <= high)).all(axis=1)
        return inside

    def splits(self, mixtures: Mixtures, T: Floats) -> Texts:
        refusals = np.full(len(mixtures), "", object)
        if mixtures.slots.shape[1] < 2 or not len(mixtures):
            return refusals
        gaps = self.gaps(mixtures := in_use(mixtures))
        if not any((gap_at(end, gaps.parameters)[0] - 1 > gaps.margin.min()).any() for end in np.linspace(*T_RANGE)):
            return refusals
        found = [gaps.clearest(mixtures[part], T[part]) for part in batches(len(mixtures))]
        excess, chosen = map(np.concatenate, zip(*found, strict=True))
        split = np.flatnonzero(excess > 0)
        split = split[~self.is_spared(mixtures[split], T[split], gaps.structures)]
        for number, grouping in enumerate(groupings(mixtures.slots.shape[1])):
            if (points := split[chosen[split] == number]).size:
                refusals[points] = _refusals(gaps, mixtures[points], T[points], grouping)
        return refusals


def splits(mixtures: Mixtures, T: Floats) -> Texts:
    """For each point at its T in K: "", or if it is clearly two liquids, a refusal that gives the solubilities."""
    return shipped().splits(mixtures, T)


@cache
def shipped() -> MiscibilityModel:
    return read_model(SHIPPED / SPLITS_FILE, restore)


def restore(header: dict[str, Any], arrays: Arrays) -> MiscibilityModel:
    """The model that a file holds."""
    return restored(MiscibilityModel, header, arrays)


def gap_parameters(forward: Any, backward: Any, usual: Any, scales: Any, swapped: Any) -> Any:
    """A pair's gap, from the network's outputs for it in both orders. It takes arrays or tensors."""
    return usual + scales * (forward + swapped * backward)


def spared_states(mixtures: Mixtures, T: Floats, structures: Structures) -> tuple[Keys, Floats]:
    """A key for the components that each point holds; and its T, then their mole fractions by order of identity."""
    identity = np.where(mixtures.x > 0, structures.identity[mixtures.slots][mixtures.which], np.uint64(0))
    x = np.take_along_axis(mixtures.x, np.argsort(~identity, axis=1), axis=1)
    return scramble(identity).sum(axis=1), np.column_stack([T, x])


def _refusals(gaps: Gaps, mixtures: Mixtures, T: Floats, grouping: Grouping) -> Texts:
    volumes = volume_fractions(mixtures, gaps.structures)
    reach, centre = gap_at(T.clip(*T_RANGE), gaps.mean(gaps.weighted_pairs(mixtures, volumes, grouping)))
    half = np.sqrt(reach**2 - 1)
    masses = volumes * (gaps.structures.mass / gaps.structures.rough_volume)[mixtures.slots[mixtures.which].T]
    first, second = (masses[group].sum(axis=0) / volumes[group].sum(axis=0) for group in grouping)
    by_mass = centre + np.log(first / second)
    # Solubilities are told in steps of 6 %, so that points share their texts.
    steps = [np.rint(40 * np.log10(100 / (1 + np.exp(half + side * by_mass)))).clip(-81, 80) for side in (1, -1)]
    held = (volumes > 0).T @ (1 << np.arange(len(volumes)))
    codes = np.zeros(len(T), np.uint64)
    for column in (mixtures.which, held, T.round(), *steps):
        codes = scramble(codes) + column.astype(np.int64).view(np.uint64)
    _, firsts, index = np.unique(codes, return_index=True, return_inverse=True)
    names = np.array([part.name for part in mixtures.components], object)[mixtures.slots[mixtures.which[firsts]]]
    columns = names, held[firsts], T[firsts], steps[0][firsts], steps[1][firsts]
    texts = []
    for parts, present, kelvin, in_first, in_second in zip(*(column.tolist() for column in columns), strict=True):
        a, b = (" + ".join([parts[i] for i in group if present >> i & 1]) for group in grouping)
        texts.append(
            f"This mixture splits into two liquids at {kelvin:.0f} K: the solubility of {b} in {a} is "
            f"{_amount(in_first)}, and the other way round {_amount(in_second)}."
        )
    return np.array(texts, object)[index]


@cache
def _amount(step: float) -> str:
    return "under 0.01 wt%" if step < -80 else f"about {float(f'{10 ** (step / 40):.2g}'):g} wt%"
