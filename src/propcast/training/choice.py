"""Which columns of a training table are inputs, and which rows hold usable numbers."""

import re
from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from propcast import limits
from propcast.errors import TableError
from propcast.liquids.reading.measured import MEASURED_ROLES
from propcast.tables.cells import Numbers
from propcast.tables.columns import candidates
from propcast.tables.headers import Header
from propcast.tables.table import Table
from propcast.training import leaks

# Whole numbers under these headers only label rows.
_LABEL = re.compile(
    r"|#|n[or°º]\.?|id|index|number|row|entry|unnamed.*|.*[ _]id|id[ _].*"
    r"|(sample|run|batch|group|series|lab|ref|reference)[ _]?(id|no\.?|number|#)?",
    re.I,
)
# Rows with an empty input are left out, up to this share. Beyond it, it is rather the column that should go.
MOST_INCOMPLETE = 0.2


class Chosen(NamedTuple):
    index: int  # type: ignore[assignment]
    header: Header
    numbers: Numbers


def choose(table: Table, text: str) -> Chosen:
    """The column that the user named, by its header or by another name of its quantity, as T for "Temp. (°C)"."""
    try:
        index, header = table.locate(str(text))
    except TableError:
        meant = [role for role in MEASURED_ROLES if role.unit and role.fits(Header(str(text), str(text)))]
        found = [index for role in meant for index in candidates(table, role)]
        if len(found) != 1:
            raise
        index, header = found[0], table.headers[found[0]]
    return Chosen(index, header, table.numbers(index, header=header))


def choose_inputs(
    table: Table, target: Chosen, named: Sequence[str] | None, taken: Collection[int], notes: list[str]
) -> list[Chosen]:
    """The named columns, or every numeric one that is not `taken` and does not give the target away."""
    if named is not None:
        chosen = {column.index: column for column in (choose(table, text) for text in named)}
        if target.index in chosen:
            raise TableError(f"{table.label(target.index)} is the target, so it cannot be an input too.")
        return list(chosen.values())
    limits.check(len(table.headers), limits.MODEL_INPUTS, "columns to train on", "Name the inputs with --input.")
    # --column "T=Temp (C)" gives a column the unit that its header lacks.
    amended = {table.locate(text)[0]: (role, table.locate(text)[1]) for role, text in table.overrides.items()}
    inputs, left_out = [], {}
    for index, header in enumerate(table.headers):
        if index in taken:
            continue
        if not table.is_numeric(index):
            left_out[index] = "text" if any(table.texts(index)) else "empty"
            continue
        role, header = amended.get(index, ("", header))
        column = Chosen(index, header, table.numbers(index, header=header))
        if role:
            table.explain(role, index)
        if _LABEL.fullmatch(header.text.strip()) and not np.nan_to_num(column.numbers.values % 1).any():
            left_out[index] = "labels"
        elif leaks.is_uncertainty(header, table.headers):
            left_out[index] = "an uncertainty"
        elif leaks.derives_from(header, target.header):
            left_out[index] = "derived from the target"
        else:
            inputs.append(column)
    for column in inputs if inputs[1:] else ():
        if leaks.mirrors(column.numbers.values, target.numbers.values):
            notes.append(
                f"The input {column.numbers.column} follows the target almost exactly. If it was calculated from the "
                "target, the scores mean nothing: name the other inputs with --input."
            )
    if left_out:
        listed = ", ".join(f"{table.label(index)} ({why})" for index, why in left_out.items())
        notes.append(f"Not inputs: {listed}. To choose otherwise, name each input with --input.")
    return inputs


def complete_rows(table: Table, target: Chosen, inputs: list[Chosen], notes: list[str]) -> NDArray[np.bool_]:
    """The rows with a number in every column used. Text among the numbers is refused, and empty cells are noted."""
    keep = np.ones(len(table), dtype=bool)
    for column in (target, *inputs):
        numbers = column.numbers
        if reason := next(filter(None, numbers.reasons(keep & ~numbers.missing)), None):
            raise TableError(f"{reason} Correct the cell, or empty it to leave the row out.")
        empty = keep & numbers.missing
        if column is not target and empty.sum() > MOST_INCOMPLETE * keep.sum():
            raise TableError(
                f"Column {numbers.column} has no value in {_listed(table.rows[empty])}. "
                "Fill it in, or name the other inputs with --input."
            )
        if empty.any():
            notes.append(f"Left out for having no {numbers.column}: {_listed(table.rows[empty])}.")
        keep &= ~empty
    return keep


def _listed(rows: NDArray[np.intp]) -> str:
    if len(rows) == 1:
        return f"row {rows[0]}"
    return f"{len(rows):,} rows ({', '.join(map(str, rows[:5]))}{', …' * (len(rows) > 5)})"
