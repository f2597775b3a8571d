"""The network that corrects Channiwala and Parikh's formula, and says how far off the result may be.

Much of the formula's error is a laboratory's error in H or O, which shows as an odd ratio of heat to carbon. Each
feature enters through ramps between its quantiles, so the network is constant beyond the data and cannot drift.
"""

from typing import Any, NamedTuple

import numpy as np

from propcast.arrays import Floats, Indices
from propcast.fuels.elementwise import NAN, ZERO, Contents, Values, first, known, stacked, where
from propcast.physics.heating_value import channiwala_parikh, parikh

FORMULA_PARTS = ("C", "H", "N", "S", "O", "ash")
_CACHED_ROWS = 256  # so many rows of ramps stay in the processor's cache
_LEAST_COMBUSTIBLE = np.float64(0.01)
_USUAL_FIXED = np.float64(18)  # wt % of ash-free biomass


def features(given: Contents, fuel: Contents, named: Values) -> dict[str, Values]:
    """What the network sees of a dry analysis as it was `given` and completed. Chlorine gives no heat, like ash."""
    carbon, hydrogen, nitrogen, sulfur, oxygen = (fuel[part] for part in "CHNSO")
    ash = fuel["ash"] + first(fuel["Cl"], ZERO)
    combustible = where(ash < 99, 1 - ash / 100, _LEAST_COMBUSTIBLE)
    heat = channiwala_parikh(carbon, hydrogen, nitrogen, sulfur, oxygen, ash)
    by_proximate = parikh(fuel["FC"], fuel["VM"], ash) if "FC" in fuel else NAN
    return {
        "C": carbon,
        "H": hydrogen,
        "N": nitrogen,
        "S": sulfur,
        "O": oxygen,
        "ash": ash,
        "formula": heat,
        "C daf": carbon / combustible,
        "H daf": hydrogen / combustible,
        "O daf": oxygen / combustible,
        "formula daf": heat / combustible,
        "H/C": hydrogen / carbon,
        "formula/C": heat / carbon,
        "sum": carbon + hydrogen + nitrogen + sulfur + oxygen + ash,
        "FC daf": first(fuel["FC"] / combustible, _USUAL_FIXED),
        "proximate formula less formula": first(by_proximate - heat, ZERO),
        "has name": named,
        "has FC": known(given["FC"]),
        "has C and H": known(given["C"] + given["H"]),
        "has O or ash": known(given["O"]) | known(given["ash"]),
    }


def feature_matrix(seen: dict[str, Values], classes: Floats) -> tuple[Floats, Any]:
    """The `features`, then the probability of each class or 2 if it was named, as rows; and their `stacked` index."""
    matrix, back = stacked(list(seen.values()))
    return np.concatenate([matrix, classes * (1 + matrix[list(seen).index("has name")])]), back


class Network(NamedTuple):
    """Ramp i rises from 0 to 1 as feature `column[i]` goes from `start[i]` to `end[i]`.

    One layer of rectified linear units on the ramps gives the correction in MJ/kg. The logarithm of the interval's
    half-width is linear in the ramps; its coefficients are the last column of `weights` and the last `bias`.
    """

    column: Indices
    start: Floats
    end: Floats
    weights: Floats
    bias: Floats
    output: Floats

    def ramps(self, features: Floats) -> Floats:
        """A row of ramps for each column of `features`."""
        ramps = features.T.take(self.column, axis=1)
        ramps -= self.start
        ramps *= 1 / (self.end - self.start)
        return np.minimum(np.maximum(ramps, 0, out=ramps), 1, out=ramps)

    def __call__(self, features: Floats) -> Floats:
        """The corrections and the half-widths, as two rows."""
        results = np.empty((2, features.shape[1]))
        for first_row in range(0, features.shape[1], _CACHED_ROWS):
            rows = slice(first_row, first_row + _CACHED_ROWS)
            units = self.ramps(features[:, rows]) @ self.weights
            units += self.bias
            results[1, rows] = np.exp(units[:, -1])
            results[0, rows] = np.maximum(units, 0, out=units)[:, :-1] @ self.output
        return results
