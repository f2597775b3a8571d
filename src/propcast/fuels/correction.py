"""The correction to Channiwala and Parikh's formula, and how far off the result may be.

Much of the formula's error is a laboratory's error in H or O, which shows as an odd H/C for the fuel's carbon and ash.
The correction is the mean of a sparse Gaussian process (subset of regressors; Rasmussen and Williams, 2006, section
8.3.1) with a rational quadratic kernel, so that it is smooth and dies away beyond the data:

    correction = Σⱼ wⱼ / (1 + |x − zⱼ|²) + b·t

x is the analysis in units of the length scales, zⱼ are the centres, and t the linear terms. The logarithm of the
interval's half-width has the same form, with its own weights.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from propcast.arrays import Floats
from propcast.fuels.elementwise import NAN, ZERO, Contents, Values, at_most, first, known, stacked, where
from propcast.physics.heating_value import channiwala_parikh, parikh

FORMULA_PARTS = ("C", "H", "N", "S", "O", "ash")
TERMS = 4  # the linear terms before those of the classes
_CACHED_ROWS = 128  # so many rows of kernels stay in the processor's cache
_LEAST_COMBUSTIBLE = np.float64(0.01)
_USUAL_FIXED = 18.0  # wt % of ash-free biomass
_MOST_APART = np.float64(4)  # MJ/kg; beyond it, a proximate analysis pulls no harder on an ultimate one


class Features(NamedTuple):
    """What the correction sees of dry analyses.

    `carbon` and `fixed` carbon are in wt % of the ash-free fuel, which is the share `combustible` of the dry one.
    """

    formula: Values
    combustible: Values
    carbon: Values
    fixed: Values
    elemental: Values
    proximate_only: Values
    with_ash: Values
    coordinates: dict[str, Values]
    terms: list[Values]

    def matrix(self, classes: Floats) -> tuple[Floats, Any]:
        """A column for each analysis, and their `stacked` index. `classes` has the probability of each class.

        The coordinates come first, and then the linear terms: these `terms`, each class, and each class if named.
        """
        matrix, back = stacked([*self.coordinates.values(), *self.terms])
        return np.concatenate([matrix, classes, classes * matrix[-1]]), back


def features(given: Contents, complete: Contents, named: Values) -> Features:
    """The features of a dry analysis as it was `given` and completed. Chlorine gives no heat, like ash."""
    carbon, hydrogen, nitrogen, sulfur, oxygen = (complete[part] for part in "CHNSO")
    ash = complete["ash"] + first(complete["Cl"], ZERO)
    combustible = where(ash < 99, 1 - ash / 100, _LEAST_COMBUSTIBLE)
    formula, fixed = channiwala_parikh(carbon, hydrogen, nitrogen, sulfur, oxygen, ash), given["FC"] / combustible
    apart = first((parikh(given["FC"], given["VM"], ash) if "FC" in given else NAN) - formula, ZERO)
    elemental, with_ash = known(given["C"] + given["H"]), known(given["O"]) | known(given["ash"])
    proximate_only = known(fixed) & ~elemental
    coordinates = {
        "C daf": carbon / combustible,
        "H daf": hydrogen / combustible,
        "H/C": hydrogen / carbon,
        "ln ash": np.log(ash + 2),
        "ln N": np.log(nitrogen + 1),
        "FC daf": where(proximate_only, fixed - _USUAL_FIXED, ZERO),
        "C and H given": elemental,
        "ash guessed": elemental & ~with_ash,
    }
    pull = where(elemental, -at_most(-at_most(apart, _MOST_APART), _MOST_APART), ZERO)
    terms = [1.0, where(elemental, ZERO, apart), pull, named]
    carbon = coordinates["C daf"]
    return Features(formula, combustible, carbon, fixed, elemental, proximate_only, with_ash, coordinates, terms)


@dataclass(frozen=True, eq=False)
class Correction:
    """`centres` are in units of the `lengths`. `weights` has a row for each of them, then for each linear term.

    Its two columns are for the correction per kg of ash-free fuel, and for the logarithm of the half-width.
    """

    lengths: Floats
    centres: Floats
    weights: Floats

    def kernels(self, matrix: Floats) -> Floats:
        """A row of 1/(1 + |x − z|²) for each column of a `Features.matrix`."""
        x = matrix[: len(self.lengths)]
        denominators = np.concatenate([x, x * x]).T @ self._expanded[:-1]
        denominators += self._expanded[-1]
        return np.reciprocal(denominators, out=denominators)

    @cached_property
    def _expanded(self) -> Floats:
        """The coefficients of x, of x² and of 1 in the kernels' denominators."""
        of_squares = np.broadcast_to(self.lengths**-2, self.centres.shape)
        return np.c_[-2 * self.centres / self.lengths, of_squares, 1 + (self.centres**2).sum(axis=1)].T.copy()

    def __call__(self, matrix: Floats) -> Floats:
        """The corrections and the half-widths, as two rows."""
        count = len(self.centres)
        results = matrix[len(self.lengths) :].T @ self.weights[count:]
        for start in range(0, len(results), _CACHED_ROWS):
            rows = slice(start, start + _CACHED_ROWS)
            results[rows] += self.kernels(matrix[:, rows]) @ self.weights[:count]
        results[:, 1] = np.exp(results[:, 1])
        return results.T
