"""A mixture's melting point: the liquidus, above which no solid is left."""

from dataclasses import dataclass, replace
from functools import cache
from typing import Any

import numpy as np

from propcast.arrays import Floats
from propcast.liquids.estimates import IN_MEASURED_RANGE, NEW_STRUCTURE, Estimates, Z
from propcast.liquids.given import judged
from propcast.liquids.measurements import Measurements
from propcast.liquids.mixtures.components import Keys, find
from propcast.liquids.phases.branches import TRACE, Branches
from propcast.liquids.phases.conditioning import condition, measured_ranges
from propcast.liquids.phases.network import Network
from propcast.liquids.phases.pairs import Pairs, in_use
from propcast.liquids.phases.solids import Fusion, Solids
from propcast.liquids.phases.storage import LIQUIDUS_FILE, restored
from propcast.materials.system import Mixtures
from propcast.model_file import SHIPPED, Arrays, read_model
from propcast.physics.phases import KNOT_FRACTIONS, at_knots

# The bounds of ln of the thermodynamic factor, which the network gives at each knot.
FLATTEST, STEEPEST = -7.0, 4.0
# A salt dissociates in much water, so its activity falls steeply with dilution. Solubilities alone do not show that.
FLATTEST_IN_WATER = np.where(KNOT_FRACTIONS < 0.2, -1.0, FLATTEST)
USERS_NOISE = 0.002  # in ln T, or 0.6 K
_MIDDLE = np.float32((KNOT_FRACTIONS < 1) & (KNOT_FRACTIONS > 0.2)) / 5


@dataclass(frozen=True, eq=False)
class Outlook:
    """The branches as structure alone predicts them. `doubt` is the spread of their ln slopes among the networks."""

    solids: Solids
    pairs: Pairs
    log_slopes: Floats
    doubt: Floats

    def squared_widths(self, weights: Floats) -> tuple[Floats, Floats]:
        """Two parts of the squared half width in ln T, by branch and knot: the melting point's and the branch's own.

        The second grows with dilution and with the fall from the melting point, by one of two weights each: for a pair
        of molecules and for a pair with a salt. It grows faster where the networks are in doubt.
        """
        kept, ionic = 1 / (1 + at_knots(np.exp(self.log_slopes))), self.solids.structures.charge > 0
        kind = (ionic[self.pairs.first] | ionic[self.pairs.second]).astype(int)
        by_dilution, by_fall = weights[:2][kind], np.hypot(weights[2:4][kind], weights[4] * self.doubt)
        own = (by_dilution[:, None] * (1 - KNOT_FRACTIONS)) ** 2 + (by_fall[:, None] * (1 - kept)) ** 2
        return (self.solids.half_width[self.pairs.first, None] * kept) ** 2, own


@dataclass(frozen=True, eq=False)
class MeasuredBranches:
    """What data did to the branches with the sorted `keys`.

    At each knot they `shift` ln of the slope, and leave the share `left` of the half width. `scatter` is that of the
    points, in ln T, and `ranges` are those of `Branches.measured`.
    """

    keys: Keys
    shift: Floats
    left: Floats
    scatter: Floats
    ranges: Floats


