"""Training the small network to mimic given outputs, under a penalty that keeps its trends physical."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from propcast.arrays import Floats
from propcast.fuels.network import Network, Ramps

RAMPS = 8
HIDDEN = 64
EPOCHS = 32
BATCH = 256
LEARNING_RATE = 0.006
DECAY = 5e-5
PENALTY = 1.5


def quantile_ramps(features: Floats) -> Ramps:
    """Ramps between quantiles of each feature, none so steep that rounding an input would show."""
    ramps = []
    for column, values in enumerate(features.T):
        start, *knots = np.quantile(values, np.linspace(0, 1, RAMPS + 1).clip(0.01, 0.99))
        for end in knots:
            if end - start > 0.2 * values.std():
                ramps.append((column, start, end))
                start = end
    return Ramps(*map(np.array, zip(*ramps, strict=True)))


def mimic(ramps: Ramps, features: Floats, targets: Floats, richer: Floats, least_rise: Floats) -> Network:
    """Least squares by Adam (Kingma and Ba, 2015), with a learning rate that falls to zero.

    From each row of `features` to that of `richer`, the first output is penalised for rising by less than `least_rise`.
    """
    random = np.random.default_rng(0)
    pairs: NDArray[Any] = np.stack([ramps(features), ramps(richer)], axis=1).astype(np.float32)
    shapes = [(pairs.shape[2], HIDDEN), (HIDDEN,), (HIDDEN, targets.shape[1]), (targets.shape[1],)]
    weights: list[NDArray[Any]] = [random.normal(0, 0.1, shape).astype(np.float32) for shape in shapes]
    means, squares = ([np.zeros_like(weight) for weight in weights] for _ in range(2))
    batches = [b for _ in range(EPOCHS) for b in np.array_split(random.permutation(len(pairs)), len(pairs) // BATCH)]
    for step, rows in enumerate(batches):
        gradients = _gradients(weights, pairs[rows], targets[rows], least_rise[rows])
        for weight, gradient, mean, square in zip(weights, gradients, means, squares, strict=True):
            gradient += DECAY * weight
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient**2 - square)
            weight -= LEARNING_RATE * (1 - step / len(batches)) * mean / (np.sqrt(square) + 1e-8)
    # Weights that decayed to almost nothing would slow every prediction, as subnormal numbers do.
    return Network(*ramps, *(weight.astype(float).round(7) for weight in weights))


def _gradients(weights: list[Floats], pairs: Floats, targets: Floats, least_rise: Floats) -> list[Floats]:
    inputs = pairs.reshape(2 * len(pairs), -1)
    hidden = np.maximum(inputs @ weights[0] + weights[1], 0)
    outputs = (hidden @ weights[2] + weights[3]).reshape(len(pairs), 2, -1)
    by_output = np.zeros_like(outputs)
    by_output[:, 0] = outputs[:, 0] - targets
    too_flat = outputs[:, 1, 0] - outputs[:, 0, 0] < least_rise
    by_output[too_flat, :, 0] += (PENALTY, -PENALTY)
    by_output = by_output.reshape(len(inputs), -1) / len(pairs)
    by_hidden = (by_output @ weights[2].T) * (hidden > 0)
    return [inputs.T @ by_hidden, by_hidden.sum(axis=0), hidden.T @ by_output, by_output.sum(axis=0)]
