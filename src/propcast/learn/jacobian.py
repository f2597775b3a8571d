"""A network's errors and their analytic Jacobian, as functions of one flat vector of weights."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from propcast.arrays import Floats
from propcast.learn.predictors import ACTIVATIONS, Network

# Rows are taken in blocks that stay in the processor's cache, yet are long enough to outweigh NumPy's cost per call.
BLOCK_ROWS = 2400
JACOBIAN_ROWS = 600
# Up to this many numbers are kept of the factors of the Jacobian; those of further blocks are worked out anew.
KEPT_CELLS = 8_000_000

Forward = tuple[Floats, list[Floats], list[Floats]]


class Jacobian(NamedTuple):
    """∂output/∂weight on some rows, in factors: a layer's entry is a neuron's delta times the signal it weighs."""

    deltas: list[Floats]
    signals: list[Floats]

    def rounded(self) -> "Jacobian":
        """In single precision, in which products run twice as fast."""
        parts: list[Any] = [[factor.astype(np.float32) for factor in factors] for factors in self]
        return Jacobian(*parts)

    def transposed(self, rows: slice = slice(None)) -> Floats:
        """Jᵀ itself, as (weights, rows)."""
        pairs = [
            (np.ascontiguousarray(d[:, rows]), np.ascontiguousarray(s[:, rows])) for d, s in zip(*self, strict=True)
        ]
        first = pairs[0][0]
        matrix, start = np.empty((sum(len(d) * len(s) for d, s in pairs), first.shape[1]), first.dtype), 0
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

    def forward(self, weights: Floats, signal: Floats) -> Forward:
        """The output, the signal into each layer, and each hidden layer's net input."""
        *hidden, last = self.layers(weights)
        signals, nets = [signal], []
        for layer, name in zip(hidden, self.activations, strict=True):
            nets.append(layer @ signals[-1])
            signals.append(as_signal(ACTIVATIONS[name].value(nets[-1])))
        return last[0] @ signals[-1], signals, nets

    def differentiate(
        self, weights: Floats, signal: Floats, factor: Floats, forward: Forward | None = None
    ) -> tuple[Floats, Jacobian]:
        """The output, and by back-propagation its Jacobian with each row multiplied by `factor`."""
        output, signals, nets = forward or self.forward(weights, signal)
        deltas = [factor[None, :]]
        for index, layer in reversed(list(enumerate(self.layers(weights)[1:]))):
            delta = np.dot(layer[:, :-1].T, deltas[0]) if len(layer) > 1 else layer[:, :-1].T * deltas[0]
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
        self.kept_blocks = 1 + KEPT_CELLS // (BLOCK_ROWS * sum(map(sum, architecture.shapes)))
        self._latest: tuple[Floats | None, dict[int, Forward]] = None, {}

    def __call__(self, weights: Floats) -> float:
        passes: dict[int, Forward] = {}

        def squares(index: int) -> Floats:
            signal, y, root = self.blocks[index]
            forward = self.architecture.forward(weights, signal)
            if index < self.kept_blocks:
                passes[index] = forward
            errors = (y - forward[0]) * root
            return errors @ errors

        self._latest = weights, passes
        return float(self.total(squares, range(len(self.blocks))))

    def differentiate(self, weights: Floats, index: int) -> tuple[Floats, Jacobian]:
        """The errors of one block, and their Jacobian. A step that is accepted has just had its forward pass."""
        (signal, y, root), (latest, passes) = self.blocks[index], self._latest
        forward = passes.pop(index, None) if latest is weights else None
        output, jacobian = self.architecture.differentiate(weights, signal, root, forward)
        return (y - output) * root, jacobian

    def total(self, function: Callable[[Any], Floats], parts: Sequence[Any]) -> Floats:
        """The sum of `function` over `parts`, added in their order whatever the threads."""
        return _total((self._spread if len(parts) > 1 else map)(function, parts))


class Linearisation:
    """The errors e = measured − output to first order about some weights. `gradient` is Jᵀe.

    The gradient decides where the iteration ends, and is always exact. The curvature only decides how fast it gets
    there, and may be worked out in `single` precision.
    """

    def __init__(self, error: SquaredError, weights: Floats, single: bool = False) -> None:
        self._error, self.weights, self.single = error, weights, single
        self._blocks = range(len(error.blocks))
        self._kept: dict[int, tuple[Floats, Jacobian]] = {}

        def gradient(index: int) -> Floats:
            errors, jacobian = error.differentiate(weights, index)
            if index < error.kept_blocks:
                self._kept[index] = errors, jacobian.rounded() if single else jacobian
            return jacobian.transposed_times(errors)

        self.gradient = error.total(gradient, self._blocks)

    def downhill(self, decay: float) -> Floats:
        """Half the negative gradient of the squared errors + decay · |weights|²."""
        return self.gradient - decay * self.weights if decay else self.gradient

    def whole(self) -> tuple[Floats, Jacobian]:
        """The errors and the Jacobian of all rows at once."""
        errors, parts = zip(*map(self._block, self._blocks), strict=True)
        factors = ([np.hstack(layer) for layer in zip(*blocks, strict=True)] for blocks in zip(*parts, strict=True))
        return np.concatenate(errors), Jacobian(*factors)

    def curvature(self, stride: int = 1, double: bool = False) -> Floats:
        """JᵀJ, or an estimate of it from every `stride`-th row. With `double`, the sums are in double precision."""
        span = JACOBIAN_ROWS * stride
        lengths = [len(y) for _, y, _ in self._error.blocks]
        parts = [(i, slice(start, start + span, stride)) for i in self._blocks for start in range(0, lengths[i], span)]

        def product(part: tuple[int, slice]) -> Floats:
            transposed = self._block(part[0])[1].transposed(part[1])
            transposed = transposed.astype(float, copy=False) if double else transposed
            return transposed @ transposed.T

        total = self._error.total(product, parts)
        if stride > 1:
            total *= self._error.rows / sum(-(-length // stride) for length in lengths)
        return total

    def curvature_times(self, vector: Floats) -> Floats:
        """JᵀJ v on all rows. It costs in step with the weights, where JᵀJ itself costs their square."""
        layers = self._error.architecture.layers(vector.astype(np.float32) if self.single else vector)

        def product(index: int) -> Floats:
            jacobian = self._block(index)[1]
            return jacobian.transposed_times(jacobian.times(layers))

        return self._error.total(product, self._blocks)

    def _block(self, index: int) -> tuple[Floats, Jacobian]:
        if index in self._kept:
            return self._kept[index]
        errors, jacobian = self._error.differentiate(self.weights, index)
        return errors, jacobian.rounded() if self.single else jacobian


def _total(parts: Iterable[Floats]) -> Floats:
    remaining = iter(parts)
    total = next(remaining)
    for part in remaining:
        total += part
    return total
