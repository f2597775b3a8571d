"""A fitted model of one property for one kind of liquid: from structures to curves, and from curves to values."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from propcast.arrays import Floats, Indices, Mask, Texts
from propcast.learn.gaussian_process import Comparison, FeatureBlock, GaussianProcess
from propcast.liquids.engine.constants import Constants
from propcast.liquids.engine.curves import Curves
from propcast.liquids.engine.inputs import SIZE_COLUMNS, Compositions, inputs_of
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
ERROR_COVARIATES = 6  # the five distances to the training set, and the level
ORDINARY, NEW, USER = range(3)


@dataclass
class Population:
    """How the parameters vary among liquids: θ = coupling × level + a residual of `residual_variance`."""

    coupling: Floats
    residual_variance: Floats

    def covariance(self, level_spread: Floats) -> Floats:
        """The covariance of the parameters when the level is known to within `level_spread`."""
        return self.shift(level_spread**2) + np.diag(self.residual_variance)

    def shift(self, level_variance: Floats) -> Floats:
        """The covariance that comes of an uncertain level, which the other parameters follow."""
        return level_variance[:, None, None] * np.outer(self.coupling, self.coupling)


@dataclass
class FittedCurves:
    """The curves of the training liquids, fitted to their own measurements. See `Curves` for the fields."""

    identities: NDArray[np.uint64]
    parameters: Floats
    covariance: Floats
    lab_variance: Floats
    measured: Floats
    doubtful: Mask


@dataclass
class Calibration:
    """What held-out liquids taught about the errors.

    The log of the level's standard deviation is linear, by `weights`, in a liquid's error covariates, clipped to
    `covariate_range`. A structure is new past `usual_distance`. `factors` widen the intervals of ordinary, new and
    user-measured liquids.
    """

    weights: Floats
    covariate_range: Floats
    usual_distance: Floats
    factors: Floats

    @classmethod
    def neutral(cls) -> "Calibration":
        return cls(np.zeros(ERROR_COVARIATES + 1), np.zeros((2, ERROR_COVARIATES)), np.full(2, np.inf), np.ones(3))

    def spread(self, error_covariates: Floats) -> Floats:
        return np.exp(self.weights[0] + error_covariates.clip(*self.covariate_range) @ self.weights[1:])


@dataclass(eq=False, repr=False)
class LiquidModel:
    """Curves from structure. `header` describes the model; its "materials" are the rows of `fitted`."""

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
        return Curves.joined([self.finish(batch, *self.from_structure(batch)) for batch in batches])

    def from_structure(self, liquids: Compositions) -> tuple[Floats, Floats, Texts]:
        """The parameters that structure predicts, the covariates of their error, and any group that training lacked."""
        inputs = inputs_of(liquids, self.kind)
        comparison = Comparison(inputs, self.blocks)
        parameters = parameters_of(self.form, self.processes, self.population, comparison)
        distances = self.processes[0].distance_to_training(comparison, self.constants.neighbourhood)
        new_group = np.full(len(liquids), "", object)
        for name in self.header["absent_groups"]:
            new_group[inputs.linear[:, SIZE_COLUMNS + list(features.GROUPS).index(name)] > 0] = name
        return parameters, np.column_stack([distances, parameters[:, 0] / self.form.spread[0]]), new_group

    def finish(self, liquids: Compositions, parameters: Floats, error_covariates: Floats, new_group: Texts) -> Curves:
        """Curves from `from_structure`'s results, with their uncertainty; a training liquid gets its fitted curve."""
        count, calibration, fitted = len(liquids), self.calibration, self.fitted
        novelty = np.full(count, "", object)
        for block, name in enumerate(("cation", "anion") if self.kind == "il" else ("mixture", "mixture")):
            far = error_covariates[:, block] > calibration.usual_distance[block]
            novelty[far] = f"the {name} is unlike any in the data"
        novelty[new_group != ""] = "no liquid in the data has this group: " + new_group[new_group != ""]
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
        order = fitted.identities.argsort()
        rows = order[fitted.identities.searchsorted(liquids.identities, sorter=order) % len(order)]
        known = fitted.identities[rows] == liquids.identities
        for name in ("parameters", "covariance", "lab_variance", "measured"):
            getattr(curves, name)[known] = getattr(fitted, name)[rows[known]]
        novelty[known] = ""
        curves.remark[known & fitted.doubtful[rows]] = "the compilers of its measurements doubt them"
        curves.widen(calibration.factors[np.where(novelty == "", ORDINARY, NEW)] ** ~known)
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

    def nearest(self, material: Material) -> list[str]:
        """The training liquids, from the most to the least like `material`."""
        comparison = Comparison(inputs_of(Compositions.of([material]), self.kind), self.blocks)
        gaps = self.processes[0].gaps(comparison)
        distance = sum(gap[0, block.index] ** 2 for gap, block in zip(gaps, self.blocks, strict=True))
        return [self.header["materials"][row] for row in np.argsort(distance, kind="stable")]


def parameters_of(
    form: Form, processes: list[GaussianProcess], population: Population, comparison: Comparison
) -> Floats:
    """Each parameter is a linear function of the level, plus a residual that has its own process.

    The first process gives the level, on the scale of `Form.warp`.
    """
    warped, *residuals = (process.predict(comparison) for process in processes)
    return np.outer(form.unwarp(warped), population.coupling) + np.column_stack([0 * warped, *residuals])


def __getattr__(name):  # until the recipes import shipped and file_name from storage
    if name not in ("shipped", "file_name"):
        raise AttributeError(name)
    from propcast.liquids.engine import storage

    return getattr(storage, name)
