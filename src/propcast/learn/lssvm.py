"""The least-squares support vector machine (Suykens and Vandewalle, 1999), tuned by the bat algorithm."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from scipy.linalg import cho_factor, cho_solve

from propcast import limits
from propcast.learn.base import Rows, ScaledRegressor, check_number
from propcast.learn.bat import bat_search
from propcast.learn.predictors import Floats, KernelSum, rbf_kernel
from propcast.learn.spectrum import Spectrum, groups_by_size, spread_out

# The bats fly over log10(σ² / the inputs' total variance) and log10 γ. They are scored at the nearest point of a
# lattice, so that nearby bats share a decomposition.
LOW, HIGH = np.array([-2.0, -1.0]), np.array([3.0, 9.0])
LATTICE = np.array([1 / 4, 1 / 4])

FIRST_LANDMARKS = 400
LANDMARK_CELLS = 8_000_000
# A ridge 1/γ is judged only if it is this many times what the landmarks miss of the kernel.
RIDGE_MARGIN = 10.0


def lattice_search(
    error: Callable[[float, float], float], low: Floats, high: Floats, bats: int, generations: int, seed: Any
) -> tuple[Floats, list[float]]:
    """The bat search over two logarithms, asking `error` once for each lattice point visited."""
    remembered = cache(error)

    def snap(positions: Floats) -> Floats:
        return np.round(positions / LATTICE) * LATTICE

    best, history = bat_search(lambda flock: [remembered(*p) for p in snap(flock)], low, high, bats, generations, seed)
    return snap(best), history


class LSSVMRegressor(ScaledRegressor):
    """An LSSVM with a bias and the kernel exp(−|x − x′|² / σ²).

    Parameters
    ----------
    sigma2 : σ², on the scaled inputs. None lets the bat algorithm find it.
    gamma : the weight of the errors against smoothness; (K + I/γ) α + b = y. None lets the bat algorithm find it.
    n_bats, n_iter : size and generations of the swarm. It minimises the leave-one-group-out error.
    scaling : "standard", "minmax" or "none", for the inputs and the target.
    log_target : fit ln y.

    Attributes
    ----------
    sigma2_, gamma_ : the values used.
    support_vectors_, dual_coef_, intercept_ : the distinct scaled training rows, their multipliers α, and b.
    loss_curve_ : the least cross-validated RMSE of the scaled target after each generation.
    """

    def __init__(
        self,
        sigma2: float | None = None,
        gamma: float | None = None,
        *,
        n_bats: int = 10,
        n_iter: int = 15,
        scaling: str = "standard",
        log_target: bool = False,
        random_state: Any = 0,
    ) -> None:
        self.sigma2 = sigma2
        self.gamma = gamma
        self.n_bats = n_bats
        self.n_iter = n_iter
        self.scaling = scaling
        self.log_target = log_target
        self.random_state = random_state

    def _check(self, rows: int, inputs: int) -> None:
        for name, value in {"sigma2": self.sigma2, "gamma": self.gamma}.items():
            if value is not None:
                check_number(name, value, 1e-12, 1e15)
        check_number("n_bats", self.n_bats, 1, 1000, whole=True)
        check_number("n_iter", self.n_iter, 1, 10_000, whole=True)
        advice = "Its memory grows with the square of the rows. Use the method br, lm or catboost."
        limits.check(rows, limits.LSSVM_ROWS, "rows for an LSSVM", advice)

    def _fit(self, rows: Rows) -> KernelSum:
        self.loss_curve_: list[float] = []
        if self.sigma2 is None or self.gamma is None:
            self.sigma2_, self.gamma_ = self._search(rows)
        else:
            self.sigma2_, self.gamma_ = float(self.sigma2), float(self.gamma)
        system = rbf_kernel(rows.X, rows.X, self.sigma2_)
        # The floor is the size of the kernel's rounding errors; below it the system need not be positive definite.
        system.reshape(-1)[:: len(system) + 1] += np.maximum(1 / (self.gamma_ * rows.weights), 1e-14 * len(system))
        factor = cho_factor(system.T, lower=True, overwrite_a=True, check_finite=False)
        ones, targets = cho_solve(factor, np.column_stack([np.ones_like(rows.y), rows.y]), check_finite=False).T
        self.intercept_ = float(targets.sum() / ones.sum())  # so that the multipliers sum to zero
        self.support_vectors_, self.dual_coef_ = rows.X, targets - self.intercept_ * ones
        return KernelSum(rows.X, self.dual_coef_, self.intercept_, self.sigma2_)

    def _search(self, rows: Rows) -> tuple[float, float]:
        """Search on a low-rank kernel, and again on a finer one for as long as its rank holds the result back."""
        count = len(rows.y)
        unit = self.sigma2 or float(rows.X.var(axis=0).sum()) or 1.0
        if count < 3:
            return unit, self.gamma or 1.0
        low, high = LOW.copy(), HIGH.copy()
        if self.sigma2:
            low[0] = high[0] = 0
        landmarks, most = FIRST_LANDMARKS, min(count, LANDMARK_CELLS // count)
        while True:
            landmarks = most if 1.5 * landmarks > most else landmarks
            (width, gamma), limited = self._search_at(rows, rows.X[spread_out(rows.X, landmarks)], unit, low, high)
            if not limited or landmarks == most:
                return float(unit * 10**width), float(gamma)
            landmarks *= 2
            low[0], high[0] = max(low[0], width - 1), min(high[0], width + 0.5)

    def _search_at(
        self, rows: Rows, landmarks: Floats, unit: float, low: Floats, high: Floats
    ) -> tuple[tuple[float, float], bool]:
        members = groups_by_size(rows.groups if np.ptp(rows.groups) else np.arange(len(rows.y)))
        spectrum = cache(lambda width: Spectrum(rows, landmarks, unit * 10**width, members))
        errors = cache(lambda width, ridge: spectrum(width).error(ridge))

        def floor(width: float) -> float:
            return RIDGE_MARGIN * spectrum(width).missed

        def ridge(width: float, log_gamma: float) -> float:
            return 1 / self.gamma if self.gamma else max(10**-log_gamma, floor(width))

        (width, log_gamma), self.loss_curve_ = lattice_search(
            lambda *point: errors(point[0], ridge(*point)), low, high, self.n_bats, self.n_iter, self.random_state
        )
        best = ridge(width, log_gamma)
        return (width, self.gamma or 1 / best), best < 5 * floor(width)

    def details(self) -> dict[str, float]:
        return {"sigma2": self.sigma2_, "gamma": self.gamma_}
