"""The columns of a table that hold measured values, and the property, unit and conditions of each."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

import numpy as np
import pandas as pd

from propcast.arrays import Floats, Mask
from propcast.errors import Hint, TableError
from propcast.liquids.reading.quantities import UNIT, by_unit, in_unit, merged, unit_column
from propcast.properties import PROPERTIES, Property
from propcast.tables.blocks import labels
from propcast.tables.cells import Numbers
from propcast.tables.columns import Column, Role, candidates, chosen_column, find_column
from propcast.tables.headers import Header, fold, parse_header
from propcast.tables.ranges import parse_pressures, parse_temperatures
from propcast.tables.table import Table
from propcast.units import Unit, find_unit, parse_unit

VALUE = Role("value", ("measured value", "result", "measurement"), required=False, ranked=True)
PROPERTY = Role("property", ("quantity", "property name", "parameter"), required=False, ranked=True)
WAVELENGTH = Role(
    "wavelength",
    required=False,
    accepts=lambda h: h.key == "wavelength" or (h.key in ("λ", "lambda", "wl") and h.qualifier in ("nm", "μm", "Å")),
)

_AT = {
    "T": re.compile(r"(?:T ?= ?)?(?<![\w.])(-?\d+(?:\.\d+)? ?(?:°? ?[CF]|K))\b"),
    "P": re.compile(r"(?:[pP] ?= ?)?(?<![\w.])(\d+(?:\.\d+)? ?(?:[kMG]Pa|bar|atm))\b(?![ ·.*]?s)"),
    "wavelength": re.compile(r"(?<![\w.])(\d{3}(?:\.\d+)?) ?nm\b"),
}
_READERS: dict[str, Callable[[str], Any]] = {"T": parse_temperatures, "P": parse_pressures, "wavelength": str.split}
_WAVELENGTH_TOLERANCE = 0.003  # takes in both sodium lines


@dataclass(frozen=True, eq=False)
class Values:
    """The `rows` of a column that are of one property, in `units` if those stand in a column of their own.

    A header such as "viscosity at 25 °C" gives the `T`, and may give the `P` and the `wavelength`, in K, MPa and nm.
    One such as "CO2 solubility" gives the SMILES of the `solute`.
    """

    property: Property
    column: Column
    rows: Mask
    units: Column | None = None
    T: float | None = None
    P: float | None = None
    wavelength: float | None = None
    solute: str = ""

    def numbers(self, rows: Mask, molar_mass: Floats) -> Numbers:
        """The values in the property's unit. Only `rows` are looked at for units. `molar_mass` is in g/mol."""
        groups = []
        for column, here in by_unit(self.column, rows, self.units):
            per_mass = self.property.per_mass
            if per_mass and _quantity(column.header.unit or _typed_unit(column)) == parse_unit(per_mass).quantity:
                numbers = in_unit(column, per_mass)
                numbers = replace(numbers, values=numbers.values * molar_mass / 1000)
            else:
                numbers = in_unit(column, self.property.unit)
            groups.append((numbers, here))
        return merged(groups)

    def at_its_wavelength(self) -> Mask:
        """The rows measured at the wavelength at which the property is modelled, or at none that is stated."""
        table, wanted = self.column.table, self.property.wavelength
        stated = np.full(len(table), self.wavelength or np.nan)
        if wanted and not self.wavelength and (column := find_column(table, WAVELENGTH)):
            table.explain("wavelength", column.index, f"only rows at {wanted:.0f} nm are used")
            cells = pd.Series(column.texts()).str.replace(",", ".").str.extract(r"(\d*\.?\d+(?:[eE]-?\d+)?)")[0]
            stated = cells.to_numpy(float)
        if not wanted:
            return np.ones(len(table), bool)
        # In m, µm, nm or Å: no two of these put visible light at the same number.
        sizes = wanted * np.array([1e-9, 1e-3, 1, 10])
        return np.isnan(stated) | np.isclose(stated[:, None], sizes, rtol=_WAVELENGTH_TOLERANCE, atol=0).any(axis=1)


@cache
def value_role(property: Property) -> Role:
    """The role of a column of one property, by the names and symbols in its declaration."""
    names = {fold(name) for name in (property.name, *property.headers)}
    symbols = set(map(fold, property.symbols))
    quantities = {unit.quantity for text in (property.unit, property.per_mass) if text and (unit := find_unit(text))}

    def accepts(header: Header) -> bool:
        header = without_conditions(header)[0]
        key = re.sub(r"^(?:measured|experimental|exp)(?=.)|(?<=.)(?:experimental|exp|measured)$", "", header.key)
        fitting = _quantity(header.unit) in quantities
        return header.key in names or key in names or (fitting and key in symbols)

    return Role(property.name, unit=property.unit, required=False, accepts=accepts)


