"""Multilayer perceptrons trained as MATLAB's `trainlm` and `trainbr` train them."""

from collections.abc import Callable, Collection, Sequence
from concurrent.futures import ThreadPoolExecutor
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils import check_random_state

from propcast import limits
from propcast.arrays import Floats
from propcast.errors import InputError
from propcast.learn.base import Rows, ScaledRegressor, check_choice, check_number
from propcast.learn.jacobian import Architecture, SquaredError, as_signal
from propcast.learn.marquardt import Descent, EvidenceDescent
from propcast.learn.predictors import ACTIVATIONS, Network, in_blocks
from propcast.learn.threads import serial_blas
from propcast.learn.validation import split

Layers = int | Sequence[int]
ErrorOn = Callable[[Rows], SquaredError]

# Training has converged once this many epochs in a row have each gained less than `tol`.
CALM_EPOCHS = 5
# One or two held-out groups stop training almost at random, so single rows are held out instead.
FEWEST_VALIDATION_GROUPS = 3
EVIDENCE_PATIENCE = 40
# The first weight decay, and the epochs to keep it for.
WEAK_PRIOR, STRONG_PRIOR = (0.01, 8), (3.0, 2)
_rank = attrgetter("rank")


class Run(NamedTuple):
    """One start's outcome. Among restarts, the lowest `rank` wins."""

    rank: float
    weights: Floats
    fitted: dict[str, Any]


def hidden_layers(sizes: Any) -> list[int]:
    """Checked layer sizes, from one number or several."""
    layers = list(sizes) if isinstance(sizes, Collection) and not isinstance(sizes, str) else [sizes]
    for size in layers:
        check_number("A size in hidden_layer_sizes", size, 1, 1_000_000, whole=True)
    return [int(size) for size in layers]


class _Perceptron(ScaledRegressor):
    hidden_layer_sizes: Layers
    activation: str | Sequence[str]
    max_iter: int
    tol: float
    n_restarts: int

    def _run(self, error_on: ErrorOn, rows: Rows, weights: Floats, seed: int) -> Run:
        raise NotImplementedError

    def _architecture(self, inputs: int) -> Architecture:
        hidden = hidden_layers(self.hidden_layer_sizes)
        names = self.activation if isinstance(self.activation, list | tuple) else [self.activation] * len(hidden)
        if len(names) != len(hidden):
            raise InputError(
                f"There are {len(names)} activations for {len(hidden)} hidden layers. Give one, or one each."
            )
        for name in names:
            check_choice("activation", name, ACTIVATIONS)
        return Architecture(inputs, hidden, list(map(str, names)))

    def _check(self, rows: int, inputs: int) -> None:
        check_number("max_iter", self.max_iter, 1, whole=True)
        check_number("n_restarts", self.n_restarts, 1, 1000, whole=True)
        check_number("tol", self.tol, 0)
        advice = "Use fewer neurons or inputs, or the method mlp, whose cost grows only in step with the weights."
        limits.check(self._architecture(inputs).size, limits.NETWORK_WEIGHTS, "weights in the network", advice)

    def _fit(self, rows: Rows) -> Network:
        architecture = self._architecture(rows.X.shape[1])
        random = check_random_state(self.random_state)
        seed = random.randint(2**31 - 1)  # one validation set for every restart, so that they can be compared
        with serial_blas() as threads, ThreadPoolExecutor(min(threads, 8)) as pool, np.errstate(all="ignore"):

            def error_on(part: Rows) -> SquaredError:
                return SquaredError(architecture, part.X, part.y, part.weights, pool.map if threads > 1 else map)

            starts = (_initial_weights(architecture, rows, random) for _ in range(self.n_restarts))
            best = min((self._run(error_on, rows, start, seed) for start in starts), key=_rank)
        network = architecture.network(best.weights)
        for name, value in best.fitted.items():
            setattr(self, name, value)
        self.coefs_, self.intercepts_ = network.weights, network.biases
        self.n_iter_ = len(best.fitted["loss_curve_"])
        return network

    def _descend(self, descent: Descent, epochs: int, stop: Callable[[], bool] = lambda: False) -> list[float]:
        """Step until converged or told to stop, and return the mean squared error after each epoch."""
        losses: list[float] = []
        calm, moved = 0, True
        while moved and calm < CALM_EPOCHS and len(losses) < epochs:
            moved = descent.step()
            losses.append(descent.sse / descent.error.rows)
            calm = calm + 1 if descent.gain < self.tol else 0
            if stop():
                break
        return losses


