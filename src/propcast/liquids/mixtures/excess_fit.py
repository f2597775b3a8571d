"""Fitting the Gaussian processes of `excess`: settings by marginal likelihood, then weights by one large solve.

Errors have heavy tails: the variance of each series is scaled as under Student's t, so a slip moves little else.
"""

from collections.abc import Sequence

import numpy as np
from scipy.linalg import cho_factor, cho_solve, lapack
from scipy.sparse import csr_array

from propcast.arrays import Floats, Indices
from propcast.learn.adam import Adam
from propcast.learn.distances import distances
from propcast.learn.gaussian_process import matern
from propcast.liquids.mixtures.excess import DOUBTS, KINDS, MOVED, Excess, Profiles
from propcast.liquids.mixtures.knots import Knots

Settings = dict[str, Floats]  # logarithms

STEPS, STEP_KNOTS, RATE = 36, 1800, 0.14
MOST_KNOTS, ROUNDS, FIRST_SHARE = 7000, 2, 0.2
DEGREES_OF_FREEDOM = 3
RELEVANCE_PRECISION, SETTING_PRECISION = 0.6, 2.0  # of their priors
SLOPE_NOISE = 3.0  # times the level's, beside the same signal


def first_settings(inputs: int) -> Settings:
    """Variances are in squares of the rule's usual excess."""
    settings = {
        "scale": [0.11],
        "relevance": np.ones(inputs),
        "likeness": [0.07, 0.06],  # the kernel's constant and nugget
        "shapes": [0.7, 0.7, 0.4, 0.2, 0.1, 0.25],
        "pair": [0.08, 0.06, 0.15],  # the same pair turned round; a pair's own part; the part that goes with the gap
        "kinds": np.tile([1, 1.5, 1.3, 2, 1.3], (2, 1)).reshape(2, KINDS),
        "shift": [1.2, 0.4, 0.1],  # smooth; a component's own; the trend
        "doubts": np.full(DOUBTS, 1.2),
        "noise": [[0.02, 0.007], [0.03, 0.007], [0.12, 0.025], [1.0, 0.05]],  # by grade: of a series, and of one knot
    }
    return {name: np.log(values, dtype=np.float32) for name, values in settings.items()}


class Covariance:
    """The prior covariance of some knots' departures, and its parts."""

    def __init__(self, settings: Settings, profiles: Profiles, knots: Knots) -> None:
        self.knots, self.values = knots, {name: np.exp(value) for name, value in settings.items()}
        self.support, ends = np.unique(np.divmod(knots.codes, len(profiles.row)), return_inverse=True)
        self.host, self.guest = host, guest = ends.reshape(2, -1)
        self.profiles = profiles = profiles[self.support]
        self.scaled = profiles.inputs * (self.values["scale"] * self.values["relevance"])
        self.distance = distances(self.scaled, self.scaled)
        self.smooth, own = matern(self.distance), np.eye(len(self.support), dtype=np.float32)

        constant, nugget = self.values["likeness"]
        kernel = self.smooth + constant + nugget * own
        self.hosts, self.guests, self.crossed = (
            kernel[a].take(b, 1) for a, b in ((host, host), (guest, guest), (host, guest))
        )
        self.sizes = profiles.pair_sizes(settings["kinds"], host, guest)
        self.gaps = profiles.level[guest] - profiles.level[host]
        turned, own_pair, tilted = self.values["pair"]
        self.alike = self.hosts * self.guests + turned * self.crossed * self.crossed.T
        self.alike[np.diag_indices(len(host))] += own_pair
        self.of_pairs = _between(self.sizes, self.alike) + _between(self.gaps, tilted * (self.hosts + self.guests))

        self.shift_parts = np.array([self.smooth, own, profiles.trends @ profiles.trends.T])
        self.of_shifts = np.tensordot(self.values["shift"], self.shift_parts, 1)
        self.shares = csr_array(knots.shares[:, self.support] * profiles.shift_sizes(settings["doubts"]))

        self.matrix = _sandwich(self.shares, self.of_shifts)
        for variance, design in zip(self.values["shapes"], knots.design, strict=True):
            self.matrix += _sandwich(design * np.sqrt(variance), self.of_pairs)

    def gradient(self, by_matrix: Floats) -> Settings:
        """The gradient by all settings but the noise, given that by the symmetric `matrix`: the chain rule, by hand."""
        values, profiles = self.values, self.profiles
        by_pairs, by_shapes = np.zeros_like(self.of_pairs), []
        for variance, design in zip(values["shapes"], self.knots.design, strict=True):
            part = _sandwich(csr_array(design.T * np.sqrt(variance)), by_matrix)
            by_pairs += part
            by_shapes.append(np.vdot(part, self.of_pairs))
        turned, own_pair, tilted = values["pair"]
        by_alike, by_tilt = _between(self.sizes, by_pairs), _between(self.gaps, tilted * by_pairs)
        by_size, by_crossed = 2 * np.vecdot(by_alike, self.alike), 2 * turned * by_alike * self.crossed.T
        hosts, guests = _summing(self.host, len(self.support)), _summing(self.guest, len(self.support))
        by_kernel = (
            _sandwich(hosts, by_alike * self.guests + by_tilt)
            + _sandwich(guests, by_alike * self.hosts + by_tilt)
            + hosts @ by_crossed @ guests.T
        )
        by_shifts = _sandwich(csr_array(self.shares.T), by_matrix)
        by_square = -(by_kernel + by_kernel.T + 2 * values["shift"][0] * by_shifts) * np.exp(-self.distance)
        by_scales = by_square.sum(0) @ self.scaled**2 - np.vecdot(self.scaled, by_square @ self.scaled, axis=0)
        by_pair = (
            np.vdot(by_crossed, self.crossed) / 2,
            own_pair * by_alike.trace(),
            np.vdot(by_tilt, self.hosts + self.guests),
        )
        return {
            "scale": by_scales.sum(keepdims=True),
            "relevance": by_scales,
            "likeness": values["likeness"] * [by_kernel.sum(), by_kernel.trace()],
            "shapes": np.array(by_shapes),
            "pair": np.array(by_pair),
            "kinds": by_size @ profiles.kinds[np.array([self.host, self.guest])],
            "shift": values["shift"] * np.tensordot(self.shift_parts, by_shifts),
            "doubts": 2 * np.vecdot(by_shifts, self.of_shifts) @ profiles.doubts,
        }

    def excess(self, settings: Settings, alpha: Floats) -> Excess:
        """The processes whose weights on the knots are `alpha`, with a column for each parameter."""
        values, count, host, guest = self.values, len(self.support), self.host, self.guest
        by_shape = zip(values["shapes"], self.knots.design, strict=True)
        weights = np.stack([variance * design.T @ alpha for variance, design in by_shape], axis=1)
        turned, _, tilted = values["pair"]
        by_pair = weights * self.sizes[:, None, None]
        by_pair = by_pair + turned * by_pair[np.searchsorted(host * count + guest, guest * count + host)]
        by_gap = (tilted * self.gaps[:, None, None] * weights).reshape(len(host), -1)
        tilts = np.array([_summing(side, count) @ by_gap for side in (host, guest)])
        by_component, order = self.shares.T @ alpha, guest.argsort(kind="stable")
        return Excess(
            support=self.profiles.row,
            levels=self.profiles.level,
            pairs=np.array([host, guest])[:, order],
            scales=values["scale"] * values["relevance"],
            likeness=values["likeness"],
            kind_weights=settings["kinds"],
            doubt_weights=settings["doubts"],
            trend=values["shift"][2] * self.profiles.trends.T @ by_component,
            shifts=values["shift"][:2, None, None] * by_component,
            by_pair=by_pair[order],
            tilts=tilts.reshape(2, count, -1, MOVED),
        )


