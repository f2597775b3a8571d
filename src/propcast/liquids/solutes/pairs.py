"""The posterior of each pair's isotherm, given its points: Gauss–Newton steps with heavy-tailed errors.

Each laboratory's series follows parameters of its own, which scatter about the pair's with the covariance D. A series
whose points carry the information A therefore gives the pair (I + AD)⁻¹A, however many points it has. Points and
series that stray lose weight as under Student's t. The isotherm leaves out the heat capacity of solution, so D is wider
for a series far from the reference temperature.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from propcast.arrays import Floats, Indices, Mask
from propcast.learn.student import student_weight
from propcast.liquids.solutes.solute import Solute
from propcast.physics.isotherm import HEAT, HIGHEST, LEVEL, LOWEST, PARAMETERS, T_REFERENCE, Exposure, uptake
from propcast.physics.solubility import Law

_IDENTITY = np.eye(len(PARAMETERS))
_LONGEST_STEP = np.array([1.5, 3.0, 0.3, 0.5, 0.5, 1.0, 4.0, 0.2])


class Noise(NamedTuple):
    """The scatter in ln m of a point, of each parameter between laboratories, and Student's degrees of freedom."""

    point: float = 0.03
    lab: tuple[float, ...] = (0.07, 0.4, 0.05, 0.1, 0.06, 0.2, 1.0, 0.03)
    freedom: float = 3.0

    @property
    def variance(self) -> float:
        """That of a new laboratory's point about the true ln m."""
        return self.point**2 + self.lab[0] ** 2


@dataclass(frozen=True, eq=False)
class Points:
    """Measured `uptake`, ln(m/a), sorted by series. Series are numbered from 0, and `pair` gives each one's pair.

    A point that is of another composition than its pair has its parameters moved by `shift`. `curvature` is the
    likely size of the excess heat capacity of solution, over R. Series that are `set_aside` have no say.
    """

    exposure: Exposure
    uptake: Floats
    series: Indices
    pair: Indices
    shift: Floats | float = 0.0
    curvature: float = 0.0
    set_aside: Mask | bool = False


class Posterior(NamedTuple):
    """The parameters of each pair and their covariance, and each point's distance from its series in its scatter."""

    parameters: Floats
    covariance: Floats
    stray: Floats


def observed(solute: Solute, law: Law, T: Floats, P: Floats, value: Floats) -> tuple[Exposure, Floats]:
    """The exposure and the uptake that measured values of a property stand for."""
    exposure = solute.exposure(T, P * (law is Law.ISOTHERM))
    if law is Law.ISOTHERM:
        return exposure, np.log(value / (1 - value) / exposure.activity)
    return exposure, (exposure.log_reference if law is Law.HENRY else 0) - np.log(value)


def logarithm(law: Law, uptake: Floats, exposure: Exposure) -> tuple[Floats, Floats]:
    """The inverse of `observed`: ln x, ln H or ln γ, and the size of its slope against the uptake."""
    if law is not Law.ISOTHERM:
        return (exposure.log_reference if law is Law.HENRY else 0) - uptake, np.ones(len(uptake))
    loading = exposure.activity * np.exp(uptake)
    with np.errstate(divide="ignore"):  # nothing dissolves at zero pressure
        return np.log(loading / (1 + loading)), 1 / (1 + loading)


def is_measurable(solute: Solute, law: Law, T: Floats, P: Floats) -> Mask:
    """Whether the model has a value to set beside a point. Vapour pressures are good to about 2 %."""
    saturation = solute.saturation(T)
    return 1.02 * saturation >= P if law is Law.ISOTHERM else (law is Law.ACTIVITY) | ~np.isnan(saturation)


def posterior(
    points: Points, mean: Floats, covariance: Floats, noise: Noise, start: Floats | None = None, steps: int = 12
) -> Posterior:
    """Each pair's isotherm, from a normal prior for each. `start` is a better first guess than the prior's mean."""
    series, pair = points.series, points.pair
    starts, count = np.flatnonzero(np.diff(series, prepend=-1)), np.bincount(series)
    precision, parameters = np.linalg.inv(covariance), (mean if start is None else start).clip(LOWEST, HIGHEST)
    coldness = np.add.reduceat(T_REFERENCE / points.exposure.T - 1, starts) / count
    lab_variance = np.tile(np.square(noise.lab), (len(pair), 1))
    lab_variance[:, [LEVEL, HEAT]] += (points.curvature * np.column_stack([coldness**2 / 2, coldness])) ** 2
    # An error in x counts for more in ln m as x nears 1.
    spread = np.sqrt(1 + points.exposure.activity * np.exp(points.uptake))
    counts = ~np.broadcast_to(points.set_aside, len(pair))[series]
    own, stray = np.zeros((len(pair), len(PARAMETERS))), np.zeros(len(series))
    scatter, trust = np.full(len(pair), 3 * noise.point), np.ones(len(pair))
    for step in range(steps):
        value, gradient = uptake(parameters[pair[series]] + points.shift, points.exposure)
        residual = points.uptake - value
        weight = student_weight(stray, noise.freedom) / (scatter[series] * spread) ** 2
        weighted = gradient * (weight * counts)[:, None]
        information = np.add.reduceat(weighted[:, :, None] * gradient[:, None, :], starts)
        D = lab_variance / trust[:, None]
        pull = np.add.reduceat(weighted * residual[:, None], starts)[:, :, None]
        shrunk = np.linalg.solve(_IDENTITY + information * D[:, None, :], np.concatenate([information, pull], axis=2))
        total = np.concatenate([precision, precision @ (mean - parameters)[:, :, None]], axis=2)
        np.add.at(total, pair, shrunk)
        move = np.linalg.solve(total[:, :, :-1], total[:, :, -1:])[:, :, 0]
        own = D * (shrunk[:, :, -1] - np.matvec(shrunk[:, :, :-1], move[pair]))
        left = (residual - np.vecdot(gradient, (move[pair] + own)[series])) / spread
        squares = np.add.reduceat(student_weight(stray, noise.freedom) * left**2, starts)
        scatter = np.sqrt((squares + 3 * noise.point**2) / (count + 2)).clip(noise.point / 2, None)
        stray = left / scatter[series]
        if step:
            trust = student_weight(np.sqrt((own**2 / lab_variance).sum(axis=1)), noise.freedom).clip(None, 1)
        move /= np.maximum(np.abs(move / _LONGEST_STEP).max(axis=1, keepdims=True), 1)
        parameters = (parameters + move).clip(LOWEST, HIGHEST)
    return Posterior(parameters, np.linalg.inv(total[:, :, :-1]), stray)
