"""Plain aligned text for the terminal. It costs no import, and prints brackets in names as they are."""

from collections.abc import Mapping, Sequence
from typing import Any

from propcast.report.rounding import number


def interval(record: Mapping[str, Any], digits: int = 4) -> str:
    """The two ends of a prediction's record, or nothing if it was refused."""
    return "" if record["low"] is None else f"{number(record['low'], digits)} to {number(record['high'], digits)}"


def columns(header: Sequence[str], rows: Sequence[Sequence[object]]) -> str:
    """Rows under a header, in aligned columns. Floats are rounded and set flush right.

    >>> print(columns(["name", "value"], [["a", 1.5], ["bcd", 120.0]]))
    name  value
    a     1.500
    bcd   120.0
    """
    flush_right = [any(isinstance(row[i], int | float) for row in rows) for i in range(len(header))]
    lines = [list(header), *([number(c) if isinstance(c, float) else str(c) for c in row] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    return "\n".join(
        "  ".join(
            cell.rjust(width) if right else cell.ljust(width)
            for cell, width, right in zip(line, widths, flush_right, strict=True)
        ).rstrip()
        for line in lines
    )
