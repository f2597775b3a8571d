"""A fitted model of one property of mixtures: from components to surfaces."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import combinations
from typing import Any

import numpy as np

from propcast.arrays import Floats, Indices, Texts
from propcast.learn.distances import distances
from propcast.liquids.mixtures.components import Keys, find
from propcast.liquids.mixtures.composition import Term, pair_terms, terms_of
from propcast.liquids.mixtures.described import Described
from propcast.liquids.mixtures.excess import MOVED, Excess, Profiles
from propcast.liquids.mixtures.hypothetical import Hypothetical
from propcast.liquids.mixtures.library import Library, Placed
from propcast.liquids.mixtures.pure import PureCurves, salt_curves, walden_products
from propcast.liquids.mixtures.surface import Equations, Members, Range, Surface
from propcast.liquids.mixtures.terms import COLDEST, LARGEST_MEASURED, LEAST, MISFIT, MOST, MeasuredTerms, term_keys
from propcast.liquids.mixtures.thinning import loosened
from propcast.liquids.mixtures.uncertainty import Calibration, error_covariates, pair_variances
from propcast.materials.material import Component, component
from propcast.materials.system import System
from propcast.physics.mixing import SHAPES
from propcast.properties import Property

REMEMBERED = 256
FARTHEST_POSITION = 40.0
MOST_SEARCHED = 9  # in a system of more components, only the pairs are looked up


@dataclass(frozen=True, eq=False)
class Learned:
    """What a property's model holds beside its library.

    By component of the library: the curve of a molecule that was measured `pure`, and in how many systems it was
    `seen`. `systems` lists those by row of the library, padded with −1. `scale` has the centre and the spread of pure
    liquids' straightened levels. With no `excess`, the model is the bare mixing rule.
    """

    excess: Excess | None
    scale: Floats
    pure: PureCurves
    hypothetical: Hypothetical
    seen: Indices
    systems: Indices


@dataclass(eq=False, repr=False)
class MixtureModel:
    """`header` describes the model. `measured` has the public measurements' terms, then any of a user's."""

    header: dict[str, Any]
    property: Property
    equations: Equations
    library: Library
    learned: Learned
    calibration: Calibration
    measured: tuple[MeasuredTerms, ...]
    viscosity: "MixtureModel | None" = None
    _remembered: dict[System, Surface] = field(default_factory=dict, init=False)

    def surface(self, system: System) -> Surface:
        """The surface of one system. It may be shared with other callers, so it is not to be changed."""
        if system not in self._remembered:
            if len(self._remembered) >= REMEMBERED:
                self._remembered.clear()
            self._remembered[system] = self.surfaces(system.components, np.arange(len(system.components))[None])
        return self._remembered[system]

    def surfaces(self, components: Sequence[Component], slots: Indices) -> Surface:
        """The surface of many systems of one size. Each row of `slots` numbers the components of one."""
        return self.surfaces_of(self.describe(self.library.place(components)), slots)

    def surfaces_of(self, described: Described, slots: Indices) -> Surface:
        """The same, for components that are described already."""
        placed, places = described.placed, slots.T
        structures, pairs = placed.structures, pair_terms(len(places))
        excess, covariates = self.pairs(described, slots)
        coefficients = dict(zip(pairs, excess, strict=True))
        ranges = [
            found for table in self.measured for found in _look_up(table, structures.identity[places], coefficients)
        ]
        variance, novelty = described.end.errors**2, self._novelty(described)
        leeway = described.profiles.leeway * self.equations.mixing.excess
        inner_variance = np.where(leeway > 0, leeway**2, variance[:, 0])
        no_end = self.property.needs_ions & (structures.charge == 0)
        members = Members(
            mass=structures.mass[places],
            volume=placed.volume[places],
            charge=structures.charge[places],
            water=structures.water[places],
            reach=self.equations.mixing.reach(structures.tail)[:, places],
            curve=self.equations.mixing.straightened(described.end.curve.T)[:, places],
            shift=described.shift.T[:, places],
            pinned=described.pinned[places],
            end_variance=np.where(no_end, np.nan, variance[:, 0])[places],
            inner_variance=(inner_variance / (1 + described.seen))[places],
            slope_variance=(variance[:, 1] / (1 + described.seen))[places],
            measured=described.end.measured.T[:, places],
            novel=(novelty != "")[places],
        )
        refusal = _first(self._refusals(placed.components), slots)
        if self.property.needs_ions:
            lacking = f"This liquid has no ions, which the {self.property.label} model needs."
            refusal[~structures.charge[slots].any(axis=1)] = lacking
        surface = Surface(
            self.equations,
            members,
            list(coefficients),
            np.reshape(list(coefficients.values()), (len(coefficients) * SHAPES, 4, len(slots))),
            np.add(*pair_variances(covariates, self.calibration.weights, self.equations.mixing.excess)),
            ranges,
            refusal,
            _first(novelty, slots),
            self.viscosity.surfaces_of(self.viscosity.describe(placed), slots) if self.viscosity else None,
        )
        if self.equations.mixing.thinned_by_water and len(places) <= MOST_SEARCHED:
            surface.loosened = loosened(surface, structures.count("metal")[places] > 0)
        return surface

    def describe(self, placed: Placed) -> Described:
        """A salt's end is its own model's curve, a molecule's is its measured one, and the rest are guessed."""
        learned, row, structures = self.learned, placed.row, placed.structures
        salts = self.library.salts
        end = salt_curves(self.property, placed.components, structures.ionic_liquid, salts)
        if self.viscosity:
            thick = salt_curves(self.viscosity.property, placed.components, structures.ionic_liquid, salts).curve
            end.curve = walden_products(end.curve, thick, structures.charge / placed.volume)
        measured = (row >= 0) & learned.pure.known[row]
        end[measured] = learned.pure[row[measured]]
        apart, pinned, mixing = distances(placed.position, self.library.position), end.known, self.equations.mixing
        end.curve, leeway = learned.hypothetical.first_guess(structures, apart, end)
        end.errors[~pinned] = leeway[~pinned]
        level, (centre, spread) = mixing.straightened(end.curve.T)[0], learned.scale
        to_molecule = apart[:, learned.pure.known].min(axis=1, initial=FARTHEST_POSITION)
        profiles = Profiles.of(placed, end, (level - centre) / spread, leeway[:, 0] / mixing.excess, to_molecule)
        shift, kernel = np.zeros((len(row), MOVED)), np.zeros((len(row), 0))
        if learned.excess:
            shift, kernel = learned.excess.compared(profiles, self._support)
        distance = np.minimum(to_molecule, apart[:, learned.seen > 0].min(axis=1))
        seen = np.where(row < 0, 0, learned.seen[row])
        return Described(placed, profiles, end, pinned, shift, kernel, seen, distance)

    def pairs(self, described: Described, slots: Indices) -> tuple[Floats, Floats]:
        """The predicted excess by pair term, shape, parameter and system; and the covariates of each pair's error."""
        terms, count = pair_terms(slots.shape[1]), len(described.seen)
        codes = np.array([slots[:, host] * count + slots[:, guest] for host, (guest,) in terms], np.intp)
        distinct, which = np.unique(codes.reshape(len(terms), len(slots)), return_inverse=True)
        host, guest = np.divmod(distinct, count)
        excess = np.zeros((len(distinct), SHAPES, 4))
        if self.learned.excess:
            excess[..., :MOVED] = self.learned.excess.of_pairs(described.profiles, described.kernel, host, guest)
        size = np.abs(excess[:, :, 0]).mean(axis=1) / self.equations.mixing.excess
        return np.moveaxis(excess[which], 1, -1), error_covariates(described, host, guest, size)[which]

    def nearest(self, system: System, count: int = 10) -> list[System]:
        """The measured systems most like this one, by how far each component is from its closest in the other."""
        systems = self.learned.systems
        apart = distances(self.library.place(system.components).position, self.library.position)[:, systems]
        apart[:, systems < 0] = np.inf
        total = apart.min(axis=2).sum(axis=0) + np.where(systems < 0, 0, apart.min(axis=0)).sum(axis=1)
        closest = systems[total.argsort(kind="stable")[:count]].tolist()
        return [System(tuple(component(self.library.smiles[row]) for row in rows if row >= 0)) for rows in closest]

    @cached_property
    def _support(self) -> Floats:
        assert self.learned.excess
        return self.learned.excess.scaled_support(self.library)

    def _novelty(self, described: Described) -> Texts:
        """What is new about each component. One that was seen in mixtures, or measured pure, is not new."""
        novelty, end = described.end.novelty.copy(), described.end
        far = (described.distance > self.calibration.usual_distance) & np.isnan(end.measured[:, 0])
        for i, part in enumerate(described.placed.components):
            if far[i]:
                novelty[i] = f"{part.name} is unlike any component in the data"
            if lacking := elements_of(part).difference(self.header["measured_elements"]):
                novelty[i] = f"no liquid in the {self.property.label} data contains {', '.join(sorted(lacking))}"
        novelty[described.seen > 0] = ""
        return novelty

    def _refusals(self, components: Sequence[Component]) -> Texts:
        refusals, known = np.full(len(components), "", object), set(self.header["elements"])
        for i, part in enumerate(components):
            if unknown := elements_of(part) - known:
                refusals[i] = (
                    f"No liquid in the data on mixtures contains {', '.join(sorted(unknown))}, so there is nothing to "
                    "predict from."
                )
            elif part.smiles in self.header["gases"]:
                refusals[i] = f"{part.name} is a gas at room temperature, and the models of mixtures are of liquids."
        return refusals


