"""A user's own measurements of one liquid, from a table."""

import re
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from propcast.arrays import Mask
from propcast.errors import InputError, TableError
from propcast.liquids.reading.additives import WATER, diluted_rows, with_water
from propcast.liquids.reading.conditions import (
    PRESSURE,
    TEMPERATURE,
    row_pressures,
    row_temperatures,
    stated_numbers,
)
from propcast.liquids.reading.materials import LABELS, MATERIAL_ROLES, row_materials
from propcast.materials.material import Material
from propcast.materials.resolver import resolve
from propcast.physics.curves import P_AMBIENT
from propcast.properties import PROPERTIES, find_property
from propcast.tables.columns import Column, Role, find_columns
from propcast.tables.headers import Header, fold
from propcast.tables.ranges import parse_temperatures
from propcast.tables.reader import read_table
from propcast.tables.table import Table
from propcast.units import find_unit, parse_unit

SODIUM_D = 589.3  # nm

# Each property's other names, then the symbols that mean it only beside a unit of its kind.
_HEADERS = {
    "viscosity": ("dynamic viscosity|visc|viskosität|η|eta|μ|mu", ""),
    "density": ("specific density|mass density|dichte|ρ|rho", "d"),
    "speed_of_sound": ("sound speed|sound velocity|ultrasonic velocity", "u|c|w|v"),
    "surface_tension": ("surface tension liquid-gas", "σ|sigma|γ|gamma|st"),
    "melting_point": ("melting temperature|normal melting temperature|tm|mp|tfus", ""),
    "heat_capacity": (
        "molar heat capacity|heat capacity at constant pressure|specific heat|specific heat capacity|cp|cpm",
        "",
    ),
    "electrical_conductivity": ("ionic conductivity|electric conductivity", "conductivity|σ|sigma|κ|kappa|k"),
    "thermal_conductivity": ("", "conductivity|λ|lambda|κ|kappa|k"),
    "refractive_index": ("refraction index|index of refraction|nd|ri", "n"),
}


def _role(name: str) -> Role:
    names, symbols = ({fold(word) for word in words.split("|")} - {""} for words in _HEADERS[name])
    quantity = parse_unit(PROPERTIES[name].unit).quantity

    def accepts(header: Header) -> bool:
        fitting = header.unit is not None and header.unit.quantity == quantity
        key = re.sub(r"^measured|(exp|measured)$", "", header.key)
        return key in names or key == fold(name) or (fitting and key in symbols)

    return Role(name, unit=PROPERTIES[name].unit, required=False, accepts=accepts)


_VALUES = [_role(name) for name in _HEADERS]
_OTHERS = {name: Role(name, required=False) for name in ("value", "property", "unit", "phase", "wavelength")}
MEASURED_ROLES = [*MATERIAL_ROLES, TEMPERATURE, PRESSURE, *_VALUES, *_OTHERS.values()]


def read_measured(
    source: Any, material: str | Material, property: str | None = None
) -> dict[str, dict[str, NDArray[np.float64]]]:
    """T (K), P (MPa) and value, in our unit, for each property that the table holds, or for `property` alone.

    Values stand in one column per property, or in a column "value". Rows of other materials are left out.
    """
    table, material = read_table(source, roles=MEASURED_ROLES), resolve(material)
    wanted = [find_property(property).name] if property else list(PROPERTIES)
    ours = _rows_of(table, material) & _liquid_rows(table) & _undiluted_rows(table, material)
    measured = {}
    for name, (column, rows) in _value_columns(table, wanted, ours).items():
        rows = rows & _sodium_rows(table) if name == "refractive_index" else rows
        at = re.fullmatch(r"[-\d.]+ ?(°?C|K)", column.header.qualifier)
        column = replace(column, header=replace(column.header, qualifier="")) if at else column
        values, rows = _values(column, name, material, rows)
        if rows.any():
            T, P = _conditions(table, name, rows, float(parse_temperatures(at[0])[0]) if at else None)
            measured[name] = {"T": T, "P": P, "value": values[rows]}
            table.remarks.append(f"Measurements of {PROPERTIES[name].label} in use: {rows.sum():,}.")
    if not measured:
        raise TableError(
            f"{table.name} holds no measured {PROPERTIES[wanted[0]].label if property else 'property'} of "
            f"{material.name}. Its columns are {table.listing()}. Name one like '{wanted[0]} "
            f'({PROPERTIES[wanted[0]].unit})\', or choose it with --column "{wanted[0]}=HEADER".'
        )
    return measured


