"""Heating values for every row of a user's table."""

from collections.abc import Mapping
from typing import Any, Protocol

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from propcast.arrays import Floats
from propcast.errors import Hint, TableError
from propcast.fuels.bases import (
    AIR_DRIED,
    AS_RECEIVED,
    DRY,
    LABELS,
    SYMBOLS,
    UNSTATED,
    Basis,
    find_basis,
    wet_moisture,
)
from propcast.fuels.blending import blend_values
from propcast.fuels.columns import (
    BASIS_ROLES,
    BLEND,
    FUEL_HEADERS,
    ROLES,
    SECOND_MOISTURE,
    SHARE_ROLES,
    FuelColumn,
    check_unused,
    fuel_columns,
    name_column,
)
from propcast.fuels.elementwise import Contents, Values, first, known, some, where
from propcast.fuels.estimate import Estimator
from propcast.fuels.estimator import shipped_estimator
from propcast.fuels.firing import firing_figures
from propcast.fuels.headers import is_dry_matter
from propcast.fuels.measured import HIGHEST
from propcast.fuels.names import Names
from propcast.fuels.notes import Notes
from propcast.fuels.parts import MEASURED, PROXIMATE, SHARE_OF_LIMIT, ULTIMATE, UNIT
from propcast.fuels.report import UNNAMED, Report
from propcast.fuels.typed import typed_number
from propcast.fuels.values import HeatingValues, heating_values
from propcast.prediction import Prediction
from propcast.tables.blocks import labels
from propcast.tables.cells import MISSING, parse_cell
from propcast.tables.columns import Column, candidates, chosen_column, find_column, find_columns
from propcast.tables.headers import fold
from propcast.tables.reader import read_table
from propcast.tables.table import Table

Columns = dict[str, NDArray[Any]]


class Model(Protocol):
    @property
    def estimator(self) -> Estimator: ...


def predict_fuel_table(
    source: Any,
    basis: str | None = None,
    moisture_included: bool | None = None,
    *,
    lhv: bool = False,
    formulas: bool = False,
    to_moisture: float | str | None = None,
    excess_air: float | str | None = None,
    model: Model | None = None,
    **bases: str | None,
) -> tuple[list[Prediction], Columns]:
    """The HHV (and LHV) of each row on its own basis, and further columns.

    `basis` and the other `bases` of `hhv` hold for the columns which state none, and choose among bases that stand side
    by side. A measured value gives the LHV, which is then always added; the HHV is from the analysis, if any.
    """
    table, estimator = read_table(source, roles=ROLES), model.estimator if model else shipped_estimator()
    columns, wanted = fuel_columns(table, {"basis": basis, **bases})
    notes, new_moisture = Notes(len(table)), typed_number("The new moisture", to_moisture)
    if table.flaws:
        flaws = np.full(len(table), "", dtype=object)
        flaws[list(table.flaws)] = list(table.flaws.values())
        notes.refuse(flaws != "", "Row {}: {}", table.rows, flaws)
    with np.errstate(all="ignore"):
        report = _report(table, columns, wanted, notes)._replace(moisture_included=moisture_included)
        if named := name_column(table, estimator.names, columns):
            report = report._replace(fuel=_fuels(named, report.given, estimator.names, notes))
        blending = _blend_columns(table)
        check_unused(table, columns, net=lhv or excess_air is not None or blending is not None)
        found = heating_values(report, estimator, notes)
        blend = _blend(found, *blending, new_moisture) if blending else {}
        found = found.at_moisture(new_moisture)
        figures = {} if excess_air is None else firing_figures(found, typed_number("The excess air", excess_air))

        measured = any(part in report.given for part in MEASURED)
        properties = ["hhv", "lhv"] if lhv or measured else ["hhv"]
        predictions = [_column(found, property, found.analysis.basis) for property in properties]
        extra = _other_bases(found, properties, measured)
        if named:
            samples = np.array([*(fuel.samples for fuel in estimator.names.fuels), ""], dtype=object)
            fuel = np.where(notes.refused, UNNAMED, found.fuel)
            extra |= {"resolved_fuel": estimator.names.labels[fuel], "fuel_samples": samples[fuel]}
        if formulas:
            extra |= {f"hhv_{fold(name)}": values for name, values in found.formulas(found.analysis.basis).items()}
    return predictions, extra | figures | blend


