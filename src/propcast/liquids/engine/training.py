"""Fit a liquid model to measurements: a curve per liquid, then a Gaussian process per parameter of the curve."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from propcast import limits
from propcast.arrays import Floats, Indices
from propcast.learn.gaussian_process import Comparison
from propcast.learn.gaussian_process_fit import constant_process, fit_process
from propcast.liquids.conditions import HOTTEST
from propcast.liquids.engine.constants import Constants
from propcast.liquids.engine.curve_fit import Points, fit_curves, totals
from propcast.liquids.engine.inputs import SIZE_COLUMNS, Compositions, inputs_of
from propcast.liquids.engine.model import Calibration, FittedCurves, LiquidModel, Population, parameters_of
from propcast.liquids.engine.water import split_water
from propcast.liquids.measurements import Measurements
from propcast.materials.features import GROUPS
from propcast.materials.material import Material
from propcast.physics.curves import P_AMBIENT, PARAMETERS
from propcast.properties import Property
from propcast.tables.ranges import COLDEST

# A parameter counts as measured for a liquid once the data have cut its prior variance to this share.
WELL_DETERMINED = 0.5
ENOUGH_FOR_PROCESS = 15
# A liquid's level, from one lab, is this many times as uncertain as labs are on the liquids that many measure.
LONE_LAB, DOUBTFUL_LAB = 2.5, 4.0


@dataclass(frozen=True)
class TrainingSet:
    """Rows of one property. `points.material` numbers the `materials`, which have had any added water split off.

    `given` has each row's material as it was measured.
    """

    property: Property
    constants: Constants
    kind: str
    materials: list[Material]
    points: Points
    given: NDArray[np.object_]
    doubtful: NDArray[np.bool_]

    @classmethod
    def of(cls, measurements: Measurements) -> "TrainingSet":
        property, state, constants = measurements.property, measurements.state, Constants(measurements.property.scatter)
        row, given = pd.factorize(measurements.materials)
        dry, water = split_water(property.form, given.tolist(), constants.hydration)
        number, materials = pd.factorize(np.array(dry, object))
        limits.check(len(materials), limits.LIQUID_MODEL_MATERIALS, "different liquids")
        points = Points(
            material=number[row],
            series=pd.factorize(measurements.series * len(materials) + number[row])[0],
            T=np.nan_to_num(state.T, nan=property.form.T_reference),
            P=state.P,
            water=water[row],
            y=np.log(measurements.value),
        )
        kind = "des" if any(material.kind == "des" for material in given) else "il"
        return cls(property, constants, kind, list(materials), points, given[row], measurements.doubtful)

    @cached_property
    def fitted(self) -> NDArray[np.bool_]:
        """The rows that a model may learn from. All are scored.

        A doubtful salt is mostly an impure sample, which is better than none. A doubtful mixture is mostly a slip of
        unit or composition.
        """
        has_better = np.bincount(self.points.material, ~self.doubtful)[self.points.material] > 0
        return ~self.doubtful | (~has_better & (self.kind == "il"))

    @property
    def doubt(self) -> Floats:
        """The variance in ln y that each liquid has for resting on doubtful rows."""
        only_doubtful = np.bincount(self.points.material, ~self.doubtful) == 0
        return only_doubtful * (DOUBTFUL_LAB * self.property.scatter.lab) ** 2

    @cached_property
    def in_scope(self) -> NDArray[np.bool_]:
        """The rows of the model's kind. Pure liquids help a model of mixtures, but it is not scored on them."""
        return np.array([material.kind == self.kind for material in self.given])

    def select(self, rows: NDArray[np.bool_]) -> "TrainingSet":
        points = self.points[rows]
        used, number = np.unique(points.material, return_inverse=True)
        points = replace(points, material=number, series=np.unique(points.series, return_inverse=True)[1])
        materials = [self.materials[i] for i in used]
        return replace(self, materials=materials, points=points, given=self.given[rows], doubtful=self.doubtful[rows])


