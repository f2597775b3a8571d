"""The measured liquids that are most like one that has not been measured."""

from functools import cache, lru_cache
from typing import Any, NamedTuple

import numpy as np
from rdkit import DataStructs
from rdkit.Chem import rdFingerprintGenerator

from propcast.liquids.sources import catalogue
from propcast.liquids.sources.catalogue import PLUS, Entry, system_key
from propcast.liquids.sources.lookup import asked_for, cited_liquid
from propcast.liquids.sources.summary import predicted
from propcast.materials.material import Material, component, mixture
from propcast.materials.names.naming import named
from propcast.materials.structure import CACHED, read_smiles
from propcast.materials.system import State, systems_of
from propcast.physics.curves import P_AMBIENT, T_ROOM

_LARGEST_RATIO = 21


class Neighbour(NamedTuple):
    """A measured liquid, with our value for it at the measured T (K) and P (MPa) nearest to ambient.

    `similarity` runs from 0 to 1. `value` is None if the property needs a solute and none was named.
    """

    name: str
    smiles: str
    similarity: float
    papers: int
    T: float | None
    P: float
    value: float | None


def neighbours(material: str | Material, property: str, solute: str | None = None, count: int = 5) -> list[Neighbour]:
    """Up to `count` other liquids for which a property has been measured, the most similar first.

    Each ion or molecule is matched with the most similar one in the other liquid, by the Tanimoto similarity of their
    counts of atoms and small fragments (Morgan, radius 1), and these matches are averaged both ways.
    """
    held, (asked, dissolved) = cited_liquid(material).canonical(), asked_for(property, solute)[0]
    own, size = system_key(held.components), len(held.components)
    keys = [key for key in catalogue.systems(asked, dissolved) if key != own and (PLUS in key) == (size > 1)]
    similarity = {key: _similarity(own, key) for key in keys}
    nearest = sorted(keys, key=similarity.__getitem__, reverse=True)[:count]
    if not nearest:
        return []
    used = [[e for e in catalogue.entries(asked, key) if e.used and dissolved in ("", e.solute)] for key in nearest]
    best = [min(entries, key=lambda entry: (abs(_state(entry)[0] - T_ROOM), -entry.points)) for entries in used]
    materials = [_material(key, entry) for key, entry in zip(nearest, best, strict=True)]
    systems, system, x = systems_of(materials)
    T, P = np.transpose([_state(entry) for entry in best])
    values = predicted(asked, systems, system, State(T, P, x, np.full(len(T), dissolved, object))).value
    return [
        Neighbour(
            named(each).name, each.smiles, round(similarity[key], 2), len({entry.source for entry in entries}),
            None if asked.scalar else T[i].item(), P[i].item(), None if np.isnan(values[i]) else values[i].item(),
        )
        for i, (key, each, entries) in enumerate(zip(nearest, materials, used, strict=True))
    ]  # fmt: skip


def _state(entry: Entry) -> tuple[float, float]:
    def nearest(usual: float, low: float, high: float) -> float:
        return usual if low * 0.998 <= usual <= high * 1.002 else min(max(usual, low), high)

    return nearest(T_ROOM, *entry.T) if entry.T else T_ROOM, max(P_AMBIENT, entry.P[0])


def _material(key: str, entry: Entry) -> Material:
    """The liquid at the simplest ratio among an entry's compositions, or else in the middle of them."""
    components, (low, high) = map(component, key.split(PLUS)), np.transpose(entry.x or [(1.0, 1.0)])
    middle = (low + high) / 2
    for whole in range(1, _LARGEST_RATIO):
        shares = np.round(middle * whole)
        if shares.all() and (np.abs(shares / shares.sum() - middle) <= (high - low) / 2 + 0.002).all():
            return mixture(components, shares.tolist())
    return mixture(components, middle.tolist())


def _similarity(one: str, other: str) -> float:
    first, second = _species(one), _species(other)
    matches = [[_tanimoto(a, b) for b in second] for a in first]
    return (sum(map(max, matches)) / len(first) + sum(map(max, zip(*matches, strict=True))) / len(second)) / 2


def _species(key: str) -> list[str]:
    return list(dict.fromkeys(key.replace(PLUS, ".").split(".")))


@lru_cache(maxsize=CACHED)
def _tanimoto(one: str, other: str) -> float:
    return DataStructs.TanimotoSimilarity(_fingerprint(one), _fingerprint(other))


@lru_cache(maxsize=CACHED)
def _fingerprint(smiles: str) -> Any:
    return _generator().GetSparseCountFingerprint(read_smiles(smiles))


@cache
def _generator() -> Any:
    return rdFingerprintGenerator.GetMorganGenerator(radius=1)
