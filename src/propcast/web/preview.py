"""The first rows of a table's result, with one column for each property, and its refusals and notes in full."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from propcast.prediction import Prediction
from propcast.tables.results import refused_rows
from propcast.tables.table import Table, listed_rows

SHOWN_ROWS, SHOWN_INPUTS, SHOWN_REASONS, SEARCHED_REFUSALS = 20, 4, 10, 10_000


class Value(NamedTuple):
    """One property of one row. `note` counts from 1 in the preview's notes, and is 0 for none."""

    value: float
    low: float
    high: float
    status: str
    note: int


class Row(NamedTuple):
    """A row's number and first cells, then its values and further results, or else why it has none."""

    number: Any
    cells: list[Any]
    values: list[Value]
    extras: list[Any]
    instead: str


@dataclass(frozen=True)
class Preview:
    """`refusals` gives, by reason, the rows of the whole table that got no value."""

    headers: list[str]
    predictions: Sequence[Prediction]
    extras: list[str]
    rows: list[Row]
    notes: list[str]
    refusals: dict[str, str]

    @property
    def statuses(self) -> set[str]:
        return {value.status for row in self.rows for value in row.values}


def preview(table: Table, predictions: Sequence[Prediction], extra: Mapping[str, Any]) -> Preview:
    """What the page shows of a result."""
    inputs = sorted({0, *(index for index, _ in table.understood.values())})[:SHOWN_INPUTS]
    extras = {name: np.broadcast_to(values, len(table)) for name, values in extra.items()}
    extras = {name: values for name, values in extras.items() if not name.endswith(("_low", "_high"))}
    refused, summaries, numbered, rows = refused_rows(table, predictions), table.summaries, {"": 0}, []
    for i in range(min(len(table), SHOWN_ROWS)):
        instead = "a summary or a note" if summaries[i] else "refused" if refused[i] else ""
        values = [
            Value(p.value[i], p.low[i], p.high[i], p.status[i], numbered.setdefault(p.note[i], len(numbered)))
            for p in (() if instead else predictions)
        ]
        cells = table.frame.iloc[i, inputs].tolist()
        rows.append(Row(table.rows[i], cells, values, [values[i] for values in extras.values()], instead))
    headers = [table.headers[index].text for index in inputs]
    return Preview(headers, predictions, list(extras), rows, list(numbered)[1:], _refusals(table, predictions))


def _refusals(table: Table, predictions: Sequence[Prediction]) -> dict[str, str]:
    rows: dict[str, list[Any]] = {}
    for i in np.flatnonzero(refused_rows(table, predictions))[:SEARCHED_REFUSALS].tolist():
        reason = predictions[0].note[i]
        unnumbered = re.sub(r"^Row \d+(?::|, c(?=olumn)) ?", lambda start: "C" * start[0].endswith("c"), reason)
        rows.setdefault(reason if unnumbered == reason else unnumbered, []).append(table.rows[i])
    return {reason: listed_rows(np.array(rows[reason])) for reason in list(rows)[:SHOWN_REASONS]}