@dataclass(frozen=True, eq=False)
class LiquidusModel:
    """`widths` are the weights of `Outlook.squared_widths`, then the share of a width that laboratories differ by."""

    header: dict[str, Any]
    fusion: Fusion
    network: Network
    widths: Floats
    measured: MeasuredBranches

    def outlook(self, mixtures: Mixtures) -> Outlook:
        solids, pairs = self.fusion.solids(mixtures.components), Pairs.of(mixtures)
        members = self.network.of_pairs(solids.inputs, pairs.first, pairs.second)
        log_factors, structures = members.mean(axis=0).clip(FLATTEST, STEEPEST), solids.structures
        brine = (structures.charge[pairs.first] > 0) & structures.water[pairs.second]
        log_factors[brine] = np.maximum(log_factors[brine], FLATTEST_IN_WATER)
        log_slopes = log_factors - solids.log_entropy[pairs.first, None]
        return Outlook(solids, pairs, log_slopes, (members @ _MIDDLE).std(axis=0))

    def branches(self, outlook: Outlook) -> Branches:
        """With their intervals, and moved to the data of the pairs that have any."""
        solids, pairs, log_slopes = outlook.solids, outlook.pairs, outlook.log_slopes.copy()
        end, own = outlook.squared_widths(self.widths)
        half_widths, ranges = np.sqrt(end + own), np.full((len(pairs), 2), np.nan)
        row = find(pairs.keys(solids.structures.identity), self.measured.keys)
        known, row, data = np.flatnonzero(row >= 0), row[row >= 0], self.measured
        log_slopes[known] += data.shift[row]
        half_widths[known] = _narrowed(end[known], own[known], data.left[row], data.scatter[row, None], self.widths[-1])
        ranges[known] = data.ranges[row]
        return Branches(solids, pairs, log_slopes, half_widths, ranges)

    def liquidus(self, mixtures: Mixtures, measured: Measurements | None = None) -> Estimates:
        branches, remark = self.branches(self.outlook(mixtures := in_use(mixtures))), ""
        if measured:
            branches, remark = _with_measured(branches, mixtures, measured)
        log_T, half_width, solid = branches.liquidus(mixtures)
        solids = branches.solids
        flags = np.where(branches.in_measured_range(mixtures), IN_MEASURED_RANGE, solids.flags[solid] & NEW_STRUCTURE)
        for column in mixtures.x.T:
            pure = np.flatnonzero(column > 1 - TRACE)
            flags[pure] |= solids.flags[solid[pure]] * (log_T[pure] > solids.log_T[solid[pure]] - USERS_NOISE)
        notes = [
            ""
            if known & IN_MEASURED_RANGE
            else f"{part.name} crystallises first, and its own melting point is predicted"
            for part, known in zip(mixtures.components, solids.flags.tolist(), strict=True)
        ]
        texts = np.array([remark or note for note in [*notes, ""]], object)
        return Estimates(log_T, half_width, flags, texts[np.where(flags & IN_MEASURED_RANGE, -1, solid)])


def liquidus(mixtures: Mixtures, measured: Measurements | None = None) -> Estimates:
    """ln T of the liquidus at each point. With `measured`, all points are of its one system, in the same order."""
    if not len(mixtures):
        return Estimates.refused(np.empty(0, object))
    return shipped().liquidus(mixtures, measured)


@cache
def shipped() -> LiquidusModel:
    return read_model(SHIPPED / LIQUIDUS_FILE, restore)


def restore(header: dict[str, Any], arrays: Arrays) -> LiquidusModel:
    """The model that a file holds."""
    return restored(LiquidusModel, header, arrays)


def _narrowed(end: Floats, own: Floats, left: Floats, scatter: Floats, between_laboratories: float) -> Floats:
    """A measured branch's half width: what is left of the prediction's, the points' scatter, and laboratories' bias."""
    return np.sqrt((end + own) * left**2 + between_laboratories**2 * own + (Z * scatter) ** 2 * (KNOT_FRACTIONS < 1))


def _with_measured(branches: Branches, mixtures: Mixtures, measured: Measurements) -> tuple[Branches, str]:
    """The branches of the one system after the user's points, and the remark on them."""
    slots, solids, number = mixtures.slots[0], branches.solids, branches.pairs.number[..., 0]
    x, free = measured.state.x, ~np.eye(len(slots), dtype=bool)
    expected, width, _ = branches.liquidus(replace(mixtures, which=np.zeros(len(x), np.intp), x=x))
    judged(measured, expected, width)  # a slip of unit is refused before it is fitted
    log_slopes = branches.log_slopes[number] if free.any() else np.zeros((1, 1, len(KNOT_FRACTIONS)))
    found = condition(
        log_slopes, solids.log_T[slots], x, np.log(measured.value), USERS_NOISE, free, solids.half_width[slots]
    )
    trusted, pair = x[~found.strays], number[free]
    ends = replace(solids, log_T=solids.log_T.copy(), half_width=solids.half_width.copy(), flags=solids.flags.copy())
    ends.log_T[slots] = found.log_T
    ends.half_width[slots] *= found.end_left
    ends.flags[slots[(trusted > 1 - TRACE).any(axis=0)]] = IN_MEASURED_RANGE
    moved = Branches(
        ends, branches.pairs, *map(np.copy, (branches.log_slopes, branches.half_widths, branches.measured))
    )
    moved.log_slopes[pair] = found.log_slopes[free]
    moved.half_widths[pair] = np.hypot(moved.half_widths[pair] * found.left[free], Z * found.scatter)
    moved.half_widths[:, 0] = ends.half_width[moved.pairs.first]
    (low, high), (known_low, known_high) = measured_ranges(trusted)[free].T, moved.measured[pair].T
    moved.measured[pair] = np.column_stack([np.fmin(low, known_low), np.fmax(high, known_high)])
    return moved, judged(measured, expected, width, found.strays)
