"""Multilayer perceptrons trained as MATLAB's `trainlm` and `trainbr` train them."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, field
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from propcast.arrays import Floats
from propcast.learn.folds import split
from propcast.learn.jacobian import as_signal
from propcast.learn.marquardt import Descent, EvidenceDescent, Schedule
from propcast.learn.normal_equations import Posterior
from propcast.learn.perceptron import ErrorOn, Layers, Perceptron, Run
from propcast.learn.predictors import in_blocks
from propcast.learn.rows import Rows
from propcast.limits import check_choice, check_number

# One or two held-out groups stop training almost at random, so single rows are held out instead.
FEWEST_VALIDATION_GROUPS = 3
# Epochs to wait for the evidence to rise by this much for each row; fewer in a large network, which meets no plateaus.
EVIDENCE_GAIN, EVIDENCE_PATIENCE, LARGE_PATIENCE, LARGE_WEIGHTS = 0.003, 40, 12, 400
# The first weight decay, and the epochs to keep it for.
WEAK_PRIOR, STRONG_PRIOR = (0.01, 8), (3.0, 2)


@dataclass(eq=False, repr=False)
class LevenbergMarquardtRegressor(Perceptron):
    """A multilayer perceptron fitted by the Levenberg–Marquardt method.

    Parameters
    ----------
    hidden_layer_sizes : neurons in each hidden layer.
    activation : "tanh", "logistic", "arctan", "sine", "linear" or "relu", or one of them for each hidden layer.
    max_iter : the most epochs.
    tol : stop when epochs lower the error by less than this share of it. With 0, nothing stops training early, not
        validation either: it runs `max_iter` epochs on all rows, unless no step can lower the error any more.
    alpha : weight decay; the objective is the sum of squared errors + alpha · |weights|², on the scaled target.
    validation_fraction : share of the groups (of the rows, if that is under three groups) held out to find when to
        stop. 0 turns this off.
    refit : let the held-out rows join a few last epochs, so that no measurement goes unused.
    mu, mu_dec, mu_inc : the first damping, and its factors after a step that succeeds or fails, as in MATLAB. By
        default, with mu=None, the damping follows Nielsen's rule.
    n_iter_no_change : epochs to go on for after the best validation error.
    n_restarts : random starts. The one with the least validation error, or else training error, is kept.
    scaling, log_target, guidance, bound : see `ScaledRegressor`.

    Attributes
    ----------
    coefs_, intercepts_ : each layer's weights, as (inputs, neurons), and biases. They act on scaled values.
    loss_curve_, n_iter_ : mean squared error of the scaled target after each epoch that led to these weights, and
        the number of those epochs.
    validation_curve_, best_epoch_ : the same on the held-out rows, until it was given up, and where it was least.
    """

    hidden_layer_sizes: Layers = (16,)
    activation: str | Sequence[str] = "tanh"
    _: KW_ONLY
    max_iter: int = 300
    tol: float = 1e-6
    alpha: float = 0.0
    validation_fraction: float = 0.15
    n_iter_no_change: int = 20
    refit: bool = True
    mu: float | None = None
    mu_dec: float = 0.1
    mu_inc: float = 10.0
    n_restarts: int = 1

    def _check(self, rows: int, inputs: int) -> None:
        super()._check(rows, inputs)
        check_number("alpha", self.alpha, 0)
        check_number("validation_fraction", self.validation_fraction, 0, 0.9)
        check_number("n_iter_no_change", self.n_iter_no_change, 1, whole=True)
        check_choice("refit", self.refit, (True, False))
        if self.mu is not None:
            check_number("mu", self.mu, 1e-12, 1e9)
            check_number("mu_dec", self.mu_dec, 1e-6, 1)
            check_number("mu_inc", self.mu_inc, 1.01, 1e6)

    def _run(self, error_on: ErrorOn, rows: Rows, weights: Floats, seed: int) -> Run:
        schedule = None if self.mu is None else Schedule(self.mu, self.mu_dec, self.mu_inc)
        fitted, held_out = self._divided(rows, seed)
        descent = Descent(error_on(fitted), weights, self.alpha, schedule)
        curve: list[float] = []
        if held_out is None:
            losses = self._descend(descent, self.max_iter)
            return Run(descent.sse, descent.weights, _history(losses, curve, None))

        validation, best = error_on(held_out), _Best(0, weights, descent.damping)

        def stalled() -> bool:
            nonlocal best
            curve.append(validation(descent.weights) / validation.rows)
            if not best.epoch or curve[-1] < curve[best.epoch - 1]:
                best = _Best(len(curve), descent.weights, descent.damping)
            return len(curve) >= best.epoch + self.n_iter_no_change

        losses, weights = self._descend(descent, self.max_iter, stalled)[: best.epoch], best.weights
        if self.refit and rows.validation is None:
            descent = Descent(error_on(rows), weights, self.alpha, schedule)
            descent.damping = best.damping * 3  # short steps, as nothing is left to warn of overfitting
            losses += self._descend(descent, 1 + (best.epoch - 1) // 10)
            weights = descent.weights
        return Run(curve[best.epoch - 1], weights, _history(losses, curve, best.epoch))

    def _divided(self, rows: Rows, seed: int) -> tuple[Rows, Rows | None]:
        """The rows to descend on, and those to stop on, if any."""
        if not self.tol or rows.validation is not None:
            return rows, rows.validation if self.tol else None
        if self.validation_fraction * len(rows.y) < 1:
            return rows, None
        enough = self.validation_fraction * (rows.groups.max() + 1) >= FEWEST_VALIDATION_GROUPS
        train, test = split(len(rows.y), rows.groups if enough else None, self.validation_fraction, seed)
        return rows.take(train), rows.take(test)

    def details(self) -> dict[str, float]:
        return {"epochs": self.n_iter_}


class _Best(NamedTuple):
    epoch: int
    weights: Floats
    damping: float


def _history(losses: list[float], validation: list[float], best_epoch: int | None) -> dict[str, Any]:
    return {"loss_curve_": losses, "validation_curve_": validation, "best_epoch_": best_epoch}


@dataclass(eq=False, repr=False)
class BayesianRegularizedRegressor(Perceptron):
    """A multilayer perceptron whose weight decay is set by MacKay's evidence updates. It needs no validation rows.

    The parameters, `coefs_`, `intercepts_`, `loss_curve_` and `n_iter_` are those of `LevenbergMarquardtRegressor`.
    The weights kept are those of greatest evidence, over all epochs and restarts.

    Attributes
    ----------
    effective_parameters_ : how many of the weights the data determine.
    noise_std_ : the estimated noise, in the target's units (of ln y for a log target).
    alpha_ : the weight decay that was reached.
    """

    hidden_layer_sizes: Layers = (16,)
    activation: str | Sequence[str] = "tanh"
    _: KW_ONLY
    max_iter: int = 300
    tol: float = 1e-5
    n_restarts: int = 1

    effective_parameters_: float = field(init=False)
    _noise_variance: float = field(init=False)
    _posterior: Posterior = field(init=False)
    _weights: Floats = field(init=False)

    def _run(self, error_on: ErrorOn, rows: Rows, weights: Floats, seed: int) -> Run:
        # A weak prior can fit the noise of a small table, and a strong one can take a wavy signal for noise.
        small = self.tol and len(rows.y) < 10 * len(weights)
        priors = [WEAK_PRIOR, STRONG_PRIOR] if small else [WEAK_PRIOR]
        if small and min(len(rows.y), len(weights)) > LARGE_WEIGHTS:
            priors = [STRONG_PRIOR]
        return min(
            (self._run_from(EvidenceDescent(error_on(rows), weights, *p)) for p in priors), key=attrgetter("rank")
        )

    def _run_from(self, descent: EvidenceDescent) -> Run:
        patience = LARGE_PATIENCE if len(descent.weights) > LARGE_WEIGHTS else EVIDENCE_PATIENCE
        gained = descent.best

        def stalled() -> bool:
            nonlocal gained
            best = descent.best
            if best.evidence > gained.evidence + EVIDENCE_GAIN * descent.error.rows or best.stride != gained.stride:
                gained = best
            return bool(self.tol) and descent.epochs > gained.epoch + patience

        losses = self._descend(descent, self.max_iter, stalled)
        descent.settle()
        fitted = {
            "loss_curve_": losses[: descent.best.epoch] if self.tol else losses,
            "effective_parameters_": descent.posterior.effective,
            "alpha_": descent.decay,
            "_noise_variance": descent.noise_variance,
            "_posterior": descent.posterior,
            "_weights": descent.weights,
        }
        return Run(-descent.evidence, descent.weights, fitted)

    @property
    def noise_std_(self) -> float:
        return self._noise_variance**0.5 * self.predictor_.y_scale

    def predict(self, X: ArrayLike, return_std: bool = False) -> Any:
        """The target and, if asked, the standard deviation of a new measurement: noise and doubt about the weights."""
        values = super().predict(X)
        if not return_std:
            return values
        architecture = self._architecture(self.n_features_in_)

        def doubt(block: Floats) -> Floats:
            _, jacobian = architecture.differentiate(self._weights, as_signal(block.T), np.ones(len(block)))
            return self._posterior.doubt(jacobian)

        scaled = self.predictor_.scale(self._inputs(X))
        spread = self.noise_std_ * np.sqrt(1 + in_blocks(doubt, scaled, architecture.size))
        return values, spread * values if self.log_target else spread

    def details(self) -> dict[str, float]:
        return {
            "epochs": self.n_iter_,
            "weights": len(self._weights),
            "effective parameters": self.effective_parameters_,
        }
