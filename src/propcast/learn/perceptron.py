"""What both second-order networks share: layers, first weights, restarts and the loop over epochs."""

from collections.abc import Callable, Collection, Sequence
from concurrent.futures import ThreadPoolExecutor
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np
from sklearn.utils import check_random_state

from propcast import limits
from propcast.arrays import Floats
from propcast.errors import InputError
from propcast.learn.base import GuidedRegressor
from propcast.learn.jacobian import Architecture, SquaredError
from propcast.learn.marquardt import Descent
from propcast.learn.predictors import ACTIVATIONS, Network
from propcast.learn.rows import Rows
from propcast.learn.threads import serial_blas
from propcast.limits import check_choice, check_number

Layers = int | Sequence[int]
ErrorOn = Callable[[Rows], SquaredError]

# Training has converged once this many epochs in a row have each gained less than `tol`.
CALM_EPOCHS = 5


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


class Perceptron(GuidedRegressor):
    """A subclass gives `_run`, which trains from one set of first weights."""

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
            best = min((self._run(error_on, rows, start, seed) for start in starts), key=attrgetter("rank"))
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
