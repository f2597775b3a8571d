"""Measurements made ready for fitting: one list of components for all properties, and their pure curves."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from propcast.arrays import Floats, Indices
from propcast.liquids.measurements import Measurements
from propcast.liquids.mixtures import water
from propcast.liquids.mixtures.components import Structures
from propcast.liquids.mixtures.composition import Composition
from propcast.liquids.mixtures.hypothetical import Hypothetical
from propcast.liquids.mixtures.library import Library, Placed
from propcast.liquids.mixtures.points import Points, points_of
from propcast.liquids.mixtures.pure import PureCurves, molar_volumes, salt_curves, walden_products
from propcast.liquids.mixtures.regression import fit_departure, lab_offsets
from propcast.materials.features import scramble
from propcast.materials.material import Component
from propcast.physics.mixing import Mixing
from propcast.properties import DENSITY, VISCOSITY, Property

SERIES_POINTS = 120  # errors within a series are smooth, so more points add nothing
PURE_SERIES_POINTS = 16
FOLDS = 5


@dataclass(eq=False)
class Evidence:
    """One property's pure curves and its mixtures' points, by their number of components."""

    property: Property
    mixing: Mixing
    pure: PureCurves
    hypothetical: Hypothetical
    anomaly: Floats
    mixtures: dict[int, Points]

    @cached_property
    def scale(self) -> Floats:
        """The centre and the spread of the pure liquids' straightened levels."""
        form, known = self.property.form, self.pure.curve[self.pure.known]
        levels = self.mixing.straightened((known if len(known) else np.array([form.typical[:4]])).T)[0]
        return np.array([np.median(levels), max(levels.std(), form.spread[0] / 4)])


@dataclass(eq=False)
class Corpus:
    """The components, with their molar volumes, and the evidence on each property by its name."""

    components: list[Component]
    structures: Structures
    volume: Floats
    evidence: dict[str, Evidence]

    @classmethod
    def of(cls, tables: Sequence[Measurements]) -> "Corpus":
        """From one table for each property. Conductivity needs viscosity beside it."""
        numbers: dict[Component, int] = {}
        points = {table.property: _trusted(table, numbers) for table in tables}
        components = list(numbers)
        structures = Structures.of(components)
        ends = {property: _ends(property, components, structures, found.get(1)) for property, found in points.items()}
        densities = ends.get(DENSITY) or salt_curves(DENSITY, components, structures.ionic_liquid)
        corpus = cls(components, structures, molar_volumes(structures, densities), {})
        for property, found in points.items():
            corpus.evidence[property.name] = corpus._evidence(property, ends, found)
        return corpus

    @cached_property
    def library(self) -> Library:
        return Library.of(self.components, self.structures, self.volume)

    @cached_property
    def placed(self) -> Placed:
        return self.library.place(self.components)

    def folds(self, points: Points) -> Indices:
        """The fold of each point, which is that of its family in every property."""
        return (families(self.structures, points.slots) % FOLDS).astype(np.intp)[points.system]

    def composition(self, mixing: Mixing, points: Points) -> Composition:
        slots, structures = points.slots[points.system].T, self.structures
        return Composition.of(mixing, points.x, structures.mass[slots], self.volume[slots], structures.charge[slots])

    def _evidence(self, property: Property, ends: dict[Property, PureCurves], found: dict[int, Points]) -> Evidence:
        pure, mixing, structures = ends[property], property.mixing, self.structures
        assert mixing is not None
        anomaly, offsets = np.zeros(water.TERMS), {}
        if (alone := found.get(1)) is not None:
            alone = alone[pure.known[alone.slots[alone.system, 0]]]
            component = alone.slots[alone.system, 0]
            residual = alone.y - property.form.function(pure.curve[component].T)(alone.T, alone.P)
            if (wet := structures.water[component]).any():
                anomaly = water.fit_anomaly(alone.T[wet], alone.P[wet], residual[wet], property.scatter.point)
            residual -= wet * water.anomaly(anomaly, alone.T, alone.P)
            offsets = _sample_offsets(alone, residual, 8 * property.scatter.lab)

        mixtures = {}
        for size, points in found.items():
            if mixing.carried_by_ions:
                points = points[points.holding(structures.charge > 0)]
            if size > 1 and len(points):
                points = points.thinned(SERIES_POINTS)
                slots, composition = points.slots[points.system].T, self.composition(mixing, points)
                off = [
                    [offsets.get(key, 0.0) for key in zip(points.lab.tolist(), row, strict=True)]
                    for row in slots.tolist()
                ]
                mixtures[size] = replace(points, bias=(composition.weights * off).sum(0))
        if mixing.carried_by_ions:
            pure = replace(
                pure, curve=walden_products(pure.curve, ends[VISCOSITY].curve, structures.charge / self.volume)
            )
        hypothetical = Hypothetical.fit(property.form, structures, self.library.position, pure)
        return Evidence(property, mixing, pure, hypothetical, anomaly, mixtures)


