"""Water's first per cent in a mixture, and its anomalies, such as its greatest density at 4 °C."""

from typing import Any

import numpy as np

from propcast.arrays import Floats

T_RANGE, T_MIDDLE, T_STEP, P_STEP = (263.0, 374.0), 313.15, 50.0, 200.0
TERMS = 7
PRIOR = np.array([100, 100, 10, 2, 0.5, 30, 30])  # of each coefficient, in errors of one point
FIRST_WATER = 0.1  # the volume fraction that has half the effect
ONSET = 0.4  # the volume fraction of water below which a mixture has none of them


def anomaly(c: Any, T: Any, P: Any, smaller: Any = np.minimum, larger: Any = np.maximum) -> Any:
    """What is added to ln y of pure water: a polynomial with the coefficients c, which levels off beyond the data."""
    t, p = (smaller(larger(T, T_RANGE[0]), T_RANGE[1]) - T_MIDDLE) / T_STEP, P / (P + P_STEP)
    return c[0] + t * (c[1] + t * (c[2] + t * (c[3] + t * c[4]))) + p * (c[5] + t * c[6])


def anomaly_share(water: Floats) -> Floats:
    """How much of that a mixture has, from its volume fraction of water."""
    return (np.maximum(water - ONSET, 0) / (1 - ONSET)) ** 2


def fit_anomaly(T: Floats, P: Floats, residual: Floats, noise: float) -> Floats:
    """The coefficients that follow what water's curve leaves of its measurements, by least absolute deviations."""
    columns = anomaly(np.eye(TERMS)[:, :, None], T, P)
    coefficients, trust = np.zeros(TERMS), 1 / (1 + P)  # so that what is missed under pressure spares the rest
    for _ in range(50):
        weighted = trust * columns / (noise * np.maximum(np.abs(residual - coefficients @ columns), noise / 10))
        coefficients = np.linalg.solve(weighted @ columns.T + np.diag(PRIOR**-2) / noise**2, weighted @ residual)
    return coefficients


def first_water(water: Any, first: Any, second: Any) -> Any:
    """A shape of excess, in volume fractions, for what the first few per cent of water do to a pair of components."""
    return 4 * first * second * water / (FIRST_WATER + water)