def _column(found: HeatingValues, property: str, basis: Values) -> Prediction:
    return found.on(property, basis, found.by_analysis if property == "hhv" else None)


def _with_interval(name: str, result: Prediction) -> Columns:
    return {f"{name}_pred": result.value, f"{name}_low": result.low, f"{name}_high": result.high}


def _other_bases(found: HeatingValues, properties: list[str], measured: bool) -> Columns:
    """Each row's basis, unless all are dry, and the results on the others; and the measured HHV on each."""
    extra: Columns = {}
    own, refused = found.analysis.basis, found.notes.refused
    others = found.other_bases(own)
    if others or some(~refused & (own != DRY)):
        extra["hhv_basis"] = np.where(refused, "", SYMBOLS[own])
    for code in others:
        for property in properties:
            extra |= _with_interval(f"{property}_{SYMBOLS[code]}", _column(found, property, code))
    if measured and some(found.heats["hhv"].rank != found.by_analysis.rank):
        for code in found.other_bases(UNSTATED) if others else [DRY]:
            result = found.on("hhv", code)
            extra[f"hhv_{SYMBOLS[code]}_measured"] = np.where(result.status == "measured", result.value, np.nan)
    return extra


def _report(table: Table, columns: dict[str, FuelColumn], wanted: Mapping[str, Basis], notes: Notes) -> Report:
    given = Contents()
    for part, (column, *_) in columns.items():
        given[part] = _measurements(column, columns, notes) if part in MEASURED else _contents(part, column, notes)
    bases: dict[str, Values] = {"moisture": UNSTATED, **wanted} | {part: found.basis for part, found in columns.items()}
    if "VM" not in columns and "FC" in columns:
        bases["VM"] = bases["FC"]
    by_row, follow_rows = find_columns(table, [role for role, _ in BASIS_ROLES]), set()
    for role, parts in BASIS_ROLES:
        if role.name in by_row:
            codes = _row_bases(by_row[role.name], notes)
            lone_ash = role.name == "ultimate basis" and not {"VM", "FC"} & set(columns)
            for part in (*parts, *["ash"] * lone_ash):
                if part not in columns or not columns[part].in_header:
                    bases[part] = np.where(codes == UNSTATED, bases[part], codes)
                    follow_rows.add(part)
    for part, (column, basis, _) in columns.items():
        table.explain(part, column.index, _account(part, column, basis, part in follow_rows, "moisture" in columns))

    moisture = {AIR_DRIED: given.pop(SECOND_MOISTURE)} if SECOND_MOISTURE in given else {}
    if "moisture" in given:
        values, stated = given.pop("moisture"), columns["moisture"].basis
        moisture[stated if stated in (AS_RECEIVED, AIR_DRIED) else UNSTATED] = where(
            bases["moisture"] == DRY, wet_moisture(values), values
        )
    return Report(given, bases, moisture, lenient=True)


def _fuels(column: Column, given: Contents, names: Names, notes: Notes) -> Values:
    """Each row's fuel. Beside an analysis, a name may be unknown; under a header such as "Sample" it is a label."""
    analysed = known(given["C"]) | (sum(known(given[part]).astype(int) for part in PROXIMATE) >= 2)
    needed = ~analysed & ~known(first(given["HHV"], given["LHV"]))
    fuel = names.find_each(labels(column.table, column.index)[0], notes, needed)
    return fuel if column.chosen or column.header.key in FUEL_HEADERS else where(analysed, UNNAMED, fuel)


