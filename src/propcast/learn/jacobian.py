"""A network's errors and their analytic Jacobian, as functions of one flat vector of weights."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from propcast.arrays import Floats
from propcast.learn.predictors import ACTIVATIONS, Network

# Rows are taken in blocks that stay in the processor's cache, yet are long enough to outweigh NumPy's cost per call.
BLOCK_ROWS = 2400
JACOBIAN_ROWS = 400
# Up to this many numbers are kept of the factors of the Jacobian; those of further blocks are worked out anew.
KEPT_CELLS = 8_000_000


class Jacobian(NamedTuple):
    """∂output/∂weight on some rows, in factors: a layer's entry is a neuron's delta times the signal it weighs."""

    deltas: list[Floats]
    signals: list[Floats]

    def transposed(self, rows: slice = slice(None)) -> Floats:
        """Jᵀ itself, as (weights, rows)."""
        pairs = [
            (np.ascontiguousarray(d[:, rows]), np.ascontiguousarray(s[:, rows])) for d, s in zip(*self, strict=True)
        ]
        matrix, start = np.empty((sum(len(d) * len(s) for d, s in pairs), pairs[0][0].shape[1])), 0
        for delta, signal in pairs:
            end = start + len(delta) * len(signal)
            np.multiply(delta[:, None], signal, out=matrix[start:end].reshape(len(delta), len(signal), -1))
            start = end
        return matrix

    def times(self, layers: list[Floats]) -> Floats:
        """J v, for v split into layers."""
        return _total(np.einsum("jr,jr->r", v @ s, d) for v, d, s in zip(layers, *self, strict=True))

    def transposed_times(self, u: Floats) -> Floats:
        """Jᵀ u."""
        return np.concatenate([((delta * u) @ signal.T).ravel() for delta, signal in zip(*self, strict=True)])

    def products(self, other: "Jacobian", input_products: Floats | None = None) -> Floats:
        """J Kᵀ for another Jacobian K, from the factors. The products of the two sets of inputs may be known."""

        def layer(index: int) -> Floats:
            product = self.deltas[index].T @ other.deltas[index]
            known = input_products if index == 0 else None
            product *= self.signals[index].T @ other.signals[index] if known is None else known
            return product

        return _total(map(layer, range(len(self.deltas))))


class Architecture:
    """Layer sizes and activations. In the flat vector each layer is a (neurons, inputs + 1) matrix, bias last.

    A signal is (neurons + 1, rows) with a last row of ones, so that products run along contiguous memory.
    """

    def __init__(self, inputs: int, hidden: Sequence[int], activations: Sequence[str]) -> None:
        self.activations = list(activations)
        self.shapes = [(after, before + 1) for before, after in pairwise([inputs, *hidden, 1])]
        ends = np.cumsum([0, *(neurons * width for neurons, width in self.shapes)]).tolist()
        self.spans = [slice(start, end) for start, end in pairwise(ends)]
        self.size: int = ends[-1]

    def layers(self, weights: Floats) -> list[Floats]:
        return [weights[span].reshape(shape) for span, shape in zip(self.spans, self.shapes, strict=True)]

    def network(self, weights: Floats) -> Network:
        layers = self.layers(weights)
        return Network([w[:, :-1].T.copy() for w in layers], [w[:, -1].copy() for w in layers], self.activations)

    def forward(self, weights: Floats, signal: Floats) -> tuple[Floats, list[Floats], list[Floats]]:
        """The output, the signal into each layer, and each hidden layer's net input."""
        *hidden, last = self.layers(weights)
        signals, nets = [signal], []
        for layer, name in zip(hidden, self.activations, strict=True):
            nets.append(layer @ signals[-1])
            signals.append(as_signal(ACTIVATIONS[name].value(nets[-1])))
        return last[0] @ signals[-1], signals, nets

    def differentiate(self, weights: Floats, signal: Floats, factor: Floats) -> tuple[Floats, Jacobian]:
        """The output, and by back-propagation its Jacobian with each row multiplied by `factor`."""
        output, signals, nets = self.forward(weights, signal)
        deltas = [factor[None, :]]
        for index, layer in reversed(list(enumerate(self.layers(weights)[1:]))):
            delta = np.dot(layer[:, :-1].T, deltas[0])
            delta *= ACTIVATIONS[self.activations[index]].slope(nets[index], signals[index + 1][:-1])
            deltas.insert(0, delta)
        return output, Jacobian(deltas, signals)