class LevenbergMarquardtRegressor(_Perceptron):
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
        stop. They then join a few last epochs, so that no measurement goes unused. 0 turns this off.
    n_iter_no_change : epochs to go on for after the best validation error.
    n_restarts : random starts. The one with the least validation error, or else training error, is kept.
    scaling : "standard", "minmax" or "none", for the inputs and the target.
    log_target : fit ln y.

    Attributes
    ----------
    coefs_, intercepts_ : each layer's weights, as (inputs, neurons), and biases. They act on scaled values.
    loss_curve_, validation_curve_ : mean squared error of the scaled target after each epoch.
    n_iter_ : epochs run.
    """

    def __init__(
        self,
        hidden_layer_sizes: Layers = (16,),
        activation: str | Sequence[str] = "tanh",
        *,
        max_iter: int = 300,
        tol: float = 1e-6,
        alpha: float = 0.0,
        validation_fraction: float = 0.15,
        n_iter_no_change: int = 20,
        n_restarts: int = 1,
        scaling: str = "standard",
        log_target: bool = False,
        random_state: Any = 0,
    ) -> None:
        self.hidden_layer_sizes = hidden_layer_sizes
        self.activation = activation
        self.max_iter = max_iter
        self.tol = tol
        self.alpha = alpha
        self.validation_fraction = validation_fraction
        self.n_iter_no_change = n_iter_no_change
        self.n_restarts = n_restarts
        self.scaling = scaling
        self.log_target = log_target
        self.random_state = random_state

    def _check(self, rows: int, inputs: int) -> None:
        super()._check(rows, inputs)
        check_number("alpha", self.alpha, 0)
        check_number("validation_fraction", self.validation_fraction, 0, 0.9)
        check_number("n_iter_no_change", self.n_iter_no_change, 1, whole=True)

    def _run(self, error_on: ErrorOn, rows: Rows, weights: Floats, seed: int) -> Run:
        if not self.tol or self.validation_fraction * len(rows.y) < 1:
            descent = Descent(error_on(rows), weights, self.alpha)
            losses = self._descend(descent, self.max_iter)
            return Run(descent.sse, descent.weights, {"loss_curve_": losses, "validation_curve_": []})

        enough = self.validation_fraction * np.count_nonzero(np.bincount(rows.groups)) >= FEWEST_VALIDATION_GROUPS
        train, test = split(len(rows.y), rows.groups if enough else None, self.validation_fraction, seed)
        descent, validation = Descent(error_on(rows.take(train)), weights, self.alpha), error_on(rows.take(test))
        curve: list[float] = []
        best: dict[str, Any] = {}

        def stalled() -> bool:
            curve.append(validation(descent.weights) / len(test))
            if not best or curve[-1] < curve[best["epoch"]]:
                best.update(epoch=len(curve) - 1, weights=descent.weights, damping=descent.damping)
            return len(curve) > best["epoch"] + self.n_iter_no_change

        losses = self._descend(descent, self.max_iter, stalled)
        descent = Descent(error_on(rows), best["weights"], self.alpha)
        descent.damping = best["damping"] * 3  # short steps, as nothing is left to warn of overfitting
        self._descend(descent, 1 + best["epoch"] // 10)
        return Run(curve[best["epoch"]], descent.weights, {"loss_curve_": losses, "validation_curve_": curve})

    def details(self) -> dict[str, float]:
        return {"epochs": self.n_iter_}


class BayesianRegularizedRegressor(_Perceptron):
    """A multilayer perceptron whose weight decay is set by MacKay's evidence updates. It needs no validation rows.

    The parameters, `coefs_`, `intercepts_`, `loss_curve_` and `n_iter_` are those of `LevenbergMarquardtRegressor`.
    The weights kept are those of greatest evidence, over all epochs and restarts.

    Attributes
    ----------
    effective_parameters_ : how many of the weights the data determine.
    noise_std_ : the estimated noise, in the target's units (of ln y for a log target).
    alpha_ : the weight decay that was reached.
    """

    effective_parameters_: float
    _noise_variance: float
    _root: Floats
    _weights: Floats

    def __init__(
        self,
        hidden_layer_sizes: Layers = (16,),
        activation: str | Sequence[str] = "tanh",
        *,
        max_iter: int = 300,
        tol: float = 1e-5,
        n_restarts: int = 1,
        scaling: str = "standard",
        log_target: bool = False,
        random_state: Any = 0,
    ) -> None:
        self.hidden_layer_sizes = hidden_layer_sizes
        self.activation = activation
        self.max_iter = max_iter
        self.tol = tol
        self.n_restarts = n_restarts
        self.scaling = scaling
        self.log_target = log_target
        self.random_state = random_state

    def _run(self, error_on: ErrorOn, rows: Rows, weights: Floats, seed: int) -> Run:
        # A weak prior can fit the noise of a small table, and a strong one can take a wavy signal for noise.
        small = self.tol and len(rows.y) < 10 * len(weights)
        priors = [WEAK_PRIOR, STRONG_PRIOR] if small else [WEAK_PRIOR]
        return min((self._run_from(EvidenceDescent(error_on(rows), weights, *p)) for p in priors), key=_rank)

    def _run_from(self, descent: EvidenceDescent) -> Run:
        def stalled() -> bool:
            return bool(self.tol) and descent.epochs > descent.best.epoch + EVIDENCE_PATIENCE

        losses = self._descend(descent, self.max_iter, stalled)
        descent.settle()
        fitted = {
            "loss_curve_": losses,
            "effective_parameters_": descent.effective,
            "alpha_": descent.decay,
            "_noise_variance": descent.noise_variance,
            "_root": descent.root,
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
            return ((self._root @ jacobian.transposed()) ** 2).sum(axis=0)

        scaled = self.predictor_.scale(self._inputs(X))
        spread = self.noise_std_ * np.sqrt(1 + in_blocks(doubt, scaled, architecture.size))
        return values, spread * values if self.log_target else spread

    def details(self) -> dict[str, float]:
        return {
            "epochs": self.n_iter_,
            "weights": len(self._weights),
            "effective parameters": self.effective_parameters_,
        }


def _initial_weights(architecture: Architecture, rows: Rows, random: np.random.RandomState) -> Floats:
    """Random weights that put each neuron's bend among the data, whatever their scaling, with a nearly flat output."""
    weights = np.empty(architecture.size)
    sample = rows.X[:: 1 + len(rows.y) // 2000]
    *hidden, last = architecture.layers(weights)
    for layer, name in zip(hidden, architecture.activations, strict=True):
        spread = sample.std(axis=0)
        directions = random.normal(size=layer[:, :-1].shape) / np.where(spread > 1e-9, spread, np.inf)
        # Gentle slopes generalise best. Like Nguyen and Widrow's, they steepen as more neurons share fewer inputs.
        slope = 0.3 * len(layer) ** (0.5 / len(spread)) if layer is hidden[0] else 0.35
        layer[:, :-1] = directions * slope / np.sqrt(len(spread)) * (2 if name == "logistic" else 1)
        layer[:, -1] = random.uniform(-1, 1, len(layer)) - layer[:, :-1] @ sample.mean(axis=0)
        sample = ACTIVATIONS[name].value(sample @ layer[:, :-1].T + layer[:, -1])
    last[0, :-1] = random.normal(size=sample.shape[1]) * 0.3 * rows.y.std() / np.sqrt(sample.shape[1])
    last[0, -1] = rows.y.mean() - last[0, :-1] @ sample.mean(axis=0)
    return weights