class Noise:
    """The errors' covariance, whose entries (i, j) are those within a series. `doubt` scales each series' variance."""

    def __init__(self, settings: Settings, knots: Knots, doubt: Floats) -> None:
        members = _summing(knots.series, len(doubt))
        self.i, self.j = i, j = (members.T @ members).nonzero()
        self.series, self.grade = knots.series[i], knots.grade[i]
        shared = np.column_stack([knots.mixed[i] * knots.mixed[j], i == j])
        self.parts = (doubt[self.series, None] * np.exp(settings["noise"])[self.grade] * shared).astype(np.float32)
        self.entries = self.parts.sum(axis=1)

    def added_to(self, matrix: Floats, variance: Floats, times: float = 1.0) -> Floats:
        total = matrix.copy()
        total[self.i, self.j] += times * self.entries + (self.i == self.j) * variance[self.i]
        return total

    def doubted(self, doubt: Floats, alpha: Floats, inverse: Floats | None = None) -> Floats:
        """The next `doubt`: the squares of a series' errors against their degrees of freedom, with a prior of 1."""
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
    factor, _ = cho_factor(noise.added_to(covariance.matrix, knots.variance[:, 0] / unit**2).T, True, True, False)
    inverse = np.tril(lapack.spotri(factor, lower=True)[0])
    inverse += np.tril(inverse, -1).T
    alpha = inverse @ (knots.departure[:, 0] / unit).astype(np.float32)
    by_matrix = np.ascontiguousarray(inverse - np.outer(alpha, alpha)) / 2
    by_noise = _summing(noise.grade, len(settings["noise"])) @ (noise.parts * by_matrix[noise.i, noise.j, None])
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
    covariance, doubt = Covariance(settings, profiles, knots), np.exp(settings["doubt"])
    alpha, sloped = np.zeros((len(knots), MOVED)), np.isfinite(knots.variance[:, 1])
    for _ in range(ROUNDS):
        noise = Noise(settings, knots, doubt)
        alpha[:, 0] = _solved(noise.added_to(covariance.matrix, knots.variance[:, 0] / unit**2), knots.departure[:, 0])
        doubt = noise.doubted(doubt, alpha[:, 0] / unit)
    if sloped.any():
        level, slope = np.abs(knots.departure[sloped]).mean(axis=0)
        knots, matrix = knots[sloped], covariance.matrix[sloped][:, sloped]
        variance, y = knots.variance[:, 1] / (unit * slope / level) ** 2, knots.departure[:, 1]
        doubt = np.ones(len(doubt))
        for _ in range(ROUNDS):
            noise = Noise(settings, knots, doubt)
            alpha[sloped, 1] = _solved(noise.added_to(matrix, variance, SLOPE_NOISE), y)
            doubt = noise.doubted(doubt, alpha[sloped, 1] * np.sqrt(SLOPE_NOISE) / (unit * slope / level))
    return covariance.excess(settings, alpha.astype(np.float32))


def _solved(matrix: Floats, y: Floats) -> Floats:
    return cho_solve(cho_factor(matrix.T, True, True, False), y.astype(np.float32), check_finite=False)


def _sandwich(outer: csr_array, symmetric: Floats) -> Floats:
    """outer · symmetric · outerᵀ."""
    return outer @ np.ascontiguousarray((outer @ symmetric).T)


def _between(sizes: Floats, matrix: Floats) -> Floats:
    return sizes[:, None] * matrix * sizes


def _summing(group: Indices, count: int) -> csr_array:
    """The matrix that adds up the rows of each group."""
    return csr_array((np.ones(len(group), np.float32), (group, np.arange(len(group)))), (count, len(group)))
