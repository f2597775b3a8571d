"""Splitting rows so that a group is never on both sides."""

import heapq
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from propcast.arrays import Indices
from propcast.errors import InputError

Fold = tuple[Indices, Indices]


def group_codes(groups: ArrayLike | None, rows: int) -> Indices:
    """A number from 0 for each row's group. Without groups, each row is its own."""
    if groups is None:
        return np.arange(rows)
    labels = np.asarray(groups)
    if labels.shape != (rows,):
        raise InputError(f"groups has shape {labels.shape}. Give one label for each of the {rows} rows.")
    return np.unique(labels.astype(str) if labels.dtype == object else labels, return_inverse=True)[1]


def _shuffled(rows: int, groups: ArrayLike | None, seed: Any) -> tuple[Indices, Indices, Indices]:
    """Each row's group, each group's size, and the groups in random order."""
    codes = group_codes(groups, rows)
    sizes = np.bincount(codes)
    if len(sizes) < 2:
        raise InputError(f"Validation needs at least 2 groups or rows to hold out, and there is {len(sizes)} sample.")
    random = seed if isinstance(seed, np.random.RandomState) else np.random.RandomState(seed)
    return codes, sizes, random.permutation(len(sizes))


def make_folds(rows: int, groups: ArrayLike | None = None, count: int = 5, seed: Any = 0) -> list[Fold]:
    """Training and test rows of `count` folds of about equal size; fewer if there are fewer groups.

    >>> [test.tolist() for _, test in make_folds(5, ["a", "b", "a", "c", "c"], seed=1)]
    [[0, 2], [3, 4], [1]]
    """
    if count < 2:
        raise InputError(f"Cross-validation needs at least 2 folds, not {count}.")
    codes, sizes, order = _shuffled(rows, groups, seed)
    count = min(count, len(sizes))
    # Groups large enough to upset the balance are placed first; the next group always goes to the smallest fold.
    order = order[np.argsort(sizes[order] < rows / (2 * count), kind="stable")]
    filled = [(0, fold) for fold in range(count)]
    fold_of = np.empty(len(sizes), np.intp)
    for group, size in zip(order.tolist(), sizes[order].tolist(), strict=True):
        held, fold_of[group] = filled[0]
        heapq.heapreplace(filled, (held + size, filled[0][1]))
    return [(np.flatnonzero(fold_of[codes] != fold), np.flatnonzero(fold_of[codes] == fold)) for fold in range(count)]


def split(rows: int, groups: ArrayLike | None = None, fraction: float = 0.2, seed: Any = 0) -> Fold:
    """Training rows and test rows, with `fraction` of the groups, and at least one, in the test."""
    codes, sizes, order = _shuffled(rows, groups, seed)
    tested = np.isin(codes, order[: np.clip(round(fraction * len(sizes)), 1, len(sizes) - 1)])
    return np.flatnonzero(~tested), np.flatnonzero(tested)