def _rows_of(table: Table, material: Material) -> Mask:
    named = row_materials(table)
    if named is None:
        return np.ones(len(table), dtype=bool)

    @cache
    def identify(text: str) -> Material | str:
        try:
            return resolve(text)
        except InputError as error:
            return str(error)

    found = [reason or identify(text) for text, reason in zip(*named, strict=True)]
    ours = np.array([entry == material for entry in found])
    unknown = [i for i, entry in enumerate(found) if isinstance(entry, str)]
    index = table.understood.get("material", (None,))[0]
    if len(unknown) == len(table) and index is not None and table.headers[index].key in map(fold, LABELS):
        table.explain("material", index, f"only labels: every row is taken as {material.name}")
        return ~ours
    why = f" Row {table.rows[unknown[0]]} names no known liquid: {found[unknown[0]]}" if unknown else ""
    if not ours.any():
        other = "" if unknown else f" Its first row is of {found[0]}."
        raise TableError(f"No row of {table.name} is of {material.name}.{other}{why}")
    if not ours.all():
        table.remarks.append(f"Rows that are not of {material.name} ({(~ours).sum():,}) are left out.{why}")
    return ours


def _undiluted_rows(table: Table, material: Material) -> Mask:
    texts = np.full(len(table), material.smiles, dtype=object)
    diluted = np.zeros(len(table), dtype=bool)
    if "water" not in table.understood and (water := find_columns(table, [WATER]).get("water")):
        diluted = with_water(water, texts)[0] != texts
    diluted |= diluted_rows(table, texts) != ""
    if diluted.all():
        raise TableError(f"Every row of {table.name} is of a mixture with something else, not of {material.name}.")
    if diluted.any():
        table.remarks.append(f"Rows with water or a cosolvent ({diluted.sum():,}) are left out.")
    return ~diluted


def _other(table: Table, name: str) -> Column | None:
    return find_columns(table, [_OTHERS[name]]).get(name)


def _liquid_rows(table: Table) -> Mask:
    phase = _other(table, "phase")
    texts = phase.texts() if phase else [""] * len(table)
    solid = np.array([bool(re.match(r"crystal|solid|glass|gas|vap", text, re.I)) for text in texts])
    if solid.any():
        table.remarks.append(f"Rows of a phase other than liquid ({solid.sum():,}) are left out.")
    return ~solid


def _sodium_rows(table: Table) -> Mask:
    column = _other(table, "wavelength")
    if column is None:
        return np.ones(len(table), dtype=bool)
    numbers = column.numbers()
    table.explain("wavelength", column.index, "only rows at 589 nm are used")
    rows = numbers.missing | np.isclose(numbers.values[:, None], SODIUM_D * np.array([1e-3, 1, 10]), rtol=0.003).any(
        axis=1
    )
    if not rows.any():
        raise TableError(f"{table.name} has no refractive index at 589 nm, the only wavelength that is modelled.")
    return rows


def _value_columns(table: Table, wanted: list[str], ours: Mask) -> dict[str, tuple[Column, Mask]]:
    """The column of each property, and which of its rows are of that property."""
    found = {
        name: (column, ours) for name, column in find_columns(table, [r for r in _VALUES if r.name in wanted]).items()
    }
    value = None if found else _other(table, "value")
    if value is None:
        return found
    if unit := _other(table, "unit"):
        units = set(unit.texts()[ours])
        if len(units) > 1 or not find_unit(*units):
            raise TableError(
                f"The values in {table.name} are not in one known unit. Give each property its own column."
            )
        value = replace(value, header=replace(value.header, unit=find_unit(*units)))
    if kind := _other(table, "property"):
        kinds = np.array([fold(text) for text in kind.texts()])
        return {name: (value, ours & (kinds == fold(name))) for name in wanted if fold(name) in kinds[ours]}
    if len(wanted) > 1:
        raise TableError(f"Which property is column 'value' of {table.name}? Name it so, or give --property.")
    return {wanted[0]: (value, ours)}


def _values(column: Column, name: str, material: Material, rows: Mask) -> tuple[NDArray[np.float64], Mask]:
    """The values in our unit, and those of `rows` that have one."""
    per_mass = name == "heat_capacity" and getattr(column.header.unit, "quantity", "") == "specific heat capacity"
    numbers = stated_numbers(column, "J/(g·K)" if per_mass else PROPERTIES[name].unit)
    _require(numbers.reasons(rows & ~numbers.missing))
    if (empty := rows & numbers.missing).any():
        column.table.remarks.append(f"Rows without a {PROPERTIES[name].label} ({empty.sum():,}) are left out.")
    return numbers.values * (material.molar_mass if per_mass else 1), rows & ~numbers.missing


def _conditions(table: Table, name: str, rows: Mask, T: float | None) -> tuple[NDArray[np.float64], ...]:
    if name == "melting_point":
        return np.full(rows.sum(), np.nan), np.full(rows.sum(), P_AMBIENT)
    temperatures = row_temperatures(table, T)
    if temperatures is None:
        raise TableError(f"{table.name} does not say at which temperatures it was measured. Add a column 'T (K)'.")
    pressures = row_pressures(table)
    for _, reasons in (temperatures, pressures):
        _require(reasons[rows])
    return temperatures[0][rows], pressures[0][rows]


def _require(reasons: NDArray[Any]) -> None:
    if reason := next(filter(None, reasons), None):
        raise TableError(f"{reason} Correct that measurement or delete its row.")
