"""A fitted model of one property for one kind of liquid: from structures to curves, and from curves to values."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from propcast.arrays import Floats, Indices, Texts
from propcast.learn.gaussian_process import Comparison, FeatureBlock, Features, GaussianProcess
from propcast.liquids.engine.calibration import NEW, ORDINARY, Calibration
from propcast.liquids.engine.constants import Constants
from propcast.liquids.engine.curves import Curves, FittedCurves, Population
from propcast.liquids.engine.inputs import SIZE_COLUMNS, Compositions, inputs_of
from propcast.liquids.engine.ionisation import MARKS, is_protic, with_ionisation
from propcast.liquids.engine.water import split_water, water_refusal
from propcast.liquids.estimates import BEYOND_P, BEYOND_T, IN_MEASURED_RANGE, NEW_STRUCTURE
from propcast.materials import features
from propcast.materials.material import Material
from propcast.physics.curves import Form
from propcast.properties import Property

# How many liquids, and of how many species, are compared with the training set at once. Salts share their ions.
BATCH, SALT_BATCH, BATCH_SPECIES = 500, 100_000, 2_000
POINT_BATCH = 30_000
REMEMBERED = 1024
GUIDE_COLUMNS = 3  # a guide lends its level, log slope and bend


@dataclass(eq=False, repr=False)
class LiquidModel:
    """Curves from structure. `header` describes the model; its "materials" are the training liquids.

    A `guide` is the model of another property, whose curve for a liquid is one more input. An `aprotic_level` takes
    the first process's place for aprotic salts: it has not seen the poorly ionised ones. A model that has one
    also has the inputs of `with_ionisation`.
    """

    header: dict[str, Any]
    property: Property
    kind: str
    form: Form
    constants: Constants
    blocks: tuple[FeatureBlock, ...]
    processes: list[GaussianProcess]
    population: Population
    fitted: FittedCurves
    calibration: Calibration
    guide: "LiquidModel | None" = None
    aprotic_level: GaussianProcess | None = None
    _remembered: dict[Material, Curves] = field(default_factory=dict, init=False)

    @cached_property
    def domain(self) -> Floats:
        """The lowest and the highest T and P of the data."""
        return np.array([self.header["T_range"], self.header["P_range"]], float).T

    def curves(self, materials: Sequence[Material]) -> Curves:
        """The curve of each material. The result may be shared with other callers, so it is not to be changed."""
        if len(materials) == 1 and (known := self._remembered.get(materials[0])):
            return known
        dry, water = split_water(self.form, materials, self.constants.hydration)
        curves = self.curves_of(Compositions.of(dry))
        curves.water = water
        for i, material in enumerate(materials):
            curves.refusal[i] = curves.refusal[i] or water_refusal(self.property, material)
        if len(materials) == 1:
            if len(self._remembered) >= REMEMBERED:
                self._remembered.clear()
            self._remembered[materials[0]] = curves
        return curves

    def curves_of(self, liquids: Compositions) -> Curves:
        """The curve of each composition, for callers with too many to make materials of."""
        batches = liquids.batches(BATCH if self.kind == "des" else SALT_BATCH, BATCH_SPECIES)
        return Curves.joined([self.guided(batch, self.guiding(batch)) for batch in batches])

    def guiding(self, liquids: Compositions) -> Curves | None:
        """The guide's curves, if there is a guide."""
        return self.guide.curves_of(liquids) if self.guide else None

    def guided(self, liquids: Compositions, guiding: Curves | None) -> Curves:
        """The curves, given those of the guide if there is one. A training liquid gets its fitted curve."""
        curves = self.expected(liquids, *self.from_structure(liquids, guiding))
        if self.guide and guiding:
            curves.remark[guiding.has_measurements] = f"informed by its measured {self.guide.property.label}"
        self.fitted.apply(curves, liquids.identities(self.constants.isomers_apart))
        return curves

    def from_structure(
        self, liquids: Compositions, guiding: Curves | None, training: bool = False
    ) -> tuple[Floats, Floats]:
        """The parameters that structure predicts, and the covariates of their error.

        With `training`, these are the training liquids, and each gets the distances it would have if left out.
        """
        comparison = Comparison(with_guide(self._inputs(liquids), self.guide, guiding), self.blocks)
        residuals = [process.predict(comparison) for process in self.processes[1:]]
        parameters = self.population.parameters(self.form.unwarp(self._warped_level(comparison)), residuals)
        distances = self._ruler.distance_to_training(comparison, self.constants.neighbourhood, training)
        guide_spread = np.log(guiding.level_spread) / 2 if guiding else np.zeros(len(liquids))
        return parameters, np.column_stack([distances, parameters[:, 0] / self.form.spread[0], guide_spread])

    @cached_property
    def _ruler(self) -> GaussianProcess:
        """The process that judges how new an ion is. An ion is known whatever the ionisation of its measured salts."""
        level = self.processes[0]
        return (
            replace(level, scales=np.pad(level.scales[:, :-MARKS], [(0, 0), (0, MARKS)]))
            if self.aprotic_level
            else level
        )

    def _inputs(self, liquids: Compositions) -> Features:
        inputs = inputs_of(liquids, self.kind)
        return with_ionisation(inputs, liquids) if self.aprotic_level else inputs

    def _warped_level(self, comparison: Comparison) -> Floats:
        protic = is_protic(comparison.new)
        if self.aprotic_level is None or protic.all():
            return self.processes[0].predict(comparison)
        aprotic = self.aprotic_level.predict(comparison)
        return np.where(protic, self.processes[0].predict(comparison), aprotic) if protic.any() else aprotic

    def expected(self, liquids: Compositions, parameters: Floats, error_covariates: Floats) -> Curves:
        """Curves from `from_structure`'s results, with their calibrated uncertainty."""
        count, calibration = len(liquids), self.calibration
        novelty = np.full(count, "", object)
        for block, name in enumerate(("cation", "anion") if self.kind == "il" else ("mixture", "mixture")):
            far = error_covariates[:, block] > calibration.usual_distance[block]
            novelty[far] = f"the {name} is unlike any in the data"
        groups = inputs_of(liquids, self.kind).linear[:, SIZE_COLUMNS:]
        for name in self.header["absent_groups"]:
            novelty[groups[:, list(features.GROUPS).index(name)] > 0] = f"no liquid in the data has this group: {name}"
        curves = Curves(
            parameters.copy(),
            self.population.covariance(calibration.spread(error_covariates)),
            lab_variance=np.full(count, self.constants.scatter.lab**2),
            water=np.zeros(count),
            measured=np.full((count, 2, 3), np.nan),
            novelty=novelty,
            refusal=self._refusals(liquids),
            remark=np.full(count, "", object),
        )
        curves.widen(calibration.factors[np.where(novelty == "", ORDINARY, NEW)])
        return curves

    def _refusals(self, liquids: Compositions) -> Texts:
        refusal, label = np.full(len(liquids), "", object), self.property.label
        for slot, species in enumerate(liquids.species):
            if unknown := species.elements.difference(self.header["elements"]):
                refusal[(liquids.slots == slot).any(axis=1)] = (
                    f"No liquid in the {label} data contains {', '.join(sorted(unknown))}, so there is nothing to "
                    "predict from."
                )
        if self.property.needs_ions:
            refusal[~liquids.charges.any(axis=1)] = f"This liquid has no ions, which the {label} model needs."
        return refusal

    def evaluate(self, curves: Curves, liquid: Indices, T: Floats, P: Floats) -> tuple[Floats, Floats, Indices]:
        """ln y, the half width of its 90 % interval, and the flags of each point. `liquid` numbers its curve."""
        value, half_width, flags = np.empty(len(T)), np.empty(len(T)), np.empty(len(T), np.intp)
        novel, constants, margins = curves.novelty != "", self.constants, self.constants.margins
        lowest, highest = curves.measured[:, 0] - margins, curves.measured[:, 1] + margins
        for start in range(0, len(T), POINT_BATCH):
            rows = slice(start, start + POINT_BATCH)
            i = liquid[rows]
            state = T[rows], P[rows], curves.water[i]
            value[rows], gradient = self.form.gradient(curves.parameters[i], *state)
            variance = np.einsum("ni,ni->n", np.einsum("nij,nj->ni", curves.covariance[i], gradient), gradient)
            inside = np.all([(lowest[i, k] <= x) & (x <= highest[i, k]) for k, x in enumerate(state)], axis=0)
            T_excess, P_excess = (
                np.maximum(np.abs(x - x.clip(low, high)) - margin, 0) * ~inside / step
                for x, low, high, margin, step in zip(
                    state, *self.domain, margins, constants.widening_steps, strict=False
                )
            )
            variance += curves.lab_variance[i] * np.maximum(gradient[:, 0], constants.least_scatter) ** 2
            half_width[rows] = constants.z * np.sqrt(variance) * (1 + T_excess + P_excess)
            flags[rows] = IN_MEASURED_RANGE * inside + NEW_STRUCTURE * novel[i]
            flags[rows] += BEYOND_T * (T_excess > 0) + BEYOND_P * (P_excess > 0)
        return value, half_width, flags

    def slope(self, curves: Curves, liquid: Indices, T: Floats, P: Floats) -> tuple[Floats, Floats]:
        """∂ ln y/∂T at each point, and the standard deviation of its log that the parameters alone give."""
        (colder, by_colder), (warmer, by_warmer) = (
            self.form.gradient(curves.parameters[liquid], T + step, P, curves.water[liquid]) for step in (-0.5, 0.5)
        )
        slope, gradient = warmer - colder, by_warmer - by_colder
        variance = np.einsum("ni,nij,nj->n", gradient, curves.covariance[liquid], gradient)
        return slope, np.sqrt(variance) / np.maximum(np.abs(slope), np.finfo(float).eps)

    def nearest(self, material: Material) -> list[str]:
        """The training liquids, from the most to the least like `material`."""
        comparison = Comparison(self._inputs(Compositions.of([material])), self.blocks)
        gaps = self.processes[0].gaps(comparison)
        distance = sum(gap[0, block.index] ** 2 for gap, block in zip(gaps, self.blocks, strict=True))
        return [self.header["materials"][row] for row in np.argsort(distance, kind="stable")]


def with_guide(inputs: Features, guide: LiquidModel | None, guiding: Curves | None) -> Features:
    """The inputs, with the guide's curves as the last linear columns."""
    if guide is None or guiding is None:
        return inputs
    level, *shape = guiding.parameters.T[:GUIDE_COLUMNS]
    return Features(inputs.blocks, np.column_stack([inputs.linear, guide.form.warp(level)[0], *shape]))
