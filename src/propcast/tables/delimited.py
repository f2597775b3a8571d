"""Text separated by commas, semicolons, tabs or bars."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice, zip_longest
from typing import Any

import numpy as np
from numpy.typing import NDArray

from propcast import limits
from propcast.arrays import Indices
from propcast.errors import TableError
from propcast.tables.cells import holds_number
from propcast.tables.columns import Expected
from propcast.tables.headers import parse_header
from propcast.tables.layout import TOP_ROWS, Grid, find_table
from propcast.tables.table import Table
from propcast.tables.text import RESAVE, WESTERN, encoding_of

SEPARATORS = "\t;,|"
CHUNK_ROWS = 500  # so few lists are freed before the garbage collector walks them
SHARED_TEXTS = 50_000
SPLIT = "Split the table."

_NO_SEPARATOR = "\x1f"
# What no Western word holds: a run of accented letters, or the signs that stand where other alphabets have letters.
_NO_WORD = re.compile(r"[À-ÿ]{3}|[¡-ÿ]{4}|[a-z](?:³(?!mol|g)|[¼-¾ìð])[a-zà-ÿ]|[¹¿£¥¯Ÿ¡ýþÝÞ][a-zà-ÿ]|[a-z][¹¿ý]|ê[bdgk]")
_LOCANT = re.compile(r"(?:\d|\b[NOS])'*(?:,(?:\d\d?|[NOS])'*)+[-\])]")  # as in 1,3-dimethyl, N,N-diethyl, [N1,1,1,4]


def read_delimited(content: bytes, name: str, expected: Expected) -> Table:
    """The table in a text file. Every cell stays text."""
    limits.check(content.count(b"\n") or content.count(b"\r"), limits.TABLE_ROWS + TOP_ROWS, f"lines in {name}", SPLIT)
    encoding = encoding_of(content)
    stream = io.TextIOWrapper(io.BytesIO(content), encoding, newline="")
    try:
        return _read(stream, content, name, expected)
    except UnicodeError as error:
        raise TableError(f"{name} is cut short, or is not text in UTF-8, UTF-16 or Windows-1252. {RESAVE}") from error


def _read(stream: io.TextIOWrapper, content: bytes, name: str, expected: Expected) -> Table:
    top = stream.read(200_000).splitlines(keepends=True)[: 2 * TOP_ROWS]
    stream.seek(0)
    if top and "\0" in top[0]:
        raise TableError(f"{name} is not a table in a known format. {RESAVE}")
    if stream.encoding == WESTERN and (garbled := _NO_WORD.search(content.decode(WESTERN))):
        raise TableError(f"{name} is not Unicode, and its letters would come out wrong, as in {garbled[0]!r}. {RESAVE}")
    hint = re.fullmatch(r'"?sep=([\t;,|])"?[\t;,|]*\s*', top[0], re.I) if top else None
    separator = hint[1] if hint else _find_separator(top, expected)
    # Quoted separators count too, so this first check leaves room; the exact one follows.
    if (count := content.count(separator.encode())) > 2 * limits.TABLE_CELLS:
        limits.check(count, limits.TABLE_CELLS, f"cells in {name}", SPLIT)
    reader = csv.reader(stream, delimiter=separator, skipinitialspace=True, strict=True)
    try:
        grid, lengths = _grid(reader, name)
    except csv.Error as error:
        raise TableError(
            f"Could not read {name} at line {reader.line_num} ({error}). Look for a stray quotation mark up to there."
        ) from error
    if hint:
        grid[0] = ""
    table = find_table(grid, name, expected)
    if len(table.headers) == 1:
        _check_not_spaced(table, expected)
    _mark_long_rows(table, grid, lengths, separator)
    if stream.encoding == WESTERN:
        table.remarks.append(f"The text was read as Windows-1252. If names look wrong: {RESAVE}")
    if separator == ";" and not table.usual_decimal and not re.search(r"\d\.(\d\d?|\d{4,})\b", "".join(top)):
        table.usual_decimal = ","
    if separator == ";" or stream.encoding not in ("utf-8", "ascii"):
        table.frame.attrs["excel"] = True
    return table


def _find_separator(lines: list[str], expected: Expected) -> str:
    """The separator that splits most lines alike. A single column gets one that it does not contain."""
    lines = [line[:100_000] for line in lines if line.strip()]
    scores = {}
    if expected.listed and not re.search(r'[\t;,|"]', _LOCANT.sub("", "".join(lines))):
        return _NO_SEPARATOR
    for separator in SEPARATORS:
        try:
            rows = list(csv.reader(lines, delimiter=separator, skipinitialspace=True))
        except csv.Error:
            continue
        header = next((i for i, row in enumerate(rows) if len(row) > 1), None)
        if header is None or (header > 0 and separator == "," and not _has_header(rows[header:], expected)):
            continue
        hits = _expected_headers(rows, expected)
        alike = Counter(len(row) for row in rows if len(row) > 1).most_common(1)[0][1]
        # A comma also occurs within names and numbers, so it must do clearly better than the others.
        scores[separator] = (hits >= 2, alike * (0.7 if separator == "," else 1), hits)
    return max(scores, key=scores.__getitem__, default=_NO_SEPARATOR)


def _expected_headers(rows: list[list[str]], expected: Expected) -> int:
    """The most that one of the first rows with several cells holds."""
    counts = (sum(expected(parse_header(cell.strip())) for cell in row) for row in rows[:20] if len(row) > 1)
    return max(counts, default=0)


def _has_header(rows: list[list[str]], expected: Expected) -> bool:
    """Whether lines below a first line without commas are a table under a title, not names that hold commas."""
    if _expected_headers(rows, expected):
        return True
    named = not _LOCANT.search(",".join(rows[0]))
    return named and any(holds_number(row[-1]) or holds_number(row[1]) for row in rows[1:] if len(row) > 1)


def _grid(reader: Iterator[list[str]], name: str) -> tuple[Grid, Indices]:
    """All cells, and the number of them in each row."""
    lengths: list[int] = []
    seen: dict[str, str] = {}  # equal cells share one string
    blocks, width = [], 1
    while rows := list(islice(reader, CHUNK_ROWS)):
        lengths += map(len, rows)
        width = max(width, *lengths[-len(rows) :])
        limits.check(width, limits.TABLE_COLUMNS, f"columns in {name}")
        limits.check(width * len(lengths), limits.TABLE_CELLS, f"cells or more in {name}", SPLIT)
        block = np.full((len(rows), max(lengths[-len(rows) :])), "", dtype=object)
        if len(seen) > SHARED_TEXTS:
            seen.clear()
        for index, column in enumerate(zip_longest(*rows, fillvalue="")):
            block[:, index] = list(map(seen.setdefault, column, column))
        blocks.append(block)
    grid = np.full((len(lengths), width), "", dtype=object)
    for number, block in enumerate(blocks):
        grid[number * CHUNK_ROWS : (number + 1) * CHUNK_ROWS, : block.shape[1]] = block
    return grid, np.array(lengths, dtype=np.intp)


def _check_not_spaced(table: Table, expected: Expected) -> None:
    """Spaces cannot part columns, because names and units hold them too."""
    words = table.headers[0].text.split()
    if sum(expected(parse_header(word)) for word in words) > 1 and holds_number(table.texts(0)[0].rpartition(" ")[2]):
        raise TableError(f"The columns of {table.name} are parted by spaces. Part them by commas or tabs.")


def _mark_long_rows(table: Table, grid: Grid, lengths: NDArray[Any], separator: str) -> None:
    """In `reline,298,15` under `material,T` the cells have shifted, and none of them can be trusted."""
    width = lengths[: table.rows[0] - 1].max(initial=1)
    longer = np.flatnonzero(lengths[table.rows - 1] > width)
    for position in longer[(grid[table.rows[longer] - 1, width:] != "").any(axis=1)].tolist():
        table.flaws[position] = (
            f"the row has more cells than the header. Put quotation marks around any cell that holds {separator!r}."
        )
