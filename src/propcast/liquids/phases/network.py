"""Small networks that give numbers to a component, or to a component in the company of another.

Every weight has a leading axis, with one matrix for each member of an ensemble, and so has every result. The same code
runs on NumPy arrays to predict and on PyTorch tensors to train.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from propcast.arrays import Floats, Indices

Inputs = NDArray[np.floating[Any]]

FARTHEST = 5.0  # standard deviations; inputs beyond it are cut back
_PAIRS_AT_ONCE = 512


def layers(inputs: int, hidden: int, outputs: int, contact: int = 0) -> dict[str, tuple[int, int]]:
    """The shape of each matrix. A network with no `contact` layer is for single components."""
    own = {"input": (inputs, hidden), "input bias": (1, hidden), "own": (hidden, outputs), "own bias": (1, outputs)}
    paired = {"roles": (hidden, 4 * contact), "roles bias": (1, 4 * contact), "pair": (contact, outputs)}
    return own | paired if contact else own


@dataclass(frozen=True, eq=False)
class Network:
    """`weights` are those of `layers`, and "standard": the mean and the spread of each input."""

    weights: Mapping[str, Any]

    def standardised(self, inputs: Inputs) -> Floats:
        mean, spread = self.weights["standard"]
        return ((inputs - mean) / spread).clip(-FARTHEST, FARTHEST).astype(np.float32)

    def hidden(self, standardised: Any) -> Any:
        return (standardised @ self.weights["input"] + self.weights["input bias"]).clip(0, None)

    def own(self, hidden: Any) -> Any:
        """The part of the outputs that depends on one component alone."""
        return hidden @ self.weights["own"] + self.weights["own bias"]

    def roles(self, hidden: Any) -> Any:
        """Four vectors for each component: a term and a factor as the first of a pair, and the same as the second."""
        return hidden @ self.weights["roles"] + self.weights["roles bias"]

    def paired(self, first: Any, second: Any) -> Any:
        """The part that depends on both, from the first half of the first's roles and the rest of the second's."""
        size = first.shape[-1] // 2
        contact = first[..., :size] + second[..., :size] + first[..., size:] * second[..., size:]
        return contact.clip(0, None) @ self.weights["pair"]

    def of_components(self, inputs: Inputs) -> Floats:
        """The outputs by member, component and output."""
        return self.own(self.hidden(self.standardised(inputs)))

    def of_pairs(self, inputs: Inputs, first: Indices, second: Indices) -> Floats:
        """The outputs by member, pair and output, for pairs of the rows of `inputs`."""
        hidden = self.hidden(self.standardised(inputs))
        as_first, as_second = map(np.ascontiguousarray, np.split(self.roles(hidden), 2, axis=-1))
        outputs = self.own(hidden).take(first, axis=1)
        for start in range(0, len(first), _PAIRS_AT_ONCE):
            part = slice(start, start + _PAIRS_AT_ONCE)
            outputs[:, part] += self.paired(as_first.take(first[part], axis=1), as_second.take(second[part], axis=1))
        return outputs
