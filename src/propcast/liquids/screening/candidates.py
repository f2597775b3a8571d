"""The liquids that a screen searches: every cation with every anion, or every acceptor with every donor; dry or wet."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from functools import partial
from itertools import product
from typing import Any

import numpy as np

from propcast import limits
from propcast.arrays import Floats, Indices, Mask
from propcast.errors import InputError, MaterialError
from propcast.liquids import routing
from propcast.liquids.answers import estimates_of, in_liquid
from propcast.liquids.derived import Quantity, properties_of
from propcast.liquids.dissolved import solutes_for
from propcast.liquids.engine.curves import Curves
from propcast.liquids.engine.estimate import estimate, slope
from propcast.liquids.engine.inputs import Compositions
from propcast.liquids.engine.ionisation import takes_proton_back
from propcast.liquids.engine.storage import shipped
from propcast.liquids.estimates import Estimates
from propcast.liquids.liquid_range import keep_to_liquid, transitions_of
from propcast.liquids.query import Liquids, Query
from propcast.liquids.screening import lists
from propcast.liquids.solutes.estimates import estimate_salts
from propcast.materials.material import Component, compound, in_order, pure
from propcast.materials.names.naming import ion_name, named_component
from propcast.materials.resolver import resolve_component, resolve_ion
from propcast.materials.system import System
from propcast.physics.curves import P_AMBIENT, T_ROOM
from propcast.properties import MELTING_POINT, Property

Names = Iterable[str] | None
MOST_NAMED = 250  # ions typed as structures are given names, unless a ranking has more than this many
MOST_WET_SALTS = 30_000  # each is a component of its own, and takes about 30 kB


class Candidates(ABC):
    """Many liquids, with no object for each, which would take longer to make than their values.

    `pair` numbers their cation and anion, or their acceptor and donor.
    """

    molar_mass: Floats
    pair: Indices

    def of(self, quantity: Quantity, T: float, P: float, solute: str | None) -> Estimates:
        """A quantity of each at one T and P."""
        at = partial(self._estimates, T=T, P=P, solute=solutes_for(solute, properties_of(quantity)).item())
        return estimates_of(quantity, partial(at, of_slope=False), partial(at, of_slope=True), self.molar_mass)

    @abstractmethod
    def transitions(self, property: Property) -> Estimates:
        """A transition temperature of each."""

    @abstractmethod
    def liquids(self) -> Liquids:
        """The same in terms of their compounds."""

    @abstractmethod
    def labels(self, rows: Indices) -> tuple[Sequence[str], Sequence[str]]:
        """The names and structures of some."""

    @abstractmethod
    def _estimates(self, property: Property, T: float, P: float, solute: str, of_slope: bool) -> Estimates: ...


class Salts(Candidates):
    """Every cation with every anion. With a built-in list, pairs that would be two molecules are left out."""

    def __init__(self, cations: Names, anions: Names, without: set[str]) -> None:
        positive, negative = (
            lists.distinct(names, usual, role, without, partial(resolve_ion, sign=sign), lambda ion: [ion])
            for names, usual, role, sign in (
                (cations, lists.CATIONS, "cation", +1),
                (anions, lists.ANIONS, "anion", -1),
            )
        )
        limits.check(len(positive) * len(negative), limits.SCREENED_SALTS, "pairs of ions", "Shorten the lists.")
        for cation, name in positive.items():
            if "C" not in cation.elements:
                raise MaterialError(f"The cation {name!r} is inorganic; its salts are not ionic liquids.")
        self._typed, species = positive | negative, [*positive, *negative]
        slots = np.indices((len(positive), len(negative))).reshape(2, -1).T + np.array([0, len(positive)])
        if (cations is None or anions is None) and (salt := ~takes_proton_back([*positive], [*negative]).ravel()).any():
            slots = slots[salt]
        charges = np.array([abs(ion.charge) for ion in species])[slots]
        self._counts = charges[:, ::-1] // np.gcd(*charges.T)[:, None]
        self._liquids, self._curves = Compositions(species, slots, self._counts.astype(float)), dict[Property, Curves]()
        self.molar_mass = (np.array([ion.molar_mass for ion in species])[slots] * self._counts).sum(axis=1)
        self.pair = np.arange(len(slots))

    def liquids(self) -> Liquids:
        ions, rows = self._liquids.species, zip(self._liquids.slots.tolist(), self._counts.tolist(), strict=True)
        held = ([ions[cation]] * m + [ions[anion]] * n for (cation, anion), (m, n) in rows)
        salts = list(map(compound, held, self.labels(self.pair)[0]))
        return Liquids([System((salt,)) for salt in salts], self.pair, np.ones((len(salts), 1)))

    def transitions(self, property: Property) -> Estimates:
        return self._estimates(property, T_ROOM, P_AMBIENT, "", of_slope=False)

    def labels(self, rows: Indices) -> tuple[Sequence[str], Sequence[str]]:
        slots, counts, most = self._liquids.slots[rows], self._counts[rows], int(self._counts.max()) + 1
        spelt, drawn = np.empty((2, len(self._typed), most), object)
        used = np.unique(slots).tolist()
        for slot in used:
            ion = self._liquids.species[slot]
            typed = self._typed[ion]
            is_drawn = "+]" in typed or "-]" in typed
            name = typed.strip("[]") if not is_drawn else ion_name(ion) if len(used) <= MOST_NAMED else typed
            spelt[slot] = [f"[{name}]" + str(count) * (count > 1) for count in range(most)]
            drawn[slot] = [".".join([ion.isomeric_smiles] * count) for count in range(most)]
        (cation, anion), (cation_smiles, anion_smiles) = (texts[slots, counts].T for texts in (spelt, drawn))
        return cation + anion, cation_smiles + "." + anion_smiles

    def _estimates(self, property: Property, T: float, P: float, solute: str, of_slope: bool) -> Estimates:
        each, (temperatures, pressures) = np.arange(len(self.molar_mass)), np.full((len(self.molar_mass), 2), [T, P]).T
        if property.with_solute:
            found = estimate_salts(property, self._liquids, T, P, solute)
        else:
            model = shipped("il", property.name)
            if property not in self._curves:
                self._curves[property] = model.curves_of(self._liquids)
            found = (slope if of_slope else estimate)(model, self._curves[property], each, temperatures, pressures)
        if not property.scalar:
            keep_to_liquid(found, property, temperatures, each, self.transitions)
        return found


class Mixed(Candidates):
    """Candidates that are mixtures."""

    def __init__(self, liquids: Liquids) -> None:
        self._liquids, self._transitions = liquids, transitions_of(liquids, {})
        self.molar_mass, self.pair = liquids.molar_mass, liquids.system

    def transitions(self, property: Property) -> Estimates:
        return self._transitions(property)

    def liquids(self) -> Liquids:
        return self._liquids

    def _estimates(self, property: Property, T: float, P: float, solute: str, of_slope: bool) -> Estimates:
        query = Query.of_liquids(self._liquids, T, P, solute)
        return routing.estimates(query, property, {}, of_slope) if of_slope else in_liquid(query, property, {})


class Eutectics(Mixed):
    """Every acceptor with every donor at every molar ratio. Of the built-in lists, two liquids are not paired."""

    def __init__(self, acceptors: Names, donors: Names, ratios: Iterable[Any] | None, without: set[str]) -> None:
        first, second = (
            lists.distinct(
                names, lists.formers(role), role, without, _named, lambda part: [ion for ion, _ in part.species]
            )
            for names, role in ((acceptors, "acceptor"), (donors, "donor"))
        )
        amounts = np.array(list(map(lists.molar_ratio, lists.listed(ratios, lists.RATIOS))))
        limits.check(
            len(first) * len(second) * len(amounts), limits.SCREENED_MIXTURES, "mixtures", "Shorten the lists."
        )
        parts = in_order(dict.fromkeys([*first, *second]))
        place = {part: number for number, part in enumerate(parts)}
        # A compound may be in both lists, so each pair is put in order and each of its compositions kept once.
        rows = np.array(list(product(map(place.get, first), map(place.get, second))))
        rows = rows[rows[:, 0] != rows[:, 1]]
        if acceptors is None and donors is None:
            rows = rows[_is_solid(parts)[rows].any(axis=1)]
        if not len(rows):
            raise InputError("No acceptor and donor in the lists make a mixture.")
        share = amounts[:, 0] / amounts.sum(axis=1)
        share = np.where(rows[:, :1] < rows[:, 1:], share, 1 - share)
        pairs, system = np.unique(rows.min(axis=1) * len(parts) + rows.max(axis=1), return_inverse=True)
        kept = np.sort(np.unique((system[:, None] + share).round(9), return_index=True)[1])
        systems = [System((parts[pair // len(parts)], parts[pair % len(parts)])) for pair in pairs.tolist()]
        x = np.column_stack([share.ravel()[kept], 1 - share.ravel()[kept]])
        super().__init__(Liquids(systems, system[kept // len(amounts)], x))

    def labels(self, rows: Indices) -> tuple[Sequence[str], Sequence[str]]:
        systems, (shares, share) = self._liquids.systems, np.unique(self._liquids.x[rows, 0], return_inverse=True)
        ratios = np.array([systems[0].at([x, 1 - x]).smiles.rpartition(" ")[2] for x in shares.tolist()], object)
        used, system = np.unique(self._liquids.system[rows], return_inverse=True)
        names, smiles = (np.array([f"{getattr(systems[j], key)} " for j in used], object) for key in ("name", "smiles"))
        return names[system] + ratios[share], smiles[system] + ratios[share]


class Wet(Mixed):
    """Other candidates with water, at the mass fraction `w` of the whole."""

    def __init__(self, dry: Candidates, w: float) -> None:
        if isinstance(dry, Salts):
            limits.check(len(dry.pair), MOST_WET_SALTS, "salts to mix with water", "Shorten the lists.")
        self._dry, self._w, water, liquids = dry, w, _named("water"), dry.liquids()
        if any(water in system.components for system in liquids.systems):
            raise InputError("Water is in the lists already. Take it out, or give no share of it.")
        moles = w / (1 - w) * dry.molar_mass[:, None] / water.molar_mass  # in a mole of the dry liquid
        systems = [System((*system.components, water)) for system in liquids.systems]
        super().__init__(Liquids(systems, liquids.system, np.hstack([liquids.x, moles]) / (1 + moles)))

    def labels(self, rows: Indices) -> tuple[Sequence[str], Sequence[str]]:
        names = [f"{name} + {100 * self._w:g} wt% water" for name in self._dry.labels(rows)[0]]
        return names, Liquids(self._liquids.systems, self._liquids.system[rows], self._liquids.x[rows]).smiles()


def _is_solid(parts: Sequence[Component]) -> Mask:
    """Whether each compound alone melts above room temperature."""
    melting = transitions_of(Liquids.of(list(map(pure, parts))), {})(MELTING_POINT)
    return ~(melting.log_value < np.log(T_ROOM))


def _named(text: str) -> Component:
    return named_component(resolve_component(text))
