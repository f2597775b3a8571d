"""The one reader of a user's measurements, whether they sharpen one liquid's curves or train a model."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from propcast.arrays import Floats, Mask, Texts
from propcast.errors import Hint, TableError
from propcast.liquids.measurements import Measurements
from propcast.liquids.reading import conditions
from propcast.liquids.reading.conditions import SOLUTE, Condition
from propcast.liquids.reading.doubts import doubted_rows
from propcast.liquids.reading.of_solutes import values_of_solutes
from propcast.liquids.reading.one_system import liquids_of
from propcast.liquids.reading.recipe import Compositions
from propcast.liquids.reading.rows import ROLES, ask_about_conditions, mixed, required_liquids, solutes_of
from propcast.liquids.reading.values import Values, all_value_roles, find_values
from propcast.materials.blend import Blend
from propcast.materials.material import Material
from propcast.materials.system import State
from propcast.physics.curves import P_AMBIENT
from propcast.properties import PROPERTIES, Property, find_property
from propcast.tables.columns import Role, candidates, chosen_column
from propcast.tables.headers import fold
from propcast.tables.reader import read_table
from propcast.tables.reasons import in_row, no_reasons
from propcast.tables.table import Table, listed_rows


def measurement_roles() -> list[Role]:
    """The columns that a table of measurements can have, with one for each property declared so far."""
    # A table of one column holds values here, not a list of names.
    return [*(replace(role, listed=False) for role in ROLES), *all_value_roles()]


def read_measurements(
    source: Any,
    property: str | None = None,
    material: Material | Blend | None = None,
    *,
    target: str | None = None,
    solute: str | None = None,
) -> dict[str, Measurements]:
    """The measurements in a table, by the name of each property that it holds, or of `property` alone.

    With a `material`, only rows of its system count, at any composition; the table need not name it, and a property
    that informs the one asked for is read too. Without one, every row must name a liquid. `target` is the column of
    values, if its header does not tell, and `solute` is that of a table without such a column. Rows that are left out
    are counted in the table's remarks; one that cannot be read is refused.

    >>> read_measurements(b"IL,t/\\xc2\\xb0C,d (g/mL)\\n[bmim][BF4],25,1.2")["density"].value
    array([1200.])
    """
    table = read_table(source, roles=measurement_roles()).for_fitting()
    table.understood.clear()
    wanted = [find_property(property)] if property else list(PROPERTIES.values())
    informing = _informing(wanted[0]) if material and property else []
    columns = find_values(table, wanted, target, informing)
    columns += [] if target else values_of_solutes(table, [*wanted, *informing], solute, amounts=not columns)
    if not columns:
        raise _nothing_measured(table, wanted, material)
    if chosen_column(table, SOLUTE) or candidates(table, SOLUTE):
        solute = None
    solutes, without_solute = solutes_of(table, [values.property for values in columns if not values.solute], solute)
    if all(values.solute or not values.property.with_solute for values in columns):
        solutes = np.full(len(table), max(values.solute for values in columns), object)
    varying = [values for values in columns if not values.property.scalar]
    T = conditions.row_temperatures(table) if varying else None
    P = conditions.row_pressures(table, solutes=set(solutes) - {""}) if varying else None
    phases = conditions.row_phases(table)
    if material is None:
        liquids, ours = mixed(table, required_liquids(table), solutes), np.ones(len(table), bool)
    else:
        liquids, ours = liquids_of(material, table, solutes)
    if varying:
        ask_about_conditions(table, liquids, T or all(v.T for v in varying), P or all(v.P for v in varying))
    doubts = doubted_rows(table, liquids, set(solutes) - {""}, bool(varying))
    ours = _without_doubts(table, ours, doubts, may_leave_out=material is not None)

    parts: dict[str, list[Measurements]] = {}
    for values in columns:
        rows = _usable_rows(values, values.rows & ours, phases)
        if found := _measurements(values, rows, liquids, T, P, solutes, without_solute):
            parts.setdefault(values.property.name, []).append(found)
    if not parts:
        raise _nothing_measured(table, wanted, material)
    measured = {name: _stacked(found) for name, found in parts.items()}
    table.remarks += [f"Measurements of {found.property.label} in use: {len(found):,}." for found in measured.values()]
    return measured


def _informing(property: Property) -> list[Property]:
    """The other properties whose measurements move this one. All those of a solute come from one isotherm."""
    if property.with_solute:
        return [other for other in PROPERTIES.values() if other.with_solute and other != property]
    return [property.informed_by] if property.informed_by else []


def _without_doubts(table: Table, ours: Mask, doubts: Texts, may_leave_out: bool) -> Mask:
    doubted = ours & (doubts != "")
    if doubted.any() and not (may_leave_out and (ours & ~doubted).any()):
        raise TableError(doubts[doubted][0])
    if doubted.any():
        table.remarks += [f"Left out: {listed_rows(table.rows[doubted])}.", *dict.fromkeys(doubts[doubted])]
    return ours & ~doubted


def _usable_rows(values: Values, rows: Mask, phases: Texts) -> Mask:
    """Those of the liquid, at the property's wavelength. A transition is also of the solid that it starts from."""
    table, declared = values.column.table, values.property
    if declared.scalar:
        codes, names = pd.factorize(phases)
        glassy = np.array(["glass" in fold(name) and "glass" not in declared.label for name in names])
        other_phase = glassy[codes]
    else:
        other_phase = phases != ""
    if (rows & other_phase).any():
        listed = ", ".join(map(repr, pd.unique(phases[rows & other_phase])[:5]))
        table.remarks.append(f"Rows of another phase ({(rows & other_phase).sum():,}) are left out: {listed}.")
    rows = rows & ~other_phase
    if (other_light := rows & ~values.at_its_wavelength()).any():
        table.remarks.append(
            f"Rows at another wavelength ({other_light.sum():,}) are left out: the {declared.label} is modelled at "
            f"{declared.wavelength:.0f} nm alone."
        )
    return rows & ~other_light


