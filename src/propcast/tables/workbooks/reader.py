"""The table in a workbook, with each cell as the spreadsheet shows it."""

import io
import struct
import zipfile
import zlib
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any, NamedTuple
from xml.etree.ElementTree import ParseError
from xml.parsers.expat import ExpatError

import numpy as np
from numpy.typing import NDArray
from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, CellError, SheetVisibleEnum
from xlrd import XLRDError
from xlrd.compdoc import CompDocError

from propcast import limits
from propcast.arrays import Floats
from propcast.errors import Hint, InputError, Remark, TableError
from propcast.tables.cells import Failed
from propcast.tables.columns import Expected
from propcast.tables.layout import Grid, find_table
from propcast.tables.table import Table, listed_rows
from propcast.tables.workbooks.display import Display, wording
from propcast.tables.workbooks.ods import ods_displays
from propcast.tables.workbooks.size import TRIM, check_size
from propcast.tables.workbooks.xls import XlsDisplays
from propcast.tables.workbooks.xlsx import XlsxDisplays

_DAMAGE = (
    *(CalamineError, XLRDError, CompDocError, ParseError, ExpatError, zipfile.BadZipFile, zlib.error, struct.error),
    *(EOFError, RuntimeError, OSError, LookupError, ValueError, OverflowError),
)


class Sheet(NamedTuple):
    """Cells from A1 on. `formats`, `patterns` and `stored` are as in a `Look`."""

    grid: Grid
    hidden: list[int]
    formats: NDArray[np.uint16]
    patterns: list[str]
    stored: Floats


def read_workbook(content: bytes, name: str, sheet: str | None, expected: Expected) -> Table:
    """The table on `sheet`, or else on the first visible sheet with most expected columns."""
    book, displays, has_merges = _guarded(name, _open, content, name)
    names = [entry.name for entry in book.sheets_metadata if entry.visible == SheetVisibleEnum.Visible]
    best, refusals = None, []
    for title in names if sheet is None else [_find_sheet(book.sheet_names, sheet, name)]:
        label = f"{name}, sheet {title!r}" if len(book.sheet_names) > 1 else name
        values = _guarded(name, book.get_sheet_by_name, title, load_merged_cells=has_merges)
        display = _guarded(name, displays, title)
        display.merged += (values.merged_cell_ranges or []) if has_merges else []
        shown = _as_shown(_grid(values, display, label), display)
        try:
            table = _table(shown, label, expected)
        except TableError as error:
            refusals.append(error)
            continue
        table.sheet, table.sheets = title, names
        best = table if best is None or _merit(table, expected) > _merit(best, expected) else best
    if best is None:
        raise refusals[0] if refusals else TableError(f"{name} has no visible sheet.", Hint("Choose one", "sheet"))
    if sheet is None and len(names) - len(refusals) > 1:
        other = next(title for title in names if title != best.sheet)
        listed = f"The sheets are {', '.join(map(repr, names))}."
        best.remarks.append(Remark(listed, Hint("Choose another", "sheet", other)))
    best.frame.attrs["excel"] = True
    return best


def _guarded(name: str, read: Callable[..., Any], *arguments: Any, **options: Any) -> Any:
    """What a parser returns. Whatever it stumbles on counts as damage."""
    try:
        return read(*arguments, **options)
    except InputError:
        raise
    except _DAMAGE as error:
        raise TableError(f"{name} is damaged or protected by a password ({error}). Save it again as xlsx.") from error


def _open(content: bytes, name: str) -> tuple[CalamineWorkbook, Callable[[str], Display], bool]:
    """The values, the display of each sheet, and whether calamine reports the format's merged cells."""
    stream = io.BytesIO(content)
    if not content.startswith(b"PK"):
        return CalamineWorkbook.from_filelike(stream), XlsDisplays(content), True
    archive = zipfile.ZipFile(io.BytesIO(content))
    check_size(archive, name)
    if "content.xml" in archive.namelist():
        return CalamineWorkbook.from_filelike(stream), ods_displays(archive).__getitem__, False
    return CalamineWorkbook.from_filelike(stream), XlsxDisplays(archive), True


