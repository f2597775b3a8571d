"""Finding the table in a grid of cells: below any title, with its header rows joined into one."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from statistics import median
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from propcast.arrays import Indices, Mask
from propcast.errors import TableError
from propcast.tables.cells import BAD, decimal_marks, holds_number, parse_cell
from propcast.tables.columns import Expected
from propcast.tables.headers import BASIS, Header, parse_header
from propcast.tables.look import Look
from propcast.tables.table import Table
from propcast.units import find_unit

TOP_ROWS = 100  # the header is sought among this many filled rows
MARK_CELLS = 5000  # and the decimal mark among this many cells

Grid = NDArray[Any]

_ANNOTATION = re.compile(rf"[(\[][^\[\]]*[)\]]|units?:?|{BASIS.pattern}", re.I)
_NOTHING = re.compile(r"\s*|```\w*")  # the fence around a table pasted from Markdown


def find_table(grid: Grid, name: str, expected: Expected) -> Table:
    """The table in a grid whose empty cells are "". `expected` tells the headers that the caller looks for."""
    filled = grid != ""
    kept = np.flatnonzero(filled.any(axis=1))
    kept = np.delete(kept, _whitespace_rows(grid, filled, kept))
    if kept.size == 0:
        raise TableError(f"{name} is empty. It needs a header row, and rows of data below it.")
    top = [[str(cell).strip() for cell in row] for row in grid[kept[:TOP_ROWS]]]
    if expected.listed and filled[kept].any(axis=0).sum() == 1 and not any(map(holds_number, top[:3][-1])):
        return _list(grid, kept, int(filled[kept[0]].argmax()), name, expected)
    first = _header_row(top, name, expected)
    last = first
    while last + 1 < min(len(top), first + 3) and _annotates(top[last + 1], top[last + 2 :]):
        last += 1
    if last + 1 == len(kept):
        raise TableError(f"{name} has no rows of data below its header.")
    groups = [top[i] for i in range(max(first - 2, 0), first) if kept[first] - kept[i] == first - i]
    headers = _headers(groups, top[first], top[first + 1 : last + 1])
    body = kept[last + 1 :]
    used = [index for index, header in enumerate(headers) if header.text or filled[body, index].any()]
    frame = pd.DataFrame(
        grid[np.ix_(body, np.array(used))], columns=[headers[i].text for i in used], dtype=object, copy=False
    )
    table = Table(name, frame, [headers[i] for i in used], body + 1, on_sheet=True)
    frame.attrs["look"] = Look(grid[: body[0]].copy(), int(kept[first]), body, used)
    table.title = " ".join(cell for row in top[:first] for cell in row if cell)
    table.usual_decimal = usual_decimal(frame)
    if first:
        table.remarks.append(f"The header is in row {kept[first] + 1}; the rows above it are not data.")
    if last > first:
        table.remarks.append(f"Row {kept[last] + 1} was read as part of the header.")
    return table


def _list(grid: Grid, kept: Indices, column: int, name: str, expected: Expected) -> Table:
    """A single column of names. It may have a header, and a title above that."""
    role, top = expected.listed.name if expected.listed else "", [str(cell).strip() for cell in grid[kept[:2], column]]
    start = max((place + 1 for place, text in enumerate(top) if expected.heads_list(text)), default=0)
    body = kept[start:]
    if not body.size:
        raise TableError(f"{name} has no rows of data below its header.")
    text = top[start - 1] if start else role
    frame = pd.DataFrame({text: grid[body, column]}, dtype=object)
    if start:
        frame.attrs["look"] = Look(grid[: body[0]].copy(), int(kept[start - 1]), body, [column])
    table = Table(name, frame, [Header(text, role)], body + 1, on_sheet=True)
    table.remarks += ["It has no header, so its first row is a name too."] * (not start)
    return table


def usual_decimal(frame: pd.DataFrame) -> str:
    """The decimal mark of a table's first rows, if they show just one."""
    cells = frame.iloc[: max(MARK_CELLS // max(frame.shape[1], 1), 1)].to_numpy(dtype=object).ravel()
    marks = decimal_marks(parse_cell(cell) for cell in cells if isinstance(cell, str))
    return marks.pop() if len(marks) == 1 else ""


def _whitespace_rows(grid: Grid, filled: Mask, kept: Indices) -> list[int]:
    firsts = grid[kept, filled[kept].argmax(axis=1)] if kept.size else []
    suspects = [i for i, cell in enumerate(firsts) if isinstance(cell, str) and (cell.isspace() or cell[0] == "`")]
    return [i for i in suspects if _NOTHING.fullmatch("".join(map(str, grid[kept[i]])))]


def _header_row(top: list[list[str]], name: str, expected: Expected) -> int:
    """Of the rows of text above the numbers, the one with most expected names, then with most distinct ones."""
    widths = [sum(map(bool, row)) for row in top]
    wide = [width > median(widths[len(widths) // 2 :]) / 2 for width in widths]
    numeric = [any(map(holds_number, row)) for row in top]
    start = next((i for i in range(len(top)) if wide[i] and numeric[i]), None)
    above = range(wide.index(True) + 2 if start is None else start)
    ranks = {}
    for i, row in enumerate(top):
        names = set() if numeric[i] and i != start else {cell for cell in row if parse_cell(cell).kind == BAD}
        hits = sum(expected(parse_header(cell)) for cell in names)
        if hits >= 2 or (i in above and (hits or wide[i]) and not numeric[i]):
            ranks[i] = (hits, len(names) if start is not None else wide[i], -i)
    if ranks:
        return max(ranks, key=ranks.__getitem__)
    # Some headers are numbers, such as wavelengths; then another has text where the rows below have numbers.
    for i in above if start is None else [start]:
        columns = zip(*top[i : i + 4], strict=True)
        if any(
            len(cells) > 1 and parse_cell(cells[0]).kind == BAD and all(map(holds_number, cells[1:]))
            for cells in columns
        ):
            return i
    first = ", ".join(filter(None, top[start or 0]))[:80]
    raise TableError(f"{name} has no header row: its data start with {first!r}. Add a row of column names above them.")


def _annotates(row: list[str], below: list[list[str]]) -> bool:
    """Whether a row under the header holds units or bases rather than data."""
    over_numbers = [any(holds_number(other[i]) for other in below) for i in range(len(row))]
    cells = [(cell, numeric) for cell, numeric in zip(row, over_numbers, strict=True) if cell not in ("", "-", "1")]
    if not cells:
        return "1" not in row and len(row) > 1
    if any(holds_number(cell) for cell, _ in cells):
        return False
    if sum(numeric and _is_annotation(cell) for cell, numeric in cells) > max(len(cells) - 2, 0) / 2:
        return True
    # Units that are not ours, such as rpm, stand over numbers only.
    words = all(numeric and parse_cell(cell).kind == BAD and not cell.startswith(("#", "=")) for cell, numeric in cells)
    return words and len(cells) > 1


def _is_annotation(cell: str) -> bool:
    if find_unit(cell) or _ANNOTATION.fullmatch(cell):
        return True
    header = parse_header(f"x ({cell})")
    return bool(header.unit and _ANNOTATION.fullmatch(header.qualifier))


def _headers(groups: list[list[str]], names: list[str], annotations: list[list[str]]) -> list[Header]:
    spread = [_fill_right(row) for row in groups]
    headers = []
    for i, (name, spread_name) in enumerate(zip(names, _fill_right(names), strict=True)):
        added = " ".join(row[i] for row in annotations if row[i] not in ("", "-", name))
        added = "" if added.casefold().rstrip("s:") == "unit" else re.sub(r"^[(\[](.*)[)\]]$", r"\1", added)
        name = name or (spread_name if added else "") or (groups[-1][i] if groups else "")
        group = " ".join(row[i] for row in spread if row[i] not in ("", name))
        headers.append(parse_header(f"{name} ({added})".strip() if added else name, group))
    counts = Counter(header.text.casefold() for header in headers)
    nearest = spread[-1] if spread else [""] * len(names)
    return [
        replace(header, text=f"{above}: {header.text}")
        if header.text and above and counts[header.text.casefold()] > 1
        else header
        for header, above in zip(headers, nearest, strict=True)
    ]


def _fill_right(row: Sequence[str]) -> list[str]:
    """A merged cell keeps its text in its first column."""
    filled: list[str] = []
    for cell in row:
        filled.append(cell or (filled[-1] if filled else ""))
    return filled
