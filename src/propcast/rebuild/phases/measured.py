"""Moving the branches of every system that has records to them, as the shipped model of the liquidus holds them."""

from dataclasses import replace
from typing import Any

import numpy as np

from propcast.arrays import Floats, Indices
from propcast.learn.folds import group_codes
from propcast.liquids.phases.conditioning import condition, measured_ranges
from propcast.liquids.phases.melting import LiquidusModel, MeasuredBranches
from propcast.liquids.phases.pairs import in_use
from propcast.liquids.phases.records import Records
from propcast.physics.phases import KNOT_FRACTIONS
from propcast.rebuild.phases.points import at_most
from propcast.rebuild.phases.rows import Rows

# In ln T: the scatter of a sound melting point, and its growth with the fall from the highest pure one.
NOISE, NOISE_BY_FALL = 0.004, 0.008
# In ln T: the usual supercooling of a solution in a liquid, and of a melt of solids, which is often a glass-former.
SUPERCOOLING = (0.04, 0.2)
MOST_ROWS = 200  # of one system
REACH = 0.15  # the distance in mole fraction over which a record supports a branch
FAR_BELOW = 0.05  # in ln T: a record that is overruled by this much is worth a note
LEAST_SHIFT = 0.02  # of ln of a slope, that is worth storing
_NO_ROWS = np.zeros((0, len(KNOT_FRACTIONS)))
NOTHING_MEASURED = MeasuredBranches(
    np.zeros(0, np.uint64), _NO_ROWS, _NO_ROWS, _NO_ROWS[:, 0], _NO_ROWS, _NO_ROWS[:, :2], _NO_ROWS[:, :2]
)


def with_measured(model: LiquidusModel, rows: Rows) -> LiquidusModel:
    """Binaries go first. A larger system leaves alone the branches that melting points have fixed."""
    rows = rows[rows.usable]
    rows = rows[at_most(MOST_ROWS, 2 * rows.mixtures.which + rows.liquid)]
    mixtures = in_use(rows.mixtures)
    prior = model.branches(model.outlook(mixtures))
    log_slopes, left, ranges = prior.log_slopes.copy(), np.ones(prior.log_slopes.shape), prior.measured.copy()
    scatter, support, overruled = np.zeros(len(prior.pairs)), np.zeros(left.shape), prior.overruled.copy()
    sizes = np.array([len(set(slots)) for slots in mixtures.slots.tolist()])
    systems = np.unique(mixtures.which[~rows.liquid | (prior.liquidus(mixtures)[0] > np.log(rows.T))])
    for system in systems[np.argsort(sizes[systems], kind="stable")]:
        size = sizes[system]
        number, ends = prior.pairs.number[:size, :size, system], prior.solids.log_T[mixtures.slots[system, :size]]
        free = ~np.eye(size, dtype=bool) & ~support[number].any(axis=-1)
        if not (pair := number[free]).size:
            continue
        records = _records(rows[np.flatnonzero(mixtures.which == system)], ends)
        found = condition(log_slopes[number], ends, records, free, np.zeros(size))
        log_slopes[pair], x = found.log_slopes[free], records.x[found.kept]
        if (low := ~found.kept & ~records.liquid & (found.miss < -FAR_BELOW)).any() and size == 2:
            overruled[pair] = measured_ranges(records.x[low])[free]
        if len(x):
            left[pair], scatter[pair], ranges[pair] = found.left[free], found.scatter, measured_ranges(x)[free]
            support[pair] = _support(x, records.paper[found.kept])[np.nonzero(free)[0]]
    shift = log_slopes - prior.log_slopes
    moved = np.flatnonzero(
        support.any(axis=1) | np.isfinite(overruled[:, 0]) | (np.abs(shift).max(axis=1) > LEAST_SHIFT)
    )
    keys, first = np.unique(prior.pairs.keys(prior.solids.structures.identity)[moved], return_index=True)
    columns: list[Any] = [column.astype(np.float16) for column in (shift, left, scatter, support)]
    columns += [column.astype(np.float32) for column in (ranges, overruled)]
    return replace(model, measured=MeasuredBranches(keys, *(column[moved[first]] for column in columns)))


def _records(rows: Rows, ends: Floats) -> Records:
    """Of one system, whose components melt at the ln T of `ends`."""
    x, log_T = rows.mixtures.x[:, : len(ends)], np.log(rows.T)
    supercooling = np.where(((ends < log_T[:, None]) & (x > 0)).any(axis=1), *SUPERCOOLING)
    noise = np.where(rows.liquid, supercooling, np.hypot(NOISE, NOISE_BY_FALL * (ends.max() - log_T)))
    return Records(x, log_T, noise, group_codes(rows.paper, len(x)), rows.suspicion, rows.liquid)


def _support(x: Floats, paper: Indices) -> Floats:
    """By solid and knot, how many papers have records near. The n records of one paper count as √n."""
    nearness = np.exp(-(((x[..., None] - KNOT_FRACTIONS) / REACH) ** 2))
    return np.sum([np.sqrt(nearness[paper == each].sum(axis=0)) for each in np.unique(paper)], axis=0)
