"""Equations for the viscosity of a liquid, in mPa·s. Each has a `fit_` function that returns its constants.

All fits are least squares in the logarithm of viscosity, so that each point counts by its relative error.
"""

import numpy as np
from numpy.typing import ArrayLike

from propcast.arrays import Floats
from propcast.errors import InputError
from propcast.physics.fitting import least_squares, positive_columns

MOLAR_PLANCK = 3.990312712e-10  # Avogadro's constant times Planck's, in J·s/mol
GENERAL_INPUTS = ("T", "P", "M", "Vc", "Tb", "Tc", "Pc", "omega")
_LARGEST_EXPONENT = 4.0
_T0_TOLERANCE = 1e-5  # K


def arrhenius(T: ArrayLike, A: ArrayLike, B: ArrayLike) -> Floats:
    """Viscosity by Arrhenius: η = exp(A + B / T), with T and B in K.

    It holds over a few tens of K only: the slope of an ionic liquid steepens towards its glass transition.

    >>> float(arrhenius(300.0, -8.0, 3600.0).round(2))
    54.6
    """
    return vft(T, A, B, 0.0)


def fit_arrhenius(T: ArrayLike, viscosity: ArrayLike) -> tuple[float, float]:
    """A and B of `arrhenius` for one liquid."""
    T, viscosity = positive_columns(T=T, viscosity=viscosity)
    A, B = least_squares([np.ones_like(T), 1 / T], np.log(viscosity), "two temperatures")
    return A, B


def vft(T: ArrayLike, A: ArrayLike, B: ArrayLike, T0: ArrayLike) -> Floats:
    """Viscosity by Vogel, Fulcher and Tammann: η = exp(A + B / (T − T0)).

    T, B and T0 are in K. At and below T0 the liquid is a glass, and the result is NaN.

    >>> float(vft(300.0, -2.0, 800.0, 172.0).round(2))
    70.11
    """
    above = np.asarray(T, dtype=float) - np.asarray(T0)
    return np.exp(np.asarray(A) + np.asarray(B) / np.where(above > 0, above, np.nan))


def fit_vft(T: ArrayLike, viscosity: ArrayLike) -> tuple[float, float, float]:
    """A, B and T0 of `vft` for one liquid. T0 is kept between 0 and 10 K below the coldest point.

    At any T0 the fit is a straight line, so only T0 is searched, on ever finer grids. Importing SciPy for that would
    take longer than a whole export.
    """
    T, viscosity = positive_columns(T=T, viscosity=viscosity)
    if (temperatures := len(np.unique(T))) < 3:
        raise InputError(f"VFT needs three temperatures, and there are {temperatures}. For two, use fit_arrhenius.")

    y, low, high = np.log(viscosity), 0.0, T.min() - 10
    while high - low > _T0_TOLERANCE:
        T0 = np.linspace(low, high, 41)
        x = 1 / (T - T0[:, None])
        x -= x.mean(axis=1, keepdims=True)
        residuals = y - y.mean() - x * (x @ y / np.sum(x**2, axis=1))[:, None]
        best = np.sum(residuals**2, axis=1).argmin()
        low, high = T0[max(best - 1, 0)], T0[min(best + 1, len(T0) - 1)]
    A, B = least_squares([np.ones_like(T), 1 / (T - low)], y, "three temperatures")
    return A, B, float(low)


def eyring(T: ArrayLike, Tb: ArrayLike, molar_volume: ArrayLike, factor: ArrayLike = 3.8) -> Floats:
    """Viscosity by Eyring's rate theory: η = (N_A h / V) exp(λ Tb / T).

    T and the normal boiling point Tb are in K, and V in cm³/mol. `factor` is λ. Trouton's rule makes it 3.8 for
    simple liquids; for an ionic liquid fit it, as the viscosity paper does (its Eq. 13). For benzene at 20 °C:

    >>> float(eyring(293.2, 353.2, 89.0).round(2))
    0.44
    """
    prefactor = 1e3 * MOLAR_PLANCK / (1e-6 * np.asarray(molar_volume, dtype=float))
    return prefactor * np.exp(np.asarray(factor) * np.asarray(Tb) / np.asarray(T))


