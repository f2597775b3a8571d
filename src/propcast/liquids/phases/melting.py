"""A mixture's melting point: the liquidus, above which no solid is left."""

from dataclasses import dataclass, replace
from functools import cache
from typing import Any

import numpy as np

from propcast.arrays import Floats, Indices
from propcast.liquids.estimates import IN_MEASURED_RANGE, NEW_STRUCTURE, Estimates, Z
from propcast.liquids.given import judged
from propcast.liquids.measurements import Measurements
from propcast.liquids.mixtures.components import Keys, find
from propcast.liquids.phases.branches import TRACE, Branches
from propcast.liquids.phases.conditioning import condition, measured_ranges
from propcast.liquids.phases.network import Network
from propcast.liquids.phases.pairs import Pairs, in_use
from propcast.liquids.phases.records import Records
from propcast.liquids.phases.solids import Fusion, Solids
from propcast.liquids.phases.storage import LIQUIDUS_FILE, restored
from propcast.materials.system import Mixtures
from propcast.model_file import SHIPPED, Arrays, read_model
from propcast.physics.phases import KNOT_FRACTIONS, at_knots

# The bounds of ln of the thermodynamic factor, which the network gives at each knot.
FLATTEST, STEEPEST = -7.0, 4.0
# A salt dissociates in much water, which solubilities alone do not show. So its own activity falls steeply with
# dilution, and it lowers the melting point of ice as two solutes do: at first, or if it is a mineral, throughout.
FLATTEST_IN_WATER = np.where(KNOT_FRACTIONS < 0.2, -1.0, FLATTEST)
FLATTEST_OF_ICE = np.where([KNOT_FRACTIONS == 1, KNOT_FRACTIONS > 0], np.log(2), FLATTEST)
OVERRULED = "published values near this ratio lie far lower, and are taken for a glass, a solidus or a supercooled melt"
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
        of molecules and for a pair with a salt. It grows faster where the networks are in doubt, and levels off
        at the last weight.
        """
        kept, ionic = 1 / (1 + at_knots(np.exp(self.log_slopes))), self.solids.structures.charge > 0
        kind = (ionic[self.pairs.first] | ionic[self.pairs.second]).astype(int)
        by_dilution, by_fall = weights[:2][kind], np.hypot(weights[2:4][kind], weights[4] * self.doubt)
        own = (by_dilution[:, None] * (1 - KNOT_FRACTIONS)) ** 2 + (by_fall[:, None] * (1 - kept)) ** 2
        return (self.solids.half_width[self.pairs.first, None] * kept) ** 2, own / (1 + own / weights[5] ** 2)


@dataclass(frozen=True, eq=False)
class MeasuredBranches:
    """What data did to the branches with the sorted `keys`.

    At each knot they `shift` ln of the slope, and leave the share `left` of the half width. `scatter` is that of the
    points, in ln T, and `support` counts the papers near each knot. The last two are the ranges of `Branches`.
    """

    keys: Keys
    shift: Floats
    left: Floats
    scatter: Floats
    support: Floats
    ranges: Floats
    overruled: Floats

    def half_widths(self, row: Indices, end: Floats, own: Floats, laboratories: Floats) -> Floats:
        """From the squared widths before the data: what is left of them, the points' scatter, and a paper's bias.

        That bias grows with the branch's own width w as a·w/(w + b), (a, b) being `laboratories`. Papers that agree
        divide it.
        """
        bias = laboratories[0] * np.sqrt(own) / (np.sqrt(own) + laboratories[1]) / np.hypot(1, self.support[row])
        scatter = Z * self.scatter[row, None] * (KNOT_FRACTIONS < 1)
        has_points = self.support[row].any(axis=1, keepdims=True)
        return np.sqrt((end + own) * self.left[row] ** 2 + has_points * bias**2 + scatter**2)


@dataclass(frozen=True, eq=False)
class LiquidusModel:
    """`widths` are the weights of `Outlook.squared_widths`, then those of `MeasuredBranches.half_widths`."""

    header: dict[str, Any]
    fusion: Fusion
    network: Network
    widths: Floats
    measured: MeasuredBranches

    def outlook(self, mixtures: Mixtures) -> Outlook:
        solids, pairs = self.fusion.solids(mixtures.components), Pairs.of(mixtures)
        members = self.network.of_pairs(solids.inputs, pairs.first, pairs.second)
        log_factors, structures = members.mean(axis=0).clip(FLATTEST, STEEPEST), solids.structures
        is_salt, is_mineral = structures.charge > 0, (~structures.ionic_liquid).astype(int)
        brine, ice = is_salt[pairs.first] & structures.water[pairs.second], structures.water[pairs.first]
        ice &= is_salt[pairs.second]
        log_factors[brine] = np.maximum(log_factors[brine], FLATTEST_IN_WATER)
        log_factors[ice] = np.maximum(log_factors[ice], FLATTEST_OF_ICE[is_mineral[pairs.second[ice]]])
        log_slopes = log_factors - solids.log_entropy[pairs.first, None]
        return Outlook(solids, pairs, log_slopes, (members @ _MIDDLE).std(axis=0))

    def branches(self, outlook: Outlook) -> Branches:
        """With their intervals, and moved to the data of the pairs that have any."""
        solids, pairs, log_slopes = outlook.solids, outlook.pairs, outlook.log_slopes.copy()
        end, own = outlook.squared_widths(self.widths)
        half_widths, ranges = np.sqrt(end + own), np.full((2, len(pairs), 2), np.nan)
        row = find(pairs.keys(solids.structures.identity), self.measured.keys)
        known, row, data = np.flatnonzero(row >= 0), row[row >= 0], self.measured
        log_slopes[known] += data.shift[row]
        half_widths[known] = data.half_widths(row, end[known], own[known], self.widths[-2:])
        ranges[:, known] = data.ranges[row], data.overruled[row]
        return Branches(solids, pairs, log_slopes, half_widths, *ranges)

    def liquidus(self, mixtures: Mixtures, measured: Measurements | None = None) -> Estimates:
        branches, remark = self.branches(self.outlook(mixtures := in_use(mixtures))), ""
        if measured:
            branches, remark = _with_measured(branches, mixtures, measured)
        log_T, half_width, solid = branches.liquidus(mixtures)
        solids = branches.solids
        flags = np.where(
            branches.within(branches.measured, mixtures), IN_MEASURED_RANGE, solids.flags[solid] & NEW_STRUCTURE
        )
        for column in mixtures.x.T:
            pure = np.flatnonzero(column > 1 - TRACE)
            # Even a trace moves a melting point, or may be about to crystallise itself.
            unmoved = log_T[pure] > solids.log_T[solid[pure]] - USERS_NOISE
            as_sure = half_width[pure] < 2 * solids.half_width[solid[pure]]
            flags[pure] |= solids.flags[solid[pure]] * (unmoved & as_sure)
        notes = [
            ""
            if known & IN_MEASURED_RANGE
            else f"{part.name} crystallises first, and its own melting point is predicted"
            for part, known in zip(mixtures.components, solids.flags.tolist(), strict=True)
        ]
        texts = np.array([remark or note for note in [*notes, ""]], object)
        found = Estimates(log_T, half_width, flags, texts[np.where(flags & IN_MEASURED_RANGE, -1, solid)])
        if not measured and np.isfinite(branches.overruled).any():
            found.remark(np.flatnonzero(branches.within(branches.overruled, mixtures)), OVERRULED)
        return found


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


def _with_measured(branches: Branches, mixtures: Mixtures, measured: Measurements) -> tuple[Branches, str]:
    """The branches of the one system after the user's points, and the remark on them."""
    slots, solids, number = mixtures.slots[0], branches.solids, branches.pairs.number[..., 0]
    x, free = measured.state.x, ~np.eye(len(slots), dtype=bool)
    expected, width, _ = branches.liquidus(replace(mixtures, which=np.zeros(len(x), np.intp), x=x))
    judged(measured, expected, width)  # a slip of unit is refused before it is fitted
    log_slopes = branches.log_slopes[number] if free.any() else np.zeros((1, 1, len(KNOT_FRACTIONS)))
    records = Records.of_one_laboratory(x, measured.value, USERS_NOISE)
    for faultless in (False, True):  # a prediction alone does not overrule all of the user's points
        attempt = replace(records, faultless=faultless)
        if (found := condition(log_slopes, solids.log_T[slots], attempt, free, solids.half_width[slots])).kept.any():
            break
    trusted, pair = x[found.kept], number[free]
    ends = replace(solids, log_T=solids.log_T.copy(), half_width=solids.half_width.copy(), flags=solids.flags.copy())
    ends.log_T[slots] = found.log_T
    ends.half_width[slots] *= found.end_left
    ends.flags[slots[(trusted > 1 - TRACE).any(axis=0)]] = IN_MEASURED_RANGE
    copies = {name: getattr(branches, name).copy() for name in ("log_slopes", "half_widths", "measured")}
    moved = replace(branches, solids=ends, **copies)
    moved.log_slopes[pair] = found.log_slopes[free]
    moved.half_widths[pair] = np.hypot(moved.half_widths[pair] * found.left[free], Z * max(found.scatter, USERS_NOISE))
    moved.half_widths[:, 0] = ends.half_width[moved.pairs.first]
    (low, high), (known_low, known_high) = measured_ranges(trusted)[free].T, moved.measured[pair].T
    moved.measured[pair] = np.column_stack([np.fmin(low, known_low), np.fmax(high, known_high)])
    return moved, judged(measured, expected, width, ~found.kept)
