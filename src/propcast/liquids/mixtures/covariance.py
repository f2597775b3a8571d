"""The prior behind `excess`: the covariance of knots' departures from the rule, and its gradient by its settings.

With k, size and leeway as there, the excesses of two pairs (h, g) and (h', g') covary in each shape as

    size · size' · [k(h, h') k(g, g') + turned · k(h, g') k(g, h') + own] + tilted · gap · gap' · [k(h, h') + k(g, g')]

where a gap is that between the two levels, and `own` counts only for a pair with itself.
"""

from typing import Any

import numpy as np
from scipy.sparse import csr_array

from propcast.arrays import Floats, Indices
from propcast.learn.distances import distances
from propcast.learn.gaussian_process import matern
from propcast.liquids.mixtures.excess import DOUBTS, KINDS, MOVED, Excess, Profiles
from propcast.liquids.mixtures.knots import Knots

Settings = dict[str, Floats]  # logarithms


def first_settings(inputs: int) -> Settings:
    """Variances are in squares of the rule's usual excess."""
    settings: dict[str, Any] = {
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
    """The `matrix` of some knots, and its parts, which are over the components and pairs that those knots hold."""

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
        hosts, guests = summing(self.host, len(self.support)), summing(self.guest, len(self.support))
        by_kernel = (
            _sandwich(hosts, by_alike * self.guests + by_tilt)
            + _sandwich(guests, by_alike * self.hosts + by_tilt)
            + hosts @ by_crossed @ guests.T
        )
        by_shifts = _sandwich(csr_array(self.shares.T), by_matrix)
        by_square = -(by_kernel + by_kernel.T + 2 * values["shift"][0] * by_shifts) * np.exp(-self.distance)
        by_scales = by_square.sum(0) @ self.scaled**2 - (self.scaled * (by_square @ self.scaled)).sum(0)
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
        tilts = np.array([summing(side, count) @ by_gap for side in (host, guest)])
        by_component = self.shares.T @ alpha
        return Excess(
            support=self.profiles.row,
            levels=self.profiles.level,
            pairs=np.array([host, guest]),
            scales=values["scale"] * values["relevance"],
            likeness=values["likeness"],
            kind_weights=settings["kinds"],
            doubt_weights=settings["doubts"],
            trend=values["shift"][2] * self.profiles.trends.T @ by_component,
            shifts=values["shift"][:2, None, None] * by_component,
            by_pair=by_pair,
            tilts=tilts.reshape(2, count, -1, MOVED),
        )


def _sandwich(outer: csr_array, symmetric: Floats) -> Floats:
    """outer · symmetric · outerᵀ."""
    return outer @ np.ascontiguousarray((outer @ symmetric).T)


def _between(sizes: Floats, matrix: Floats) -> Floats:
    return sizes[:, None] * matrix * sizes


def summing(group: Indices, count: int) -> csr_array:
    """The matrix that adds up the rows of each group."""
    return csr_array((np.ones(len(group), np.float32), (group, np.arange(len(group)))), (count, len(group)))