def _table(sheet: Sheet, name: str, expected: Expected) -> Table:
    table = find_table(sheet.grid, name, expected)
    table.hidden_rows = hidden = np.flatnonzero(np.isin(table.rows - 1, sheet.hidden)).tolist()
    if hidden:
        table.remarks.append(f"Hidden or filtered out in the workbook: {listed_rows(table.rows[hidden])}.")
    if look := table.frame.attrs.get("look"):
        body = np.ix_(look.rows, look.columns)
        look.formats, look.stored = sheet.formats[body], sheet.stored[body]
        look.hidden, look.patterns = hidden, sheet.patterns
    return table


def _merit(table: Table, expected: Expected) -> tuple[int, bool, bool]:
    """A sheet of notes has no expected columns, no numbers, or few rows."""
    numeric = any(map(table.is_numeric, range(len(table.headers))))
    return len({header.key for header in table.headers if expected(header)}), numeric, len(table) > 4


def _find_sheet(titles: list[str], sheet: str, name: str) -> str:
    by_number = {str(number): title for number, title in enumerate(titles, 1)}
    found = (by_number | {title.strip().casefold(): title for title in titles}).get(sheet.strip().casefold())
    if found is None:
        listed = ", ".join(map(repr, titles))
        raise TableError(f"{name} has no sheet {sheet!r}. Its sheets are {listed}.", Hint("Choose one", "sheet"))
    return found


def _grid(sheet: CalamineSheet, display: Display, name: str) -> Grid:
    (top, left), failed = sheet.start or (0, 0), display.failed
    height = max([top + sheet.height, *(row + 1 for row, _ in failed)])
    width = max([left + sheet.width, *(column + 1 for _, column in failed)])
    limits.check(height * width, limits.WORKBOOK_CELLS, f"cells in {name}", TRIM)
    limits.check(width, limits.TABLE_COLUMNS, f"columns in {name}", TRIM)
    grid = np.full((height, width), "", dtype=object)
    cells: Sequence[Sequence[object]] = sheet.to_python(preserve_errors=True)
    for number, row in enumerate(cells, top):
        grid[number, left : left + len(row)] = [_plain(cell, display.raised) for cell in row]
    for place, text in failed.items():
        grid[place] = Failed(text)
    return grid


def _plain(cell: object, raised: dict[str, str]) -> object:
    if isinstance(cell, float):
        return int(cell) if cell.is_integer() and abs(cell) < 1e15 else cell
    if isinstance(cell, str):
        return raised.get(cell, cell)
    return Failed(cell.value) if isinstance(cell, CellError) else cell


def _as_shown(grid: Grid, display: Display) -> Sheet:
    """Numbers become text where their format adds to their meaning, and a cell merged down holds for all its rows."""
    patterns = ["", *display.formats][: 2**16]
    sheet = Sheet(grid, display.hidden, np.zeros(grid.shape, dtype=np.uint16), patterns, np.full(grid.shape, np.nan))
    for code, pattern in enumerate(patterns[1:], 1):
        places = np.asarray(display.formats[pattern]).reshape(-1, 2)
        rows, columns = places[((places >= 0) & (places < grid.shape)).all(axis=1)].T
        sheet.formats[rows, columns] = code
        if word := wording(pattern):
            numeric = np.array([type(cell) in (int, float) for cell in grid[rows, columns]], dtype=bool)
            numbers = rows[numeric], columns[numeric]
            sheet.stored[numbers] = grid[numbers]
            grid[numbers] = np.array(list(map(lru_cache(10_000)(word), grid[numbers])), dtype=object)
    for (first, column), (last, _) in display.merged:
        if first < grid.shape[0] and column < grid.shape[1]:
            for cells in (grid, sheet.formats, sheet.stored):
                cells[first : last + 1, column] = cells[first : first + 1, column]
    return sheet
