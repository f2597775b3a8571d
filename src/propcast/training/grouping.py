"""Which rows of a training table belong together, and so must be held out together."""

from collections.abc import Iterator, Mapping
from itertools import combinations
from typing import NamedTuple

import numpy as np
import pandas as pd

from propcast.arrays import Floats, Mask, Texts
from propcast.errors import Hint, TableError
from propcast.tables.blocks import labels
from propcast.tables.table import Table
from propcast.training.naming import Names, one_spelling, systems

FEWEST_GROUPS = 3
MOST_LABEL_COLUMNS = 6
NO_GROUPS = "none"


class Grouping(NamedTuple):
    """A label for each row, or None to hold out single rows; the same in words; and the reason for it.

    Labels that are not `named` are only numbers.
    """

    labels: Texts | None
    held_out_by: str
    why: str
    named: bool = True

    @property
    def size(self) -> int:
        return 0 if self.labels is None else len(pd.unique(self.labels))


class Inputs(NamedTuple):
    """The inputs' values, and which columns are a T or P, and which an amount of something."""

    values: Floats
    conditions: Mask
    amounts: Mask


AS_ASKED = Grouping(None, "random rows", "that was asked for")
_NOTHING_SHARED = Grouping(None, "random rows", "no names or inputs show that any rows belong together")
_ONE_MATERIAL = Grouping(
    None, "random rows", "there are too few materials to hold out; the test says nothing of a new one"
)


def by_column(table: Table, index: int, keep: Mask, folds: int) -> Grouping:
    """The groups that the user asked for."""
    names = labels(table, index)[0][keep]
    if (empty := names == "").any():
        row = table.rows[keep][empty][0]
        raise TableError(f"Row {row}, column {table.label(index)}: the cell is empty. Give every row its group.")
    count, needed = len(set(names)), max(folds, FEWEST_GROUPS)
    if count < needed:
        raise TableError(
            f"Column {table.label(index)} has too few groups: {count}, and {folds} folds need {needed}.",
            Hint("Ask for fewer", "folds", str(count))
            if count >= FEWEST_GROUPS
            else Hint("Add more, or hold out random rows", "group", NO_GROUPS),
        )
    return Grouping(names, f"whole groups of {table.label(index)}", AS_ASKED.why)


def by_itself(names: Names | None, inputs: Inputs, texts: Mapping[str, Texts]) -> Grouping:
    """Whole systems or materials if the table names them; else the rows that its other `texts` or its inputs unite."""
    rows, named = len(inputs.values), [] if names is None else list(_named(names))
    enough = next((grouping for grouping in named if grouping.size >= FEWEST_GROUPS), None)
    if enough and names and (names.chemical or enough.size <= rows / 2):
        return enough
    # Labels that hardly repeat are those of samples, several of which may be of one material.
    unnamed = _unnamed(inputs, texts)
    repeats = _alike(inputs.values, "rows with the same inputs", "they repeat one measurement")
    if (named and not enough) or inputs.conditions.all():
        repeats, fallback = repeats._replace(why=_ONE_MATERIAL.why), _ONE_MATERIAL
    else:
        fallback = _NOTHING_SHARED
    found = [enough] if enough and enough.size <= unnamed.size else [unnamed, *named]
    return next((grouping for grouping in (*found, repeats) if FEWEST_GROUPS <= grouping.size < rows), fallback)


def _named(names: Names) -> Iterator[Grouping]:
    materials = Grouping(one_spelling(names), "whole materials", "the rows of one material err together")
    reason = "a mixture is foretold by the same components in other amounts"
    sets = Grouping(systems(names), "whole sets of components", reason)
    if FEWEST_GROUPS <= sets.size < materials.size:
        yield sets
    elif sets.size < materials.size:
        yield materials._replace(why="there are too few sets of components; the test says nothing of a new set")
    yield materials


def _unnamed(inputs: Inputs, texts: Mapping[str, Texts]) -> Grouping:
    """The division within which most inputs stay the same; of several, the coarsest, by text before numbers."""
    values, rows = inputs.values, len(inputs.values)
    repeating = {name: cells for name, cells in texts.items() if 1 < len(pd.unique(cells)) <= rows / 2}
    found = []
    for count in (1, 2):
        for chosen in combinations(list(repeating)[:MOST_LABEL_COLUMNS], count):
            joined = np.array(list(map(" + ".join, zip(*(repeating[name] for name in chosen), strict=True))), object)
            whole = systems(Names(joined, joined, False))
            found.append(Grouping(whole, f"whole groups of {' and '.join(chosen)}", "its cells label series of rows"))
    moving, reason = inputs.conditions | inputs.amounts, "they look like series of one material"
    if inputs.amounts.any() and not moving.all():
        found.append(_alike(values[:, ~moving], "rows that differ only in T, P and composition", reason))
    if inputs.conditions.any() and not inputs.conditions.all():
        found.append(_alike(values[:, ~inputs.conditions], "rows that differ only in T and P", reason))
        # An input such as a density changes with T, and so hides a series.
        shared = ~moving & (pd.DataFrame(values).nunique().to_numpy() <= rows / 2)
        if shared.any() and found[-1].size > rows / 2:
            series = _alike(values[:, shared], "rows that share the inputs that repeat", reason)
            found += [series] if series.size <= rows / 2 else []

    def steady(grouping: Grouping) -> int:
        _, first, codes = np.unique(pd.factorize(grouping.labels)[0], return_index=True, return_inverse=True)
        return int(((values == values[first[codes]]).all(axis=0) & ~moving & (np.ptp(values, axis=0) > 0)).sum())

    usable = [g for g in found if FEWEST_GROUPS <= g.size < rows and (steady(g) or inputs.conditions.any())]
    return max(usable, key=lambda grouping: (steady(grouping), -grouping.size), default=_NOTHING_SHARED)


def _alike(values: Floats, held_out_by: str, why: str) -> Grouping:
    codes = pd.DataFrame(values).groupby(list(range(values.shape[1])), sort=False).ngroup().to_numpy()
    return Grouping(np.array([f"set {n + 1}" for n in range(codes.max() + 1)], object)[codes], held_out_by, why, False)
