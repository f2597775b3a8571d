"""A network's errors and their analytic Jacobian, as functions of one flat vector of weights."""

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from propcast.learn.predictors import ACTIVATIONS, Floats, Network

# The Jacobian is only ever held a block of rows at a time. A block stays in the processor's cache between being
# written and being multiplied, and is long enough to outweigh NumPy's cost per call.
BLOCK_ROWS = 1200


class Architecture:
    """Layer sizes and activations. In the flat vector each layer is a (neurons, inputs + 1) matrix, bias last.

    Signals are laid out as (neurons, rows), so that every product below runs along contiguous memory.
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
        """The output for (inputs, rows), with what enters each layer and each hidden layer's net input."""
        *hidden, last = self.layers(weights)
        signals, nets = [signal], []
        for layer, name in zip(hidden, self.activations, strict=True):
            net = layer[:, :-1] @ signals[-1]
            net += layer[:, -1:]
            nets.append(net)
            signals.append(ACTIVATIONS[name].value(net))
        return last[0, :-1] @ signals[-1] + last[0, -1], signals, nets

    def differentiate(self, weights: Floats, signal: Floats, factor: Floats, out: Floats) -> Floats:
        """Write `factor` × ∂output/∂weight into `out`, which is (weights, rows), and return the output."""
        output, signals, nets = self.forward(weights, signal)
        layers = self.layers(weights)
        delta = factor[None, :]
        for index in reversed(range(len(layers))):
            block = out[self.spans[index]].reshape(*self.shapes[index], -1)
            np.multiply(delta[:, None, :], signals[index], out=block[:, :-1])
            block[:, -1] = delta
            if index:
                delta = layers[index][:, :-1].T @ delta
                delta *= ACTIVATIONS[self.activations[index - 1]].slope(nets[index - 1], signals[index])
        return output


class SquaredError:
    """The weighted sum of squared errors on some rows. `spread` maps over their blocks, perhaps on threads."""

    def __init__(
        self,
        architecture: Architecture,
        X: Floats,
        y: Floats,
        sample_weights: Floats,
        spread: Callable[..., Iterator[Any]] = map,
    ) -> None:
        self.architecture, self.rows = architecture, len(y)
        count = -(-len(y) // BLOCK_ROWS)
        inputs = [np.ascontiguousarray(block.T) for block in np.array_split(X, count)]
        roots = np.array_split(np.sqrt(sample_weights), count)
        self._blocks = list(zip(inputs, np.array_split(y, count), roots, strict=True))
        self._spread = spread if count > 1 else map

    def __call__(self, weights: Floats) -> float:
        total = 0.0
        for signal, y, root in self._blocks:
            errors = (y - self.architecture.forward(weights, signal)[0]) * root
            total += errors @ errors
        return float(total)

    def normal_equations(self, weights: Floats) -> tuple[Floats, Floats]:
        """JᵀJ and Jᵀe, for errors e = measured − output."""

        def product(block: tuple[Floats, Floats, Floats]) -> Floats:
            signal, y, root = block
            # With the errors as one more row, a single symmetric product gives both results.
            stacked = np.empty((len(weights) + 1, len(y)))
            stacked[-1] = (y - self.architecture.differentiate(weights, signal, root, stacked)) * root
            return stacked @ stacked.T

        products = self._spread(product, self._blocks)
        total = next(products)
        for part in products:
            total += part
        return total[:-1, :-1], total[-1, :-1]
