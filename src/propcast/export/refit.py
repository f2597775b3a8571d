"""The equations that simulators take, fitted to a curve."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
from numpy.polynomial import Chebyshev, Polynomial, chebyshev

from propcast.arrays import Floats
from propcast.physics.viscosity import fit_vft

CLOSE_ENOUGH = 2e-4  # no more terms than this needs: each one makes the equation wilder outside its range
SURFACE_CLOSE_ENOUGH = 1e-3
_MOST_POWERS = 25  # of a concentration; beyond that, their sum loses too many digits
VOGEL = 10  # ChemSep's and DWSIM's number for the equation; the other numbers are DIPPR's


@dataclass(frozen=True)
class Refit:
    """An equation's number and coefficients, and its worst relative error against the values it was fitted to."""

    equation: int
    coefficients: list[float]
    error: float

    @property
    def lettered(self) -> dict[str, float]:
        return dict(zip("ABCDE", [*self.coefficients, 0.0, 0.0, 0.0, 0.0], strict=False))


def simplest(refits: Iterable[Refit], close_enough: float = CLOSE_ENOUGH) -> Refit:
    """The first that is close enough, or else the closest."""
    tried = []
    for refit in refits:
        if refit.error < close_enough:
            return refit
        tried.append(refit)
    return min(tried, key=lambda refit: refit.error)


def polynomial(T: Floats, values: Floats, base: float = 0.0, positive_up_to: float = 0.0) -> Refit:
    """y = A + B t + … + E t⁴ with t = T − `base`, which is DIPPR equation 100 for a base of 0. Lowest degree first.

    For a solver that searches far outside the range, it can be kept positive from 0 K to `positive_up_to`.

    >>> T = np.linspace(280, 380, 11)
    >>> np.round(polynomial(T, 1500 - 0.8 * T).coefficients, 6).tolist()
    [1500.0, -0.8]
    """
    far = np.linspace(0, positive_up_to, 200) - base
    fits = (Polynomial.fit(T - base, values, degree, w=1 / values).convert() for degree in (1, 2, 3, 4, 0))
    return simplest(
        Refit(100, np.real(fitted.coef).tolist(), _worst(fitted(T - base), values))
        for fitted in fits
        if not positive_up_to or fitted(far).min() > 0
    )


def log_polynomial(T: Floats, values: Floats, base: float) -> Refit:
    """ln y as a polynomial in T − `base`, of any degree up to 8."""
    fits = (_fit_logarithm([(T - base) ** power for power in range(terms)], values) for terms in range(2, 10))
    return simplest(Refit(0, coefficients, error) for coefficients, error in fits)


def vogel(T: Floats, values: Floats) -> Refit:
    """A, B and T0 of ln y = A + B/(T − T0)."""
    A, B, T0 = fit_vft(T, values)
    return Refit(VOGEL, [A, B, T0], _worst(np.exp(A + B / (T - T0)), values))


def dippr_101(T: Floats, values: Floats) -> Refit:
    """ln y = A + B/T + C ln T + D T^E. The first three terms alone miss a VFT curve by some per cent."""
    refits = []
    for power in (*range(-12, -1), 1, 2):
        coefficients, error = _fit_logarithm([np.ones_like(T), 1 / T, np.log(T), T ** float(power)], values)
        refits.append(Refit(101, [*coefficients, float(power)], error))
    return simplest(refits, close_enough=0)


def dippr_105(T: Floats, values: Floats, Tc: float) -> Refit:
    """y = A / B^(1 + (1 − T/C)^D). C is `Tc` if that fits."""

    def refits() -> Iterator[Refit]:
        for C in (Tc, *(T.max() + np.geomspace(3000, 30, 9)).tolist()):
            for D in (np.arange(20, 201) / 100).tolist():
                (a, b), error = _fit_logarithm([np.ones_like(T), -1 - (1 - T / C) ** D], values)
                yield Refit(105, [float(np.exp(a)), float(np.exp(b)), C, D], error)

    return simplest(refits())


def dippr_106(T: Floats, values: Floats, Tc: float) -> Refit:
    """y = A (1 − Tr)^(B + C Tr + D Tr² + E Tr³), with Tr = T/Tc."""
    terms = [np.ones_like(T), *((T / Tc) ** power * np.log(1 - T / Tc) for power in range(4))]
    fits = (_fit_logarithm(terms[:count], values) for count in range(2, 6))
    return simplest(Refit(106, [float(np.exp(a)), *others], error) for (a, *others), error in fits)


def surface(T: Floats, x: Floats, values: Floats, logarithm: bool = False) -> tuple[Floats, float]:
    """c[i, j] of y or ln y = Σ c[i, j] (T − T̄)^i (x − x̄)^j about the middle of each range, and its worst error.

    `values` has a row for each T and a column for each x. The fit is in Chebyshev terms, which keep their digits.
    """
    target, best = np.log(values) if logarithm else values, (np.empty((0, 0)), np.inf)
    offsets = [axis - (axis.min() + axis.max()) / 2 for axis in (T, x)]
    for degrees in [(min(1 + order // 2, 6), order) for order in range(1, min(len(x) // 2, _MOST_POWERS))]:
        in_T, in_x = (_powers_from_values(offset, degree) for offset, degree in zip(offsets, degrees, strict=True))
        coefficients = in_T @ target @ in_x.T
        fitted = np.polynomial.polynomial.polygrid2d(offsets[0], offsets[1], coefficients)
        error = _worst(np.exp(fitted) if logarithm else fitted, values)
        best = min(best, (coefficients, error), key=lambda fit: fit[1])
        if error < SURFACE_CLOSE_ENOUGH:
            break
    return best


def _powers_from_values(offset: Floats, degree: int) -> Floats:
    """The matrix that takes values at these points to their least-squares polynomial, lowest power first."""
    half = offset.max()
    powers = np.zeros((degree + 1, degree + 1))
    for order in range(degree + 1):
        powers[: order + 1, order] = Chebyshev.basis(order, [-half, half]).convert(kind=Polynomial).coef
    return powers @ np.linalg.pinv(chebyshev.chebvander(offset / half, degree))


def _fit_logarithm(terms: list[Floats], values: Floats) -> tuple[list[float], float]:
    matrix = np.column_stack(terms)
    scale = np.abs(matrix).max(axis=0)
    coefficients = np.linalg.lstsq(matrix / scale, np.log(values), rcond=1e-10)[0] / scale
    return coefficients.tolist(), _worst(np.exp(matrix @ coefficients), values)


def _worst(fitted: Floats, values: Floats) -> float:
    return float(np.abs(fitted / values - 1).max())
