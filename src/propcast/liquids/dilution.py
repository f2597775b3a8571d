"""How much of a solvent brings a liquid within limits."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from propcast.arrays import Floats
from propcast.errors import InputError
from propcast.liquids.screening.requirements import parse_requirements
from propcast.liquids.sheet import sheet
from propcast.materials.blend import mixture
from propcast.materials.material import Material
from propcast.prediction import Prediction

# Mass fractions of solvent, closest near zero, where a little changes most.
GRID = np.linspace(0, 1, 1001) ** 2


@dataclass(frozen=True, eq=False)
class Dilution:
    """The least solvent that meets the conditions, as a mass fraction `w` and a mole fraction `x` of the mixture.

    `w_low` and `w_high` are where the two ends of the 90 % intervals meet them; NaN if they never do. `values` has
    the prediction behind each condition at `w`.
    """

    material: Material
    solvent: Material
    w: float
    x: float
    w_low: float
    w_high: float
    values: list[Prediction]

    def to_dict(self) -> dict[str, Any]:
        """Plain values, fit for JSON: a missing number is None."""
        shares = {
            name: None if np.isnan(share := getattr(self, name)) else share for name in ("w", "x", "w_low", "w_high")
        }
        values = [record for result in self.values for record in result.records()]
        return {"material": self.material.name, "solvent": self.solvent.name, **shares, "values": values}

    def __repr__(self) -> str:
        return f"<{100 * self.w:.3g} wt% {self.solvent.name} [{100 * self.w_low:.3g}, {100 * self.w_high:.3g}]>"


def dilute(
    material: str | Material, conditions: Iterable[str] | str, solvent: str | Material = "water", measured: Any = None
) -> Dilution:
    """The least `solvent` to add to a liquid for it to meet conditions, which are written as for `screen`.

    >>> 0.05 < dilute("reline", "viscosity<50@25C").w < 0.15
    True
    """
    blend, requirements = mixture([material, solvent]), parse_requirements(conditions)

    def predicted(w: Floats | float) -> list[Prediction]:
        return [
            sheet(
                blend.along("w", w), asked.T, asked.P, measured, solute=asked.solute, properties=[asked.quantity.name]
            ).popitem()[1]
            for asked in requirements
        ]

    results = predicted(GRID)
    # How far each value, and the better and the worse end of its interval, is within its limit, in ln y.
    with np.errstate(divide="ignore"):
        margins = [
            np.log(asked.bound / np.array([found.value, found.low, found.high]))
            if asked.upper
            else np.log(np.array([found.value, found.high, found.low]) / asked.bound)
            for asked, found in zip(requirements, results, strict=True)
        ]
    w, w_low, w_high = map(_first_crossing, np.min(margins, axis=0))
    liquid, added = blend.parts
    if np.isnan(w):
        reasons = [note for found in results for note in found.note[np.isnan(found.value)][:1]]
        raise InputError(
            " ".join([f"No amount of {added.name} brings {liquid.name} within these limits.", *reasons[:1]])
        )
    x = float(blend.along("w", w).shares("x")[1])
    return Dilution(liquid, added, w, x, w_low, w_high, predicted(w))


def _first_crossing(margin: Floats) -> float:
    """The least mass fraction at which the margin is no longer negative, or NaN."""
    met = np.flatnonzero(margin >= 0)
    if not met.size:
        return np.nan
    first = met[0]
    if first == 0 or not np.isfinite(margin[first - 1 : first + 1]).all():
        return float(GRID[first])
    return float(np.interp(0, margin[first - 1 : first + 1], GRID[first - 1 : first + 1]))