def train(data: TrainingSet) -> LiquidModel:
    """A model whose intervals are not yet calibrated."""
    data = data.select(data.fitted)
    property, form = data.property, data.property.form
    liquids = Compositions.of(data.materials)
    inputs = inputs_of(liquids, data.kind)

    # The first fit shows how the parameters go together; the second uses that where a liquid has few points.
    centre = np.array(form.typical, float)
    population = Population(np.eye(len(PARAMETERS))[0], np.r_[0, form.spread[1:]] ** 2)
    for _ in range(2):
        parameters, covariance = _fit_near(data, np.tile(centre, (len(liquids), 1)), population)
        variance = np.diagonal(covariance, axis1=1, axis2=2).copy()
        variance[:, 1:][variance[:, 1:] > WELL_DETERMINED * population.residual_variance[1:]] = np.inf
        centre, population.coupling = _relate_to_level(parameters, variance, centre)

    warped, stretch = form.warp(parameters[:, 0])
    level_variance = variance[:, 0] + (LONE_LAB * property.scatter.lab) ** 2 / _labs(data.points) + data.doubt
    processes = [fit_process(inputs, warped, level_variance * stretch**2, SIZE_COLUMNS)[0]]
    for i in range(1, len(PARAMETERS)):
        if np.isfinite(variance[:, i]).sum() < ENOUGH_FOR_PROCESS:
            processes.append(constant_process(inputs, centre[i] - population.coupling[i] * centre[0]))
            continue
        remainder = parameters[:, i] - population.coupling[i] * parameters[:, 0]
        process, left_out = fit_process(inputs, remainder, variance[:, i], SIZE_COLUMNS)
        processes.append(process)
        population.residual_variance[i] = max(np.pi / 2 * np.abs(left_out).mean() ** 2, (form.spread[i] / 6) ** 2)

    scope = data.points[data.in_scope]
    present = inputs.linear[:, SIZE_COLUMNS:].max(axis=0)
    header = {
        "property": property.name,
        "unit": property.unit,
        "liquids": data.kind,
        "materials": [material.smiles for material in data.materials],
        "elements": sorted({element for species in liquids.species for element in species.elements}),
        "absent_groups": [name for name, found in zip(GROUPS, present, strict=False) if not found],
        "T_range": _bulk(scope.T, scope.material) if form.with_T else [COLDEST, HOTTEST],
        "P_range": [0, max(_bulk(scope.P, scope.material)[1], P_AMBIENT)],
    }
    own = fitted_curves(data, parameters_of(form, processes, population, Comparison(inputs, inputs.blocks)), population)
    return LiquidModel(
        header, property, data.kind, form, data.constants, inputs.blocks, processes, population, own,
        Calibration.neutral(),
    )  # fmt: skip


def fitted_curves(data: TrainingSet, prior: Floats, population: Population) -> FittedCurves:
    """Each liquid's curve from its own points. `prior` supplies what they leave open, such as a lone point's slope.

    Its lab variance is the scatter seen among this liquid's labs. A multiple of `unseen_scatter` is still to be added.
    """
    points, count = data.points, len(data.materials)
    parameters, covariance = _fit_near(data, prior, population)
    residual = points.y - data.property.form.log_value(parameters[points.material], points.T, points.P, points.water)
    strays = np.bincount(points.series, np.abs(residual)) / np.bincount(points.series)
    # The mean of square roots is little moved by one wild lab.
    lab_variance = 2 * (totals(points.owners, np.sqrt(strays), count) / _labs(points)) ** 4 + data.doubt
    measured = points.ranges(data.property.form, count)
    return FittedCurves(
        Compositions.of(data.materials).identities, parameters, covariance, lab_variance, measured, data.doubt > 0
    )


def unseen_scatter(data: TrainingSet) -> Floats:
    """The variance of one more lab that each liquid's own labs are too few to show."""
    return data.property.scatter.lab**2 * (0.1 + 2 / _labs(data.points))


def _fit_near(data: TrainingSet, prior: Floats, population: Population) -> tuple[Floats, Floats]:
    form = data.property.form
    precision = np.linalg.inv(population.covariance(np.full(len(prior), form.spread[0])))
    parameters, information = fit_curves(form, data.points, prior, precision, data.constants)
    return parameters, np.linalg.inv(information + precision)


def _relate_to_level(parameters: Floats, variance: Floats, fallback: Floats) -> tuple[Floats, Floats]:
    """The parameters of a middling liquid, and the slope of each against the level."""
    centre, coupling = fallback.copy(), np.eye(len(PARAMETERS))[0]
    centre[0] = np.median(parameters[:, 0])
    for i in range(1, len(PARAMETERS)):
        known = parameters[np.isfinite(variance[:, i])]
        if len(known) >= 2 * ENOUGH_FOR_PROCESS:
            # The medians of the outer thirds give a line that outliers do not move (Tukey's resistant line).
            low, _, high = (np.median(third, axis=0) for third in np.array_split(known[known[:, 0].argsort()], 3))
            coupling[i] = (high[i] - low[i]) / max(high[0] - low[0], 0.01)
        if len(known) >= 3:
            centre[i] = np.median(known[:, i] - coupling[i] * (known[:, 0] - centre[0]))
    return centre, coupling


def _labs(points: Points) -> Indices:
    return np.bincount(points.owners)


def _bulk(values: Floats, material: Indices) -> list[float]:
    """The range that several liquids reach, so that one extreme series does not set the domain."""
    by_liquid = pd.Series(values).groupby(material)
    low, high = by_liquid.min().quantile(0.005, "higher"), by_liquid.max().quantile(0.995, "lower")
    return [float(low), float(high)]