def as_signal(values: Floats) -> Floats:
    """(neurons, rows) with a row of ones below, for the biases."""
    signal = np.empty((len(values) + 1, values.shape[1]))
    signal[:-1], signal[-1] = values, 1
    return signal


class SquaredError:
    """The weighted sum of squared errors on some rows. `spread` maps over blocks of them, perhaps on threads."""

    def __init__(
        self,
        architecture: Architecture,
        X: Floats,
        y: Floats,
        sample_weights: Floats,
        spread: Callable[..., Iterator[Any]] = map,
    ) -> None:
        self.architecture, self.rows, self._spread = architecture, len(y), spread
        count = -(-len(y) // BLOCK_ROWS)
        inputs = [as_signal(block.T) for block in np.array_split(X, count)]
        roots = np.array_split(np.sqrt(sample_weights), count)
        self.blocks = list(zip(inputs, np.array_split(y, count), roots, strict=True))

    def __call__(self, weights: Floats) -> float:
        def squares(block: tuple[Floats, Floats, Floats]) -> Floats:
            signal, y, root = block
            errors = (y - self.architecture.forward(weights, signal)[0]) * root
            return errors @ errors

        return float(self.total(squares, self.blocks))

    def total(self, function: Callable[[Any], Floats], parts: Sequence[Any]) -> Floats:
        """The sum of `function` over `parts`, added in their order whatever the threads."""
        return _total((self._spread if len(parts) > 1 else map)(function, parts))


class Linearisation:
    """The errors e = measured − output to first order about some weights. `gradient` is Jᵀe."""

    def __init__(self, error: SquaredError, weights: Floats) -> None:
        self._error, self.weights = error, weights
        self._blocks = range(len(error.blocks))
        self._kept: dict[int, tuple[Floats, Jacobian]] = {}
        room = KEPT_CELLS // (BLOCK_ROWS * sum(map(sum, error.architecture.shapes)))

        def gradient(index: int) -> Floats:
            errors, jacobian = self._differentiate(index)
            if index <= room:
                self._kept[index] = errors, jacobian
            return jacobian.transposed_times(errors)

        self.gradient = error.total(gradient, self._blocks)

    def downhill(self, decay: float) -> Floats:
        """Half the negative gradient of the squared errors + decay · |weights|²."""
        return self.gradient - decay * self.weights if decay else self.gradient

    def whole(self) -> tuple[Floats, Jacobian]:
        """The errors and the Jacobian of all rows at once."""
        errors, parts = zip(*(self._kept.get(i) or self._differentiate(i) for i in self._blocks), strict=True)
        factors = ([np.hstack(layer) for layer in zip(*blocks, strict=True)] for blocks in zip(*parts, strict=True))
        return np.concatenate(errors), Jacobian(*factors)

    def curvature(self, stride: int = 1) -> Floats:
        """JᵀJ, or an estimate of it from every `stride`-th row."""
        span = JACOBIAN_ROWS * stride
        lengths = [len(y) for _, y, _ in self._error.blocks]
        parts = [(i, slice(start, start + span, stride)) for i in self._blocks for start in range(0, lengths[i], span)]

        def product(part: tuple[int, slice]) -> Floats:
            transposed = self._jacobian(part[0]).transposed(part[1])
            return transposed @ transposed.T

        total = self._error.total(product, parts)
        total *= self._error.rows / sum(-(-length // stride) for length in lengths)
        return total

    def curvature_times(self, vector: Floats) -> Floats:
        """JᵀJ v on all rows. It costs in step with the weights, where JᵀJ itself costs their square."""
        layers = self._error.architecture.layers(vector)

        def product(index: int) -> Floats:
            jacobian = self._jacobian(index)
            return jacobian.transposed_times(jacobian.times(layers))

        return self._error.total(product, self._blocks)

    def _differentiate(self, index: int) -> tuple[Floats, Jacobian]:
        signal, y, root = self._error.blocks[index]
        output, jacobian = self._error.architecture.differentiate(self.weights, signal, root)
        return (y - output) * root, jacobian

    def _jacobian(self, index: int) -> Jacobian:
        return (self._kept.get(index) or self._differentiate(index))[1]


def _total(parts: Iterable[Floats]) -> Floats:
    remaining = iter(parts)
    total = next(remaining)
    for part in remaining:
        total += part
    return total
