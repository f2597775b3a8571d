"""Excel and OpenDocument workbooks."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator, Sequence

import numpy as np
from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, CellError, SheetVisibleEnum

from propcast import limits
from propcast.errors import TableError
from propcast.tables.layout import Expected, Grid, find_table
from propcast.tables.table import Table

ZIP, OLE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
TRIM = "Delete stray cells far from the table, or save it as CSV."

_XLSX_CELL = re.compile(rb"""<(?:\w+:)?c\s[^<>]*?\br=["']([A-Z]+)(\d{1,12})["'][^<>]*(?<!/)>""")
_ODS_TAG = re.compile(rb"<table:(table|table-row|table-cell|covered-table-cell)(\s[^<>]*)?>")
_ODS_REPEAT = re.compile(rb"""-repeated=["'](\d{1,12})""")


def read_workbook(content: bytes, name: str, sheet: str | None, expected: Expected) -> Table:
    """The table on `sheet`, or else on the first visible sheet with most expected columns."""
    try:
        is_ods = content.startswith(ZIP) and _check_size(content, name)
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        names = [entry.name for entry in book.sheets_metadata if entry.visible == SheetVisibleEnum.Visible]
        best, refusals = None, []
        for title in names if sheet is None else [_find_sheet(book.sheet_names, sheet, name)]:
            label = f"{name}, sheet {title!r}" if len(book.sheet_names) > 1 else name
            grid = _grid(book.get_sheet_by_name(title, load_merged_cells=not is_ods), label, not is_ods)
            try:
                table = find_table(grid, label, expected)
            except TableError as error:
                refusals.append(error)
                continue
            best = table if best is None or _merit(table, expected) > _merit(best, expected) else best
    except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, OSError) as error:
        raise TableError(f"{name} is damaged or protected by a password ({error}). Save it again as xlsx.") from error
    if best is None:
        raise refusals[0] if refusals else TableError(f"{name} has no visible sheet. Choose one with --sheet.")
    if sheet is None and len(names) - len(refusals) > 1:
        best.remarks.append(f"The sheets are {', '.join(map(repr, names))}; --sheet chooses another.")
    best.frame.attrs["excel"] = True
    return best


def _merit(table: Table, expected: Expected) -> tuple[int, bool, bool]:
    """A sheet of notes has no expected columns, no numbers, or few rows."""
    numeric = any(map(table.is_numeric, range(len(table.headers))))
    return len({header.key for header in table.headers if expected(header)}), numeric, len(table) > 4


def _find_sheet(titles: list[str], sheet: str, name: str) -> str:
    by_number = {str(number): title for number, title in enumerate(titles, 1)}
    found = (by_number | {title.strip().casefold(): title for title in titles}).get(sheet.strip().casefold())
    if found is None:
        raise TableError(f"{name} has no sheet {sheet!r}. Its sheets are {', '.join(map(repr, titles))}.")
    return found


def _grid(sheet: CalamineSheet, name: str, merged: bool) -> Grid:
    (top, left), rows = sheet.start or (0, 0), sheet.height
    limits.check((top + rows) * sheet.width, limits.WORKBOOK_CELLS, f"cells in {name}", TRIM)
    limits.check(sheet.width, limits.TABLE_COLUMNS, f"columns in {name}", TRIM)
    grid = np.full((top + rows, sheet.width), "", dtype=object)
    cells: Sequence[Sequence[object]] = sheet.to_python(preserve_errors=True)
    for number, row in enumerate(cells, top):
        grid[number] = [_plain(cell) for cell in row]
    # A name merged down holds for all its rows. Calamine reports no merged cells for OpenDocument.
    merges = list(sheet.merged_cell_ranges or []) if merged else []
    for (first, column), (last, _) in merges:
        if first < len(grid) and 0 <= column - left < sheet.width:
            grid[first : last + 1, column - left] = grid[first, column - left]
    return grid


def _plain(cell: object) -> object:
    if isinstance(cell, float) and cell.is_integer() and abs(cell) < 1e15:
        return int(cell)
    return cell.value if isinstance(cell, CellError) else cell


def _check_size(content: bytes, name: str) -> bool:
    """Refuse a workbook that would fill the memory, and say whether it is an OpenDocument one.

    Calamine allocates the whole rectangle around a sheet's cells, so two far corners are enough for that.
    """
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        unpacked = sum(entry.file_size for entry in archive.infolist())
        limits.check(unpacked, limits.WORKBOOK_UNPACKED_BYTES, f"bytes in {name} once unpacked", "Save it as CSV.")
        members = archive.namelist()
        if "content.xml" in members:
            limits.check(_ods_cells(archive), limits.WORKBOOK_CELLS, f"cells in {name}", TRIM)
            return True
        if "xl/workbook.xml" not in members:
            raise TableError(
                f"{name} is a zip archive, but not an xlsx or ods workbook. Unpack it, or save it as xlsx."
            )
        cells = sum(_xlsx_cells(archive, member) for member in members if member.endswith(".xml"))
        limits.check(cells, limits.WORKBOOK_CELLS, f"cells in {name}", TRIM)
    return False


def _xlsx_cells(archive: zipfile.ZipFile, member: str) -> int:
    height, width = 0, 0
    for chunk in _chunks(archive, member):
        found = _XLSX_CELL.findall(chunk)
        height = max(height, max((int(row) for _, row in found), default=0))
        for letters in {letters for letters, _ in found}:
            width = max(width, sum((letter - ord("@")) * 26**i for i, letter in enumerate(letters[:6][::-1])))
    return height * width


def _ods_cells(archive: zipfile.ZipFile) -> int:
    extents, row, column = [[0, 0]], 0, 0
    for chunk in _chunks(archive, "content.xml"):
        for tag, attributes in _ODS_TAG.findall(chunk):
            repeat = int(found[1]) if (found := _ODS_REPEAT.search(attributes)) else 1
            if tag == b"table":
                extents.append([0, 0])
                row = 0
            elif tag == b"table-row":
                row, column = row + repeat, 0
            else:
                column += repeat
                if b"value" in attributes:
                    extents[-1] = [row, max(column, extents[-1][1])]
    return sum(height * width for height, width in extents)


def _chunks(archive: zipfile.ZipFile, member: str) -> Iterator[bytes]:
    """A member in pieces that end between tags."""
    rest = b""
    with archive.open(member) as stream:
        while piece := stream.read(4_000_000):
            whole, mark, rest = (rest + piece).rpartition(b">")
            yield whole + mark
