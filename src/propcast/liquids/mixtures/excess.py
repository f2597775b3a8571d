"""How an unmeasured mixture departs from its mixing rule: Gaussian processes over components and over pairs of them.

With m the Matérn kernel on two components' scaled inputs, and k = m + constant + nugget · [they are the same]:

    shift(i)     = leeway(i) · [trend(i) + Σⱼ m(i, j) aⱼ + own(i)]
    excess(h, g) = size(h, g) · Σⱼ k(h, hⱼ) k(g, gⱼ) bⱼ + [level(g) − level(h)] · Σⱼ [k(h, j) cⱼ + k(g, j) dⱼ]

for a host h and a guest g, where j runs over the measured components or pairs (Rasmussen and Williams, 2006). A pair of
equals has no excess. Both move a curve's level and slope; its bend and its response to pressure follow the rule.
"""

from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any

import numpy as np

from propcast.arrays import Floats, Indices
from propcast.learn.distances import distances
from propcast.learn.gaussian_process import matern
from propcast.liquids.mixtures.components import ADDITIVE_INPUTS
from propcast.liquids.mixtures.library import STEP, Library, Placed
from propcast.liquids.mixtures.pure import PureCurves
from propcast.physics.mixing import SHAPES

MOVED = 2  # parameters of a curve
KINDS, DOUBTS, TRENDS = 5, 5, ADDITIVE_INPUTS + 8
# Prior sizes in the shifts' trend: of a group's effect; of a common error in the guessed curves of molecules, inorganic
# salts and ionic liquids; and of the share by which such guesses are too extreme.
GROUP_SIZE, GUESS_OFFSETS, GUESS_SHRINKAGE = 0.15, (2, 12, 2), 2.0
NEARBY = 5.0  # in position
UNLIKE = 6.0  # components so far apart in position have most of a pair's excess
HIGHEST_LEVEL = 6.0  # standard deviations; a wilder guess is cut back
LEVEL_WEIGHT = 3.0  # among the kernel's inputs

# Measured pairs in order of their partners: their weights and leaders, where each partner's start, and those partners.
Grouped = tuple[Floats, Indices, Indices, Indices]


@dataclass(frozen=True, eq=False)
class Profiles:
    """What the processes see of components, one a row. `row` is a component's place in the library, or −1.

    `level` is that of its curve, in standard deviations of pure liquids' levels, and `leeway` is its standard error,
    in usual excesses. `kinds` scale the excess of its pairs, and `doubts` scale its shift, which is linear in `trends`.
    """

    row: Indices
    position: Floats
    inputs: Floats
    level: Floats
    leeway: Floats
    kinds: Floats
    doubts: Floats
    trends: Floats

    @classmethod
    def of(cls, placed: Placed, end: PureCurves, level: Floats, leeway: Floats, distance: Floats) -> "Profiles":
        """`distance` is from each component to the nearest molecule that was measured pure."""
        structures, level = placed.structures, level.clip(-HIGHEST_LEVEL, HIGHEST_LEVEL)
        salt, solid = structures.charge > 0, ~end.liquid_at_room_temperature
        inorganic = salt & ~structures.ionic_liquid
        kinds = np.column_stack([salt, structures.water, solid & ~salt, inorganic, solid & salt])
        guessed = np.column_stack([~salt, inorganic, structures.ionic_liquid]) & np.isnan(end.measured[:, :1])
        far_out = np.column_stack([np.log1p(distance / NEARBY), level.clip(-2, 2)])
        doubts = np.column_stack([guessed, guessed[:, :1] * far_out])
        groups, offsets = GROUP_SIZE * placed.inputs[:, :ADDITIVE_INPUTS], guessed * GUESS_OFFSETS
        trends = np.column_stack(
            [np.ones(len(salt)), salt, groups, offsets, GUESS_SHRINKAGE * guessed * level[:, None]]
        )
        inputs = np.column_stack([LEVEL_WEIGHT * level, placed.inputs])
        columns: list[Any] = [placed.position, inputs, level, leeway, kinds, doubts, trends]
        return cls(placed.row, *(column.astype(np.float32) for column in columns))

    def __getitem__(self, rows: Indices) -> "Profiles":
        return Profiles(*(getattr(self, field.name)[rows] for field in fields(self)))

    def shift_sizes(self, weights: Floats) -> Floats:
        return self.leeway * np.exp(self.doubts @ weights)

    def pair_sizes(self, weights: Floats, host: Indices, guest: Indices) -> Floats:
        """`weights` are those of the host's kinds, and of the guest's."""
        as_host, as_guest = np.exp(weights @ self.kinds.T)
        gap = self.position[host] - self.position[guest]
        squares = np.vecdot(gap, gap)
        return as_host[host] * as_guest[guest] * np.sqrt(squares / (squares + UNLIKE**2))


