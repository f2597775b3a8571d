"""The Levenberg–Marquardt iteration, with fixed weight decay or MacKay's evidence updates."""

import numpy as np
from scipy.linalg.lapack import dpotrf, dpotrs, dtrtri

from propcast.learn.jacobian import SquaredError
from propcast.learn.predictors import Floats

LEAST_DAMPING, MOST_DAMPING = 1e-12, 1e10


class Descent:
    """Minimises `error(weights) + decay · |weights|²`, one epoch for each call of `step`."""

    def __init__(self, error: SquaredError, weights: Floats, decay: float = 0.0) -> None:
        self.error, self.weights, self.decay = error, weights, decay
        self.sse = error(weights)
        self.damping = 0.01 * error.rows
        self.gain = np.inf  # the share of the objective that the last step removed
        self._linearise()

    def step(self) -> bool:
        """Take one step downhill. False if there is none: the weights are at a minimum, to rounding."""
        before = self.sse + self.decay * (self.weights @ self.weights)
        downhill = self.gradient - self.decay * self.weights
        growth = 2.0
        while self.damping < MOST_DAMPING * self.error.rows:
            factor = self.factorise(self.damping + self.decay)
            if factor is not None:
                change = dpotrs(factor, downhill, lower=True)[0]
                weights = self.weights + change
                sse = self.error(weights)
                fall = before - sse - self.decay * (weights @ weights)
                if fall > 0:
                    # Nielsen's rule (IMM-REP-1999-05) follows how well the linear model foretold the fall. It
                    # wastes fewer factorisations than Marquardt's factors of ten.
                    agreement = min(1.0, fall / (change @ (downhill + self.damping * change)))
                    self.damping = max(LEAST_DAMPING, self.damping * max(1 / 3, 1 - (2 * agreement - 1) ** 3))
                    self.weights, self.sse, self.gain = weights, sse, fall / before
                    self._linearise()
                    return True
            self.damping *= growth
            growth *= 2
        return False

    def factorise(self, shift: float) -> Floats | None:
        """The lower Cholesky factor of JᵀJ + shift · I, or None if rounding has made that indefinite."""
        matrix = self.curvature.copy()
        matrix.reshape(-1)[:: len(matrix) + 1] += shift
        factor, failed = dpotrf(matrix.T, lower=True, overwrite_a=True)
        return None if failed else factor

    def _linearise(self) -> None:
        self.curvature, self.gradient = self.error.normal_equations(self.weights)


class EvidenceDescent(Descent):
    """Re-estimates the decay α/β as it goes (MacKay, 1992; with Gauss–Newton curvature, Foresee and Hagan, 1997).

    γ = weights − decay · trace((JᵀJ + decay · I)⁻¹) is the effective number of parameters. The noise variance is
    SSE / (rows − γ), and the prior variance of a weight is |weights|² / γ. The decay is their ratio.
    """

    # Estimates made while the fit is still poor take the signal for noise, and can shrink every weight to zero.
    WARM_UP = 8
    FIRST_DECAY = 0.01

    def __init__(self, error: SquaredError, weights: Floats) -> None:
        super().__init__(error, weights, self.FIRST_DECAY)
        self.epochs = 0
        self.estimate()

    def step(self) -> bool:
        moved = super().step()
        self.epochs += 1
        if self.epochs < self.WARM_UP and moved:
            self.gain = np.inf
        elif self.epochs % 2 == 0 or not moved:
            self.estimate()
            best = self.noise_variance * self.effective / max(self.weights @ self.weights, 1e-300)
            decay = float(np.clip(best, max(self.decay / 4, LEAST_DAMPING), self.decay * 4))
            if not moved and abs(decay / self.decay - 1) > 1e-3 and decay < MOST_DAMPING:
                self.damping, self.gain, moved = decay, np.inf, True  # a new decay has a new minimum
            self.decay = decay
        return moved

    def estimate(self) -> None:
        """Set γ, the noise variance and `root`, where rootᵀ root = (JᵀJ + decay · I)⁻¹."""
        while (factor := self.factorise(self.decay)) is None:
            self.decay *= 10
        self.root = dtrtri(factor, lower=True, overwrite_c=True)[0]
        flat = self.root.ravel(order="K")
        self.effective = max(len(self.weights) - self.decay * float(flat @ flat), 1e-6)
        self.noise_variance = max(self.sse, 1e-300) / max(self.error.rows - self.effective, 0.1)

    def log_evidence(self) -> float:
        """ln p(data | α, β), but for a constant. It ranks restarts without any held-out rows."""
        self.estimate()
        misfit = (self.sse + self.decay * (self.weights @ self.weights)) / self.noise_variance
        occam = np.log(np.diag(self.root) ** 2 * self.decay).sum()
        return float(occam - misfit - self.error.rows * np.log(self.noise_variance)) / 2