def families(structures: Structures, slots: Indices) -> np.ndarray:
    """A key shared by all mixtures of the same components or their stereoisomers, and by a mixture wet and dry."""
    counted = ~structures.water[slots] | (slots.shape[1] < 3)
    return scramble((scramble(structures.skeleton[slots]) * counted).sum(axis=1, dtype=np.uint64)) >> np.uint64(20)


def _trusted(table: Measurements, numbers: dict[Component, int]) -> dict[int, Points]:
    """No row that was set aside, and doubtful ones only for a system that has no others."""
    table = table[table.set_aside == ""]
    sizes = points_of(table, numbers)
    for size, points in sizes.items():
        sound = ~points.doubtful
        sizes[size] = points[sound | (np.bincount(points.system, sound) == 0)[points.system]]
    return sizes


def _sample_offsets(alone: Points, residual: Floats, largest: float) -> dict[tuple[int, int], float]:
    """By laboratory and component, how far its pure liquid is off the curve. More than `largest` is a slip."""
    series = alone.series()
    first = np.unique(series, return_index=True)[1]
    keys = zip(alone.lab[first].tolist(), alone.slots[alone.system[first], 0].tolist(), strict=True)
    return {key: off for key, off in zip(keys, medians(series, residual).tolist(), strict=True) if abs(off) < largest}


def medians(group: Indices, values: Floats) -> Floats:
    """The median of each group, where they are numbered from 0."""
    ordered, sizes = values[np.lexsort((values, group))], np.bincount(group)
    starts = np.cumsum(sizes) - sizes
    return (ordered[starts + sizes // 2] + ordered[starts + (sizes - 1) // 2]) / 2


def _ends(property: Property, components: list[Component], structures: Structures, alone: Points | None) -> PureCurves:
    """Salts' curves from their own model, and molecules' from their measurements.

    Molecules are fitted twice. The second time, slopes start from what a ridge regression on the structures and levels
    of the well-measured ones expects.
    """
    ends, form = salt_curves(property, components, structures.ionic_liquid), property.form
    if alone is None or property.needs_ions:
        return ends
    alone = alone[(structures.charge == 0)[alone.slots[alone.system, 0]]]
    if not len(alone):
        return ends
    alone = alone.thinned(PURE_SERIES_POINTS)
    start = np.tile(form.typical[:4], (len(alone.slots), 1))
    start[:, 0] = medians(alone.system, alone.y)
    # Water's curve keeps an ordinary bend, to blend well with others. Its anomaly takes up the rest.
    spreads = np.tile(form.spread[:4], (len(start), 1))
    spreads[structures.water[alone.slots[:, 0]] & (not form.vft), 2] = 0.01
    found = _molecules(property, alone, start, spreads * [5, 2, 2, 2])
    inputs = structures.inputs[alone.slots[:, 0]]
    inputs = np.column_stack([inputs / 10, 10 * found.curve[:, 0] / form.spread[0], np.full(len(inputs), 100)])
    start, spread = found.curve.copy(), spreads * [5, 0.5, 1, 0.7]
    for parameter in (1, 2, 3):
        sound = found.errors[:, parameter] < spread[:, parameter] / 2
        if sound.sum() > 10:
            weights = np.linalg.solve(
                inputs[sound].T @ inputs[sound] + np.eye(inputs.shape[1]), found.curve[sound, parameter] @ inputs[sound]
            )
            start[:, parameter] = (inputs @ weights).clip(*np.quantile(found.curve[sound, parameter], [0.01, 0.99]))
    ends[alone.slots[:, 0]] = _molecules(property, alone, start, spread)
    return ends


def _molecules(property: Property, alone: Points, start: Floats, spread: Floats) -> PureCurves:
    found, scatter = PureCurves.unknown(len(start)), property.scatter
    for i, rows in enumerate(alone.systems()):
        T, P, ones = alone.T[rows], alone.P[rows], np.ones((1, rows.stop - rows.start))
        offsets = lab_offsets(alone.lab[rows], ones, scatter.lab / 2)
        fitted = fit_departure(
            property.form.function,
            start[i, :, None],
            ones,
            spread[i, None],
            T,
            P,
            alone.y[rows],
            scatter.point,
            offsets,
        )
        found.curve[i], found.errors[i] = start[i] + fitted.coefficients[0], fitted.errors[0]
        found.errors[i, 0] = np.hypot(
            found.errors[i, 0], max(1.5 * np.median(np.abs(fitted.residual)), scatter.lab / 4)
        )
        found.measured[i] = T.min(), T.max(), P.max()
    return found
