"""The temperature and pressure of each row of a table."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from propcast.errors import TableError
from propcast.physics.curves import P_AMBIENT
from propcast.tables.cells import Numbers
from propcast.tables.columns import Column, Role, find_columns
from propcast.tables.ranges import COLDEST, likely_pressure_unit
from propcast.tables.table import Table
from propcast.units import parse_unit

Conditions = tuple[NDArray[np.float64], NDArray[Any]]

TEMPERATURE = Role("T", ("temperature", "temp", "temperatur", "temperatura", "température", "θ"), "K", required=False)
PRESSURE = Role("P", ("pressure", "press", "pres", "druck", "pression", "presión"), "MPa", required=False)


def row_temperatures(table: Table, given: float | None = None) -> Conditions | None:
    """T in K, and why a row has none. None if the table says nothing of it and none is `given`."""
    column = _find(table, TEMPERATURE, given, lambda values: np.nanmin(values) >= 200 and np.nanmax(values) <= 500)
    if column is None:
        return None if given is None else constant(table, TEMPERATURE, given)
    numbers = stated_numbers(column)
    known = numbers.values[np.isfinite(numbers.values)]
    if numbers.unit is None and known.size and known.min() < COLDEST and known.max() < 273:
        raise TableError(_ask_unit(column, f"runs from {known.min():g} to {known.max():g}, too cold for K", "°C"))
    return numbers.values, numbers.reasons()


def row_pressures(table: Table, given: float | None = None) -> Conditions:
    """P in MPa, and why a row has none. An empty cell means one atmosphere."""
    column = _find(table, PRESSURE, given)
    if column is None:
        return constant(table, PRESSURE, P_AMBIENT if given is None else given)
    numbers = stated_numbers(column)
    if numbers.unit is None and (unit := likely_pressure_unit(numbers.values)):
        raise TableError(_ask_unit(column, f"starts at {np.nanmin(numbers.values):g}, which would be MPa", unit))
    if numbers.missing.any():
        table.remarks.append(f"Rows without a pressure ({numbers.missing.sum():,}) are at {P_AMBIENT} MPa.")
    return np.where(numbers.missing, P_AMBIENT, numbers.values), numbers.reasons(~numbers.missing)


def stated_numbers(column: Column, unit: str | None = None) -> Numbers:
    """A column's numbers. Its header may name no unit, but not one that is unknown."""
    table, header, unit = column.table, column.header, unit or str(column.role.unit)
    remark = header.qualifier.casefold()
    if header.unit is None and remark and remark not in ("t", "p", "exp", "measured", "abs") and unit != "1":
        try:
            parse_unit(header.qualifier, like=unit)
        except ValueError as error:
            raise TableError(f"Column {table.label(column.index)} of {table.name}: {error}") from error
    if header.unit and remark in ("g", "gauge"):
        raise TableError(f"Column {table.label(column.index)} of {table.name} is a gauge pressure. Give absolute ones.")
    numbers = table.numbers(column.index, unit, header)
    if header.unit is None and unit != "1":
        table.explain(
            column.role.name, column.index, "in each cell's unit" if numbers.unit else f"taken to be in {unit}"
        )
    return numbers


def _find(
    table: Table, role: Role, given: float | None, resembles: Callable[[NDArray[np.float64]], object] | None = None
) -> Column | None:
    """The role's column. A default must not stand in for a column that merely has an unusual name."""
    column = find_columns(table, [role]).get(role.name)
    if column and given is not None:
        raise TableError(
            f"{role.name} is given twice, by -{role.name} and by column {table.label(column.index)}. Leave one out."
        )
    if column or given is not None:
        return column
    quantity = parse_unit(str(role.unit)).quantity
    used = {index for index, _ in table.understood.values()}
    for index, header in enumerate(table.headers):
        if index in used:
            continue
        named = header.key.startswith(role.keys[1][:5]) or (header.unit and header.unit.quantity == quantity)
        named = named or header.text.upper().startswith(tuple(role.name + mark for mark in ("/", " ", "_")))
        if named or (
            resembles and not header.unit and table.is_numeric(index) and resembles(table.numbers(index).values)
        ):
            raise TableError(
                f"{table.name} has no column named {role.name}. If {table.label(index)} is the {quantity}, write "
                f'--column "{role.name}=#{index + 1}". If not, add such a column or give -{role.name}.'
            )
    return None


def constant(table: Table, role: Role, value: float) -> Conditions:
    """One value for every row, which the table's account mentions."""
    table.remarks.append(f"{role.name} is {value:g} {role.unit} in every row.")
    return np.full(len(table), value), np.full(len(table), "", dtype=object)


def _ask_unit(column: Column, finding: str, unit: str) -> str:
    text = column.header.text
    return (
        f"Column {text!r} of {column.table.name} has no unit and {finding}. Is it {unit}? "
        f'Name it "{text} ({unit})", or write --column "{column.role.name}={text} ({unit})".'
    )
