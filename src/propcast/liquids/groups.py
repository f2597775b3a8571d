"""Liquids in terms of what they hold, sorted by their number of components, which is how the models take them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import reduce

import numpy as np

from propcast.arrays import Floats, Indices
from propcast.liquids.given import Given
from propcast.liquids.measurements import Measurements
from propcast.liquids.query import Liquids
from propcast.materials.canonical import canonical
from propcast.materials.speciation import is_plain
from propcast.materials.system import Mixtures, System, is_pure_salt


@dataclass(frozen=True, eq=False)
class Group:
    """Liquid number i is point `place[i]` of `held`, or −1 if it is of another group, as is liquid number −1.

    A mole of point j as it was written holds `moles[j]` of these components.
    """

    place: Indices
    held: Mixtures
    moles: Floats
    salts: bool  # whether each is one pure ionic liquid


def groups_of(liquids: Liquids, keep_ends: bool = False) -> list[Group]:
    """Every liquid in one group. A mixture at an end where it is a pure ionic liquid counts as that salt.

    With `keep_ends` it stays a mixture, since measurements of the mixture may move its ends too.
    """
    if (key := f"groups {keep_ends}") not in liquids.memo:
        systems, x, moles = _held(liquids.systems, liquids.system, liquids.x)
        system = liquids.system if keep_ends else _with_ends_as_salts(systems, liquids.system, x)
        # Pure salts come under 0, apart from other liquids of one component.
        size = np.array([0 if is_pure_salt(one.components) else len(one.components) for one in systems], int)[system]
        groups = []
        for count in np.flatnonzero(np.bincount(size)).tolist():
            members = np.flatnonzero(size == count)
            present = np.bincount(system[members], minlength=len(systems)) > 0
            chosen = [systems[j] for j in np.flatnonzero(present)]
            held = Mixtures.of(chosen, (np.cumsum(present) - 1)[system[members]], x[members])
            place = np.full(len(liquids) + 1, -1)
            place[members] = np.arange(len(members))
            groups.append(Group(place, held, moles[members], salts=not count))
        liquids.memo[key] = groups
    return liquids.memo[key]


def _with_ends_as_salts(systems: list[System], system: Indices, x: Floats) -> Indices:
    """Each row's system, after adding one to `systems` for each salt that a row holds alone, and changing its `x`."""
    is_mixed = np.array([len(one.components) > 1 for one in systems], bool)[system]
    ends, width = np.flatnonzero(is_mixed & reduce(np.logical_or, (x == 1).T)), x.shape[1]
    cases, case = np.unique(system[ends] * width + x[ends].argmax(axis=1), return_inverse=True)
    parts = [systems[number // width].components[number % width] for number in cases.tolist()]
    pure, system = np.array([part.is_organic_salt for part in parts], bool)[case], system.copy()
    system[ends[pure]], x[ends[pure]] = len(systems) + case[pure], np.eye(width)[0]
    systems += [System((part,)) for part in parts]
    return system


def given_of(given: Given, system: System) -> Given:
    """Those of a user's measurements that bear on one system."""
    return {name: rows for name, measured in given.items() if (rows := _in_terms_of(measured, system))}


def _in_terms_of(measured: Measurements, system: System) -> Measurements | None:
    """The measurements that are of `system`, or of some of its components alone, with their fractions in its order."""
    systems, x, moles = _held(measured.systems, measured.system, measured.state.x)
    ours = np.zeros((len(measured), len(system.components)))
    for number, theirs in enumerate(systems):
        rows = measured.system == number
        for place, part in enumerate(theirs.components):
            if part in system.components:
                ours[rows, system.components.index(part)] = x[rows, place]
    if not (inside := ours.sum(axis=1) > 1 - 1e-9).any():
        return None
    value = measured.value / moles if measured.property.per_mass else measured.value
    state = replace(measured.state, x=ours)
    return replace(measured, systems=[system], system=0 * measured.system, state=state, value=value)[inside]


def _held(written: Sequence[System], system: Indices, x: Floats) -> tuple[list[System], Floats, Floats]:
    """The canonical form of each system, each row's mole fractions in it, and its moles per mole as written."""
    systems, moles = list(written), np.ones(len(x))
    changed = [j for j, one in enumerate(systems) if not is_plain(part.species for part in one.components)]
    order = np.argsort(system, kind="stable") if changed else system
    found = []
    for j in changed:
        rows = order[slice(*np.searchsorted(system, [j, j + 1], sorter=order))]
        if rows.size:
            systems[j], amounts = canonical(systems[j], x[rows])
            moles[rows] = amounts.sum(axis=1)
            found.append((rows, amounts / moles[rows, None]))
    held = np.zeros((len(x), max([x.shape[1], *(fractions.shape[1] for _, fractions in found)])))
    held[:, : x.shape[1]] = x
    for rows, fractions in found:
        held[rows] = np.pad(fractions, ((0, 0), (0, held.shape[1] - fractions.shape[1])))
    return systems, held, moles
