"""Measurements as the liquid models learn from them."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from propcast import limits
from propcast.arrays import Floats, Indices, Mask, Texts
from propcast.liquids.engine.constants import Constants
from propcast.liquids.engine.curve_fit import Points, fit_curves
from propcast.liquids.engine.curves import Curves
from propcast.liquids.engine.inputs import Compositions, family
from propcast.liquids.engine.model import LiquidModel
from propcast.liquids.engine.storage import shipped
from propcast.liquids.measurements import Measurements
from propcast.materials.material import Material
from propcast.properties import Property

DOUBTFUL_LAB = 4.0  # a doubted series is this many times as uncertain as a laboratory usually is


@dataclass(frozen=True)
class TrainingSet:
    """Rows of one property. `points.material` numbers the `materials`.

    A `guide` is the model of a property that informs this one.
    """

    property: Property
    constants: Constants
    kind: str
    materials: list[Material]
    points: Points
    doubtful: Mask
    set_aside: Mask
    guide: LiquidModel | None

    @classmethod
    def of(cls, measurements: Measurements) -> "TrainingSet":
        property, state, constants = measurements.property, measurements.state, Constants(measurements.property.scatter)
        number, materials = pd.factorize(measurements.materials)
        limits.check(len(materials), limits.LIQUID_MODEL_MATERIALS, "different liquids")
        points = Points(
            material=number,
            series=pd.factorize(measurements.series * len(materials) + number)[0],
            T=np.nan_to_num(state.T, nan=property.form.T_reference),
            P=state.P,
            water=np.zeros(len(number)),
            y=np.log(measurements.value),
        )
        kind = "des" if any(material.kind == "des" for material in materials) else "il"
        guide = shipped(kind, property.informed_by.name) if property.informed_by and kind == "il" else None
        doubts = measurements.doubtful, measurements.set_aside != ""
        return cls(property, constants, kind, list(materials), points, *doubts, guide)

    @cached_property
    def fitted(self) -> Mask:
        """The rows that a model may learn from. All are scored.

        A doubtful salt is mostly an impure sample, which is better than none. A doubtful mixture is mostly a slip of
        unit or composition.
        """
        has_better = np.bincount(self.points.material, ~self.doubtful)[self.points.material] > 0
        return ~self.set_aside & (~self.doubtful | (~has_better & (self.kind == "il")))

    @cached_property
    def doubt(self) -> Floats:
        """The variance in ln y that each liquid has for resting on doubtful rows."""
        only_doubtful = np.bincount(self.points.material, ~self.doubtful) == 0
        return only_doubtful * (DOUBTFUL_LAB * self.property.scatter.lab) ** 2

    @cached_property
    def in_scope(self) -> Mask:
        """The rows of the model's kind. Pure liquids help a model of mixtures, but it is not scored on them."""
        return np.array([material.kind == self.kind for material in self.materials])[self.points.material]

    def select(self, rows: Mask) -> "TrainingSet":
        points = self.points[rows]
        used, number = np.unique(points.material, return_inverse=True)
        return replace(
            self,
            materials=[self.materials[i] for i in used],
            points=replace(points, material=number),
            doubtful=self.doubtful[rows],
            set_aside=self.set_aside[rows],
        )

    @cached_property
    def given(self) -> NDArray[np.object_]:
        """The material of each row."""
        return np.array(self.materials, object)[self.points.material]

    @cached_property
    def families(self) -> Texts:
        """The family of each row."""
        return np.array(list(map(family, self.materials)), object)[self.points.material]

    @cached_property
    def labs(self) -> Indices:
        """How many series each liquid has."""
        return np.bincount(self.points.owners)

    @cached_property
    def liquids(self) -> Compositions:
        return Compositions.of(self.materials)

    @cached_property
    def identities(self) -> NDArray[np.uint64]:
        return self.liquids.identities(self.constants.isomers_apart)

    @cached_property
    def guiding(self) -> Curves | None:
        """The guide's curve of each liquid."""
        return self.guide.curves_of(self.liquids) if self.guide else None

    def fit_near(self, prior: Floats, covariance: Floats, points: Points | None = None) -> tuple[Floats, Floats]:
        """Each liquid's parameters and their covariance, given a normal prior and all points, or some `points`."""
        precision = np.linalg.inv(covariance)
        parameters, information = fit_curves(
            self.property.form, points or self.points, prior, precision, self.constants
        )
        return parameters, np.linalg.inv(information + precision)
