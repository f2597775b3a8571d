"""Which columns of a training table are inputs, and which rows hold usable numbers."""

import re
from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from propcast import limits
from propcast.arrays import Mask
from propcast.errors import Hint, LimitError, Remark, TableError
from propcast.liquids.reading.conditions import PRESSURE, TEMPERATURE
from propcast.liquids.reading.measurements import measurement_roles
from propcast.tables.cells import Numbers
from propcast.tables.columns import candidates
from propcast.tables.headers import Header
from propcast.tables.reasons import in_row
from propcast.tables.table import Table, listed_rows
from propcast.training import leaks
from propcast.training.inputs import Input
from propcast.training.problem import Findings

# Whole numbers under these headers only label rows.
_LABEL = re.compile(
    r"|#|n[or°º]\.?|id|index|number|row|entry|unnamed.*|.*[ _]id|id[ _].*"
    r"|(sample|run|batch|group|series|lab|ref|reference)[ _]?(id|no\.?|number|#)?",
    re.I,
)
# Rows with an empty input are left out, up to this share. Beyond it, it is rather the column that should go.
MOST_INCOMPLETE = 0.2
LARGEST = 1e36  # trees work in float32


class Chosen(NamedTuple):
    index: int  # type: ignore[assignment]
    header: Header
    numbers: Numbers


def choose(table: Table, text: str) -> Chosen:
    """The column that the user named, by its header or by another name of its quantity, as T for "Temp. (°C)"."""
    try:
        index, header = table.locate(str(text))
    except TableError:
        meant = [role for role in measurement_roles() if role.unit and role.fits(Header(str(text), str(text)))]
        found = [index for role in meant for index in candidates(table, role)]
        if len(found) != 1:
            raise
        index, header = found[0], table.headers[found[0]]
    return Chosen(index, header, table.numbers(index, header=header))


def choose_inputs(
    table: Table, target: Chosen, named: Sequence[str] | None, taken: Collection[int], findings: Findings
) -> list[Chosen]:
    """The named columns, or every numeric one that is not `taken` and does not give the target away."""
    if named is None:
        inputs = _numeric_columns(table, target, taken, findings)
    else:
        inputs = list({column.index: column for column in (choose(table, text) for text in named)}.values())
    for column in inputs:
        if column.index == target.index:
            raise TableError(f"{table.label(target.index)} is the target, so it cannot be an input too.")
        derived = leaks.derives_from(column.header, target.header)
        # One liquid's viscosity follows T just as closely, and owes it nothing.
        condition = TEMPERATURE.fits(column.header) or PRESSURE.fits(column.header)
        independent = condition or (named is None and not inputs[1:])
        if derived or (not independent and leaks.mirrors(column.numbers.values, target.numbers.values)):
            finding = "is the target in another form" if derived else "follows the target almost exactly"
            cause = (
                f"The input {column.numbers.column} {finding}. If it comes from the target, the scores mean nothing."
            )
            findings.warnings.append(Remark(cause, Hint("Choose the other inputs", "inputs")))
    return inputs


def _numeric_columns(table: Table, target: Chosen, taken: Collection[int], findings: Findings) -> list[Chosen]:
    if len(table.headers) > limits.MODEL_INPUTS:
        cause = f"Found {len(table.headers):,} columns to train on; the limit is {limits.MODEL_INPUTS:,}."
        raise LimitError(cause, Hint("Choose the inputs", "inputs"))
    # A column chosen for a role, as in "T=Temp (C)", gets the unit that its header lacks.
    amended = {table.locate(text)[0]: (role, table.locate(text)[1]) for role, text in table.overrides.items()}
    inputs, left_out = [], {}
    for index, header in enumerate(table.headers):
        if index in taken or index in table.ignored:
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
    if left_out:
        listed = ", ".join(f"{table.label(index)} ({why})" for index, why in left_out.items())
        numeric = set(left_out.values()) - {"text", "empty"}
        hint = Hint("To use a column of numbers all the same, choose the inputs", "inputs") if numeric else None
        findings.notes.append(Remark(f"Not inputs: {listed}.", hint))
    return inputs


def complete_rows(table: Table, target: Chosen, inputs: list[Chosen], findings: Findings) -> Mask:
    """The rows with a number in every column used. Text among the numbers is refused, and empty cells are noted."""
    keep = np.ones(len(table), dtype=bool)
    for column in (target, *inputs):
        numbers = column.numbers
        reasons = numbers.reasons(keep & ~numbers.missing)
        for row in np.flatnonzero(reasons != "")[:1]:
            raise TableError(
                in_row(table.rows[row], reasons[row], "Correct the cell, or empty it to leave the row out.")
            )
        empty = keep & numbers.missing
        if column is not target and empty.sum() > MOST_INCOMPLETE * keep.sum():
            raise TableError(
                f"Column {numbers.column} has no value in {listed_rows(table.rows[empty])}.",
                Hint("Fill it in, or choose the other inputs", "inputs"),
            )
        if empty.any():
            findings.notes.append(f"Left out for having no {numbers.column}: {listed_rows(table.rows[empty])}.")
        keep &= ~empty
    return keep


def as_input(table: Table, column: Chosen, keep: Mask) -> Input:
    """A column with its range in the rows that are kept."""
    header, known = column.header, keep & np.isfinite(column.numbers.values)
    values = column.numbers.values[known]
    if (huge := np.abs(values) > LARGEST).any():
        raise TableError(
            f"Row {table.rows[known][huge][0]}, column {column.numbers.column}: {values[huge][0]:g} is too large to be "
            "a measurement. Correct the cell, or empty it to leave the row out."
        )
    unit, low, high = column.numbers.unit or "", float(values.min()), float(values.max())
    return Input(header.text, header.name or header.text, unit, header.qualifier, low, high, high > low)
