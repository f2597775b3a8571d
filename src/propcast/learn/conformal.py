"""Split conformal intervals (Lei et al., 2018, doi:10.1080/01621459.2017.1307116), for rows that err in groups."""

import numpy as np
from numpy.typing import ArrayLike

from propcast.arrays import Floats
from propcast.learn.folds import group_codes
from propcast.prediction import COVERAGE


def one_vote_each(groups: ArrayLike | None, rows: int) -> Floats:
    """A weight for each row, such that each group's rows add up to 1."""
    codes = group_codes(groups, rows)
    return 1 / np.bincount(codes)[codes]


def conformal_quantile(scores: ArrayLike, groups: ArrayLike | None = None, highest: float = 1.0) -> float:
    """The bound that a new group's score stays under nine times in ten, from held-out scores such as |error|.

    It is their quantile at 0.9 (n + 1)/n, or at `highest` if that is less, with one vote for each of the n groups.

    >>> conformal_quantile(np.arange(1, 100))
    90.0
    """
    values = np.asarray(scores, dtype=float)
    votes = one_vote_each(groups, len(values))
    level = min(COVERAGE * (1 + 1 / round(votes.sum())) - 1e-12, highest)
    return float(np.quantile(values, level, weights=votes, method="inverted_cdf"))


def coverage(inside: ArrayLike, groups: ArrayLike | None = None) -> float:
    """The percentage of rows that lie `inside` their intervals, with one vote for each group."""
    hits = np.asarray(inside, dtype=bool)
    return 100 * float(np.average(hits, weights=one_vote_each(groups, len(hits))))
