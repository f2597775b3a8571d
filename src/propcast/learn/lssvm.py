"""The least-squares support vector machine (Suykens and Vandewalle, 1999), tuned by the bat algorithm."""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from scipy.linalg import cho_factor, cho_solve

from propcast import limits
from propcast.arrays import Floats
from propcast.learn.base import GuidedRegressor
from propcast.learn.bat import bat_search
from propcast.learn.predictors import KernelSum, rbf_kernel
from propcast.learn.rows import Rows
from propcast.learn.spectrum import Spectrum, groups_by_size, spread_out
from propcast.limits import check_number

# The bats fly over log10(σ² / the inputs' total variance) and log10 γ. They are scored at the nearest point of a
# lattice, so that nearby bats share a decomposition.
LOW, HIGH = np.array([-2.0, -1.0]), np.array([3.0, 9.0])
LATTICE = 0.25

WIDTH_STEP = 0.5

# The rank of the kernel that the bats search, and the most numbers that a finer decomposition may hold.
LANDMARKS = 400
LANDMARK_CELLS = 8_000_000
# A ridge 1/γ is judged only if it is this many times what the landmarks miss of the kernel.
RIDGE_MARGIN = 3.0


class Candidate(NamedTuple):
    error: float
    width: float
    gamma: float


Judge = Callable[[float, float], Candidate]


def lattice_search(
    error: Callable[[float, float], float], bats: int, generations: int, seed: Any
) -> tuple[Floats, list[float]]:
    """The bat search over two logarithms, asking `error` once for each lattice point visited."""
    remembered = cache(error)

    def snap(positions: Floats) -> Floats:
        return np.round(positions / LATTICE) * LATTICE

    best, history = bat_search(lambda flock: [remembered(*p) for p in snap(flock)], LOW, HIGH, bats, generations, seed)
    return snap(best), history


@dataclass(eq=False, repr=False)
class LSSVMRegressor(GuidedRegressor):
    """An LSSVM with a bias and the kernel exp(−|x − x′|² / σ²).

    Parameters
    ----------
    sigma2 : σ², on the scaled inputs. None lets the bat algorithm find it.
    gamma : the weight of the errors against smoothness; (K + I/γ) α + b = y. None lets the bat algorithm find it.
    n_bats, n_iter : size and generations of the swarm. It minimises the leave-one-group-out error.
    scaling, log_target, guidance, bound : see `ScaledRegressor`.

    Attributes
    ----------
    sigma2_, gamma_ : the values used.
    support_vectors_, dual_coef_, intercept_ : the distinct scaled training rows, their multipliers α, and b.
    loss_curve_ : the least cross-validated RMSE of the scaled target after each generation.
    """

    _smooths_over_groups = True

    sigma2: float | None = None
    gamma: float | None = None
    _: KW_ONLY
    n_bats: int = 10
    n_iter: int = 15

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
        """Let the bats search a low-rank kernel; then see whether its full detail offers more."""
        count = len(rows.y)
        unit = self.sigma2 or float(rows.X.var(axis=0).sum()) or 1.0
        if count < 3:
            return unit, self.gamma or 1.0
        finest = min(count, LANDMARK_CELLS // count)
        coarsest = finest if finest < 1.3 * LANDMARKS else LANDMARKS
        judge = self._judge(rows, coarsest, unit)
        position, self.loss_curve_ = lattice_search(
            lambda *point: judge(*point).error, self.n_bats, self.n_iter, self.random_state
        )
        best = judge(*position)
        if coarsest < finest:
            best = _refine(self._judge(rows, finest, unit), best)
        return unit * 10**best.width, best.gamma

    def _judge(self, rows: Rows, landmarks: int, unit: float) -> Judge:
        """Scores candidates, with one decomposition for each σ²."""
        members = groups_by_size(rows.groups if np.ptp(rows.groups) else np.arange(len(rows.y)))
        chosen = None if landmarks == len(rows.y) else rows.X[spread_out(rows.X, landmarks)]
        spectrum = cache(lambda width: Spectrum(rows, chosen, unit * 10**width, members))
        error = cache(lambda width, gamma: spectrum(width).error(1 / gamma))

        def judge(width: float, log_gamma: float) -> Candidate:
            width = 0.0 if self.sigma2 else float(np.clip(width, LOW[0], HIGH[0]))
            gamma = self.gamma or 1 / max(10 ** -min(log_gamma, HIGH[1]), RIDGE_MARGIN * spectrum(width).missed)
            return Candidate(error(width, gamma), width, float(gamma))

        return judge

    def searched(self) -> dict[str, Any]:
        return {"sigma2": self.sigma2_, "gamma": self.gamma_}

    def details(self) -> dict[str, float]:
        return self.searched()


def _refine(judge: Judge, coarse: Candidate) -> Candidate:
    """Detail favours narrower kernels, and may open a second valley in the error. If it does, walk down that."""
    start = best = _scan(judge, coarse.width - WIDTH_STEP)
    if start.error > 0.99 * coarse.error:
        return coarse
    for step in (-WIDTH_STEP, WIDTH_STEP):
        while (found := _scan(judge, best.width + step)).error < best.error:
            best = found
        if best is not start:
            return min(best, _scan(judge, best.width + step / 2))
    return best


def _scan(judge: Judge, width: float) -> Candidate:
    """The best γ for one σ²: by decades, then by halved steps around the best."""
    powers = np.arange(LOW[1], HIGH[1] + 1)
    for step in (0.5, LATTICE):
        powers = min(powers, key=lambda power: judge(width, power)) + np.array([0, -step, step])
    return min(judge(width, power) for power in powers)
