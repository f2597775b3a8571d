"""The analyses in a user's table, as it reports them."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from propcast.arrays import Floats
from propcast.errors import TableError
from propcast.fuels.analysis import like_fractions
from propcast.fuels.bases import (
    AIR_DRIED,
    AS_RECEIVED,
    DRY,
    LABELS,
    UNSTATED,
    Basis,
    find_basis,
    is_moist,
    wet_moisture,
)
from propcast.fuels.columns import (
    BASIS_ROLES,
    FUEL_HEADERS,
    SECOND_MOISTURE,
    FuelColumn,
    check_unused,
    fuel_columns,
    name_column,
)
from propcast.fuels.elementwise import NAN, Contents, Values, first, known, missing, some, where
from propcast.fuels.headers import ignition_basis, is_dry_matter
from propcast.fuels.measured import HIGHEST
from propcast.fuels.names import Names
from propcast.fuels.notes import Notes
from propcast.fuels.parts import MEASURED, PROXIMATE, SHARE_OF_LIMIT, UNIT
from propcast.fuels.report import UNNAMED, Report
from propcast.fuels.telling import NEGLIGIBLE_ASH
from propcast.tables.blocks import labels
from propcast.tables.cells import MISSING, parse_cell
from propcast.tables.columns import Column, find_columns
from propcast.tables.table import Table


def table_report(table: Table, settings: Mapping[str, str | None], names: Names, net: bool, notes: Notes) -> Report:
    """`settings` are the user's bases, and `net` says whether the LHV is wanted. Bad rows are refused in `notes`."""
    columns, wanted = fuel_columns(table, settings)
    if table.flaws:
        flaws = np.full(len(table), "", dtype=object)
        flaws[list(table.flaws)] = list(table.flaws.values())
        notes.refuse(flaws != "", "Row {}: {}", table.rows, flaws)
    report = _report(table, _with_units(columns, net), wanted, notes)
    if named := name_column(table, names, columns):
        report = report._replace(fuel=_fuels(named, report.given, names, notes))
    check_unused(table, columns, net)
    return report


def _with_units(columns: dict[str, FuelColumn], net: bool) -> dict[str, FuelColumn]:
    """The columns without measured values in an unknown unit. Those are asked about if they would change the answer."""
    kept = dict(columns)
    for part in columns.keys() & MEASURED:
        column = columns[part].column
        if some((values := column.numbers().values) > HIGHEST) and not some(values <= HIGHEST):
            cause = f"{column.table.label(column.index)} is not in {UNIT}. Add its unit, such as (kJ/kg) or (kcal/kg)"
            if net or not {"C", "VM", "FC"} & set(columns):
                raise TableError(f"{cause}, to its header.")
            column.table.remarks.append(f"{cause}, to have it used.")
            column.table.explain(part, column.index, "but not used")
            del kept[part]
    return kept


def _report(table: Table, columns: dict[str, FuelColumn], wanted: Mapping[str, Basis], notes: Notes) -> Report:
    given = Contents()
    for part, (column, *_) in columns.items():
        given[part] = _numbers(part, column, notes)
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
    if "ash" in columns and ignition_basis(columns["ash"].column.header) is not None:
        stated = columns["ash"].basis if columns["ash"].in_header else UNSTATED
        given["ash"], bases["ash"] = _ash_from_loss(given["ash"], stated, moisture, notes), DRY
    return Report(given, bases, moisture, lenient=True)


def _ash_from_loss(loss: Floats, basis: Basis, moisture: Mapping[Basis, Values], notes: Notes) -> Values:
    """The dry ash from the loss on ignition, which is of the dry solids unless its `basis` is a moist one."""
    water = first(moisture.get(basis, NAN), first(moisture.get(AS_RECEIVED, NAN), moisture.get(UNSTATED, NAN)))
    of_moist = 100 * loss / (100 - water)
    notes.refuse(like_fractions(loss), "The loss on ignition, {:g}, looks like a fraction. Give it in wt %.", loss)
    if is_moist(basis):
        notes.refuse(known(loss) & missing(water), "The loss on ignition is {}: give its moisture too.", LABELS[basis])
        notes.refuse(of_moist > 100, "The loss on ignition and the moisture sum to over 100 %. Check its basis.")
        return 100 - of_moist
    notes.refuse(
        (basis == UNSTATED) & (of_moist < 100) & (of_moist - loss > NEGLIGIBLE_ASH),
        "Is the loss on ignition, {:g} %, of the dry solids or of the moist fuel? Add (dry) or (ar) to its header.",
        loss,
    )
    return 100 - loss


def _fuels(column: Column, given: Contents, names: Names, notes: Notes) -> Values:
    """Each row's fuel. Beside an analysis, a name may be unknown; under a header such as "Sample" it is a label."""
    analysed = known(given["C"]) | (sum(known(given[part]).astype(int) for part in PROXIMATE) >= 2)
    needed = ~analysed & ~known(first(given["HHV"], given["LHV"]))
    fuel = names.find_each(labels(column.table, column.index)[0], notes, needed)
    return fuel if column.chosen or column.header.key in FUEL_HEADERS else where(analysed, UNNAMED, fuel)


def _numbers(part: str, column: Column, notes: Notes) -> Floats:
    numbers = column.numbers()
    if part in MEASURED:  # beside an analysis, one that cannot be read is no reason to refuse its row
        notes.remark(numbers.bad, "{} It is not used.", numbers.reasons(numbers.bad))
        return numbers.values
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
    if part == "ash" and ignition_basis(column.header) is not None:
        return f"as what the loss on ignition in {unit} leaves of the dry fuel"
    if by_row:
        return f"in {unit}, on each row's basis"
    if part in ("moisture", SECOND_MOISTURE):
        return f"in {unit} of the {'dry' if basis == DRY else 'air-dried' if basis == AIR_DRIED else 'moist'} fuel"
    if basis != UNSTATED:
        return f"in {unit}, {LABELS[basis]}"
    if part in MEASURED:
        return f"in {unit}, on the basis of the analysis"
    return f"in {unit}, {'on the basis that the sum shows' if with_moisture else 'dry'}"