def _blend_columns(table: Table) -> tuple[Column, Column, str] | None:
    """The columns that name each row's blend and give its share, and whether that is by mass or by energy."""
    kinds = [by for by, role in SHARE_ROLES.items() if chosen_column(table, role)]
    kinds = kinds or [by for by, role in SHARE_ROLES.items() if candidates(table, role)]
    blend = find_column(table, BLEND) if kinds else None
    if blend is None:
        return None
    if len(kinds) > 1:
        raise TableError(
            f"{table.name} gives the shares of its blends both by mass and by energy.",
            Hint("Choose one", "columns", "mass share=HEADER"),
        )
    share = find_column(table, SHARE_ROLES[kinds[0]])
    return (blend, share, kinds[0]) if share else None


def _blend(found: HeatingValues, blend: Column, share: Column, by: str, to_moisture: Values) -> Columns:
    """The blend's values beside each of its parts. A row that names no blend has none."""
    (names,) = labels(blend.table, blend.index)
    alone = (names == "") | blend.table.summaries
    codes = pd.factorize(np.where(alone, "", names))[0]
    shares = np.where(alone, np.nan, share.numbers().values)
    mixed, _ = blend_values(found, codes, shares, by, in_percent="%" in share.header.text)
    mixed = mixed.at_moisture(to_moisture)
    found.notes.remark(~alone & (mixed.notes.text != ""), "{}", mixed.notes.text)
    kept = np.where(mixed.notes.refused, np.nan, 1)
    extra = {"blend_moisture": kept * mixed.analysis.moisture_on(mixed.basis)}
    extra |= {f"blend_{part}_dry": kept * mixed.complete[part] for part in ULTIMATE if part != "Cl"}
    for property in ("hhv", "lhv"):
        extra |= _with_interval(f"blend_{property}", mixed.on(property, mixed.basis))
    return extra


def _measurements(column: Column, columns: Mapping[str, FuelColumn], notes: Notes) -> Floats:
    """Measured heating values. Beside an analysis, one that cannot be read is no reason to refuse its row."""
    numbers, table = column.numbers(), column.table
    notes.remark(numbers.bad, "{} It is not used.", numbers.reasons(numbers.bad))
    beside = {"C", "VM", "FC"} & set(columns)
    if beside and some(numbers.values > HIGHEST) and not some(numbers.values <= HIGHEST):
        table.remarks.append(f"{table.label(column.index)} is not in {UNIT}. Add its unit to have it used.")
        return np.full(len(table), np.nan)
    return numbers.values


def _contents(part: str, column: Column, notes: Notes) -> Floats:
    numbers = column.numbers()
    notes.refuse(numbers.bad, "{}", numbers.reasons(numbers.bad))
    if part == "moisture" and is_dry_matter(column.header):
        return 100 - numbers.values
    return np.where(np.isnan(numbers.below), numbers.values, SHARE_OF_LIMIT * numbers.below)


def _row_bases(column: Column, notes: Notes) -> Values:
    texts = column.texts()
    places, distinct = pd.factorize(texts)
    found = [UNSTATED if parse_cell(text).kind == MISSING else find_basis(text) for text in distinct]
    unknown = np.array([code is None for code in found], dtype=bool)[places]
    notes.refuse(unknown, "{!r} is not a basis. Write dry, ar (as received), ad (air-dried) or daf.", texts)
    return np.array([UNSTATED if code is None else code for code in found], dtype=Basis)[places]


def _account(part: str, column: Column, basis: Basis, by_row: bool, with_moisture: bool) -> str:
    """How a column was understood: its unit and its basis."""
    unit = column.header.unit.symbol if column.header.unit else UNIT if part in MEASURED else "wt %"
    if part == "moisture" and is_dry_matter(column.header):
        return f"as what the dry matter in {unit} leaves"
    if by_row:
        return f"in {unit}, on each row's basis"
    if part in ("moisture", SECOND_MOISTURE):
        return f"in {unit} of the {'dry' if basis == DRY else 'air-dried' if basis == AIR_DRIED else 'moist'} fuel"
    if basis != UNSTATED:
        return f"in {unit}, {LABELS[basis]}"
    if part in MEASURED:
        return f"in {unit}, on the basis of the analysis"
    return f"in {unit}, {'on the basis that the sum shows' if with_moisture else 'dry'}"
