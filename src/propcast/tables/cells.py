"""Numbers in cells, as people type them."""

import math
import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from propcast.arrays import Floats, Mask
from propcast.tables.reasons import CHOOSE_DECIMAL
from propcast.units import Unit, find_unit

NUMBER, MISSING, BELOW, BAD = range(4)

_MISSING = re.compile(r"[-–—−_/?.]*|#?n[./ ]?[adm]\.?|n[./]?r\.?|nan|null|none|missing|not \w+|<na>", re.I)
_UNDETECTED = re.compile(r"[<≤]\s*(?:lo[dq]|m?dl|d\.l\.)|b\.?d\.?(?:l\.?)?|traces?|tr\.?|below detection.*", re.I)
_DIGITS = r"\d{1,3}(?:[ '’]\d{3})+(?:[.,]\d+)?|[.,]?\d[\d.,]*"
_CELL = re.compile(
    rf"(?P<below><=?|≤)? ?(?P<sign>[-+]?)(?P<digits>{_DIGITS})(?:(?:e| ?[x×*·] ?10\^)(?P<power>[-+]?\d{{1,3}}))?"
    r"(?P<unit>[^±]*?)(?:(?:±|\+/?-) ?[\d.,]+(?P<late_unit>.*))?",
    re.I | re.A,
)
# A footnote's sign, number or letters, the letters of a test of significance, or an uncertainty as in 52.7(3).
_MARK = (
    r"[*†‡§¶#]{1,3}|\[\d{1,3}(?:[,–-] ?\d{1,3})*\]|\(±? ?\d[\d.,]*\)|"
    r"\^?[(\[]?(?:ab?|abcd?|bc?|bcd|cd?|cde|de?|ef?|f|[a-f](?:, ?[a-f])+)[)\]]?"
)
_MARKED = re.compile(rf"(?P<number>.*?[\d%]) ?(?P<mark>(?:{_MARK})(?: ?[*†‡]+|(?<![a-z]) ?[a-f])?)(?P<unit> ?%)?", re.I)
_RAISED = re.compile(r"(?<=[\d%)A-Za-z]) ?[ᵃᵇᶜᵈᵉᶠᵍʰ][ᵃᵇᶜᵈᵉᶠᵍʰ,˒]*⁾?$|(?<=[.,]\d)(\d*)[¹²³⁴-⁹]⁾?$")
_EITHER = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
_GROUPED = re.compile(r"[1-9]\d{0,2}([.,])\d{3}(?:\1\d{3})*(?:(?!\1)[.,]\d+)?")
_OTHER = {".": ",", ",": "."}


class Failed(str):
    """A workbook's cell that has no value: its error, such as #DIV/0!, or a formula that was never calculated."""


class Cell(NamedTuple):
    """One parsed cell. `mark` is the decimal mark that it shows, or that it holds if it is `ambiguous`.

    It is `lettered` if it ends in what may be a footnote's letter. In 49.4c that may also be its `unit`.
    """

    kind: int
    value: float = math.nan
    unit: Unit | None = None
    mark: str = ""
    ambiguous: bool = False
    lettered: str = ""


@dataclass(frozen=True, eq=False)
class Numbers:
    """A column as numbers. `values` is NaN wherever a cell is `missing`, `below` a detection limit or `bad`."""

    values: Floats
    missing: Mask
    below: Floats
    bad: Mask
    unit: str | None
    problems: NDArray[Any]
    column: str
    rows: NDArray[Any]

    def reasons(self, mask: Mask | None = None) -> NDArray[Any]:
        """For each row (of those in `mask`) why it has no number, naming the cell; "" for the others."""
        chosen = np.isnan(self.values) if mask is None else np.isnan(self.values) & mask
        reasons = np.full(len(self.values), "", dtype=object)
        pairs = zip(self.rows[chosen].tolist(), self.problems[chosen], strict=True)
        reasons[chosen] = [f"Row {row}, column {self.column}: {problem}" for row, problem in pairs]
        return reasons


