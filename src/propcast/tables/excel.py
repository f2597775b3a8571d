"""Writing a table as an xlsx workbook, with the user's cells where they stood and as they looked."""

import datetime
import io
import math
import tempfile
from collections.abc import Iterable
from functools import cache
from typing import Any

import numpy as np
import pandas as pd
import xlsxwriter
from xlsxwriter.exceptions import FileCreateError

from propcast import limits
from propcast.tables.look import Look

EXCEL_ROWS, EXCEL_CHARACTERS = 1_048_575, 32_767

_CLOCKS = {
    datetime.datetime: "yyyy-mm-dd hh:mm:ss",
    datetime.date: "yyyy-mm-dd",
    datetime.time: "hh:mm:ss",
    datetime.timedelta: "[h]:mm:ss",
}


def xlsx_bytes(frame: pd.DataFrame, rows: Iterable[tuple[Any, ...]]) -> bytes:
    """The workbook of a frame whose `rows` hold None for an empty cell. Every text is written as text."""
    look = _look(frame)
    limits.check(look.rows[-1] if len(frame) else 0, EXCEL_ROWS, "rows for one Excel sheet", "Write a CSV file.")
    stream = io.BytesIO()
    # XlsxWriter keeps the rows in files of its own, and leaves them behind if it is interrupted.
    with tempfile.TemporaryDirectory(prefix="propcast-") as folder:
        book = xlsxwriter.Workbook(stream, {"constant_memory": True, "remove_timezone": True, "tmpdir": folder})
        _fill(book, list(map(str, frame.columns)), rows, look)
        try:
            book.close()
        except FileCreateError as error:
            raise error.args[0] from None
    return stream.getvalue()


def _look(frame: pd.DataFrame) -> Look:
    """That of the table which was read, if the frame still has its rows. Else a header row, and the data below it."""
    look = frame.attrs.get("look")
    if look and len(look.rows) == len(frame) and len(look.columns) <= frame.shape[1]:
        return look
    return Look(np.empty((1, 0), dtype=object), 0, np.arange(1, len(frame) + 1), [])


def _fill(book: Any, names: list[str], rows: Iterable[tuple[Any, ...]], look: Look) -> None:
    sheet, bold, own = book.add_worksheet(), book.add_format({"bold": True}), len(look.columns)
    style = cache(lambda pattern: book.add_format({"num_format": pattern}) if pattern else None)
    first = max(look.columns, default=-1) + 1
    columns = [*look.columns, *range(first, first + len(names) - own)]

    def put(row: int, column: int, cell: Any, pattern: str = "") -> None:
        if isinstance(cell, int | float):
            sheet.write(row, column, cell, style(pattern))
        elif isinstance(cell, tuple(_CLOCKS)):
            usual = next(usual for kind, usual in _CLOCKS.items() if isinstance(cell, kind))
            sheet.write_datetime(row, column, cell, style(pattern or usual))
        elif cell is not None:
            limits.check(len(str(cell)), EXCEL_CHARACTERS, "characters for one Excel cell", "Write a CSV file.")
            sheet.write_string(row, column, str(cell), bold if row == look.header else None)

    if look.header < 5:  # a long title would fill the window
        sheet.freeze_panes(look.header + 1, 0)
    for column, name in zip(columns, names, strict=True):
        sheet.set_column(column, column, min(max(len(name) + 2, 12), 40))
    for row, cells in enumerate(look.top.tolist()):
        added = zip(columns[own:], names[own:], strict=True) if row == look.header else ()
        for column, cell in [*((column, cell) for column, cell in enumerate(cells) if cell != ""), *added]:
            put(row, column, cell)
    hidden = set(look.hidden)
    for position, (row, cells) in enumerate(zip(look.rows.tolist(), rows, strict=True)):
        if position in hidden:
            sheet.set_row(row, options={"hidden": True})
        codes = [] if look.formats is None else look.formats[position].tolist()
        stored = [] if look.stored is None else look.stored[position].tolist()
        for index, (column, cell) in enumerate(zip(columns, cells, strict=True)):
            if index < len(codes) and (code := codes[index]):
                put(row, column, cell if math.isnan(stored[index]) else stored[index], look.patterns[code])
            elif cell is not None:
                put(row, column, cell)
