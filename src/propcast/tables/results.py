"""Predictions beside the table that they were made for."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from propcast.arrays import Mask
from propcast.prediction import EXTRAPOLATED, REFUSED, Prediction
from propcast.tables.reader import read_table
from propcast.tables.reasons import in_row
from propcast.tables.table import Table
from propcast.tables.writer import unused_name

SUFFIXES = {"value": "pred", "low": "low", "high": "high", "unit": "unit", "status": "status"}


def result_table(
    table: Table,
    predictions: Sequence[Prediction],
    extra: Mapping[str, ArrayLike] | None = None,
    wording: Callable[[str], str] = str,
) -> pd.DataFrame:
    """The user's rows and columns, followed by the results. A name that is taken gets a number.

    `wording` puts a note into a front end's words.
    """
    added: dict[str, Any] = {}
    for prediction in predictions:
        unit = np.array([prediction.unit, ""], dtype=object)[(prediction.status == REFUSED).astype(int)]
        for part, suffix in SUFFIXES.items():
            added[f"{prediction.property}_{suffix}"] = unit if part == "unit" else getattr(prediction, part)
    if "resolved_smiles" in predictions[0].inputs:
        added["resolved_smiles"] = predictions[0].inputs["resolved_smiles"]
    added |= {**(extra or {}), "note": notes(predictions, wording)}
    if table.summary_rows:
        added["note"] = np.where(table.summaries, "A summary or a note, so not predicted.", added["note"])
    frame = table.frame.copy(deep=False)
    frame.attrs["quantities"] = [index for index, _ in table.understood.values()]
    for name, values in added.items():
        column = np.broadcast_to(values, len(table))
        kind = object if column.dtype.kind in "OU" else None
        frame[unused_name(name, map(str, frame.columns))] = pd.Series(column, index=frame.index, dtype=kind)
    return frame


def sheet_table(sheet: Mapping[str, Prediction]) -> pd.DataFrame:
    """A liquid's sheet in the same form, with a row for each T and P."""
    first = next(iter(sheet.values()))
    inputs, given = first.columns(), first.inputs.keys() - {"resolved_smiles"}
    headers = {"T": "T (K)", "P": "P (MPa)"}
    asked = read_table({headers.get(name, name): inputs[name] for name in inputs if name in given})
    return result_table(asked, list(sheet.values()))


def notes(predictions: Sequence[Prediction], wording: Callable[[str], str] = str) -> NDArray[Any]:
    """One note per row. A remark that holds for some of the properties names them."""

    @cache
    def merge(*row: str) -> str:
        about: dict[str, list[str]] = {}
        for prediction, note in zip(predictions, row, strict=True):
            about.setdefault(wording(note), []).append(prediction.property)
        return " | ".join(n if len(about) == 1 else f"{', '.join(names)}: {n}" for n, names in about.items() if n)

    return np.array(list(map(merge, *(prediction.note.tolist() for prediction in predictions))), dtype=object)


def refused_rows(table: Table, predictions: Sequence[Prediction]) -> Mask:
    """The rows of data that got no value at all."""
    return np.logical_and.reduce([prediction.status == REFUSED for prediction in predictions]) & ~table.summaries


def summary(table: Table, predictions: Sequence[Prediction]) -> str:
    """How many rows got a value."""
    refused, asked = refused_rows(table, predictions), len(table) - len(table.summary_rows)
    beyond = np.logical_or.reduce([prediction.status == EXTRAPOLATED for prediction in predictions]).sum()
    line = f"{asked - refused.sum():,} of {asked:,} rows predicted" + f" ({beyond:,} extrapolated)" * bool(beyond)
    return f"{line}; {refused.sum():,} refused." if refused.any() else f"{line}."


def first_refusal(table: Table, predictions: Sequence[Prediction], wording: Callable[[str], str] = str) -> str:
    """The first row that got no value, and why. Empty if there is none."""
    for first in np.flatnonzero(refused_rows(table, predictions))[:1]:
        return " ".join(wording(in_row(table.rows[first], predictions[0].note[first])).split())
    return ""
