"""One property of some systems, as a function of composition, T and P, with its uncertainty."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import combinations
from typing import Any

import numpy as np

from propcast.arrays import Floats, Indices, Mask, Texts
from propcast.liquids.estimates import BEYOND_P, BEYOND_T, IN_MEASURED_RANGE, NEW_STRUCTURE, Z
from propcast.liquids.mixtures import water
from propcast.liquids.mixtures.composition import TINY, Composition, Term
from propcast.liquids.mixtures.pure import ROOM
from propcast.physics.curves import Form
from propcast.physics.mixing import SHAPES, Mixing, walden

BATCH_NUMBERS = 100_000  # in the design of one batch of points, so that it stays in the processor's cache


@dataclass(frozen=True)
class Reach:
    """How far knowledge carries. These are rules, not calibrations."""

    # A point this near a measured range in volume fraction, T (K) and P (MPa) counts as inside it.
    margins: tuple[float, float, float] = (0.004, 1.0, 0.2)
    # So far from a measured range, half of what it tells is lost.
    halving_steps: tuple[float, float, float] = (0.15, 80.0, 100.0)
    # The interval grows by its own width for each such step beyond the model's data in T and P.
    widening_steps: tuple[float, float] = (40.0, 100.0)
    # The variance doubles so far (K) from the curves' reference temperature.
    doubling_step: float = 80.0
    # Errors in ln of the slope against T: between laboratories, and of an unmeasured even mixture.
    slope_errors: tuple[float, float] = (0.025, 0.07)
    # Pairs tell less of an even mixture of three with a solid. Its variance is greater by so many times what their
    # measurements leave, but at most by so much of an unmeasured system's.
    of_three: tuple[float, float] = (10.0, 0.7)


@dataclass(frozen=True, eq=False)
class Equations:
    """What all surfaces of one model share. `domain` has the lowest and the highest T and P of its data."""

    form: Form
    mixing: Mixing
    reach: Reach
    anomaly: Floats
    domain: Floats

    def function(self, straight: Floats) -> Callable[[Any, Any], Any]:
        """ln y as a function of T and P, from curves on the scale on which they mix."""
        return self.form.function(self.mixing.restored(straight))


@dataclass(frozen=True, eq=False)
class Range:
    """Where some `members` of each system were measured together; NaN for a system in which they were not.

    `least` and `most` are volume fractions of every component. `state` has the lowest T, the highest T and the highest
    P. Inside it the variance is `misfit`² plus the share `remaining` of that of an unmeasured system.
    Measurements `of_the_sample` also settle the ends near them.
    """

    members: tuple[int, ...]
    least: Floats
    most: Floats
    state: Floats
    misfit: Floats
    remaining: float
    of_the_sample: bool


@dataclass(frozen=True, eq=False)
class Members:
    """Arrays by component and system; `curve` and `shift` have the straightened curves' parameters before those.

    `reach` has the shapes of excess before them. The shift of a `pinned` component leaves its end where it is.
    The variances are of ln y: of the pure liquid (NaN where y is zero), and of the component's share in a mixture.
    `measured` is as a `Range`'s state, for the pure liquid.
    """

    mass: Floats
    volume: Floats
    charge: Floats
    water: Mask
    reach: Floats
    curve: Floats
    shift: Floats
    pinned: Mask
    end_variance: Floats
    inner_variance: Floats
    slope_variance: Floats
    measured: Floats
    novel: Mask


@dataclass(eq=False, repr=False)
class Surface:
    """Systems of one size. Arrays have the systems on their last axis, and a point's `which` numbers its system.

    `coefficients` has a row for each shape of each of the `terms`, which begin with the pairs. The variance of a pair's
    coefficients is `pair_variance`. A conductivity rests on the `viscosity` of the same systems. `loosened` says, by
    the places of water and two others, how much of `first_water` to take off the level.
    """

    equations: Equations
    members: Members
    terms: list[Term]
    coefficients: Floats
    pair_variance: Floats
    ranges: list[Range]
    refusal: Texts
    novelty: Texts
    viscosity: "Surface | None" = None
    loosened: dict[tuple[int, int, int], Floats] = field(default_factory=dict)
    remark: str = ""

    def evaluate(self, x: Floats, T: Floats, P: Floats, which: Indices | None = None) -> tuple[Floats, Floats, Indices]:
        """ln y, the half width of its 90 % interval, and the flags of each point. `x` has a row of amounts for each."""
        value, half_width, flags = np.empty(len(T)), np.empty(len(T)), np.empty(len(T), np.intp)
        for rows, batch in self.batches(x, which):
            value[rows] = batch.log_value(T[rows], P[rows])
            pairs, rest, flags[rows] = batch.variance_parts(T[rows], P[rows], value[rows])
            half_width[rows] = Z * np.sqrt(np.einsum("tn,tn->n", pairs, batch.own(self.pair_variance)) + rest)
        return value, half_width, flags

    def slope(self, x: Floats, T: Floats, P: Floats, which: Indices | None = None) -> tuple[Floats, Floats, Indices]:
        """The same for ln |d ln y / dT|."""
        value, half_width, flags = np.empty(len(T)), np.empty(len(T)), np.empty(len(T), np.intp)
        between_labs, unmeasured = self.equations.reach.slope_errors
        for rows, batch in self.batches(x, which):
            rise = batch.log_value(T[rows] + 0.5, P[rows]) - batch.log_value(T[rows] - 0.5, P[rows])
            value[rows], flags[rows] = np.log(np.abs(rise) + 1e-12), batch.variance_parts(T[rows], P[rows], rise)[2]
            squares = batch.composition.volume**2
            unknown = (squares * batch.own(self.members.slope_variance)).sum(0) + 2 * unmeasured**2 * (
                1 - squares.sum(0)
            )
            half_width[rows] = Z * np.sqrt(between_labs**2 + unknown * batch.knowledge(T[rows], P[rows])[0])
        return value, half_width, flags

    def batches(self, x: Floats, which: Indices | None = None) -> Iterator[tuple[slice, "Batch"]]:
        """The points, a few thousand at a time."""
        step = max(BATCH_NUMBERS // max(len(self.coefficients), SHAPES), 200)
        for start in range(0, len(x), step):
            rows = slice(start, start + step)
            yield rows, self.batch(np.ascontiguousarray(x[rows].T), None if which is None else which[rows])

    def batch(self, x: Floats, which: Indices | None = None) -> "Batch":
        """Points of these compositions, given by component and point."""
        return Batch(self, x[: len(self.members.mass)], which if len(self.refusal) > 1 else None)


class Batch:
    """Compositions on a surface, each with its `straight` curve and its `anomalous` share of water's anomalies.

    `shifted` is how much each has of each component's shift.
    """

    def __init__(self, surface: Surface, x: Floats, which: Indices | None) -> None:
        self.surface, self.which = surface, which
        members, mixing, own = surface.members, surface.equations.mixing, self.own
        self.composition = Composition.of(mixing, x, own(members.mass), own(members.volume), own(members.charge))
        self.design, self.nearness = self.design_of(surface.terms), self.composition.nearness
        self.straight, shares = mixing.blend(self.composition.weights, own(members.curve))
        self.shifted = shares - self.nearness * own(members.pinned)
        self.straight[: len(members.shift)] += self._weighted(members.shift.swapaxes(0, 1), self.shifted)
        self.straight += self._weighted(surface.coefficients, self.design)
        for places, amount in surface.loosened.items():
            self.straight[0] -= own(amount) * water.first_water(*self.composition.volume[list(places)])
        if surface.viscosity:
            self.straight += walden(Batch(surface.viscosity, x, which).parameters)
            with np.errstate(divide="ignore"):
                self.straight[0] += np.log(self.composition.concentration)
        self.anomalous = water.anomaly_share((self.composition.volume * own(members.water)).sum(0))

    @property
    def parameters(self) -> Floats:
        """The curves in the terms of `physics.curves`."""
        return self.surface.equations.mixing.restored(self.straight)

    def design_of(self, terms: list[Term]) -> Floats:
        by_tails = self.surface.equations.mixing.by_tails
        return self.composition.design(terms, self.own(self.surface.members.reach) if by_tails else None)

    def own(self, by_system: Any) -> Any:
        """An array by system as one by point, or as one that broadcasts so."""
        return by_system if self.which is None else by_system.take(self.which, axis=-1)

    def _weighted(self, coefficients: Floats, columns: Floats) -> Floats:
        if self.which is None:
            return coefficients[..., 0].T @ columns
        return np.einsum("fpn,fn->pn", self.own(coefficients), columns)

    def anomaly(self, T: Floats, P: Floats) -> Floats | float:
        """What water's anomalies add to ln y."""
        return self.anomalous * water.anomaly(self.surface.equations.anomaly, T, P) if self.anomalous.any() else 0.0

    def log_value(self, T: Floats, P: Floats) -> Floats:
        return self.surface.equations.function(self.straight)(T, P) + self.anomaly(T, P)

    def knowledge(self, T: Floats, P: Floats) -> tuple[Floats, Floats, Floats, Mask]:
        """The shares of the mixture's and the ends' variance that measurements leave, their own variance, and
        whether a point is among them. A user's measurements drown out the public ones.
        """
        reach, volume = self.surface.equations.reach, self.composition.volume
        (left, ends_left), (public, own), inside = np.ones((2, len(T))), np.zeros((2, len(T))), np.zeros(len(T), bool)
        for measured in self.surface.ranges:
            known, within = self._closeness(measured, T, P)
            inside |= within
            left = np.fmin(left, 1 - (1 - measured.remaining) * known)
            misfit = own if measured.of_the_sample else public
            np.fmax(misfit, known * self.own(measured.misfit) ** 2, out=misfit)
            if measured.of_the_sample:
                ends_left = np.fmin(ends_left, 1 - known)
        margin, T_margin, P_margin = reach.margins
        for share, state in zip(volume, self.surface.members.measured.swapaxes(0, 1), strict=True):
            if (pure := share > 1 - margin / 4).any():
                coldest, hottest, highest = self.own(state)
                inside |= pure & (coldest - T_margin <= T) & (hottest + T_margin >= T) & (highest + P_margin >= P)
        return left, ends_left, own + ends_left * public, inside

    def _closeness(self, measured: Range, T: Floats, P: Floats) -> tuple[Floats, Mask]:
        """How much a range tells of each point, from 0 to 1, and whether the point is inside it."""
        reach, volume, members = self.surface.equations.reach, self.composition.volume, list(measured.members)
        least, (coldest, hottest, highest) = self.own(measured.least), self.own(measured.state)
        gaps = (
            np.maximum(np.maximum(least - volume, volume - self.own(measured.most)), 0).sum(0) / 2,
            np.maximum(np.maximum(coldest - T, T - hottest), 0),
            np.maximum(P - highest, 0),
        )
        known: Any = 1 / (1 + sum(np.square(gap / step) for gap, step in zip(gaps, reach.halving_steps, strict=True)))
        within = np.logical_and.reduce([gap <= margin for gap, margin in zip(gaps, reach.margins, strict=True)])
        if len(volume) > 2:  # it says nothing of a mixture that lacks one of its members
            others = np.delete(volume, members, axis=0).sum(0)
            needed = np.maximum(least[members], others) if len(members) > 2 else others
            present = np.minimum((volume[members] + TINY) / (needed + TINY), 1).min(0)
            known, within = known * present, within & (present > 0.5)
        return known, within

    def variance_parts(self, T: Floats, P: Floats, log_value: Floats) -> tuple[Floats, Floats, Indices]:
        """What multiplies each pair's variance in that of ln y, the rest of that variance, and the flags."""
        surface, volume, own = self.surface, self.composition.volume, self.own
        members, reach, ((coldest, _), (hottest, highest)) = (
            surface.members,
            surface.equations.reach,
            surface.equations.domain,
        )
        left, ends_left, misfit, inside = self.knowledge(T, P)
        T_excess = np.maximum(np.maximum(coldest - T, T - hottest) - reach.margins[1], 0) * ~inside
        P_excess = np.maximum(P - highest - reach.margins[2], 0) * ~inside
        growth = np.square(1 + T_excess / reach.widening_steps[0] + P_excess / reach.widening_steps[1])
        if len(volume) > 2:
            solid = own(~(members.measured[0] < ROOM) & ~np.isnan(members.end_variance))
            trios = map(list, combinations(range(len(volume)), 3))
            evenness = np.minimum(27 * sum(volume[trio].prod(0) * solid[trio].any(0) for trio in trios), 1)
            left = np.minimum(left * (1 + reach.of_three[0] * evenness), 1 + reach.of_three[1] * evenness)
        left *= 1 + np.square((T - surface.equations.form.T_reference) / reach.doubling_step)
        left *= np.square(surface.equations.mixing.sensitivity(log_value))

        shapes = self.design.reshape(-1, SHAPES, len(T))[: len(surface.pair_variance)]
        pairs = np.einsum("tsn,tsn->tn", shapes, shapes) * (left * growth)
        mixed = left * (volume * volume * own(members.inner_variance)).sum(0) + misfit
        at_ends = ends_left * self.nearness * np.square(self.nearness) * own(~np.isnan(members.end_variance))
        rest = mixed * (1 - at_ends.sum(0)).clip(0) + (at_ends * own(np.nan_to_num(members.end_variance))).sum(0)
        flags = IN_MEASURED_RANGE * inside + BEYOND_T * (T_excess > 0) + BEYOND_P * (P_excess > 0)
        if members.novel.any():
            flags += NEW_STRUCTURE * (own(members.novel) & (volume > reach.margins[0] / 4)).any(0)
        return pairs, rest * growth, flags
