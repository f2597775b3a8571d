"""Which rows of a training table belong together, and so must be held out together."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from propcast.errors import InputError, TableError
from propcast.learn.predictors import Floats
from propcast.materials.resolver import resolve
from propcast.tables.table import Table

FEWEST_GROUPS = 3
NO_GROUPS = "none"


class Grouping(NamedTuple):
    """A label for each row, or None to hold out single rows, and the same in words."""

    labels: NDArray[Any] | None
    held_out_by: str


RANDOM_ROWS = Grouping(None, "random rows")


def by_column(table: Table, index: int, keep: NDArray[np.bool_], folds: int) -> Grouping:
    """The groups that the user asked for."""
    labels = table.texts(index)[keep]
    if (empty := labels == "").any():
        row = table.rows[keep][empty][0]
        raise TableError(f"Row {row}, column {table.label(index)}: the cell is empty. Give every row its group.")
    count, needed = len(set(labels)), max(folds, FEWEST_GROUPS)
    if count < needed:
        advice = f"Use --folds {count}" if count >= FEWEST_GROUPS else f"Add more, or use --group {NO_GROUPS}"
        raise TableError(
            f"Column {table.label(index)} has too few groups: {count}, and {folds} folds need {needed}. {advice}."
        )
    return Grouping(labels, f"whole groups of {table.label(index)}")


def by_itself(materials: NDArray[Any] | None, X: Floats, conditions: Sequence[int], notes: list[str]) -> Grouping:
    """Whole materials if the table names them; else the rows that agree in all inputs but T and P."""
    found = [] if materials is None or (materials == "").any() else [Grouping(materials, "whole materials")]
    others = pd.DataFrame(np.delete(X, list(conditions), axis=1))
    for compared, words in (
        (others, "rows that differ only in T and P" if conditions else "rows with the same inputs"),
        (pd.DataFrame(X if conditions else None), "rows with the same inputs"),
    ):
        if compared.size and compared.duplicated().any():
            codes = compared.groupby(list(compared), sort=False).ngroup().to_numpy()
            found.append(Grouping(np.array([f"set {n + 1}" for n in range(codes.max() + 1)], object)[codes], words))
    # Names that hardly repeat label samples, and may hide rows of one material.
    if len(found) > 1 and found[0].labels is materials and len(set(materials)) > len(X) / 2:  # type: ignore[arg-type]
        found.sort(key=_count)
    for grouping in found:
        if FEWEST_GROUPS <= _count(grouping) < len(X):
            return grouping
        if 1 < _count(grouping) < FEWEST_GROUPS and not any("too few" in note for note in notes):
            notes.append("Two materials are too few to hold out whole, so the test says nothing about a new one.")
    return RANDOM_ROWS


def _count(grouping: Grouping) -> int:
    return len(set(() if grouping.labels is None else grouping.labels))


def names_structures(texts: NDArray[Any]) -> bool:
    """Whether a column holds names of materials, not just labels, going by its first few."""
    return any(_identity(text) for text in pd.unique(texts)[:5])


def one_spelling(texts: NDArray[Any]) -> NDArray[Any]:
    """The texts, with every name of one material replaced by the first, so that they are held out together."""
    codes, distinct = pd.factorize(texts)
    first: dict[str, str] = {}
    return np.array([first.setdefault(_identity(text) or text, text) for text in distinct], dtype=object)[codes]


def _identity(text: str) -> str:
    try:
        return resolve(text).smiles
    except InputError:
        return ""
