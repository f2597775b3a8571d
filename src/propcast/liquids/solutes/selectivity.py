"""The uncertainty of a ratio of two solubilities in one liquid, whose errors partly cancel."""

import numpy as np

from propcast.arrays import Floats
from propcast.liquids.solutes.pairs import Noise


def ratio_variance(
    first: Floats, second: Floats, likeness: Floats | float, correlation: tuple[float, ...], noise: Noise
) -> Floats:
    """The variance of the difference of two logarithms with these variances, for solutes of a given Matérn kernel.

    A laboratory's level is taken to cancel, since one laboratory measures both.
    """
    constant, linear, close = correlation
    shared = np.clip(constant + linear * likeness + close * likeness**4, 0, 0.97)
    return first + second - 2 * shared * np.sqrt(first * second) + 2 * noise.point**2
