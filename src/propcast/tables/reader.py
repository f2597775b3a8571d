"""The one way in for every table: a file, standard input, an upload or a DataFrame."""

import io
import json
import os
import re
import sys
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from propcast import limits
from propcast.errors import TableError
from propcast.tables.columns import Expected, Role
from propcast.tables.delimited import SPLIT, read_delimited
from propcast.tables.headers import parse_header
from propcast.tables.ilthermo import ilthermo_columns, is_ilthermo
from propcast.tables.layout import usual_decimal
from propcast.tables.summaries import summary_rows
from propcast.tables.table import Table, listed_rows
from propcast.tables.thermoml_files import ARCHIVES

_WORKBOOK = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_JSON = re.compile(rb'(\xef\xbb\xbf)?\s*(\{\s*["}]|\[\s*[{\]])')
_XML = re.compile(rb"(\xef\xbb\xbf)?\s*<(\?xml|!DOCTYPE|DataReport|html|table)", re.I)


def read_table(
    source: Any,
    sheet: str | None = None,
    *,
    roles: Iterable[Role] = (),
    columns: Mapping[str, str] | None = None,
    ignore: Iterable[str] = (),
    decimal: str | None = None,
    name: str | None = None,
) -> Table:
    """Read a path, "-" for standard input, bytes, a file object, a DataFrame, or columns or records in memory.

    The format is told from the content. `roles` are the columns that will be sought, which helps to find the
    sheet and the header row. `columns` maps roles to the headers that the user chose, `ignore` names columns
    that do not matter, and `decimal` is the decimal mark, where the table leaves it open.

    >>> table = read_table(b"material;T (K)\\nreline;298,15")
    >>> table.texts(0), table.numbers(1, "°C").values
    (array(['reline'], dtype=object), array([25.]))
    """
    if isinstance(source, Table):
        return source
    expected = Expected(roles, (columns or {}).values())
    if isinstance(source, str | os.PathLike) and source != "-":
        table = _read_path(Path(source), name or str(source), sheet, expected)
    elif isinstance(source, str):
        table = _read_stream(sys.stdin.buffer, name or "standard input", sheet, expected)
    elif isinstance(source, bytes) or hasattr(source, "read"):
        stream = io.BytesIO(source) if isinstance(source, bytes) else source
        table = _read_stream(stream, name or "the table", sheet, expected)
    else:
        table = _from_memory(source, name or "the table")
    limits.check(len(table), limits.TABLE_ROWS, f"rows in {table.name}", SPLIT)
    table.overrides, table.decimal = dict(columns or {}), decimal
    for text in [ignore] if isinstance(ignore, str) else ignore:
        table.ignore(text)
    _mark_summaries(table)
    return table


def _mark_summaries(table: Table) -> None:
    found = summary_rows(table.frame)
    table.summary_rows = list(found)
    table.flaws |= {row: f"{label!r} describes other rows, and is left out." for row, label in found.items()}
    if found:
        words = ", ".join(map(repr, list(dict.fromkeys(found.values()))[:5]))
        table.remarks.append(f"Left out as a summary or a note ({words}): {listed_rows(table.rows[list(found)])}.")


def _read_path(path: Path, name: str, sheet: str | None, expected: Expected) -> Table:
    try:
        if path.is_dir() or path.name.lower().endswith(ARCHIVES):
            return _read_thermoml(path, name)
        limits.check(path.stat().st_size, limits.FILE_BYTES, f"bytes in {name}", SPLIT)
        with path.open("rb") as stream:
            return _read_stream(stream, name, sheet, expected)
    except OSError as error:
        raise TableError(f"Could not open {name[:200]}: {error.strerror or error}.") from error


def _read_stream(stream: Any, name: str, sheet: str | None, expected: Expected) -> Table:
    content = stream.read(limits.FILE_BYTES + 1)
    content = content.encode(errors="replace") if isinstance(content, str) else content
    limits.check(len(content), limits.FILE_BYTES, f"bytes or more in {name}", SPLIT)
    if content.startswith(_WORKBOOK):
        from propcast.tables.workbooks.reader import read_workbook

        return read_workbook(content, name, None if sheet is None else str(sheet), expected)
    if _JSON.match(content):
        return _read_json(content, name)
    if _XML.match(content):
        return _read_thermoml(io.BytesIO(content), name)
    return read_delimited(content, name, expected)


def _read_thermoml(source: Any, name: str) -> Table:
    from propcast.tables.thermoml import read_thermoml

    return _from_memory(dict(read_thermoml(source).rename(columns={"T": "T (K)", "P": "P (MPa)"})), name)


def _read_json(content: bytes, name: str) -> Table:
    limits.check(len(content), limits.JSON_BYTES, f"bytes of JSON in {name}", "Save it as CSV.")
    try:
        document = json.loads(content)
    except (ValueError, RecursionError) as error:
        raise TableError(f"{name} is not valid JSON ({error}).") from error
    return _from_memory(ilthermo_columns(document, name) if is_ilthermo(document) else document, name)


def _from_memory(source: Any, name: str) -> Table:
    frame = source if isinstance(source, pd.DataFrame) else _frame(source, name)
    if frame.empty:
        raise TableError(f"{name} has no rows of data.")
    limits.check(frame.size, limits.TABLE_CELLS, f"cells in {name}", SPLIT)
    headers = [
        parse_header(str(label[-1]), " ".join(map(str, label[:-1])))
        if isinstance(label, tuple)
        else parse_header(str(label))
        for label in frame.columns
    ]
    rows = frame.index.to_numpy() if frame is source else np.arange(1, len(frame) + 1)
    return Table(name, frame, headers, rows, usual_decimal=usual_decimal(frame))


def _frame(source: Any, name: str) -> pd.DataFrame:
    if isinstance(source, list) and all(isinstance(record, Mapping) for record in source):
        limits.check(len(source) * len(set().union(*source)), limits.TABLE_CELLS, f"cells in {name}", SPLIT)
        return pd.DataFrame(source, dtype=object)
    if not isinstance(source, Mapping | pd.Series):
        raise TableError(f"{name} has no named columns. Give a file, a DataFrame, a dictionary of columns or records.")
    try:
        columns = dict(source.items())
        return pd.DataFrame([columns] if all(map(pd.api.types.is_scalar, columns.values())) else columns)
    except (ValueError, TypeError) as error:
        raise TableError(f"The columns of {name} do not form a table ({error}). Give lists of one length.") from error
