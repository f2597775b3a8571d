"""The Levenberg–Marquardt iteration, with fixed weight decay or MacKay's evidence updates."""

from typing import NamedTuple

import numpy as np

from propcast.arrays import Floats
from propcast.errors import InputError
from propcast.learn.jacobian import SquaredError
from propcast.learn.normal_equations import normal_equations

# A cautious first step, for each row, lets a network learn the broad trend before it can fit noise.
FIRST_DAMPING, LEAST_DAMPING, MOST_DAMPING = 0.1, 1e-12, 1e10
TINY = 1e-300
# An estimate of the decay costs most of a step. It is made every few epochs, and more seldom once it moves by less
# than this factor.
REVIEW_EPOCHS, CALM_REVIEW_EPOCHS, CALM_FACTOR = 2, 5, 1.65


class Schedule(NamedTuple):
    """Marquardt's own rule for the damping μ: its first value, and its factors after a success and a failure."""

    first: float
    decrease: float
    increase: float


class Checkpoint(NamedTuple):
    evidence: float
    epoch: int
    stride: int
    weights: Floats
    decay: float


class Descent:
    """Minimises `error(weights) + decay · |weights|²`, one epoch for each call of `step`.

    Without a `schedule` the damping follows Nielsen's rule (1999): it goes by how well the linear model foretold the
    fall in error, which wastes fewer factorisations than factors of ten.
    """

    def __init__(
        self, error: SquaredError, weights: Floats, decay: float = 0.0, schedule: Schedule | None = None
    ) -> None:
        self.error, self.decay, self.schedule = error, decay, schedule
        self.damping = schedule.first if schedule else FIRST_DAMPING * error.rows
        self.gain = np.inf  # the share of the objective that the last step removed
        self.equations = normal_equations(error)
        self._move(weights, error(weights))

    def step(self) -> bool:
        """Take one step downhill. False if there is none: the weights are at a minimum, to rounding."""
        before, growth = self.objective(self.weights, self.sse), 2.0
        while self.damping < MOST_DAMPING * self.error.rows:
            change = self.equations.solve(self.damping + self.decay, self.decay)
            if change is not None:
                weights = self.weights + change
                sse = self.error(weights)
                fall = before - self.objective(weights, sse)
                if fall > 0:
                    self.damping = max(LEAST_DAMPING, self.damping * self._relief(change, fall))
                    self.gain = fall / before
                    self._move(weights, sse)
                    return True
            self.damping *= self.schedule.increase if self.schedule else growth
            growth *= 2
        return False

    def objective(self, weights: Floats, sse: float) -> float:
        return sse + self.decay * float(weights @ weights)

    def _relief(self, change: Floats, fall: float) -> float:
        if self.schedule:
            return self.schedule.decrease
        foretold = float(change @ (self.equations.linear.downhill(self.decay) + self.damping * change))
        return max(1 / 3, 1 - (2 * min(1.0, fall / max(foretold, TINY)) - 1) ** 3)

    def _move(self, weights: Floats, sse: float) -> None:
        self.weights, self.sse = weights, sse
        self.equations.move(weights)


class EvidenceDescent(Descent):
    """Re-estimates the decay α/β as it goes (MacKay, 1992; with Gauss–Newton curvature, Foresee and Hagan, 1997).

    γ = weights − decay · trace((JᵀJ + decay · I)⁻¹) is the effective number of parameters. The noise variance is
    SSE / (rows − γ), and the prior variance of a weight is |weights|² / γ. The decay is their ratio.

    With few rows these updates run on past the greatest evidence and end up fitting noise, so `settle` goes back to it.
    """

    def __init__(self, error: SquaredError, weights: Floats, decay: float, warm_up: int) -> None:
        super().__init__(error, weights, decay)
        self.epochs, self._warm_up, self._next_review = 0, warm_up, warm_up
        self.best = Checkpoint(-np.inf, 0, self.equations.stride, weights, decay)

    def step(self) -> bool:
        moved = super().step()
        self.epochs += 1
        if self.epochs < self._warm_up and moved:
            self.gain = np.inf
        elif self.epochs >= self._next_review or not moved:
            self._review()
            wanted = self.noise_variance * self.posterior.effective / max(float(self.weights @ self.weights), TINY)
            decay = min(max(wanted, self.decay / 4, LEAST_DAMPING), self.decay * 4, MOST_DAMPING)
            if not moved and abs(decay / self.decay - 1) > 1e-3:
                self.damping, self.gain, moved = decay, np.inf, True  # a new decay has a new minimum
            calm = 1 / CALM_FACTOR < decay / self.decay < CALM_FACTOR
            self.decay, self._next_review = decay, self.epochs + (CALM_REVIEW_EPOCHS if calm else REVIEW_EPOCHS)
        return moved

    def settle(self) -> None:
        """Return to the weights of greatest evidence, and make the estimates there from all rows."""
        self._review()
        self.equations.stride, self.equations.single, self.decay = 1, False, self.best.decay
        self._move(self.best.weights, self.error(self.best.weights))
        self._estimate()

    def _review(self) -> None:
        self._estimate()
        stride = self.equations.stride
        if self.evidence > self.best.evidence or stride != self.best.stride:  # samples differ in their bias
            self.best = Checkpoint(self.evidence, self.epochs, stride, self.weights, self.decay)

    def _estimate(self) -> None:
        """Set the posterior, the noise variance, and ln p(data | α, β) but for a constant."""
        while (posterior := self.equations.posterior(self.decay)) is None:
            if self.decay > MOST_DAMPING**3:
                raise InputError("The numbers are too large to fit as they are. Use standard or minmax scaling.")
            self.decay *= 10
        self.posterior, rows = posterior, self.error.rows
        self.noise_variance = max(self.sse, TINY) / max(rows - posterior.effective, 0.1)
        objective = max(self.objective(self.weights, self.sse), TINY)
        self.evidence = float(posterior.occam - rows * np.log(objective / rows)) / 2