def _measurements(
    values: Values,
    rows: Mask,
    liquids: Compositions,
    T: Condition | None,
    P: Condition | None,
    solutes: Texts,
    without_solute: Texts,
) -> Measurements | None:
    table, declared = values.column.table, values.property
    numbers = values.numbers(rows, liquids.molar_mass)
    if (empty := rows & numbers.missing).any():
        table.remarks.append(f"Rows without a {declared.label} ({empty.sum():,}) are left out.")
    rows = rows & ~numbers.missing
    if not rows.any():
        return None
    if declared.scalar:
        T, P = _fixed(table, np.nan), None
    elif values.T is not None:
        T = _fixed(table, values.T)
    if T is None:
        raise TableError(f"{table.name} does not say at which temperatures it was measured. Add a column 'T (K)'.")
    P = _fixed(table, values.P) if values.P is not None else P or _fixed(table, P_AMBIENT)
    if values.solute:
        solutes, without_solute = np.full(len(table), values.solute, object), no_reasons(len(table))
    elif declared.with_solute:
        without_solute = np.where((solutes == "") & (without_solute == ""), "No solute is named.", without_solute)
    else:
        solutes = without_solute = no_reasons(len(table))
    for reasons in (numbers.reasons(rows), liquids.reasons, T.reasons, P.reasons, without_solute):
        for row in np.flatnonzero(rows & (reasons != ""))[:1]:
            raise TableError(in_row(table.rows[row], reasons[row], "Correct that measurement or delete its row."))
    _check_plausible(values, numbers.values, rows)

    count = int(rows.sum())
    state = State(T.values, P.values, liquids.x, solutes)[rows]
    sources = np.fromiter([(table.name,)] * count, object)
    return Measurements(
        declared, liquids.systems, liquids.system[rows], state, numbers.values[rows], series=np.zeros(count, np.intp),
        sources=sources, doubtful=np.zeros(count, bool), set_aside=no_reasons(count),
    )  # fmt: skip


def _fixed(table: Table, value: float) -> Condition:
    return Condition(np.full(len(table), value), no_reasons(len(table)))


def _check_plausible(values: Values, numbers: Floats, rows: Mask) -> None:
    table, declared = values.column.table, values.property
    low, high = declared.plausible
    for row in np.flatnonzero(rows & ~((low <= numbers) & (numbers <= high)))[:1]:
        slip = " It looks 1000× off." * any(low <= numbers[row] * factor <= high for factor in (1e-3, 1e3))
        raise TableError(
            f"Row {table.rows[row]}: {numbers[row]:g} {declared.unit} is no liquid's {declared.label} ({low:g} to "
            f"{high:g}).{slip} Check the unit of column {table.label(values.column.index)}."
        )


def _stacked(parts: Sequence[Measurements]) -> Measurements:
    """The parts of one table as one series, with only the systems that occur in it."""
    joined = Measurements.joined(parts)
    return replace(joined, series=0 * joined.series)


def _nothing_measured(table: Table, wanted: Sequence[Property], material: Material | Blend | None) -> TableError:
    first = wanted[0]
    what = (first.label if len(wanted) == 1 else "property") + (f" of {material.name}" if material else "")
    if left_out := [remark for remark in table.remarks if "left out" in remark]:
        return TableError(f"{table.name} holds no measured {what} that can be used. {' '.join(left_out)}")
    return TableError(
        f"{table.name} holds no measured {what}. Its columns are {table.listing()}.",
        Hint(f"Name one like '{first.name} ({first.unit})', or choose it", "columns", f"{first.name}=HEADER"),
    )
