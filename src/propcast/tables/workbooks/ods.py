"""Number formats, hidden rows, merged cells and failed formulas in OpenDocument (ODF 1.3, part 3, §9.1).

Each cell holds the text that it shows, so its format is told from that text.
"""

import re
import zipfile
from functools import lru_cache
from itertools import product

from propcast import limits
from propcast.tables.workbooks.display import Display, walk
from propcast.tables.workbooks.size import TRIM

_SHOWN = re.compile(r"(?P<before>\D*?|\d+:)[-−]?(?P<whole>\d+)(?:[.,](?P<decimals>\d+))?(?P<after>\D*|[^\d.,Ee].*)")


def ods_displays(archive: zipfile.ZipFile) -> dict[str, Display]:
    """The `Display` of each sheet, by its title."""
    book = _Book()
    with archive.open("content.xml") as stream:
        walk(stream, StartElementHandler=book.start, EndElementHandler=book.end, CharacterDataHandler=book.text)
    return book.displays


class _Book:
    """Follows the elements of a spreadsheet. One element stands for a run of equal rows or cells."""

    def __init__(self) -> None:
        self.displays: dict[str, Display] = {}
        self._display = Display()
        self._rows = self._columns = range(0)
        self._cell: dict[str, str] = {}
        self._shown, self._paragraph, self._hidden, self._marked = "", False, False, 0

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        if tag in ("table:table-cell", "table:covered-table-cell"):
            self._columns = _next(self._columns, attributes.get("table:number-columns-repeated"))
            self._cell, self._shown, self._paragraph = attributes, "", False
        elif tag == "text:p":
            self._paragraph = True
        elif tag == "table:table-row":
            self._rows, self._columns = _next(self._rows, attributes.get("table:number-rows-repeated")), range(0)
            self._hidden = attributes.get("table:visibility", "visible") != "visible"
        elif tag == "table:table":
            self._display, self._rows = self.displays.setdefault(attributes.get("table:name", ""), Display()), range(0)

    def text(self, text: str) -> None:
        self._shown += text

    def end(self, tag: str) -> None:
        if tag == "office:annotation":  # a comment on the cell
            self._shown = ""
        if tag != "table:table-cell":
            return
        cell, display, shown = self._cell, self._display, self._shown.strip()
        kind = cell.get("office:value-type")
        if not kind and "table:formula" not in cell:
            return
        self._marked += len(self._rows) * len(self._columns)
        limits.check(self._marked, limits.WORKBOOK_CELLS, "cells or more in the workbook", TRIM)
        places = product(self._rows, self._columns)
        if self._hidden:
            display.hidden += self._rows
            self._hidden = False
        if (span := int(cell.get("table:number-rows-spanned", 1))) > 1:
            display.merged.append(((self._rows[0], self._columns[0]), (self._rows[0] + span - 1, self._columns[0])))
        if cell.get("calcext:value-type") == "error":
            display.failed |= dict.fromkeys(places, shown)
        elif not kind:
            # A formula that gives "" has no type either, but an empty paragraph.
            if not self._paragraph:
                display.failed |= dict.fromkeys(places, "=" + cell["table:formula"].partition("=")[2])
        elif "office:value" in cell and (pattern := _pattern(shown, cell["office:value"], kind == "percentage")):
            for place in places:
                display.formats[pattern].extend(place)


def _next(run: range, repeated: str | None) -> range:
    return range(run.stop, run.stop + int(repeated or 1))


@lru_cache(maxsize=4096)
def _pattern(shown: str, stored: str, percentage: bool) -> str:
    """Excel's number format that shows the stored value like this, or "" if it is a plain one.

    >>> _pattern("99,5 %", "0.995", True), _pattern("0007", "7", False), _pattern("25.0 °C", "25", False)
    ('0.0%', '0000', '0.0" °C"')
    """
    found = _SHOWN.fullmatch(shown)
    if found is None or shown.replace(",", ".") == stored:
        return "0%" * percentage
    whole, decimals, value = found["whole"], found["decimals"] or "", abs(float(stored))
    number = float(f"{whole}.{decimals}")
    digits = "0" * (len(whole) if whole.startswith("0") else 1) + "." * bool(decimals) + "0" * len(decimals)
    if percentage and abs(number - 100 * value) <= abs(number - value) + 1:
        return f"{digits}%"
    if abs(number - value) > 10.0 ** -len(decimals):
        return ""  # the mark groups thousands
    before, after = (f'"{text}"' if text and '"' not in text else "" for text in (found["before"], found["after"]))
    return before + digits + after
