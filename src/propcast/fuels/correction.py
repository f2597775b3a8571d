"""The correction to a published formula, and how far off the result may be.

Much of the formula's error is a laboratory's error in H or O, which shows as an odd H/C for the fuel's carbon and ash.
The correction is the mean of a sparse Gaussian process (subset of regressors; Rasmussen and Williams, 2006, section
8.3.1) with a sum of rational quadratic kernels, so that it is smooth and dies away beyond the data:

    correction = Σⱼ wⱼ / (1 + |sⱼ ∘ x − zⱼ|²) + b·t

x holds the coordinates of the analysis, and t the linear terms. Centre zⱼ has the scales sⱼ of its kernel, which are 0
for the coordinates that this ignores. The logarithm of the interval's half-width has the same form and its own weights.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from propcast.arrays import Floats
from propcast.fuels.elementwise import ZERO, Contents, Values, at_most, first, known, missing, stacked, where
from propcast.fuels.population import Gaps
from propcast.physics.heating_value import channiwala_parikh, parikh

FORMULA_PARTS = ("C", "H", "N", "S", "O", "ash")
_CACHED_ROWS = 128  # so many rows of kernels stay in the processor's cache
_LEAST_COMBUSTIBLE = np.float64(0.01)
_MOST_APART = np.float64(4)  # MJ/kg; beyond it, a proximate analysis pulls no harder on an ultimate one


class Features(NamedTuple):
    """What the correction sees of dry analyses.

    `carbon` and `fixed` carbon are in wt % of the ash-free fuel, which is the share `combustible` of the dry one.
    `classes` has a row for each class, with the probability that the fuel is of it.
    """

    formula: Values
    combustible: Values
    carbon: Values
    fixed: Values
    proximate_only: Values
    coordinates: dict[str, Values]
    terms: dict[str, Values]
    class_terms: dict[str, Values]
    classes: Floats

    def matrix(self) -> tuple[Floats, Any]:
        """A column for each analysis, and their `stacked` index.

        The coordinates come first, then the `terms`, then each of the `class_terms` times each class's probability.
        """
        matrix, back = stacked([*self.coordinates.values(), *self.terms.values(), *self.class_terms.values()])
        plain, factors = matrix[: -len(self.class_terms)], matrix[-len(self.class_terms) :]
        whole = np.empty((len(plain) + len(factors) * len(self.classes), matrix.shape[1]))
        whole[: len(plain)] = plain
        np.multiply(factors[:, None], self.classes, out=whole[len(plain) :].reshape(len(factors), *self.classes.shape))
        return whole, back


def features(given: Contents, complete: Contents, gaps: Gaps, named: Values) -> Features:
    """The features of a dry analysis as it was `given` and completed. Chlorine gives no heat, like ash.

    The formula is Channiwala and Parikh's on the completed analysis; for a proximate analysis alone it is Parikh's.
    """
    carbon, hydrogen, nitrogen, sulfur, oxygen = (complete[part] for part in "CHNSO")
    ash = complete["ash"] + first(complete["Cl"], ZERO)
    combustible = where(ash < 99, 1 - ash / 100, _LEAST_COMBUSTIBLE)
    formula, fixed = channiwala_parikh(carbon, hydrogen, nitrogen, sulfur, oxygen, ash), given["FC"] / combustible
    apart = first(parikh(given["FC"], given["VM"], ash) - formula, ZERO) if "FC" in given else ZERO
    elemental, ash_guessed = known(given["C"]), missing(given["O"]) & missing(given["ash"])
    proximate_only = known(fixed) & ~elemental
    coordinates = {
        "C": carbon,
        "C daf": carbon / combustible,
        "H daf": hydrogen / combustible,
        "H/C": hydrogen / carbon,
        "HHV daf": formula / combustible,
        "ln ash": np.log(ash + 0.3),
        "ln N": np.log(nitrogen + 0.15),
        "ln S": np.log(sulfur + 0.05),
        # By how much the sum misses 100, which tells whether O was measured, and how well.
        "closure": np.arcsinh(2 * (carbon + hydrogen + nitrogen + sulfur + oxygen + ash - 100)),
        "ln FC daf": np.log(where(proximate_only, fixed, ZERO) + 5),
        "C given": elemental,
        "ash guessed": ash_guessed,
        "named": named,
    }
    gap = np.tanh(gaps.heat_deviation / 3)  # bounded, since the spread of a rare fuel is itself uncertain
    terms = {
        "constant": 1.0,
        "C given": elemental,
        "H guessed": elemental & missing(given["H"]),
        "ash guessed": elemental & ash_guessed,
        "both analyses": elemental & known(fixed),
        "proximate only": proximate_only,
        "gaps beside C": where(elemental, gap, ZERO),
        "gaps without C": where(elemental, ZERO, gap),
        "Parikh's pull on an ultimate analysis": where(
            elemental, -at_most(-at_most(apart, _MOST_APART), _MOST_APART), ZERO
        ),
        "Parikh's pull on a name": where(proximate_only & named, apart, ZERO),
    }
    class_terms = {"C given": elemental, "C and name given": elemental & named, "name without C": named & ~elemental}
    formula = formula + where(proximate_only & ~named, apart, ZERO)
    carbon = coordinates["C daf"]
    return Features(formula, combustible, carbon, fixed, proximate_only, coordinates, terms, class_terms, gaps.classes)


@dataclass(frozen=True, eq=False)
class Correction:
    """`scales` and `centres` have a row for each centre. `weights` has one too, and then one for each linear term.

    Its two columns are for the correction per kg of ash-free fuel, and for the logarithm of the half-width.
    """

    scales: Floats
    centres: Floats
    weights: Floats

    def kernels(self, matrix: Floats) -> Floats:
        """A row of 1/(1 + |s ∘ x − z|²) for each column of a `Features.matrix`."""
        x = matrix[: self.centres.shape[1]]
        denominators = np.concatenate([x, x * x, np.ones((1, x.shape[1]))]).T @ self._expanded
        return np.reciprocal(denominators, out=denominators)

    @cached_property
    def _expanded(self) -> Floats:
        """The coefficients of x, of x² and of 1 in the kernels' denominators."""
        return np.c_[-2 * self.centres * self.scales, self.scales**2, 1 + (self.centres**2).sum(axis=1)].T.copy()

    def __call__(self, matrix: Floats) -> Floats:
        """The corrections and the logarithms of the half-widths, as two rows."""
        count, coordinates = self.centres.shape
        results = matrix[coordinates:].T @ self.weights[count:]
        for start in range(0, len(results), _CACHED_ROWS):
            rows = slice(start, start + _CACHED_ROWS)
            results[rows] += self.kernels(matrix[:, rows]) @ self.weights[:count]
        return results.T