def parse_cell(cell: object) -> Cell:
    """Read one cell. In 1.234 or 1,234 the mark is taken as a decimal one, and the cell is marked ambiguous.

    >>> [parse_cell(text).value for text in ("49.4 ± 0.2", "49,4%", "1.234,5", "<0.01", "n.d.")]
    [49.4, 49.4, 1234.5, 0.01, nan]
    >>> [parse_cell(text).value for text in ("49.4a", "45.6*", "50.1ᵃ", "52.7(3)")]
    [49.4, 45.6, 50.1, 52.7]
    """
    if isinstance(cell, int | float) and abs(cell) < 1e308:
        return Cell(NUMBER, float(cell))
    text = str(cell).strip()
    if len(text) > 100 or isinstance(cell, Failed):
        return Cell(BAD)
    if not text.isascii():
        text = _RAISED.sub(r"\1", text)
        raised = re.sub(r"(?<=\d)(?=[⁻⁰¹²³⁴-⁹])", "^", text).replace("º", "°")
        text = unicodedata.normalize("NFKC", raised).replace("−", "-")
    whole = _parse_text(text)
    marked = _MARKED.fullmatch(text) if whole.kind == BAD or (whole.unit and text[-1] in "cfCF") else None
    if marked is None or (bare := _parse_text(marked["number"] + (marked["unit"] or ""))).kind == BAD:
        return whole
    letters = marked["mark"] if marked["mark"].isalpha() else ""
    return (bare if whole.kind == BAD else whole)._replace(lettered=letters)


def holds_number(cell: object) -> bool:
    """Whether a cell, seen alone, is a number. 1a and 2B are rather labels."""
    parsed = parse_cell(cell)
    return parsed.kind in (NUMBER, BELOW) and not (parsed.lettered and not parsed.mark and not parsed.unit)


def _parse_text(text: str) -> Cell:
    found = _CELL.fullmatch(text)
    if not found:
        if _MISSING.fullmatch(text.rstrip("*†‡") or text):
            return Cell(MISSING)
        return Cell(BELOW, 0.0) if _UNDETECTED.fullmatch(text) else Cell(BAD)
    written = found["unit"].strip() or (found["late_unit"] or "").strip()
    unit = find_unit(written) if written else None
    digits, mark, ambiguous = _plain_digits(found["digits"])
    value = float(f"{found['sign']}{digits}e{found['power'] or 0}") if digits else math.nan
    if not math.isfinite(value) or (written and (unit is None or unit.quantity == "pure number")):
        return Cell(BAD)
    return Cell(BELOW if found["below"] else NUMBER, value, unit, mark, ambiguous and not found["power"])


def decimal_marks(cells: Iterable[Cell]) -> set[str]:
    """The decimal marks that these cells show beyond doubt."""
    return {cell.mark for cell in cells if cell.mark and not cell.ambiguous}


def settle(cells: Sequence[Cell], usual: str, stated: str | None) -> list[Cell]:
    """Decide each 1.234 and 1,234 of a column: by the `stated` mark, else its other cells, else the table's `usual`.

    Thousands are read only where they fit the size of the column's other numbers. The rest become bad cells.
    """
    doubtful = {cell.mark for cell in cells if cell.ambiguous}
    if not doubtful:
        return list(cells)
    shown = decimal_marks(cells)
    decimal = stated or (min(shown) if len(shown) == 1 else usual)
    trusted = len(shown) == 1 or (decimal and len(doubtful) == 1)
    sizes = [abs(cell.value) for cell in cells if cell.kind == NUMBER and not cell.ambiguous]
    thousands = stated or (trusted and (max(sizes) >= 100 if sizes else decimal == "."))

    def decide(cell: Cell) -> Cell:
        if cell.mark == (decimal or "."):
            return cell
        return cell._replace(value=round(cell.value * 1000)) if thousands else cell._replace(kind=BAD)

    return [decide(cell) if cell.ambiguous else cell for cell in cells]


def describe_problem(content: object, cell: Cell) -> str:
    """Why a cell gives no number."""
    text = str(content).strip()
    shown = repr(text if len(text) <= 40 else text[:40] + "…")
    if text.startswith("="):
        return f"the formula {shown} has no stored value. Open the file in a spreadsheet, recalculate it and save it."
    if isinstance(content, Failed):
        return f"the cell shows the error {text}. Correct it, or empty it."
    if cell.kind == MISSING:
        return f"{shown} is a missing value." if text else "the cell is empty."
    if cell.kind == BELOW:
        return f"{shown} is below a detection limit, not a value."
    if cell.ambiguous:
        return f"{shown} can be {cell.value:g} or {cell.value * 1000:g}. {CHOOSE_DECIMAL}"
    return f"{shown} is not a number."


def _plain_digits(digits: str) -> tuple[str, str, bool]:
    """The digits as Python reads them ("" if it cannot), the decimal mark, and whether that may group thousands."""
    joined = re.sub(r"[ '’]", "", digits)
    marks = re.findall(r"[.,]", joined)
    if len(marks) <= 1:
        return joined.replace(",", "."), "".join(marks), bool(_EITHER.fullmatch(digits))
    if _GROUPED.fullmatch(joined):
        return joined.replace(marks[0], "").replace(",", "."), _OTHER[marks[0]], False
    return "", "", False
