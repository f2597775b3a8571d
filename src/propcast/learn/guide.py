"""A prior for what a flexible model does between and around the groups that it was fitted to.

Forty liquids with a hundred rows each are forty observations of how structure matters, not four thousand. A network
that follows every row is free to do anything at a new liquid; one that is smoothed enough to be safe there misses its
own rows. So a plain hierarchical model, the guide, is fitted first:

    y = level of the group + (b + c · level) · φ(conditions)

The levels, one observation a group, are regressed on the descriptors by a Gaussian process. The guide then labels
made-up groups around the real ones, and the learner is fitted to these *anchors* along with the real rows. They are
virtual examples in the sense of Niyogi, Girosi and Poggio (1998, doi:10.1109/5.726787): a penalty on the function
rather than on its weights, which leaves the learner's own equations as they are.
"""

import numpy as np
from scipy.sparse import csr_array

from propcast.arrays import Floats, Indices, Mask
from propcast.learn.folds import group_codes
from propcast.learn.levels import Levels
from propcast.learn.rows import Rows, varying

# An input describes the group if its variance within groups is under this share of that between them.
WITHIN_SHARE = 0.25
# Descriptors are followed this share of their range beyond its ends, and are held there.
REACH = 0.1
MOST_CELLS, MOST_GROUPS = 1_000_000, 1_500
# The anchors grow in number with the groups, and further where the real rows make their cost small.
ANCHORS_PER_GROUP, FEWEST_ANCHORS, ENOUGH_ANCHORS, ROWS_PER_ANCHOR, MOST_ANCHORS = 15, 200, 600, 3, 1_600
LEAST_GUIDANCE, MOST_GUIDANCE = 0.1, 20.0
# Beyond the first of these numbers of rows, a group's rows mostly repeat one another, and the anchors gain on them.
REPEATING_ROWS = 10, 160
# With fewer groups the guide knows little, and must not pull a learner off its own rows.
ENOUGH_GROUPS = 20
SWAPPED_SHARE, JITTER = 0.3, 0.1


def descriptors(rows: Rows) -> Mask:
    """Which inputs tell the groups apart and hardly vary within one, as a molar mass does, and T does not."""
    centres = _group_means(rows.X, rows.groups)
    within = _group_means((rows.X - centres[rows.groups]) ** 2, rows.groups).mean(axis=0)
    return varying(rows.X) & (within < WITHIN_SHARE * centres.var(axis=0))


class Guide:
    """The hierarchical model of some rows. `low` and `high` are the limits at which the descriptors are held."""

    def __init__(self, rows: Rows, describes: Mask, random: np.random.RandomState) -> None:
        self._describes, self._random = describes, random
        self._conditions = varying(rows.X) & ~describes
        reach = np.where(self._conditions, np.inf, REACH * np.ptp(rows.X, axis=0))
        self.low, self.high = rows.X.min(axis=0) - reach, rows.X.max(axis=0) + reach
        self._rows = rows = _sample(rows, random)
        self._counts = np.bincount(rows.groups)
        levels = self._fit_within(np.zeros(len(self._counts)))
        self._centre, self._spread = levels.mean(), levels.std() or 1.0
        self._levels = (self._fit_within((levels - self._centre) / self._spread) - self._centre) / self._spread
        centres = _group_means(rows.X, rows.groups)[:, describes]
        self._process = Levels(centres, self._levels, self._counts)

    @property
    def guidance(self) -> float:
        """How much the anchors should weigh, from the errors of groups that are left out in turn.

        What the guide cannot explain of a group's level is that group's own. A learner that follows it passes it on to
        the neighbours. That is worth preventing as far as it, and not ignorance, makes up the error on a new group,
        and only if the guide explains nearly all else. Otherwise the learner should fit its own rows.
        """
        process, trust = self._process, min(1.0, len(self._counts) / ENOUGH_GROUPS) ** 3
        repetition = np.sqrt(np.clip(self._counts.mean(), *REPEATING_ROWS) / REPEATING_ROWS[0])
        return trust * max(
            float(LEAST_GUIDANCE * repetition), MOST_GUIDANCE * process.own_share**2 * process.explained**4
        )

    def anchors(self) -> tuple[Floats, Floats]:
        """Inputs and targets of made-up rows. Each is a real row, moved to descriptors that mix those of others."""
        rows, random = self._rows, self._random
        count = int(np.clip(ANCHORS_PER_GROUP * len(self._counts), FEWEST_ANCHORS, ENOUGH_ANCHORS))
        count = max(count, min(len(rows.y) // ROWS_PER_ANCHOR, MOST_ANCHORS))
        each_group_alike = 1 / (self._counts[rows.groups] * len(self._counts))
        donors, *others = random.choice(len(rows.y), (3, count), p=each_group_alike)
        X, (own, second, third) = rows.X[donors], rows.X[:, self._describes][[donors, *others],]
        step = random.uniform(size=(count, 1))
        # As a new salt is an old one with the difference between two others, or with some parts of another.
        shifted = own + step * (second - third)
        crossed = np.where(random.rand(*own.shape) < SWAPPED_SHARE, second, own + step * (second - own))
        jitter = JITTER * rows.X[:, self._describes].std(axis=0) * random.randn(*own.shape)
        X[:, self._describes] = np.where(random.rand(count, 1) < 0.5, shifted, crossed) + jitter
        X = np.clip(X, self.low, self.high)
        before, after = self._levels[rows.groups[donors]], self._process(X[:, self._describes])
        reshaped = (self._basis(X, after) - self._basis(X, before)) @ self._slopes
        return X, rows.y[donors] + self._spread * (after - before) + reshaped

    def _basis(self, X: Floats, levels: Floats) -> Floats:
        """φ, and its linear part times the level. A hyperbola bends like a parabola but runs out straight."""
        known = self._rows.X[:, self._conditions]
        z = (X[:, self._conditions] - known.mean(axis=0)) / np.where(varying(known), known.std(axis=0), np.inf)
        return np.column_stack([z, np.hypot(1, z) - np.sqrt(2), z * levels[:, None]])

    def _fit_within(self, levels: Floats) -> Floats:
        """Fit b and c to how rows differ from their group's mean, and return the levels that follow."""
        rows = self._rows
        columns = np.column_stack([self._basis(rows.X, levels[rows.groups]), rows.y])
        means = _group_means(columns, rows.groups)
        within = columns - means[rows.groups]
        products = within.T @ within
        ridge = 1e-3 * len(within) * np.eye(len(products) - 1)
        self._slopes = np.linalg.solve(products[:-1, :-1] + ridge, products[:-1, -1])
        return means[:, -1] - means[:, :-1] @ self._slopes


def _sample(rows: Rows, random: np.random.RandomState) -> Rows:
    """No more groups and rows than the guide has use for."""
    kept = np.flatnonzero(random.permutation(rows.groups.max() + 1)[rows.groups] < MOST_GROUPS)
    sample = rows.take(np.sort(random.permutation(kept)[: max(MOST_GROUPS, MOST_CELLS // rows.X.shape[1])]))
    return sample._replace(groups=group_codes(sample.groups, len(sample.y)))


def _group_means(values: Floats, groups: Indices) -> Floats:
    return csr_array((1 / np.bincount(groups)[groups], (groups, np.arange(len(groups))))) @ values
