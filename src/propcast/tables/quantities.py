"""The cells of one column as numbers in one unit."""

from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from propcast.arrays import Floats, Texts
from propcast.errors import InputError
from propcast.tables.cells import BAD, NUMBER, Cell, describe_problem, parse_cell, settle
from propcast.tables.headers import Header
from propcast.tables.scales import has_stray_power
from propcast.units import SHARES, Unit, convert, parse_unit

DIGITS = 14  # of a converted value; beyond them lies the rounding error of its factor


class Quantities(NamedTuple):
    """Each cell's value, kind and problem, and the unit that the header or the cells stated."""

    values: Floats
    kinds: NDArray[np.int8]
    problems: Texts
    unit: Unit | None


def header_unit(header: Header, wanted: str | None) -> Unit | None:
    """The unit that a header states, which must convert to the one `wanted`."""
    stated = header.unit
    if stated and stated.symbol == "1" and wanted != "1":
        stated = None  # (-) is also written for "no unit given"
    if wanted is None:
        return stated
    if has_stray_power(header.qualifier) or has_stray_power(header.subject):
        raise InputError(
            "its power of ten may belong to the values or to the unit. Write it before the one that it multiplies, "
            "as in 10^3 η/Pa s or η/(10^-3 Pa s)."
        )
    if header.scale and not header.scale.base and parse_unit(wanted).quantity not in SHARES:
        raise InputError(f"it has a power of ten but no unit. Add the unit, as in {header.name} ({wanted}).")
    return parse_unit(stated.symbol, like=wanted) if stated else None


def describe_scale(unit: Unit) -> str:
    """What the numbers under a header with a logarithm or a factor are."""
    if unit.base:
        return "logarithms to base 10" if unit.base == 10 else "natural logarithms"
    return f"multiples of {convert(1, unit.symbol, '1'):g}"


def read_quantities(
    contents: NDArray[Any], stated: Unit | None, scale: Unit | None, wanted: str | None, usual: str, decimal: str | None
) -> Quantities:
    """Cells under a header with this `stated` unit or `scale`. `usual` and `decimal` are as for `settle`."""
    values = _plain_numbers(contents, (decimal or usual) == ",")
    kinds = np.full(len(contents), NUMBER, dtype=np.int8)
    problems = np.full(len(contents), "", dtype=object)
    odd = np.flatnonzero(~np.isfinite(values))
    cells = _without_footnotes(settle([parse_cell(cell) for cell in contents[odd]], usual, decimal), stated, wanted)
    stated = stated or _shared_unit(cells, wanted)
    typed: dict[Unit, list[int]] = {}
    for i, cell in zip(odd.tolist(), cells, strict=True):
        values[i], kinds[i] = cell.value, cell.kind
        problems[i] = "" if cell.kind == NUMBER else describe_problem(contents[i], cell)
        if cell.unit:
            typed.setdefault(cell.unit, []).append(i)
    for unit, places in typed.items():
        if stated and stated.fits(unit):
            values[places] = _converted(values[places], unit.symbol, stated.symbol)
        else:
            kinds[places] = BAD
            problems[places] = [f"the unit of {str(contents[i])!r} does not fit this column." for i in places]
    if scale and wanted:
        values = _converted(values, scale.symbol, "1")
    if stated and wanted:
        values = _converted(values, stated.symbol, wanted)
    huge = (kinds == NUMBER) & ~np.isfinite(values)
    kinds[huge], problems[huge] = BAD, "the value is too large for its unit."
    return Quantities(values, kinds, problems, stated)


def _converted(values: Floats, source: str, target: str) -> Floats:
    """Rounded, so that 25 °C is exactly the 298.15 K of another row."""
    if source == target:
        return values
    exact = convert(values, source, target)
    with np.errstate(all="ignore"):
        factor = 10.0 ** np.clip(DIGITS - np.ceil(np.log10(np.abs(exact))), 0, 22)
        return np.where(np.abs(exact) > 1e-12, np.round(exact * factor) / factor, exact)


def _plain_numbers(cells: NDArray[Any], decimal_comma: bool) -> Floats:
    """The fast path: a column in which Python reads every filled cell. Otherwise NaN throughout."""
    values = np.full(len(cells), np.nan)
    filled = cells != ""
    texts = "".join([cell for cell in cells.tolist() if isinstance(cell, str)])
    if "_" not in texts and not ("." in texts and decimal_comma):
        with suppress(ValueError, TypeError, OverflowError):
            values[filled] = cells[filled].astype(float)
    return values


def _without_footnotes(cells: list[Cell], stated: Unit | None, wanted: str | None) -> list[Cell]:
    """The c of 49.4c is a footnote, unless the column holds temperatures and no other footnote."""
    doubtful = [cell for cell in cells if cell.lettered and cell.unit and cell.unit.quantity == "temperature"]
    if not doubtful:
        return cells
    if stated or wanted:
        of_temperatures = (stated or parse_unit(str(wanted))).quantity == "temperature"
    else:
        of_temperatures = all(cell.unit for cell in cells if cell.kind == NUMBER)
    footnoted = stated is not None or any(cell.lettered and not cell.unit for cell in cells)

    def is_footnote(cell: Cell) -> bool:
        return cell.lettered.lower() in ("c", "f") and (not of_temperatures or (footnoted and cell.lettered.islower()))

    return [cell._replace(unit=None) if is_footnote(cell) else cell for cell in cells]


def _shared_unit(cells: list[Cell], wanted: str | None) -> Unit | None:
    """The unit for a column whose header has none: the one typed in its cells, or `wanted` if they differ."""
    typed = {cell.unit for cell in cells if cell.unit}
    if not wanted:
        return typed.pop() if len(typed) == 1 else None
    # Beside "25 °C" a bare 298 is not °C, so a cell's unit never spreads to its neighbours' numbers.
    return parse_unit(wanted) if any(unit.fits(parse_unit(wanted)) for unit in typed) else None
