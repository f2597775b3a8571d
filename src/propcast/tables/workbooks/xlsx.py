"""Number formats, hidden rows, superscripts and uncalculated formulas in Office Open XML (ECMA-376, part 1, §18)."""

import posixpath
import zipfile
from collections.abc import Iterator
from functools import cache
from typing import Any
from xml.etree import ElementTree

from propcast.tables.workbooks.display import Display, walk

# The formats that a file gives by number alone (§18.8.30).
_BUILT_IN = {
    "1": "0", "2": "0.00", "3": "#,##0", "4": "#,##0.00", "9": "0%", "10": "0.00%", "11": "0.00E+00", "12": "# ?/?",
    "13": "# ??/??", "15": "d-mmm-yy", "16": "d-mmm", "17": "mmm-yy", "20": "h:mm", "21": "h:mm:ss", "45": "mm:ss",
    "46": "[h]:mm:ss", "48": "##0.0E+0",
}  # fmt: skip
_RAISED = str.maketrans("0123456789+-−()abcdefgh", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁽⁾ᵃᵇᶜᵈᵉᶠᵍʰ")
_TRUE = ("1", "true")


class XlsxDisplays:
    """Gives the `Display` of a sheet by its title."""

    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive
        targets = {link.get("Id"): link.get("Target", "") for link in self._all("_rels/workbook.xml.rels", "*")}
        self._members = {
            sheet.get("name"): posixpath.normpath(posixpath.join("/xl", targets[link])).lstrip("/")
            for sheet in self._all("workbook.xml", "{*}sheets/{*}sheet")
            for key, link in sheet.items()
            if key.endswith("}id")
        }
        # Libraries that cannot calculate, such as XlsxWriter, store 0 for a formula and ask for a calculation.
        self._uncalculated = any(calc.get("fullCalcOnLoad") in _TRUE for calc in self._all("workbook.xml", "{*}calcPr"))
        own = {f.get("numFmtId"): f.get("formatCode", "") for f in self._all("styles.xml", "{*}numFmts/{*}numFmt")}
        known = {**_BUILT_IN, **own}
        patterns = [known.get(style.get("numFmtId"), "") for style in self._all("styles.xml", "{*}cellXfs/{*}xf")]
        self._patterns = {
            str(i): pattern for i, pattern in enumerate(patterns) if pattern.lower() not in ("", "general")
        }
        self._raised = dict(self._superscripts())

    def __call__(self, title: str) -> Display:
        sheet = _Sheet(self._patterns, self._uncalculated)
        with self._archive.open(self._members[title]) as stream:
            walk(stream, StartElementHandler=sheet.start, CharacterDataHandler=sheet.text)
        sheet.close_formula()
        sheet.display.raised = self._raised
        return sheet.display

    def _read(self, member: str) -> bytes:
        return self._archive.read(f"xl/{member}") if f"xl/{member}" in self._archive.namelist() else b"<absent/>"

    def _all(self, member: str, path: str) -> list[Any]:
        return ElementTree.fromstring(self._read(member)).findall(path)

    def _superscripts(self) -> Iterator[tuple[str, str]]:
        """Without its formatting, 10³ would be 103, and a footnote's number one more digit."""
        for item in (
            self._all("sharedStrings.xml", "{*}si") if b"superscript" in self._read("sharedStrings.xml") else ()
        ):
            runs = [
                (run.findtext("{*}t", ""), run.find("{*}rPr/{*}vertAlign[@val='superscript']") is not None)
                for run in item.findall("{*}r")
            ]
            if any(raised for _, raised in runs):
                yield "".join(text for text, _ in runs), "".join(t.translate(_RAISED) if up else t for t, up in runs)


class _Sheet:
    """Follows the elements of a worksheet. A row or cell without an address comes after the one before."""

    def __init__(self, patterns: dict[str, str], uncalculated: bool) -> None:
        self.display, self._patterns, self._uncalculated = Display(), patterns, uncalculated
        self._row = self._column = -1
        self._kind = self._within = ""
        self._formula: dict[str, str] = {}  # the texts of a cell's elements f and v, from its f on

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        self._within = tag = tag if len(tag) == 1 else tag.rpartition(":")[2]
        if tag == "c":
            if self._formula:
                self.close_formula()
            address, self._kind = attributes.get("r"), attributes.get("t", "n")
            self._column = column_number(address.rstrip("0123456789")) if address else self._column + 1
            if pattern := self._patterns.get(attributes.get("s", "0")):
                self.display.formats[pattern].extend((self._row, self._column))
        elif tag == "f":
            self._formula = {"f": "", "v": ""}
        elif tag == "row":
            self.close_formula()
            self._row, self._column = int(attributes.get("r", self._row + 2)) - 1, -1
            if attributes.get("hidden") in _TRUE or float(attributes.get("ht", 1)) == 0:
                self.display.hidden.append(self._row)
        elif tag in ("mergeCells", "extLst"):  # past the cells, an f belongs to a rule of validation
            self.close_formula()
            self._kind = "past"

    def text(self, text: str) -> None:
        if self._within in self._formula:
            self._formula[self._within] += text

    def close_formula(self) -> None:
        if self._formula and self._kind not in ("past", "inlineStr"):
            value = self._formula["v"].strip()
            if (value in ("", "0") and self._uncalculated) or (value == "" and self._kind != "str"):
                self.display.failed[self._row, self._column] = "=" + (self._formula["f"].strip() or "…")
        self._formula = {}


@cache
def column_number(letters: str) -> int:
    """Counted from 0 at column A."""
    return sum((ord(letter) - ord("@")) * 26**place for place, letter in enumerate(letters[:6][::-1])) - 1
