"""Predictions beside the table that they were made for."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from propcast.prediction import EXTRAPOLATED, REFUSED, Prediction
from propcast.tables.reader import read_table
from propcast.tables.table import Table
from propcast.tables.writer import unused_name

SUFFIXES = {"value": "pred", "low": "low", "high": "high", "unit": "unit", "status": "status"}


def result_table(
    table: Table, predictions: Sequence[Prediction], extra: Mapping[str, ArrayLike] | None = None
) -> pd.DataFrame:
    """The user's rows and columns, followed by the results. A name that is taken gets a number."""
    added: dict[str, Any] = {}
    for prediction in predictions:
        unit = np.array([prediction.unit, ""], dtype=object)[(prediction.status == REFUSED).astype(int)]
        for part, suffix in SUFFIXES.items():
            added[f"{prediction.property}_{suffix}"] = unit if part == "unit" else getattr(prediction, part)
    if "resolved_smiles" in predictions[0].inputs:
        added["resolved_smiles"] = predictions[0].inputs["resolved_smiles"]
    added |= {**(extra or {}), "note": notes(predictions)}
    if table.summary_rows:
        added["note"] = np.where(table.summaries, "A summary of other rows, so not predicted.", added["note"])
    frame = table.frame.copy(deep=False)
    frame.attrs["quantities"] = [index for index, _ in table.understood.values()]
    for name, values in added.items():
        column = np.broadcast_to(values, len(table))
        kind = object if column.dtype.kind in "OU" else None
        frame[unused_name(name, map(str, frame.columns))] = pd.Series(column, index=frame.index, dtype=kind)
    return frame


def sheet_table(sheet: Mapping[str, Prediction]) -> pd.DataFrame:
    """A liquid's sheet in the same form, with a row for each T and P."""
    inputs = next(iter(sheet.values())).columns()
    asked = read_table({"material": inputs["material"], "T (K)": inputs["T"], "P (MPa)": inputs["P"]})
    return result_table(asked, list(sheet.values()))


def notes(predictions: Sequence[Prediction]) -> NDArray[Any]:
    """One note per row. A remark that holds for some of the properties names them."""
    if len(predictions) == 1:
        return predictions[0].note

    @cache
    def merge(*row: str) -> str:
        about: dict[str, list[str]] = {}
        for prediction, note in zip(predictions, row, strict=True):
            about.setdefault(note, []).append(prediction.property)
        return " ".join(n if len(about) == 1 else f"{', '.join(names)}: {n}" for n, names in about.items() if n)

    return np.array(list(map(merge, *(prediction.note.tolist() for prediction in predictions))), dtype=object)


def refused_rows(table: Table, predictions: Sequence[Prediction]) -> NDArray[np.bool_]:
    """The rows of data that got no value at all."""
    return np.logical_and.reduce([prediction.status == REFUSED for prediction in predictions]) & ~table.summaries


def summary(table: Table, predictions: Sequence[Prediction]) -> str:
    """One line on how many rows got a value, and why the first of the others did not."""
    refused, asked = refused_rows(table, predictions), len(table) - len(table.summary_rows)
    beyond = np.logical_or.reduce([prediction.status == EXTRAPOLATED for prediction in predictions]).sum()
    line = f"{asked - refused.sum():,} of {asked:,} rows predicted" + f" ({beyond:,} extrapolated)" * bool(beyond)
    if not refused.any():
        return f"{line}."
    first = int(refused.argmax())
    reason = " ".join(str(predictions[0].note[first]).split())
    where = "" if reason.startswith("Row ") else f"Row {table.rows[first]}: "
    return f"{line}; {refused.sum():,} refused, with the reason in the note column. {where}{reason}"
