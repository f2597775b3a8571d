"""The Levenberg–Marquardt iteration, with fixed weight decay or MacKay's evidence updates.

Each step solves (JᵀJ + μI) δ = Jᵀe. Forming JᵀJ is nearly all of the cost, so when rows far outnumber weights it is
formed from a sample of them, and serves to precondition conjugate gradients on the system of all rows.
"""

from typing import NamedTuple

import numpy as np
from scipy.linalg.lapack import dpotrf, dpotrs, dtrtri

from propcast.arrays import Floats
from propcast.errors import InputError
from propcast.learn.jacobian import Linearisation, SquaredError

# A cautious first step lets a network learn the broad trend before it can fit noise.
FIRST_DAMPING, LEAST_DAMPING, MOST_DAMPING = 0.1, 1e-12, 1e10

# Below this many weights, JᵀJ costs no more than the conjugate gradients would.
SAMPLED_FROM_WEIGHTS = 120
# Conjugate gradients stop once the step promises all but this share of the exact step's fall in error. If that takes
# more than the given rounds, the sample does not stand for the rows, and is doubled.
SHORTFALL, ROUNDS = 0.05, 12
TINY = 1e-300


class Checkpoint(NamedTuple):
    evidence: float
    epoch: int
    stride: int
    weights: Floats
    decay: float


class Descent:
    """Minimises `error(weights) + decay · |weights|²`, one epoch for each call of `step`."""

    def __init__(self, error: SquaredError, weights: Floats, decay: float = 0.0) -> None:
        self.error, self.decay = error, decay
        self.damping = FIRST_DAMPING * error.rows
        self.gain = np.inf  # the share of the objective that the last step removed
        # A larger sample costs more to multiply and saves rounds; the sum is least near the root of rows / weights.
        sampled = len(weights) >= SAMPLED_FROM_WEIGHTS and error.rows > len(weights)
        self.stride = round((error.rows / len(weights)) ** 0.6) if sampled else 1
        self._move(weights, error(weights))

    def step(self) -> bool:
        """Take one step downhill. False if there is none: the weights are at a minimum, to rounding."""
        before = self.objective(self.weights, self.sse)
        downhill = self.linear.gradient - self.decay * self.weights
        growth = 2.0
        while self.damping < MOST_DAMPING * self.error.rows:
            change = self.solve(self.damping + self.decay, downhill)
            if change is not None:
                weights = self.weights + change
                sse = self.error(weights)
                fall = before - self.objective(weights, sse)
                if fall > 0:
                    # Nielsen's rule follows how well the linear model foretold the fall. It wastes fewer
                    # factorisations than Marquardt's factors of ten.
                    agreement = min(1.0, fall / max(float(change @ (downhill + self.damping * change)), TINY))
                    self.damping = max(LEAST_DAMPING, self.damping * max(1 / 3, 1 - (2 * agreement - 1) ** 3))
                    self.gain = fall / before
                    self._move(weights, sse)
                    return True
            self.damping *= growth
            growth *= 2
        return False

    def objective(self, weights: Floats, sse: float) -> float:
        return sse + self.decay * float(weights @ weights)

    def solve(self, shift: float, downhill: Floats) -> Floats | None:
        """δ of (JᵀJ + shift · I) δ = downhill, or None if rounding has made the matrix indefinite."""
        while (factor := self.factorise(shift)) is not None:
            direction = dpotrs(factor, downhill, lower=True)[0]
            if self.stride == 1:
                return direction
            change, residual, left = np.zeros_like(downhill), downhill, downhill @ direction
            for _ in range(ROUNDS):
                image = self.linear.curvature_times(direction) + shift * direction
                length = left / (direction @ image)
                change, residual = change + length * direction, residual - length * image
                preconditioned = dpotrs(factor, residual, lower=True)[0]
                earlier, left = left, residual @ preconditioned
                if not left > SHORTFALL * (downhill @ change):
                    return change
                direction = preconditioned + left / earlier * direction
            self.sample(self.stride // 2)
        return None

    def sample(self, stride: int) -> None:
        """From now on, form JᵀJ from every `stride`-th row."""
        self.stride, self.curvature = stride, self.linear.curvature(stride)

    def factorise(self, shift: float) -> Floats | None:
        """The lower Cholesky factor of JᵀJ + shift · I, or None if rounding has made that indefinite."""
        matrix = self.curvature.copy()
        matrix.reshape(-1)[:: len(matrix) + 1] += shift
        factor, failed = dpotrf(matrix.T, lower=True, overwrite_a=True)
        return None if failed else factor

    def _move(self, weights: Floats, sse: float) -> None:
        self.weights, self.sse = weights, sse
        self.linear = Linearisation(self.error, weights)
        self.sample(self.stride)


class EvidenceDescent(Descent):
    """Re-estimates the decay α/β as it goes (MacKay, 1992; with Gauss–Newton curvature, Foresee and Hagan, 1997).

    γ = weights − decay · trace((JᵀJ + decay · I)⁻¹) is the effective number of parameters. The noise variance is
    SSE / (rows − γ), and the prior variance of a weight is |weights|² / γ. The decay is their ratio.

    With few rows these updates run on past the greatest evidence and end up fitting noise, so `settle` goes back to it.
    """

    def __init__(self, error: SquaredError, weights: Floats, decay: float, warm_up: int) -> None:
        super().__init__(error, weights, decay)
        self.epochs, self._warm_up = 0, warm_up
        self.best = Checkpoint(-np.inf, 0, self.stride, weights, decay)

    def step(self) -> bool:
        moved = super().step()
        self.epochs += 1
        if self.epochs < self._warm_up and moved:
            self.gain = np.inf
        elif self.epochs % 2 == 0 or not moved:  # the decay changes slowly, and an estimate costs half a step
            self._review()
            wanted = self.noise_variance * self.effective / max(float(self.weights @ self.weights), TINY)
            decay = min(max(wanted, self.decay / 4, LEAST_DAMPING), self.decay * 4, MOST_DAMPING)
            if not moved and abs(decay / self.decay - 1) > 1e-3:
                self.damping, self.gain, moved = decay, np.inf, True  # a new decay has a new minimum
            self.decay = decay
        return moved

    def settle(self) -> None:
        """Return to the weights of greatest evidence, and make the estimates there from all rows."""
        self._review()
        self.stride, self.decay = 1, self.best.decay
        self._move(self.best.weights, self.error(self.best.weights))
        self._estimate()

    def _review(self) -> None:
        self._estimate()
        if self.evidence > self.best.evidence or self.stride != self.best.stride:  # samples differ in their bias
            self.best = Checkpoint(self.evidence, self.epochs, self.stride, self.weights, self.decay)

    def _estimate(self) -> None:
        """Set γ, the noise variance, ln p(data | α, β) but for a constant, and `root`ᵀ `root` = (JᵀJ + decay · I)⁻¹."""
        while (factor := self.factorise(self.decay)) is None:
            if self.decay > MOST_DAMPING**3:
                raise InputError("The numbers are too large to fit as they are. Use standard or minmax scaling.")
            self.decay *= 10
        self.root = dtrtri(factor, lower=True, overwrite_c=True)[0]
        flat, rows = self.root.ravel(order="K"), self.error.rows
        self.effective = max(len(self.weights) - self.decay * float(flat @ flat), 1e-6)
        self.noise_variance = max(self.sse, TINY) / max(rows - self.effective, 0.1)
        objective = max(self.objective(self.weights, self.sse), TINY)
        occam = np.log(self.root.diagonal() ** 2 * self.decay).sum()
        self.evidence = float(occam - rows * np.log(objective / rows)) / 2
