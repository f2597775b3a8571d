"""The equations that simulators take, fitted to a curve."""

from dataclasses import dataclass

import numpy as np
from numpy.polynomial import Polynomial

from propcast.arrays import Floats

CLOSE_ENOUGH = 2e-4  # no more terms than this needs: each one makes the equation wilder outside its range


@dataclass(frozen=True)
class Refit:
    """An equation's coefficients, and its worst relative error against the values that it was fitted to."""

    coefficients: list[float]
    error: float


def polynomial(T: Floats, values: Floats, base: float = 0.0) -> Refit:
    """y = A + B t + … + E t⁴ with t = T − `base`, which is DIPPR equation 100 for a base of 0. Lowest degree first.

    >>> T = np.linspace(280, 380, 11)
    >>> np.round(polynomial(T, 1500 - 0.8 * T).coefficients, 6).tolist()
    [1500.0, -0.8]
    """
    for degree in range(1, 5):
        fitted = Polynomial.fit(T - base, values, degree, w=1 / values).convert()
        refit = Refit(np.real(fitted.coef).tolist(), _worst(fitted(T - base), values))
        if refit.error < CLOSE_ENOUGH:
            break
    return refit


def dippr_101(T: Floats, values: Floats) -> Refit:
    """ln y = A + B/T + C ln T + D T^E. The first three terms alone miss a VFT curve by some per cent."""
    refits = []
    for power in (*range(-12, -1), 1, 2):
        terms = np.column_stack([np.ones_like(T), 1 / T, np.log(T), T ** float(power)])
        scale = np.abs(terms).max(axis=0)
        coefficients = np.linalg.lstsq(terms / scale, np.log(values), rcond=1e-10)[0] / scale
        refits.append(Refit([*coefficients.tolist(), float(power)], _worst(np.exp(terms @ coefficients), values)))
    return min(refits, key=lambda refit: refit.error)


def vogel(T: Floats, values: Floats, A: float, B: float, T0: float) -> Refit:
    """ln y = A + B/(T − T0), as given. The model's own curve leaves this equation only close to T0."""
    exponent = np.minimum(A + B / np.maximum(T - T0, 1e-9), 700)
    return Refit([A, B, T0], _worst(np.exp(exponent), values))


def _worst(fitted: Floats, values: Floats) -> float:
    return float(np.abs(fitted / values - 1).max())
