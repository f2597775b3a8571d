"""A mixture of two parts on a grid of temperature and mass fraction, for an export in which both are variables."""

from collections.abc import Mapping
from itertools import groupby
from typing import Any

import numpy as np

from propcast.arrays import Floats
from propcast.errors import Hint, InputError
from propcast.export import refit
from propcast.export.liquid import WORST_ERROR, grid, needed, property_lines, refusal, source, widest_interval
from propcast.liquids.predict import predict
from propcast.liquids.sheet import sheet
from propcast.materials.blend import Blend
from propcast.prediction import REFUSED, Prediction
from propcast.properties import DENSITY, HEAT_CAPACITY, MELTING_POINT, THERMAL_CONDUCTIVITY, VISCOSITY, Property

REQUIRED, OPTIONAL = (VISCOSITY, DENSITY, HEAT_CAPACITY), (THERMAL_CONDUCTIVITY,)
TEMPERATURES, FRACTIONS = 21, 81
NARROWEST = 0.001


class Solution:
    """Properties with a row for each `T` and a column for each mass fraction `w` of the second part.

    Where no range of `w` is given, it is the widest in which nothing that is required is refused, and no
    composition is solid at every T.
    """

    def __init__(self, blend: Blend, T: Floats, P: float, w: Floats | None, measured: Mapping[str, Any]) -> None:
        self.blend, self.T, self.P, self.measured = blend, grid(T, TEMPERATURES), P, measured
        w = self._answered_range() if w is None else w
        if np.ptp(w) < NARROWEST:
            raise InputError(f"The mass fractions span less than {NARROWEST:g}.", Hint("Widen them", "w", "0:0.5"))
        # Closest at the ends, where a little of either part changes most and a polynomial strays first
        self.w = w.min() + np.ptp(w) * np.sin(np.linspace(0, np.pi / 2, FRACTIONS)) ** 2
        whole = self._sheet(self.w, (*REQUIRED, *OPTIONAL))
        self.sheet = {property: result for property, result in whole.items() if (result.status != REFUSED).all()}
        self.lacking = {property: refusal(result) for property, result in whole.items() if property not in self.sheet}
        for property in self.lacking.keys() & REQUIRED:
            raise needed(property, self.lacking[property])
        self.errors: dict[Property, float] = {}

    @property
    def molar_mass(self) -> Floats:
        """In g/mol, at each `w`."""
        return self.blend.along("w", self.w).shares("x") @ [part.molar_mass for part in self.blend.parts]

    def surface(self, property: Property, values: Floats, logarithm: bool = False) -> Floats:
        """The coefficients of `refit.surface`, unless they miss the values."""
        coefficients, self.errors[property] = refit.surface(self.T, self.w, values, logarithm)
        if not self.errors[property] <= WORST_ERROR:
            raise InputError(
                f"Over this range no polynomial follows the {property.label} within {100 * WORST_ERROR:g} %.",
                Hint("Narrow the range of T, or of mass fractions", "w", f"{self.w[20]:.2f}:{self.w[-21]:.2f}"),
            )
        return coefficients

    def statement(self) -> list[str]:
        """The mixture, ranges and source, then each exported property's statuses, interval and refit error."""
        second = self.blend.parts[1].name
        lines = [
            f"{self.blend.name} ({self.blend.system.smiles})",
            f"The concentration is the mass fraction of {second}, from {self.w[0]:g} to {self.w[-1]:g}.",
            f"Valid from {self.T[0]:g} to {self.T[-1]:g} K at {self.P:g} MPa.",
            f"Source: {source(self.measured)}.",
        ]
        lines += property_lines(self.errors, self._quality, self.lacking)
        melting = self._melting(self.w)
        if (solid := self.w[melting > self.T[0]]).size:
            stretch = f"mass fractions between {solid[0]:.2f} and {solid[-1]:.2f}"
            lines.append(
                f"At {self.T[0]:g} K it may be solid at {stretch}; it melts at up to {np.nanmax(melting):.0f} K."
            )
        return lines

    def _quality(self, property: Property) -> str:
        result = self.sheet[property]
        return f"{', '.join(dict.fromkeys(result.status.flat))}; {widest_interval(result)}"

    def _sheet(self, w: Floats, asked: tuple[Property, ...]) -> dict[Property, Prediction]:
        names = [property.name for property in asked]
        found = sheet(self.blend.along("w", w), self.T[:, None], self.P, self.measured, properties=names)
        return {property: found[property.name] for property in asked}

    def _melting(self, w: Floats) -> Floats:
        return predict(self.blend.along("w", w), MELTING_POINT.name, measured=self.measured, errors="note").value

    def _answered_range(self) -> Floats:
        w = np.linspace(0, 1, 101)
        answered = np.all([result.status != REFUSED for result in self._sheet(w, REQUIRED).values()], axis=(0, 1))
        answered &= ~(self._melting(w) > self.T[-1])
        runs = [list(run) for is_answered, run in groupby(range(len(w)), answered.__getitem__) if is_answered]
        widest = max(runs, key=len, default=[])
        return w[widest] if len(widest) > 1 else w
