"""Curves with their uncertainty: of the liquids asked about, of those in the training data, and of liquids at large."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from enum import IntEnum
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from propcast.arrays import Floats, Indices, Mask, Texts
from propcast.physics.curves import PARAMETERS


@dataclass
class Curves:
    """One property's curve for each of several liquids.

    The variance of ln y is gᵀ·covariance·g + lab_variance, where g is the gradient by the parameters. `measured`
    holds the lowest and the highest T, P and water measured, or NaN. `novelty` says what is new about a structure, if
    anything is. A liquid with a `refusal` has no curve. A `remark` goes with all of a liquid's points.
    """

    parameters: Floats
    covariance: Floats
    lab_variance: Floats
    water: Floats
    measured: Floats
    novelty: Texts
    refusal: Texts
    remark: Texts

    @classmethod
    def joined(cls, parts: list["Curves"]) -> "Curves":
        return cls(*(np.concatenate([getattr(part, field.name) for part in parts]) for field in fields(cls)))

    def __getitem__(self, liquids: Mask | Indices) -> "Curves":
        return Curves(*(getattr(self, field.name)[liquids] for field in fields(self)))

    @property
    def has_measurements(self) -> Mask:
        return ~np.isnan(self.measured[:, 0, 0])

    @property
    def level_spread(self) -> Floats:
        """The standard deviation of ln y at the reference temperature."""
        return np.sqrt(self.covariance[:, 0, 0] + self.lab_variance)

    def widen(self, factor: Floats | float) -> None:
        """Multiply the intervals' widths in ln y."""
        self.covariance *= np.reshape(factor, (-1, 1, 1)) ** 2
        self.lab_variance *= factor**2


@dataclass
class Population:
    """How the parameters vary among liquids: θ = coupling × level + a residual of `residual_variance`."""

    coupling: Floats
    residual_variance: Floats

    def parameters(self, level: Floats, residuals: Sequence[Floats]) -> Floats:
        """Each liquid's parameters, from its level and the residual of each other one."""
        return np.outer(level, self.coupling) + np.column_stack([0 * level, *residuals])

    def covariance(self, level_spread: Floats) -> Floats:
        """The covariance of the parameters when the level is known to within `level_spread`."""
        return self.shift(level_spread**2) + np.diag(self.residual_variance)

    def shift(self, level_variance: Floats) -> Floats:
        """The covariance that comes of an uncertain level, which the other parameters follow."""
        return level_variance[:, None, None] * np.outer(self.coupling, self.coupling)


class Verdict(IntEnum):
    """How a training liquid's measurements fared. The numbers stand in model files."""

    ACCEPTED, DOUBTED, DISPUTED, OVERRULED, BOUNDED = range(5)


REMARKS = {
    Verdict.ACCEPTED: "",
    Verdict.DOUBTED: "the compilers of its measurements doubt them",
    Verdict.DISPUTED: "its measurements disagree with each other or with similar liquids, so all were weighed",
    Verdict.OVERRULED: "what was measured contradicts similar liquids and lacks corroboration, so it was set aside",
    Verdict.BOUNDED: "lowered, since other properties were measured on the liquid near or below the estimate",
}


@dataclass
class FittedCurves:
    """The curves of the liquids that the data tell of. See `Curves` for the fields, and `Verdict`."""

    identities: NDArray[np.uint64]
    parameters: Floats
    covariance: Floats
    lab_variance: Floats
    measured: Floats
    verdict: NDArray[np.int8]

    @classmethod
    def none(cls) -> "FittedCurves":
        size = len(PARAMETERS)
        return cls(
            identities=np.zeros(0, np.uint64),
            parameters=np.zeros((0, size)),
            covariance=np.zeros((0, size, size)),
            lab_variance=np.zeros(0),
            measured=np.zeros((0, 2, 3)),
            verdict=np.zeros(0, np.int8),
        )

    @cached_property
    def _order(self) -> Indices:
        return self.identities.argsort()

    def apply(self, curves: Curves, identities: NDArray[np.uint64]) -> None:
        """Give each of these liquids that is among `curves` its own curve."""
        if not len(self.identities):
            return
        order = self._order
        rows = order[self.identities.searchsorted(identities, sorter=order) % len(order)]
        known = self.identities[rows] == identities
        rows = rows[known]
        for name in ("parameters", "covariance", "lab_variance", "measured"):
            getattr(curves, name)[known] = getattr(self, name)[rows]
        curves.novelty[known & curves.has_measurements] = ""
        curves.remark[known] = np.array(list(REMARKS.values()), object)[self.verdict[rows]]
