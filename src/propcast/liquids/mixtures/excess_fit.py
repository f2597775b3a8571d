"""Fitting the Gaussian processes of `excess`: settings by marginal likelihood, then weights by one large solve.

Errors have heavy tails: the variance of each series is scaled as under Student's t, so a slip moves little else.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy.linalg import cho_factor, cho_solve, lapack

from propcast.arrays import Floats
from propcast.learn.adam import Adam
from propcast.liquids.mixtures.covariance import Covariance, Settings, first_settings, summing
from propcast.liquids.mixtures.excess import MOVED, Excess, Profiles
from propcast.liquids.mixtures.knots import Knots

STEPS, STEP_KNOTS, RATE = 36, 1800, 0.14  # of Adam
MOST_KNOTS, ROUNDS = 7000, 2  # of the last solve, and of reweighting it
FIRST_SHARE = 0.2  # of a departure's square, counted as error at first
DEGREES_OF_FREEDOM = 3
RELEVANCE_PRECISION, SETTING_PRECISION = 0.6, 2.0  # of their priors
SLOPE_NOISE = 3.0  # times the level's, beside the same signal


class Noise:
    """The errors' covariance, whose entries (i, j) are those within a series. `doubt` scales each series' variance."""

    def __init__(self, settings: Settings, knots: Knots, doubt: Floats) -> None:
        members = summing(knots.series, len(doubt))
        self.i, self.j = i, j = (members.T @ members).nonzero()
        self.series, self.grade = knots.series[i], knots.grade[i]
        shared = np.column_stack([knots.mixed[i] * knots.mixed[j], i == j])
        self.parts = (doubt[self.series, None] * np.exp(settings["noise"])[self.grade] * shared).astype(np.float32)
        self.entries = self.parts.sum(axis=1)

    def added_to(self, matrix: Floats, variance: Floats) -> Floats:
        total = matrix.copy()
        total[self.i, self.j] += self.entries + (self.i == self.j) * variance[self.i]
        return total

    def doubted(self, doubt: Floats, alpha: Floats, inverse: Floats | None = None) -> Floats:
        """The next `doubt`: the squares of a series' errors against their degrees of freedom, with a prior of 1.

        Without the covariance's `inverse`, each knot counts for half a degree.
        """
        squares = np.bincount(self.series, alpha[self.i] * alpha[self.j] * self.entries, len(doubt))
        freedom = (self.i == self.j) / 2 if inverse is None else inverse[self.i, self.j] * self.entries
        freedom = np.bincount(self.series, freedom, len(doubt))
        return np.where(freedom > 0, (DEGREES_OF_FREEDOM + doubt * squares) / (DEGREES_OF_FREEDOM + freedom), doubt)


def first_doubt(settings: Settings, knots: Knots, y: Floats) -> Floats:
    """At first a part of every departure counts as error, so that slips which resemble each other cannot prevail."""
    usual = np.exp(settings["noise"]).sum(axis=1)[knots.grade]
    squares, counts = (np.bincount(knots.series, weights, knots.series_count) for weights in (y**2 / usual, None))
    return 1 + FIRST_SHARE * squares / np.where(counts, counts, np.nan)


def likelihood_gradient(settings: Settings, profiles: Profiles, knots: Knots, unit: float, doubt: Floats) -> Settings:
    """The gradient of −ln likelihood of the knots' levels. It also brings `doubt` up to date."""
    covariance, noise = Covariance(settings, profiles, knots), Noise(settings, knots, doubt)
    factor, _ = _factored(noise.added_to(covariance.matrix, knots.variance[:, 0] / unit**2))
    inverse = np.tril(lapack.spotri(factor, lower=True)[0])
    inverse += np.tril(inverse, -1).T
    alpha = inverse @ (knots.departure[:, 0] / unit).astype(np.float32)
    by_matrix = np.ascontiguousarray(inverse - np.outer(alpha, alpha)) / 2
    by_noise = summing(noise.grade, len(settings["noise"])) @ (noise.parts * by_matrix[noise.i, noise.j, None])
    doubt[:] = noise.doubted(doubt, alpha, inverse)
    return covariance.gradient(by_matrix) | {"noise": by_noise}


def learned_settings(profiles: Profiles, knots: Knots, unit: float, seed: int) -> Settings:
    """The most probable settings, by Adam on samples of the knots. `unit` is the rule's usual excess.

    They include the `doubt` of each series, which is NaN for one that has no knots here.
    """
    settings, first = (first_settings(profiles.inputs.shape[1]) for _ in range(2))
    random, doubt = np.random.default_rng(seed), first_doubt(settings, knots, knots.departure[:, 0] / unit)
    adam = Adam(settings, beta1=0.7, beta2=0.95)
    for step in range(STEPS):
        gradient = likelihood_gradient(settings, profiles, knots.sample(STEP_KNOTS, random), unit, doubt)
        for name in gradient:
            precision = RELEVANCE_PRECISION if name == "relevance" else SETTING_PRECISION
            gradient[name] += precision * (settings[name] - first[name])
        adam.step(gradient, RATE * min(1, 2 * (1 - step / STEPS)))
    return settings | {"doubt": np.log(doubt)}


def mean_settings(found: Sequence[Settings]) -> Settings:
    return {name: np.ma.masked_invalid([each[name] for each in found]).mean(axis=0).data for name in found[0]}


def fit_excess(settings: Settings, profiles: Profiles, knots: Knots, unit: float) -> Excess:
    """Slopes share the levels' covariance, in the ratio of the sizes of their departures."""
    knots = knots.sample(MOST_KNOTS, np.random.default_rng(0))
    covariance = Covariance(settings, profiles, knots)
    alpha: Any = np.zeros((len(knots), MOVED), np.float32)
    alpha[:, 0] = _weights(settings, covariance.matrix, knots, 0, unit, np.exp(settings["doubt"]))
    if (sloped := np.isfinite(knots.variance[:, 1])).any():
        knots, matrix = knots[sloped], covariance.matrix[sloped][:, sloped]
        level, slope = np.abs(knots.departure).mean(axis=0)
        noisier, unit = settings | {"noise": settings["noise"] + np.log(SLOPE_NOISE)}, unit * slope / level
        alpha[sloped, 1] = _weights(
            noisier, matrix, knots, 1, unit, first_doubt(noisier, knots, knots.departure[:, 1] / unit)
        )
    return covariance.excess(settings, alpha)


def _weights(settings: Settings, matrix: Floats, knots: Knots, parameter: int, unit: float, doubt: Floats) -> Floats:
    y, variance = knots.departure[:, parameter].astype(np.float32), knots.variance[:, parameter] / unit**2
    for _ in range(ROUNDS):
        noise = Noise(settings, knots, doubt)
        alpha = cho_solve(_factored(noise.added_to(matrix, variance)), y, check_finite=False)
        doubt = noise.doubted(doubt, alpha / unit)
    return alpha


def _factored(symmetric: Floats) -> tuple[Floats, bool]:
    return cho_factor(symmetric.T, lower=True, overwrite_a=True, check_finite=False)