@dataclass(frozen=True, eq=False)
class Excess:
    """The fitted processes. Weights end in an axis of the parameters that are moved, and are in their units.

    `support` lists the measured components by their rows in the library, with their `levels`. `pairs` numbers hosts and
    guests within that list. In the module's terms `shifts` holds a and own, `by_pair` b, and
    `tilts` c and d. `likeness` has the kernel's constant and nugget.
    """

    support: Indices
    levels: Floats
    pairs: Indices
    scales: Floats
    likeness: Floats
    kind_weights: Floats
    doubt_weights: Floats
    trend: Floats
    shifts: Floats
    by_pair: Floats
    tilts: Floats

    def scaled_support(self, library: Library) -> Floats:
        scaled, scales = np.empty((len(self.support), len(self.scales))), self.scales.astype(float)
        scaled[:, 0] = LEVEL_WEIGHT * self.levels * scales[0]
        np.multiply(library.steps[self.support], STEP * scales[1:], out=scaled[:, 1:])
        return scaled

    def compared(self, profiles: Profiles, scaled_support: Floats) -> tuple[Floats, Floats]:
        """Each component's shift, and its kernel k with each measured one."""
        smooth = matern(distances(profiles.inputs * self.scales.astype(float), scaled_support))
        same, (constant, nugget) = profiles.row[:, None] == self.support, self.likeness
        shift = profiles.trends @ self.trend + smooth @ self.shifts[0] + same @ self.shifts[1]
        return profiles.shift_sizes(self.doubt_weights)[:, None] * shift, smooth + constant + nugget * same

    def of_pairs(self, profiles: Profiles, kernel: Floats, host: Indices, guest: Indices) -> Floats:
        """The coefficients by pair, shape and parameter.

        The sum over measured pairs is half done once for each component that leads: the one with more partners.
        """
        found, partners = np.empty((len(host), SHAPES * MOVED)), np.bincount(host, minlength=len(kernel))
        host_leads = partners[host] >= partners[guest]
        for side, (leader, partner) in enumerate([(host, guest), (guest, host)]):
            if not (rows := np.flatnonzero(host_leads != side)).size:
                continue
            weights, leaders, starts, followers = self._led_by_guests if side else self._led_by_hosts
            rows = rows[leader[rows].argsort(kind="stable")]
            as_partner, (ones, firsts) = kernel[:, followers], np.unique(leader[rows], return_index=True)
            for one, own in zip(ones, np.split(rows, firsts[1:]), strict=True):
                halfway = np.add.reduceat(weights * kernel[one, leaders], starts, axis=1)
                found[own] = as_partner[partner[own]] @ halfway.T
        found *= profiles.pair_sizes(self.kind_weights, host, guest)[:, None]
        host_tilt, guest_tilt = kernel @ self.tilts.reshape(2, -1, SHAPES * MOVED)
        found += (profiles.level[guest] - profiles.level[host])[:, None] * (host_tilt[host] + guest_tilt[guest])
        return found.reshape(-1, SHAPES, MOVED)

    @cached_property
    def _led_by_hosts(self) -> Grouped:
        return self._grouped(*self.pairs)

    @cached_property
    def _led_by_guests(self) -> Grouped:
        return self._grouped(*self.pairs[::-1])

    def _grouped(self, leaders: Indices, partners: Indices) -> Grouped:
        order = partners.argsort(kind="stable")
        distinct, starts = np.unique(partners[order], return_index=True)
        weights = np.ascontiguousarray(self.by_pair.reshape(-1, SHAPES * MOVED)[order].T)
        return weights, leaders[order].astype(np.intp), starts, distinct
