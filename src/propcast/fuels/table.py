"""Heating values for every row of a user's table."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from propcast.arrays import Floats
from propcast.fuels.analysis import CONTENTS, Reported
from propcast.fuels.bases import (
    AIR_DRIED,
    AS_RECEIVED,
    BASES,
    DRY,
    UNSTATED,
    Codes,
    find_basis,
    parse_basis,
    wet_moisture,
)
from propcast.fuels.columns import BASIS_ROLES, ROLES, SECOND_MOISTURE, FuelColumn, fuel_columns
from propcast.fuels.headers import MEASURED, is_dry_matter
from propcast.fuels.model import FuelModel
from propcast.fuels.notes import Notes
from propcast.fuels.predict import SHARE_OF_LIMIT, HeatingValues, heating_values
from propcast.prediction import Prediction
from propcast.tables.cells import MISSING, parse_cell
from propcast.tables.columns import Column, find_columns
from propcast.tables.headers import fold
from propcast.tables.reader import read_table
from propcast.tables.table import Table

HIGHEST_HHV = 150  # MJ/kg, above hydrogen's


def predict_fuel_table(
    source: Any,
    basis: str | None = None,
    moisture_included: bool | None = None,
    *,
    lhv: bool = False,
    formulas: bool = False,
    model: FuelModel | None = None,
) -> tuple[list[Prediction], dict[str, NDArray[Any]]]:
    """The HHV (and LHV) of each row on its own basis, and further columns: the other bases, and the formulas.

    `basis` is that of the columns which state none, and chooses among bases that stand side by side.
    """
    table = read_table(source, roles=ROLES)
    columns, notes = fuel_columns(table, parse_basis(basis)), Notes(len(table))
    found = heating_values(_reported(table, columns, moisture_included, notes), notes, model)
    if MEASURED in columns:
        _compare(found, columns[MEASURED])
    properties = ["hhv", "lhv"] if lhv else ["hhv"]
    predictions = [found.on(property) for property in properties]

    extra: dict[str, NDArray[Any]] = {}
    others = found.other_bases()
    if others or np.any(~notes.refused & (found.analysis.basis != DRY)):
        extra["hhv_basis"] = np.where(notes.refused, "", predictions[0].inputs["basis"])
    for code in others:
        for result in (found.on(property, code) for property in properties):
            name = f"{result.property}_{list(BASES)[code]}"
            extra |= {f"{name}_pred": result.value, f"{name}_low": result.low, f"{name}_high": result.high}
    if formulas:
        extra |= {f"hhv_{fold(name)}": values for name, values in found.formulas().items()}
    return predictions, extra


def _reported(table: Table, columns: dict[str, FuelColumn], moisture_included: bool | None, notes: Notes) -> Reported:
    values = {part: _contents(column, notes) for part, (column, *_) in columns.items() if part != MEASURED}
    stated = {part: columns[part].basis if part in columns else UNSTATED for part in (*CONTENTS, "moisture")}
    bases = {part: np.full(len(table), basis, dtype=np.int8) for part, basis in stated.items()}
    by_row = find_columns(table, [role for role, _ in BASIS_ROLES])
    follow_rows = set()
    for role, parts in BASIS_ROLES:
        if role.name in by_row:
            codes = _row_bases(by_row[role.name], notes)
            for part in (part for part in parts if part in columns and not columns[part].in_header):
                bases[part] = np.where(codes == UNSTATED, bases[part], codes)
                follow_rows.add(part)
    for part, (column, basis, _) in columns.items():
        table.explain(part, column.index, _account(part, column, basis, part in follow_rows, "moisture" in columns))

    absent = np.full(len(table), np.nan)
    moisture = {AIR_DRIED: values[SECOND_MOISTURE]} if SECOND_MOISTURE in values else {}
    if "moisture" in values:
        with np.errstate(divide="ignore", invalid="ignore"):
            wet = np.where(bases["moisture"] == DRY, wet_moisture(values["moisture"]), values["moisture"])
        moisture[stated["moisture"] if stated["moisture"] in (AS_RECEIVED, AIR_DRIED) else UNSTATED] = wet
    return Reported({part: values.get(part, absent) for part in CONTENTS}, bases, moisture, moisture_included)


def _contents(column: Column, notes: Notes) -> Floats:
    numbers = column.numbers()
    notes.refuse(numbers.bad, "{}", numbers.reasons(numbers.bad))
    if is_dry_matter(column.header):
        return 100 - numbers.values
    return np.where(np.isnan(numbers.below), numbers.values, SHARE_OF_LIMIT * numbers.below)


def _row_bases(column: Column, notes: Notes) -> Codes:
    texts = column.texts()
    places, distinct = pd.factorize(texts)
    found = [UNSTATED if parse_cell(text).kind == MISSING else find_basis(text) for text in distinct]
    unknown = np.array([code is None for code in found], dtype=bool)[places]
    notes.refuse(unknown, "{!r} is not a basis. Write dry, ar (as received), ad (air-dried) or daf.", texts)
    return np.array([UNSTATED if code is None else code for code in found], dtype=np.int8)[places]


def _account(part: str, column: Column, basis: int, by_row: bool, with_moisture: bool) -> str:
    """How a column was understood: its unit and its basis."""
    unit = column.header.unit.symbol if column.header.unit else "MJ/kg" if part == MEASURED else "wt %"
    if is_dry_matter(column.header):
        return f"as what the dry matter in {unit} leaves"
    if by_row:
        return f"in {unit}, on each row's basis"
    if part in ("moisture", SECOND_MOISTURE):
        return f"in {unit} of the {'dry' if basis == DRY else 'air-dried' if basis == AIR_DRIED else 'moist'} fuel"
    if basis != UNSTATED:
        return f"in {unit}, {list(BASES.values())[basis]}"
    if part == MEASURED:
        return f"in {unit}, on the basis of the analysis"
    return f"in {unit}, {'on the basis that the sum shows' if with_moisture else 'dry'}"


def _compare(found: HeatingValues, measured: FuelColumn) -> None:
    """Remark on each measured HHV that lies outside its interval."""
    numbers = measured.column.numbers()
    values = numbers.values
    found.notes.remark(numbers.bad, "{} It is not compared.", numbers.reasons(numbers.bad))
    expected = found.on("hhv", None if measured.basis == UNSTATED else measured.basis)
    if np.any(values > HIGHEST_HHV) and not np.any(values <= HIGHEST_HHV):
        table = measured.column.table
        table.remarks.append(f"{table.label(measured.column.index)} is not in MJ/kg. Add its unit to have it compared.")
        return
    outside = (values < expected.low) | (values > expected.high)
    found.notes.remark(outside, "The measured HHV, {:.4g} MJ/kg, lies outside the interval.", values)
    for code in found.other_bases() if measured.basis == UNSTATED else ():
        other = found.on("hhv", code)
        fits = outside & (other.low <= values) & (values <= other.high)
        found.notes.remark(fits, f"It would fit if it were {list(BASES.values())[code]}.")
        outside &= ~fits
