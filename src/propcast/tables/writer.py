"""The one way out for every table: CSV, TSV, xlsx or JSON, whole or not at all, with text kept as text."""

import io
import json
import math
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import IO, Any

import numpy as np
import pandas as pd

from propcast.errors import TableError
from propcast.saving import JSON, TABLE, WORKBOOK, FilePath, printing, whole_file
from propcast.tables.cells import BAD, parse_cell

FORMATS = {".csv": TABLE, ".tsv": TABLE, ".xlsx": WORKBOOK, ".json": JSON}
CHUNK_CELLS = 500_000

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")  # OWASP's list, under "CSV Injection"
_RISKY_START = re.compile(f"\n[ {re.escape(''.join(_FORMULA_STARTS))}]")
_PLAIN_NUMBER = re.compile(r"-?(?:0|[1-9][0-9]{0,14})(?:\.[0-9]{1,20})?")


def check_format(path: FilePath) -> str:
    """The format that a path asks for. A pipe, or a name without a suffix, gets CSV."""
    suffix = Path(path).suffix.lower() or ".csv"
    if suffix not in FORMATS:
        raise TableError(f"Cannot write a table as {suffix}. End the output's name in {', '.join(FORMATS)}.")
    return suffix


def write_table(frame: pd.DataFrame, path: FilePath, suffix: str | None = None) -> None:
    """Write in the format of the path's suffix, or of `suffix`. "-" is standard output."""
    suffix = suffix or check_format(path)
    if path == "-":
        with printing():
            sys.stdout.flush()
            _write(frame, sys.stdout.buffer, suffix)
        return
    with whole_file(path, FORMATS[suffix]) as scratch, scratch.open("wb") as stream:
        # Excel reads a CSV file as UTF-8 only behind this mark, which other programs may take for text.
        if suffix == ".csv" and frame.attrs.get("excel"):
            stream.write("\ufeff".encode())
        _write(frame, stream, suffix)


def table_bytes(frame: pd.DataFrame, suffix: str) -> bytes:
    """The content of a file to download and open in a spreadsheet."""
    stream = io.BytesIO()
    stream.write("\ufeff".encode() * (suffix == ".csv"))
    _write(frame, stream, check_format(f"table{suffix}"))
    return stream.getvalue()


def table_text(frame: pd.DataFrame) -> str:
    """The table as CSV."""
    return table_bytes(frame, ".csv").decode("utf-8-sig")


def unused_name(name: str, taken: Iterable[str]) -> str:
    """`name`, or else `name_2`, `name_3` and so on."""
    used = set(taken)
    return next(new for n in range(1, len(used) + 2) if (new := f"{name}_{n}" if n > 1 else name) not in used)


def _write(frame: pd.DataFrame, stream: IO[bytes], suffix: str) -> None:
    if suffix == ".xlsx":
        from propcast.tables.excel import xlsx_bytes

        stream.write(xlsx_bytes(frame, _typed_rows(frame)))
    elif suffix == ".json":
        _write_json(frame, stream)
    else:
        separator = "," if suffix == ".csv" else "\t"
        field = partial(_field, special=re.compile(f'["\r\n{separator}]'))
        is_plain = partial(_is_plain, separator=separator)
        stream.write((separator.join(map(field, frame.columns)) + "\n").encode(errors="replace"))
        for rows in _rows(frame, [field] * frame.shape[1], "", is_plain):
            stream.write(("\n".join(map(separator.join, rows)) + "\n").encode(errors="replace"))


def _rows(
    frame: pd.DataFrame,
    converters: list[Callable[[Any], Any]],
    empty: Any,
    is_plain: Callable[[list[Any]], bool] | None = None,
) -> Iterator[Iterable[tuple[Any, ...]]]:
    """Converted rows, a chunk at a time. Each distinct cell of a chunk is converted once, unless all are plain."""
    step = max(CHUNK_CELLS // max(frame.shape[1], 1), 1)
    for start in range(0, len(frame), step):
        columns = []
        for index, converter in enumerate(converters):
            column = frame.iloc[start : start + step, index]
            if is_plain and column.dtype.kind == "O" and is_plain(cells := np.asarray(column, object).tolist()):
                columns.append(cells)
                continue
            if column.dtype == object and pd.api.types.infer_dtype(column) != "string":  # True, 1 and 1.0 hash alike
                columns.append(
                    [empty if gap else converter(cell) for cell, gap in zip(column, column.isna(), strict=True)]
                )
                continue
            codes, distinct = pd.factorize(column)
            quick = repr if empty == "" and column.dtype == np.float64 else converter
            columns.append(np.array([*map(quick, distinct.tolist()), empty], dtype=object)[codes].tolist())
        yield zip(*columns, strict=True)


def _is_plain(cells: list[Any], separator: str) -> bool:
    """Whether all cells are texts that `_field` would leave as they are."""
    try:
        text = "\n" + "\n".join(cells)
    except TypeError:
        return False
    quoted = text.count("\n") > len(cells) or any(mark in text for mark in ('"', "\r", separator))
    return not quoted and not _RISKY_START.search(text)


def _field(cell: object, special: re.Pattern[str]) -> str:
    text = str(cell)
    if text.lstrip(" ").startswith(_FORMULA_STARTS) and parse_cell(text).kind == BAD:
        text = f"'{text}"
    return '"' + text.replace('"', '""') + '"' if special.search(text) else text


def _typed(column: pd.Series, is_quantity: bool) -> Callable[[Any], Any]:
    """Text from a CSV file becomes numbers only if that loses nothing. 1.10 may be an id, unless read as a quantity."""
    texts = {cell for cell in column.tolist() if isinstance(cell, str) and cell} if column.dtype.kind == "O" else set()
    numeric = all(map(_PLAIN_NUMBER.fullmatch, texts))
    numeric = numeric and (is_quantity or all(str(_number(text)) == text for text in texts))

    def convert(cell: Any) -> Any:
        cell = cell.item() if isinstance(cell, np.generic) else cell
        if isinstance(cell, str):
            return None if not cell else _number(cell) if numeric else cell
        return str(cell) if isinstance(cell, float) and math.isinf(cell) else cell

    return convert


def _number(text: str) -> float:
    return float(text) if "." in text else int(text)


def _typed_rows(frame: pd.DataFrame) -> Iterator[tuple[Any, ...]]:
    quantities = frame.attrs.get("quantities", ())
    for rows in _rows(frame, [_typed(frame.iloc[:, i], i in quantities) for i in range(frame.shape[1])], None):
        yield from rows


def _write_json(frame: pd.DataFrame, stream: IO[bytes]) -> None:
    names: list[str] = []
    for label in frame.columns:
        names.append(unused_name(str(label), names))
    encode = json.JSONEncoder(ensure_ascii=False, default=str).encode
    stream.write(b"[")
    for number, row in enumerate(_typed_rows(frame)):
        stream.write(f"{',' * bool(number)}\n{encode(dict(zip(names, row, strict=True)))}".encode(errors="replace"))
    stream.write(b"\n]\n")
