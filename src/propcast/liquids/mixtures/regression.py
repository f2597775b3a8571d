"""How far measurements move curves: Bayesian regression on the parameters, with Student-t errors."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from propcast.arrays import Floats, Indices
from propcast.learn.student import student_weight

DEGREES_OF_FREEDOM = 4
MOST_STEPS, LONGEST_STEP, NUDGE = 12, 0.7, 1e-6


@dataclass(frozen=True)
class Departure:
    """`coefficients` and their standard `errors` by column and parameter, and what the curves leave of each point."""

    coefficients: Floats
    errors: Floats
    residual: Floats


def lab_offsets(lab: Indices, shares: Floats, spread: float) -> Floats:
    """Columns that let each laboratory's sample of each component be off by about `spread` in ln y.

    One with far fewer points than the most thorough may be off by up to twice that.
    """
    members = lab == np.unique(lab)[:, None]
    points = members.sum(axis=1, keepdims=True)
    return ((spread * members * np.sqrt(points.max() / points).clip(None, 2))[:, None] * shares).reshape(-1, len(lab))


def fit_departure(
    curve_of: Callable[[Floats], Callable[[Floats, Floats], Floats]],
    base: Floats,
    design: Floats,
    prior: Floats,
    T: Floats,
    P: Floats,
    y: Floats,
    noise: float,
    offsets: Floats,
) -> Departure:
    """The most probable coefficients c, where point n lies on `curve_of(base[:, n] + c.T @ design[:, n])`.

    Each coefficient has a normal prior with the standard deviation `prior[column, parameter]`, and each row of
    `offsets` adds to ln y with a standard normal weight. Gauss–Newton steps alternate with reweighting. The errors'
    scale is the larger of `noise` and what the residuals show, once two steps have brought the curve to the points.
    """
    size = prior.size
    nudges = NUDGE * np.eye(5, 4, -1).T[:, :, None]
    columns = np.empty((size + len(offsets), len(y)))
    columns[size:] = offsets
    whitened = np.zeros(len(columns))
    for step in range(MOST_STEPS):
        parameters = base + (whitened[:size].reshape(prior.shape) * prior).T @ design
        values = curve_of(parameters[:, None] + nudges)(T, P)
        columns[:size] = (design[:, None] * prior[:, :, None] * (values[1:] - values[0]) / NUDGE).reshape(size, -1)
        residual = y - values[0] - whitened[size:] @ offsets
        scale = max(noise, 1.5 * float(np.median(np.abs(residual))))
        weights = student_weight(residual / scale, DEGREES_OF_FREEDOM) / (scale if step > 1 else noise) ** 2
        weighted = columns * weights
        precision = weighted @ columns.T + np.eye(len(columns))
        change = np.linalg.solve(precision, weighted @ residual - whitened)
        bending = np.abs((change[:size].reshape(prior.shape) * prior).T[1:] @ design).max()
        whitened += change * LONGEST_STEP / max(bending, LONGEST_STEP)
        if step > 1 and np.abs(change @ columns).max() < noise / 2:
            break
    coefficients = whitened[:size].reshape(prior.shape) * prior
    # Several columns are nearly alike, so only the errors of a single one are worth an inverse.
    errors = prior * np.sqrt(np.linalg.inv(precision).diagonal()[:size]) if len(design) == 1 else prior
    return Departure(coefficients, errors, y - curve_of(base + coefficients.T @ design)(T, P))
