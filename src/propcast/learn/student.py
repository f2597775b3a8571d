"""Heavy-tailed errors, by iteratively reweighted least squares (Lange, Little and Taylor, 1989)."""

from propcast.arrays import Floats


def student_weight(standardised: Floats, freedom: float) -> Floats:
    """The weight (ν + 1)/(ν + r²) that a Student-t likelihood with ν degrees of freedom gives a residual r."""
    return (freedom + 1) / (freedom + standardised**2)
