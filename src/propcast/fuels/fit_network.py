"""Training the network: its correction by least absolute error, and its half-width by quantile regression."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from propcast.arrays import Floats
from propcast.fuels.network import Network
from propcast.learn.adam import Adam

KNOTS = (0.005, 0.03, *np.arange(1, 10) / 10, 0.97, 0.995)  # quantiles of each feature
CLASS_RAMPS = ((0.0, 0.7), (1.0, 2.0))  # from impossible to likely, and from sure to named
UNITS = 63
STEPS = 800
BATCH = 768
RATE = 0.006
DECAY = 3e-3
DROPOUT = 0.3
SMOOTH = 0.05  # MJ/kg; the loss is quadratic within this error
TREND_PENALTY = 0.8
WIDTH_DECAY = {"feature": 0.1, "class": 0.001}
WIDTH_SMOOTH = 0.15  # of the step in the gradient of the quantile loss, in the logarithm


class Trend(NamedTuple):
    """The features of some analyses and of slightly richer ones, and the least that the correction may change."""

    poorer: Floats
    richer: Floats
    least_change: Floats


def untrained(features: Floats, narrowest: Sequence[float]) -> Network:
    """A network with weights of 0, and ramps between the quantiles of each feature, none under its `narrowest`.

    The remaining features are the classes, which get the CLASS_RAMPS.
    """
    ramps = []
    for column, least in enumerate(narrowest):
        start, *knots = np.quantile(features[column], KNOTS)
        for end in knots:
            if end - start > least:
                ramps.append((column, start, end))
                start = end
    ramps += [(column, *span) for column in range(len(narrowest), len(features)) for span in CLASS_RAMPS]
    columns, starts, ends = map(np.array, zip(*ramps, strict=True))
    return Network(columns, starts, ends, np.zeros((len(ramps), UNITS + 1)), np.zeros(UNITS + 1), np.zeros(UNITS))


def fit_correction(network: Network, features: Floats, errors: Floats, weights: Floats, trend: Trend) -> Network:
    """Fit the formula's `errors`, with dropout and weight decay, under a penalty that keeps the `trend`."""
    random, centre, pairs = np.random.default_rng(0), network.ramps(features).mean(axis=0), BATCH // 4
    ramps, poorer, richer = (
        _inputs(network, rows, centre).astype(np.float32) for rows in (features, trend.poorer, trend.richer)
    )
    shapes = {"hidden": (len(centre) + 1, UNITS), "output": (UNITS,)}
    fitted: dict[str, NDArray[Any]] = {k: random.normal(0, 0.1, s).astype(np.float32) for k, s in shapes.items()}
    adam = Adam(fitted, beta2=0.99)
    kept = (random.random((8 * BATCH, UNITS)) > DROPOUT).astype(np.float32) / np.float32(1 - DROPOUT)
    for step, rows in enumerate(random.choice(len(errors), (STEPS, BATCH), p=weights / weights.sum())):
        paired = random.integers(len(poorer), size=pairs)
        inputs = np.vstack([ramps[rows], poorer[paired], richer[paired]])
        units = inputs @ fitted["hidden"]
        active = (units > 0).astype(np.float32)
        active[:BATCH] *= kept[random.integers(len(kept), size=BATCH)]
        units *= active
        found, low, high = np.split(units @ fitted["output"], [BATCH, BATCH + pairs])
        too_flat = TREND_PENALTY * (high - low < trend.least_change[paired]) / pairs
        by_output = np.r_[((found - errors[rows]) / SMOOTH).clip(-1, 1) / BATCH, too_flat, -too_flat].astype(np.float32)
        gradients = {"hidden": inputs.T @ (by_output[:, None] * active) * fitted["output"], "output": by_output @ units}
        adam.step({name: g + DECAY * fitted[name] for name, g in gradients.items()}, RATE * (1 - step / STEPS))
    # Weights that decayed to almost nothing would slow every prediction, as subnormal numbers do.
    hidden, output = (fitted[name].astype(float).round(7) for name in shapes)
    return _with_units(network, np.s_[:-1], hidden, centre)._replace(output=output)


def fit_half_width(
    network: Network, features: Floats, classes: int, errors: Floats, weights: Floats, levels: Floats
) -> Network:
    """Fit a quantile, at each row's level, of the logarithm of held-out absolute `errors`.

    The last features are the probabilities of the `classes`.
    """
    centre = network.ramps(features).mean(axis=0)
    inputs, targets = _inputs(network, features, centre).astype(np.float32), np.log(errors + 1e-3)
    inputs[np.abs(inputs) < 1e-6] = 0  # Adam would blow up the rounding errors of a ramp that is constant here
    of_class = network.column >= len(features) - classes
    decay = np.append(np.where(of_class, WIDTH_DECAY["class"], WIDTH_DECAY["feature"]), 0)
    slopes, steps = np.zeros(inputs.shape[1], dtype=np.float32), STEPS // 4
    adam = Adam({"slopes": slopes}, beta2=0.9)
    for step in range(steps):
        inside = 0.5 + 0.5 * np.tanh((inputs @ slopes - targets) / WIDTH_SMOOTH)
        gradient = (weights / weights.sum() * (inside - levels)).astype(np.float32) @ inputs
        adam.step({"slopes": gradient + decay * slopes}, 0.04 * (1 - step / steps))
    return _with_units(network, np.s_[-1:], slopes[:, None].astype(float), centre)


def _inputs(network: Network, features: Floats, centre: Floats) -> Floats:
    """The ramps less their means, which are quicker to fit, and a 1 for the bias."""
    return np.c_[network.ramps(features) - centre, np.ones(features.shape[1])]


def _with_units(network: Network, units: slice, fitted: Floats, centre: Floats) -> Network:
    """The network with some units replaced by ones that were fitted to `_inputs`."""
    weights, bias = network.weights.copy(), network.bias.copy()
    weights[:, units], bias[units] = fitted[:-1], fitted[-1] - centre @ fitted[:-1]
    return network._replace(weights=weights, bias=bias)
