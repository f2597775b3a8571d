"""A first guess at the curve of a component that nobody has measured as a liquid, such as urea or glucose.

It is a Gaussian process over the pure liquids: linear in size and in groups per volume, which carries additive rules,
plus a Matérn kernel on the components' positions. Mixtures then correct it.
"""

from dataclasses import dataclass

import numpy as np

from propcast.arrays import Floats, Mask
from propcast.learn.distances import distances
from propcast.learn.gaussian_process import matern
from propcast.liquids.mixtures.components import ADDITIVE_INPUTS, SIZE_INPUTS, Structures
from propcast.liquids.mixtures.pure import PureCurves
from propcast.physics.curves import Form

LENGTH = 15.0
TREND_TERMS = ADDITIVE_INPUTS + 1
# The kernel's amplitude and the noise, as shares of a parameter's variance. Leave-one-out errors choose among them.
LEVEL_SETTINGS, SLOPE_SETTINGS, OTHER_SETTINGS = ((1.0, 0.01), (0.03, 0.001)), ((1.0, 0.02),), ((1.0, 0.3),)
FEWEST = 10
INORGANIC_LEEWAY = (3, 2, 1, 1)
SIZE_TERMS, SIZE_RIDGE = SIZE_INPUTS + 1, 0.3


@dataclass(frozen=True, eq=False)
class Hypothetical:
    """By parameter: the `trend`, the weight `alpha` of each component of the library, and the usual `errors`.

    Inorganic salts are far from every pure liquid, so they get only the trend of the salts `by_size`.
    """

    trend: Floats
    by_size: Floats
    alpha: Floats
    errors: Floats

    def first_guess(self, structures: Structures, distance: Floats, pure: PureCurves) -> tuple[Floats, Floats]:
        """Each component's curve, known or guessed from its distances to the library's, and the leeway that it has.

        A measured molecule has none. Inorganic salts have most.
        """
        curves, guessed, salt = pure.curve.copy(), ~pure.known, structures.charge[:, None] > 0
        curves[guessed] = _additive(structures)[guessed] @ self.trend + matern(distance[guessed] / LENGTH) @ self.alpha
        inorganic = salt & ~structures.ionic_liquid[:, None]
        curves = np.where(inorganic, _additive(structures)[:, :SIZE_TERMS] @ self.by_size, curves)
        leeway = self.errors * np.where(inorganic, INORGANIC_LEEWAY, 1)
        return curves, np.where(guessed[:, None], leeway, np.minimum(pure.errors, 2 * self.errors) * salt)

    @classmethod
    def fit(cls, form: Form, structures: Structures, position: Floats, pure: PureCurves) -> "Hypothetical":
        used = pure.known & ~np.isnan(pure.measured[:, 0])
        trend, by_size, alpha = (np.zeros((rows, 4)) for rows in (TREND_TERMS, SIZE_TERMS, len(used)))
        found = cls(trend, by_size, alpha, np.array(form.spread[:4]) / 3)
        trend[0] = by_size[0] = form.typical[:4]
        if used.sum() < FEWEST:
            return found
        columns = _additive(structures)[used]
        centre = np.r_[0, columns.mean(axis=0)[1:]]
        scale = np.r_[1, np.full(SIZE_INPUTS, 0.6), np.full(ADDITIVE_INPUTS - SIZE_INPUTS, 0.06)]
        scale[1:] /= np.sqrt(columns.var(axis=0)[1:] + 0.05)
        linear = (columns - centre) * scale
        kernels = linear @ linear.T, matern(distances(position[used], position[used]) / LENGTH)
        molecules = structures.charge[used] == 0
        if (~molecules).sum() >= FEWEST:
            sizes, ridge = columns[~molecules, :SIZE_TERMS], np.diag([0] + [SIZE_RIDGE] * SIZE_INPUTS)
            by_size[:] = np.linalg.solve(sizes.T @ sizes + ridge, sizes.T @ pure.curve[used][~molecules])
        for parameter, settings in enumerate((LEVEL_SETTINGS, SLOPE_SETTINGS, OTHER_SETTINGS, OTHER_SETTINGS)):
            y, errors = pure.curve[used, parameter], pure.errors[used, parameter]
            fits = [_solved(kernels, y, errors, molecules, *setting) for setting in settings]
            error, alpha, amplitude = min(fits, key=lambda fit: fit[0])
            weights = alpha @ linear * scale
            weights[0] += y.mean() - centre @ weights
            found.trend[:, parameter], found.alpha[used, parameter] = weights, amplitude * alpha
            found.errors[parameter] = error
        return found


def _solved(
    kernels: tuple[Floats, Floats], y: Floats, errors: Floats, scored: Mask, amplitude: float, noise: float
) -> tuple[float, Floats, float]:
    """Twice the mean leave-one-out error of the `scored` liquids, the process's weights, and its amplitude."""
    inverse = np.linalg.inv(kernels[0] + amplitude * kernels[1] + np.diag(noise + errors**2 / (y.var() + 1e-6)))
    alpha = inverse @ (y - y.mean())
    left_out = np.abs(alpha / inverse.diagonal())
    return 2 * float(left_out[scored | ~scored.any()].mean()), alpha, amplitude


def _additive(structures: Structures) -> Floats:
    sizes, roots = np.split(structures.inputs[:, :ADDITIVE_INPUTS].astype(float), [SIZE_INPUTS], axis=1)
    return np.column_stack([np.ones(len(sizes)), sizes, roots**2])
