"""Forward passes in plain NumPy. A fitted estimator and a saved model both predict through these."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from propcast.arrays import Floats, Indices
from propcast.errors import import_extra
from propcast.learn.distances import squared_distances

Predictor = Callable[[Floats], Floats]

# Rows are taken a block at a time, so that memory does not grow with rows × neurons or rows × support vectors.
BLOCK_CELLS = 500_000
LARGEST_LOG = 700.0


class Activation(NamedTuple):
    """A neuron's response, and its slope from the net input z and the response a."""

    value: Callable[[Floats], Floats]
    slope: Callable[[Floats, Floats], Any]


ACTIVATIONS = {
    "tanh": Activation(np.tanh, lambda z, a: 1 - a * a),
    # 1 / (1 + exp(−z)), in a form that cannot overflow.
    "logistic": Activation(lambda z: 0.5 + 0.5 * np.tanh(0.5 * z), lambda z, a: a - a * a),
    "arctan": Activation(np.arctan, lambda z, a: 1 / (1 + z * z)),
    "sine": Activation(np.sin, lambda z, a: np.cos(z)),
    "linear": Activation(lambda z: z, lambda z, a: 1.0),
    "relu": Activation(lambda z: np.maximum(z, 0), lambda z, a: z > 0),
}


def in_blocks(function: Predictor, X: Floats, width: int) -> Floats:
    """`function(X)`, for a function that needs `width` numbers of scratch space per row."""
    step = max(1, BLOCK_CELLS // max(1, width))
    return np.concatenate([function(X[start : start + step]) for start in range(0, max(1, len(X)), step)])


def rbf_kernel(A: Floats, B: Floats, sigma2: float) -> Floats:
    """exp(−|a − b|² / σ²), Eq. 30 of the viscosity paper."""
    centre = B.mean(axis=0)  # unscaled inputs far from zero would lose their digits
    exponent = squared_distances(A - centre, B - centre)
    exponent *= -1 / sigma2
    # Products of smaller entries would be subnormal numbers, which slow matrix routines manyfold.
    return np.exp(np.maximum(exponent, -100, out=exponent), out=exponent)


@dataclass(frozen=True, eq=False)
class Network:
    """A multilayer perceptron with one linear output. Each matrix of `weights` is (inputs, neurons)."""

    weights: list[Floats]
    biases: list[Floats]
    activations: list[str]

    def __call__(self, X: Floats) -> Floats:
        return in_blocks(self._output, X, max(map(len, self.biases)))

    def _output(self, X: Floats) -> Floats:
        for weights, bias, name in zip(self.weights, self.biases, [*self.activations, "linear"], strict=True):
            X = ACTIVATIONS[name].value(X @ weights + bias)
        return X[:, 0]


@dataclass(frozen=True, eq=False)
class KernelSum:
    """bias + Σ multiplier · K(x, support vector), Eq. 28 of the viscosity paper."""

    support: Floats
    multipliers: Floats
    bias: float
    sigma2: float

    def __call__(self, X: Floats) -> Floats:
        return in_blocks(self._output, X, len(self.support))

    def _output(self, X: Floats) -> Floats:
        return rbf_kernel(X, self.support, self.sigma2) @ self.multipliers + self.bias


@dataclass(frozen=True, eq=False)
class Tree:
    """A regression tree as arrays over its nodes. A leaf has `left` < 0; children come after their parent."""

    left: Indices
    right: Indices
    feature: Indices
    threshold: Floats
    value: Floats

    def __call__(self, X: Floats) -> Floats:
        with np.errstate(over="ignore"):
            single = X.astype(np.float32)  # scikit-learn chose the thresholds between float32 values
        node = np.zeros(len(X), np.intp)
        rows = np.arange(len(X))
        while len(rows := rows[self.left[node[rows]] >= 0]):
            at = node[rows]
            node[rows] = np.where(single[rows, self.feature[at]] <= self.threshold[at], self.left[at], self.right[at])
        return self.value[node]


@dataclass(frozen=True, eq=False)
class BoostedTrees:
    """A CatBoost model, as the bytes of its own `cbm` format."""

    cbm: NDArray[np.uint8]

    @cached_property
    def booster(self) -> Any:
        return import_extra("catboost", "catboost").CatBoostRegressor().load_model(blob=self.cbm.tobytes())

    def __call__(self, X: Floats) -> Floats:
        return self.booster.predict(X) if len(X) else np.empty(0)

    def __reduce__(self) -> tuple[Any, ...]:
        return BoostedTrees, (self.cbm,)


@dataclass(frozen=True, eq=False)
class Blend:
    """bias + Σ weight · member."""

    members: list[Predictor]
    weights: Floats
    bias: float

    def __call__(self, X: Floats) -> Floats:
        return np.column_stack([member(X) for member in self.members]) @ self.weights + self.bias


@dataclass(frozen=True, eq=False)
class Bounds:
    """The limits at which each input, and the result y or ln y, are held. Some may be infinite."""

    x_low: Floats
    x_high: Floats
    y_low: float
    y_high: float

    @classmethod
    def none(cls, inputs: int, log: bool) -> "Bounds":
        """No limits, but that exp(ln y) stays a number."""
        largest = LARGEST_LOG if log else np.inf
        return cls(np.full(inputs, -np.inf), np.full(inputs, np.inf), -largest, largest)


@dataclass(frozen=True, eq=False)
class Scaled:
    """A predictor fitted to (x − offset) / scale, and likewise to y or ln y, seen in the original units."""

    core: Predictor
    x_offset: Floats
    x_scale: Floats
    y_offset: float
    y_scale: float
    log: bool
    bounds: Bounds

    def __call__(self, X: Floats) -> Floats:
        y = np.clip(self.core(self.scale(X)) * self.y_scale + self.y_offset, self.bounds.y_low, self.bounds.y_high)
        return np.exp(y) if self.log else y

    def scale(self, X: Floats) -> Floats:
        return (np.clip(X, self.bounds.x_low, self.bounds.x_high) - self.x_offset) / self.x_scale