def fit_eyring(T: ArrayLike, Tb: ArrayLike, molar_volume: ArrayLike, viscosity: ArrayLike) -> float:
    """λ of `eyring` for one liquid. One point is enough."""
    T, Tb, molar_volume, viscosity = positive_columns(T=T, Tb=Tb, molar_volume=molar_volume, viscosity=viscosity)
    return least_squares([Tb / T], np.log(viscosity / eyring(T, Tb, molar_volume, 0.0)), "one point")[0]


def general_correlation(inputs: ArrayLike, constants: ArrayLike) -> Floats:
    """Viscosity by Eq. 42 of the viscosity paper, its Model I.

    log10 η = (a T^i + b P^j + c M^k + d Vc^l + e Tb^m + f Tc^n + g Pc^o + h ω^p) / T^q

    `inputs` has a row for each point: T (K), P (MPa), M (g/mol), Vc (cm³/mol), Tb (K), Tc (K), Pc (bar) and ω.
    All must be positive.
    `constants` are a to h, i to p, and q. The paper does not print its own; get them from `fit_general_correlation`.

    >>> float(general_correlation([300, 0.1, 400, 900, 800, 1200, 25, 0.3], [0, 0, 1.5] + [0] * 5 + [1] * 9))
    100.0
    """
    constants = np.asarray(constants, dtype=float)
    return 10 ** (_terms(np.asarray(inputs, dtype=float), constants[8:]) @ constants[:8])


def fit_general_correlation(inputs: ArrayLike, viscosity: ArrayLike, starts: int = 8, seed: int = 0) -> Floats:
    """The 17 constants of `general_correlation`, from the points of many liquids.

    The eight coefficients are solved for at each step. The nine exponents are found within ±4 by a projected
    gradient method from several starts; with bounds alone, that is the paper's generalised reduced gradient.
    """
    from scipy.optimize import minimize

    table = np.asarray(inputs)
    if table.ndim != 2 or table.shape[1] != len(GENERAL_INPUTS) or len(table) < 17:
        raise InputError(f"Found inputs of shape {table.shape}. Give 17 or more rows of {', '.join(GENERAL_INPUTS)}.")
    *columns, viscosity = positive_columns(**dict(zip(GENERAL_INPUTS, table.T, strict=True)), viscosity=viscosity)
    typical = np.median(columns, axis=1)
    scaled, target = np.column_stack(columns) / typical, np.log10(viscosity)
    logs = np.log(scaled)

    def solve(exponents: Floats) -> tuple[Floats, Floats]:
        terms = _terms(scaled, exponents)
        return terms, np.linalg.lstsq(terms, target)[0].astype(float)

    def misfit(exponents: Floats) -> tuple[float, Floats]:
        terms, coefficients = solve(exponents)
        fitted = terms @ coefficients
        slopes = np.column_stack([terms * coefficients * logs, -fitted * logs[:, 0]])
        squares = np.sum((fitted - target) ** 2) + 1e-12
        return np.log(squares), 2 * (fitted - target) @ slopes / squares  # in logs, SciPy's tolerances are relative

    bounds = [(-_LARGEST_EXPONENT, _LARGEST_EXPONENT)] * 9
    guesses = np.random.default_rng(seed).uniform(-1, 2, (starts, 9))
    fits = [minimize(misfit, guess, jac=True, method="L-BFGS-B", bounds=bounds) for guess in guesses]
    exponents = min(fits, key=lambda fit: fit.fun).x
    return np.concatenate([solve(exponents)[1] / _terms(typical, exponents), exponents])


def _terms(inputs: Floats, exponents: Floats) -> Floats:
    return inputs ** exponents[:8] / inputs[..., :1] ** exponents[8]
