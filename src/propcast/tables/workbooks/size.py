"""Refusing a workbook that would fill the memory, before any of it is built."""

import re
import zipfile
from collections.abc import Iterator

from propcast import limits
from propcast.errors import TableError
from propcast.tables.workbooks.xlsx import column_number

TRIM = "Delete stray cells far from the table, or save it as CSV."

_XLSX_CELL = re.compile(rb"""<(?:\w+:)?c\s[^<>]*?\br=["']([A-Z]+)(\d{1,12})["'][^<>]*(?<!/)>""")
_ODS_TAG = re.compile(rb"<table:(table|table-row|table-cell|covered-table-cell)(\s[^<>]*)?>")
_ODS_REPEAT = re.compile(rb"""-repeated=["'](\d{1,12})""")


def check_size(archive: zipfile.ZipFile, name: str) -> None:
    """Calamine allocates the whole rectangle around a sheet's cells, so two far corners are enough to fill it."""
    unpacked = sum(entry.file_size for entry in archive.infolist())
    limits.check(unpacked, limits.WORKBOOK_UNPACKED_BYTES, f"bytes in {name} once unpacked", "Save it as CSV.")
    members = archive.namelist()
    if "content.xml" in members:
        cells = _ods_cells(archive)
    elif "xl/workbook.xml" in members:
        cells = sum(_xlsx_cells(archive, member) for member in members if member.endswith(".xml"))
    else:
        raise TableError(f"{name} is a zip archive, but not an xlsx or ods workbook. Unpack it, or save it as xlsx.")
    limits.check(cells, limits.WORKBOOK_CELLS, f"cells in {name}", TRIM)


def _xlsx_cells(archive: zipfile.ZipFile, member: str) -> int:
    height, width = 0, 0
    for chunk in _chunks(archive, member):
        found = _XLSX_CELL.findall(chunk)
        height = max(height, max((int(row) for _, row in found), default=0))
        for letters in {letters for letters, _ in found}:
            width = max(width, column_number(letters.decode()) + 1)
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
