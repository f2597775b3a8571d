"""Curves with their uncertainty."""

from dataclasses import dataclass, fields

import numpy as np

from propcast.arrays import Floats, Texts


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

    def widen(self, factor: Floats | float) -> None:
        """Multiply the intervals' widths in ln y."""
        self.covariance *= np.reshape(factor, (-1, 1, 1)) ** 2
        self.lab_variance *= factor**2
