"""The level of a group, such as one liquid, from its descriptors: a few Gaussian processes, blended."""

from typing import NamedTuple

import numpy as np

from propcast.arrays import Floats, Indices
from propcast.learn.distances import squared_distances
from propcast.learn.rows import varying

# The covariances in each process, from one that trusts trends to one that goes back to the mean away from the data.
PROCESSES = (("linear", "rough", "smooth"), ("linear", "local"), ("local",))
# One more follows a broad, curved trend. That runs wild unless it explains this much of the groups that are left out.
TREND, TREND_EXPLAINS = ("linear", "broad"), 0.9
# A process weighs in with its leave-one-group-out error to this negative power.
PREFERENCE = 6
TUNED_GROUPS, TUNING_ROUNDS = 200, 12


class _Process(NamedTuple):
    """`own` is what it leaves unexplained of each level, and `left_out` its error on each group, had that been new."""

    amplitudes: dict[str, float]
    alpha: Floats
    own: Floats
    left_out: Floats


class Levels:
    """Fitted to levels of mean 0 and variance 1, of groups with these numbers of rows.

    Of the variance of a group's level when it is left out, `own_share` is the part that stays when it is not.
    `explained` is the leave-one-out R².
    """

    def __init__(self, centres: Floats, levels: Floats, counts: Indices) -> None:
        self._mean, self._scale = centres.mean(axis=0), np.where(varying(centres), centres.std(axis=0), np.inf)
        self._known = self._coordinates(centres)
        kernels = _kernels(self._known, self._known)
        self._processes = [_fit({name: kernels[name] for name in names}, levels, counts) for names in PROCESSES]
        trend = _fit({name: kernels[name] for name in TREND}, levels, counts)
        if np.mean(trend.left_out**2) < 1 - TREND_EXPLAINS:
            self._processes.append(trend)
        errors = np.array([counts @ np.abs(process.left_out) for process in self._processes]) + 1e-12
        self._weights = (errors.min() / errors) ** PREFERENCE
        self._weights /= self._weights.sum()
        own = self._weights @ [process.own for process in self._processes]
        left_out = counts @ (self._weights @ [process.left_out for process in self._processes]) ** 2
        self.own_share = float(counts @ own**2 / (left_out or 1))
        self.explained = max(0.0, 1 - float(left_out / (counts @ levels**2 or 1)))

    def __call__(self, centres: Floats) -> Floats:
        """The level of new groups."""
        kernels = _kernels(self._coordinates(centres), self._known)
        return self._weights @ [_covariance(process.amplitudes, kernels) @ process.alpha for process in self._processes]

    def _coordinates(self, centres: Floats) -> Floats:
        """Standard scores, softened so that one giant ion or a rare substructure does not set every distance."""
        return 2 * np.arcsinh((centres - self._mean) / self._scale / 2) / np.sqrt(0.8 * len(self._mean))


def _kernels(A: Floats, B: Floats) -> dict[str, Floats]:
    squares = squared_distances(A, B)
    smooth = np.exp(-squares)
    rough, broad = np.exp(-np.sqrt(squares) / 2), np.exp(-squares / 6)
    return {"linear": A @ B.T, "rough": rough, "broad": broad, "smooth": smooth, "local": smooth * smooth}


def _covariance(amplitudes: dict[str, float], kernels: dict[str, Floats]) -> Floats:
    return 1 + np.sum([amplitude * kernels[name] for name, amplitude in amplitudes.items()], axis=0)


def _fit(kernels: dict[str, Floats], levels: Floats, counts: Indices) -> _Process:
    """The covariance is 1 + Σ θ · kernel. A group's own effect has the variance θ / rows, as a much-measured material
    is better known. The θ maximise the marginal likelihood, by multiplicative updates (Zhou et al., 2019,
    doi:10.1080/10618600.2018.1529601): θ ← θ (αᵀ K α / tr(C⁻¹ K))^0.6, with α = C⁻¹ y.
    """
    noise, tuned = np.mean(counts) / counts, slice(None, None, -(-len(levels) // TUNED_GROUPS))
    parts = np.array([*(kernel[tuned, tuned] for kernel in kernels.values()), np.diag(noise[tuned])])
    flat, theta = parts.reshape(len(parts), -1), np.full(len(parts), 1 / len(parts))
    for _ in range(TUNING_ROUNDS):
        inverse = np.linalg.inv(1 + np.tensordot(theta, parts, 1))
        alpha = inverse @ levels[tuned]
        theta = np.maximum(theta * np.abs(parts @ alpha @ alpha / (flat @ inverse.ravel())) ** 0.6, 1e-8)
    amplitudes, noise = dict(zip(kernels, theta[:-1], strict=True)), theta[-1] * noise
    inverse = np.linalg.inv(_covariance(amplitudes, kernels) + np.diag(noise))
    alpha = inverse @ levels
    return _Process(amplitudes, alpha, noise * alpha, alpha / inverse.diagonal())
