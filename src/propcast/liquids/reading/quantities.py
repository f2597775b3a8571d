"""A column of a quantity, whose unit stands in its header, in its cells, or in a column of units beside it."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd

from propcast.arrays import Mask
from propcast.errors import InputError, TableError
from propcast.tables.blocks import labels
from propcast.tables.cells import Numbers
from propcast.tables.columns import Column, Role, find_column
from propcast.tables.headers import Header, fold
from propcast.tables.table import Table, listed_rows
from propcast.units import Unit, find_unit, parse_unit

UNIT = Role("unit", ("units",), required=False)

_PER_ROW = ("values", "missing", "below", "bad", "problems")
_NO_UNIT = ("", "t", "p", "exp", "measured", "abs")  # what may stand in a header's brackets in place of a unit


def stated_numbers(column: Column, unit: str | None = None) -> Numbers:
    """A column's numbers in `unit`, or in its role's. It may name no unit, but not one that is unknown."""
    groups = by_unit(column, np.ones(len(column.table), bool), unit_column(column))
    return merged([(in_unit(part, unit or str(column.role.unit)), rows) for part, rows in groups])


def unit_column(column: Column) -> Column | None:
    """The column that gives each row's unit of this one: "T unit", or a bare "unit" just after it."""
    table = column.table
    own = {column.header.key, fold(column.role.name)}
    named = [i for i in table.unused() if (key := table.headers[i].key) not in own and _without_unit(key) in own]
    after = [i for i in table.unused() if i == column.index + 1 and UNIT.fits(table.headers[i])]
    # The results of an earlier run have a column such as viscosity_unit, which is not that of a measured viscosity.
    named = [i for i in named if not (i and table.headers[i - 1].text.endswith("_high"))]
    return find_column(table, Role(f"{column.role.name} unit", required=False), (named or after)[:1])


def by_unit(column: Column, rows: Mask, units: Column | None) -> list[tuple[Column, Mask]]:
    """The column as if its header had each of the `units` that `rows` state, with the rows that state it."""
    if units is None:
        return [(column, rows)]
    table = column.table
    codes, written = pd.factorize(labels(table, units.index)[0])
    filled = rows & ~np.isin(column.texts(), ["", "-"])
    groups = []
    for code in np.unique(codes[filled]).tolist():
        unit, here = find_unit(written[code]), rows & (codes == code)
        where = f"Row {table.rows[here & filled][0]}, column {table.label(units.index)} of {table.name}"
        if unit is None and written[code]:
            raise TableError(f"{where}: {written[code]!r} is not a known unit.")
        if unit is None and not column.header.unit and len(set(codes[filled].tolist())) > 1:
            raise TableError(f"{where}: the unit is missing, while other rows have one.")
        if unit and column.header.unit and not _same(unit, column.header.unit):
            raise TableError(f"{where}: the unit is {unit.symbol}, but the header says {column.header.text!r}.")
        groups.append((replace(column, header=replace(column.header, unit=column.header.unit or unit)), here))
    return groups or [(column, rows)]


def in_unit(column: Column, unit: str) -> Numbers:
    """The numbers of a column whose header holds all that is said of its unit."""
    table, header = column.table, column.header
    _check_qualifier(table, column.index, header, unit)
    numbers = table.numbers(column.index, unit, header)
    if header.unit is None and unit != "1":
        table.explain(
            column.role.name, column.index, "in each cell's unit" if numbers.unit else f"taken to be in {unit}"
        )
    return numbers


def merged(groups: list[tuple[Numbers, Mask]]) -> Numbers:
    """One column from several readings of it, each of which holds in its own rows."""
    (numbers, _), *others = groups
    for other, rows in others:
        chosen = {part: np.where(rows, getattr(other, part), getattr(numbers, part)) for part in _PER_ROW}
        numbers = replace(numbers, **chosen)  # type: ignore[arg-type]
    return numbers


def through_blocks(column: Column, numbers: Numbers) -> Numbers:
    """A number written once beside a name that is written once holds for the name's block, in place of a default."""
    table = column.table
    named = [index for role, (index, _) in table.understood.items() if role in ("material", "cation", "component1")]
    if not named or not numbers.missing.any():
        return numbers
    inherits = (table.texts(named[0]) == "") & (column.texts() == "")
    source = np.maximum.accumulate(np.where(inherits, 0, np.arange(len(table))))
    if (filled := inherits & ~numbers.missing[source]).any():
        table.remarks.append(f"{numbers.column} is taken from above in {listed_rows(table.rows[filled])}.")
    return replace(numbers, **{part: getattr(numbers, part)[source] for part in _PER_ROW})


def _without_unit(key: str) -> str:
    return re.sub(r"^units?(?:of)?|units?$", "", key)


def _same(one: Unit, other: Unit) -> bool:
    return (one.quantity, one.size, one.zero) == (other.quantity, other.size, other.zero)


def _check_qualifier(table: Table, index: int, header: Header, unit: str) -> None:
    remark = header.qualifier.casefold()
    if header.unit is None and remark not in _NO_UNIT and unit != "1":
        try:
            parse_unit(header.qualifier, like=unit)
        except InputError as error:
            raise TableError(f"Column {table.label(index)} of {table.name}: {error}") from error
    if header.unit and remark in ("g", "gauge"):
        raise TableError(f"Column {table.label(index)} of {table.name} is a gauge pressure. Give absolute ones.")
