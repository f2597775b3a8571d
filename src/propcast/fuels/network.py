"""A small network over clipped ramps. Beyond its last knots it is constant, so it cannot drift as plain ones do."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from propcast.arrays import Floats

CACHED_ROWS = 512  # so many rows of ramps stay in the processor's cache


class Ramps(NamedTuple):
    """Ramp i rises from −½ to ½ as feature `column[i]` goes from `start[i]` to `end[i]`."""

    column: NDArray[np.int64]
    start: Floats
    end: Floats

    def __call__(self, features: Floats) -> Floats:
        ramps = features.T[self.column]
        ramps -= ((self.start + self.end) / 2)[:, None]
        ramps *= (1 / (self.end - self.start))[:, None]
        return ramps.clip(-0.5, 0.5, out=ramps).T


class Network(NamedTuple):
    """Ramps, one hidden layer of rectified linear units, and linear outputs."""

    column: NDArray[np.int64]
    start: Floats
    end: Floats
    hidden_weights: Floats
    hidden_bias: Floats
    output_weights: Floats
    output_bias: Floats

    def __call__(self, features: Floats) -> Floats:
        ramps = Ramps(self.column, self.start, self.end)
        outputs = np.empty((len(features), len(self.output_bias)))
        for first in range(0, len(features), CACHED_ROWS):
            rows = slice(first, first + CACHED_ROWS)
            hidden = ramps(features[rows]) @ self.hidden_weights + self.hidden_bias
            outputs[rows] = hidden.clip(0, out=hidden) @ self.output_weights
        return outputs + self.output_bias
