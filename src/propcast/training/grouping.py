"""Which rows of a training table belong together, and so must be held out together."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from propcast.arrays import Floats
from propcast.errors import TableError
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
    """Whole materials if the table names them; else the rows that agree in all inputs but T and P, or in all."""
    found = [_alike(X, "rows with the same inputs")]
    if 0 < len(conditions) < X.shape[1]:
        found.insert(0, _alike(np.delete(X, list(conditions), axis=1), "rows that differ only in T and P"))
    if materials is not None and (materials != "").all():
        named = Grouping(materials, "whole materials")
        # Names that hardly repeat are those of samples, several of which may be of one material.
        found.insert(int(_count(named) > max(len(X) / 2, _count(found[0]))), named)
    if 1 < _count(found[0]) < FEWEST_GROUPS:
        notes.append("Two materials are too few to hold out whole, so the test says nothing about a new one.")
    return next((grouping for grouping in found if FEWEST_GROUPS <= _count(grouping) < len(X)), RANDOM_ROWS)


def _alike(values: Floats, held_out_by: str) -> Grouping:
    codes = pd.DataFrame(values).groupby(list(range(values.shape[1])), sort=False).ngroup().to_numpy()
    return Grouping(np.array([f"set {number + 1}" for number in range(codes.max() + 1)], object)[codes], held_out_by)


def _count(grouping: Grouping) -> int:
    return len(set(() if grouping.labels is None else grouping.labels))
