"""Heavy-tailed errors, by iteratively reweighted least squares (Lange, Little and Taylor, 1989)."""

import math

import numpy as np

from propcast.arrays import Floats


def student_weight(standardised: Floats, freedom: float) -> Floats:
    """The weight (ν + 1)/(ν + r²) that a Student-t likelihood with ν degrees of freedom gives a residual r."""
    return (freedom + 1) / (freedom + standardised**2)


def student_log_density(residual: Floats, scale: Floats | float, freedom: float) -> Floats:
    """The log density of Student's t.

    >>> round(math.exp(student_log_density(np.array(0.0), 1.0, freedom=1)) * math.pi, 9)  # Cauchy's is 1/π
    1.0
    """
    constant = math.lgamma((freedom + 1) / 2) - math.lgamma(freedom / 2) - math.log(freedom * math.pi) / 2
    return constant - np.log(scale) - (freedom + 1) / 2 * np.log1p((residual / scale) ** 2 / freedom)
