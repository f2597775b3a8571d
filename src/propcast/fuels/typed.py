"""Single numbers as users type them."""

from typing import Any

import numpy as np

from propcast.errors import MaterialError
from propcast.fuels.parts import SHARE_OF_LIMIT, UNIT
from propcast.tables.cells import BAD, BELOW, parse_cell
from propcast.units import convert, parse_unit


def typed_number(name: str, typed: Any, unit: str = "%") -> np.float64:
    """A number in `unit`, or NaN for a mark of a missing value. `name` is for the message.

    >>> [float(typed_number("S", text)) for text in ("0,2", "3 g/kg", "<0.1")]
    [0.2, 0.3, 0.05]
    """
    cell = parse_cell(typed)
    if cell.kind == BAD or (cell.unit and cell.unit.quantity != parse_unit(unit).quantity):
        kind, example = ("heating value", "18.2 or 4350 kcal/kg") if unit == UNIT else ("content or share in %", "4.9")
        raise MaterialError(f"{name} is {str(typed)[:40]!r}, which is not a {kind}. Write a number such as {example}.")
    value = np.float64(convert(cell.value, cell.unit.symbol, unit) if cell.unit else cell.value).round(12)
    return value * SHARE_OF_LIMIT if cell.kind == BELOW else value