def find_values(
    table: Table, wanted: Sequence[Property], target: str | None = None, also: Sequence[Property] = ()
) -> list[Values]:
    """Where the `wanted` properties stand: in columns of their own, or in one column "value" or `target`.

    The properties in `also` are found only where the table names them.
    """
    found = [] if target else [values for property in wanted for values in _in_own_columns(table, property)]
    if target:
        index, header = table.locate(target)
        table.explain("value", index, f"in {header.unit.symbol}" if header.unit else "")
        found = _in_one_column(Column(table, VALUE, index, header), wanted, also)
    elif not found and (column := find_column(table, VALUE)):
        found = _in_one_column(column, wanted, also)
    return found + [values for property in also for values in _in_own_columns(table, property)]


def _in_own_columns(table: Table, property: Property) -> list[Values]:
    """Several columns can be of one property if their headers state different conditions."""
    role = value_role(property)
    indices = [] if chosen_column(table, role) else [i for i in candidates(table, role) if i in table.unused()]
    conditions = {tuple(without_conditions(table.headers[index])[1].items()) for index in indices}
    if len(indices) > 1 and len(conditions) == len(indices) and all(conditions):
        roles = [replace(role, name=f"{role.name} {number + 1}") for number in range(len(indices))]
        columns = [find_column(table, own, [index]) for own, index in zip(roles, indices, strict=True)]
    else:
        columns = [find_column(table, role)]
    everywhere = np.ones(len(table), bool)
    return [_values(property, column, everywhere, unit_column(column)) for column in columns if column]


def _in_one_column(column: Column, wanted: Sequence[Property], also: Sequence[Property]) -> list[Values]:
    table = column.table
    units = unit_column(column) or find_column(table, UNIT, [i for i in candidates(table, UNIT) if i in table.unused()])
    kinds = find_column(table, PROPERTY)
    if kinds is None:
        if len(wanted) > 1:
            raise TableError(
                f"Which property is column {table.label(column.index)} of {table.name}?",
                Hint("Name it so, add a column 'property', or say it", "property", wanted[0].name),
            )
        return [_values(wanted[0], column, np.ones(len(table), bool), units)]

    # A cell names its property as a header would, perhaps with the unit, or beside the unit that settles a symbol.
    [names] = labels(table, kinds.index)
    codes, pairs = pd.factorize(names + "\n" + (units.texts() if units else ""))
    rows: dict[tuple[Property, Header], Mask] = {}
    for code, pair in enumerate(pairs):
        name, _, unit = pair.rpartition("\n")
        named = parse_header(name)
        for property in (*wanted, *also):
            if value_role(property).fits(replace(named, unit=named.unit or find_unit(unit))):
                key = property, named if named.unit or named.name != name else column.header
                rows[key] = rows.get(key, False) | (codes == code)
    found = [_values(of, replace(column, header=header), here, units) for (of, header), here in rows.items()]
    other = ~np.any(list(rows.values()), axis=0)
    if found and other.any():
        listed = ", ".join(map(repr, pd.unique(names[other])[:5]))
        table.remarks.append(f"Rows of other properties ({other.sum():,}) are left out: {listed}.")
    return found


def _values(property: Property, column: Column, rows: Mask, units: Column | None) -> Values:
    header, conditions = without_conditions(column.header)
    return Values(property, replace(column, header=header), rows, units, **conditions)


def without_conditions(header: Header) -> tuple[Header, dict[str, Any]]:
    """A header without its "at 25 °C", and the conditions that it stated."""
    text, conditions = header.text.replace("º", "°").replace("℃", "°C").replace("_", " "), {}
    for name, pattern in _AT.items():
        if header.name and (found := pattern.search(text)):
            conditions[name] = float(_READERS[name](found[1].replace(" ", ""))[0])
            text = re.sub(r"(?: at|@| and|,)\s*$", "", text[: found.start()].rstrip()) + text[found.end() :]
    if not conditions:
        return header, {}
    plain = parse_header(re.sub(r"\(\s*\)|\[\s*]", "", text).strip(), header.group)
    return replace(plain, text=header.text, unit=plain.unit or _added_unit(header)), conditions


def _added_unit(header: Header) -> Unit | None:
    """The unit that the user gave to a header that lacked it."""
    return None if header.unit == parse_header(header.text, header.group).unit else header.unit


def _typed_unit(column: Column) -> Unit | None:
    return find_unit(column.table.numbers(column.index, None, column.header).unit or "")


def _quantity(unit: Unit | None) -> str:
    return unit.quantity if unit else ""


def all_value_roles() -> list[Role]:
    """The roles of every declared property's column, and of the columns that go with values."""
    return [*map(value_role, PROPERTIES.values()), VALUE, PROPERTY, UNIT, WAVELENGTH]