def elements_of(*components: Component) -> set[str]:
    return {element for part in components for species, _ in part.species for element in species.elements}


def _first(texts: Texts, slots: Indices) -> Texts:
    """For each system, the first of its components' texts that is not empty."""
    return texts[slots[np.arange(len(slots)), (texts != "")[slots].argmax(axis=1)]]


def _look_up(table: MeasuredTerms, identity: Keys, coefficients: dict[Term, Floats]) -> list[Range]:
    """Add a table's terms for every subset of the components to `coefficients`, and give the subsets' ranges."""
    size, ranges = len(identity), []
    for count in range(1, min(size, LARGEST_MEASURED if size <= MOST_SEARCHED else 2) + 1):
        for members in combinations(range(size), count):
            terms = terms_of(members)
            rows = find(term_keys(identity, terms), table.keys)
            if not (found := rows[0] >= 0).any():
                continue
            for term, row in zip(terms, rows, strict=True):
                added = np.zeros((SHAPES, 4, len(found)))
                added[..., found] = np.moveaxis(table.coefficients[row[found]], 0, -1)
                coefficients[term] = added + coefficients.get(term, 0)
            spans = np.where(found, np.moveaxis(table.ranges[rows].astype(float), 2, 0), np.nan)
            least, most = np.zeros((2, *identity.shape))
            least[list(members)], most[list(members)] = spans[LEAST], spans[MOST]
            remaining = table.remaining if count > 1 else 1.0
            ranges.append(
                Range(members, least, most, spans[COLDEST:MISFIT, 0], spans[MISFIT, 0], remaining, table.of_the_sample)
            )
    return ranges
