"""Reading a training table: its target, inputs, materials and groups."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from propcast import limits
from propcast.errors import InputError, TableError
from propcast.liquids.reading.additives import WATER
from propcast.liquids.reading.conditions import PRESSURE, TEMPERATURE
from propcast.liquids.reading.materials import MATERIAL_ROLES
from propcast.tables.columns import Role, candidates
from propcast.tables.headers import fold, parse_header
from propcast.tables.reader import read_table
from propcast.tables.table import Table
from propcast.training import grouping
from propcast.training.choice import Chosen, choose, choose_inputs, complete_rows
from propcast.training.design import Design, Input
from propcast.training.problem import Problem, conditions
from propcast.training.structures import (
    CRITICAL_UNITS,
    FEATURES,
    Named,
    Structures,
    names_structures,
    one_spelling,
    structures,
    training_materials,
)

FEWEST_ROWS = 10
LARGEST = 1e36  # trees work in float32


def training_roles(*names: str | None) -> list[Role]:
    """A hint for finding the sheet and the header row that hold these columns."""
    return [*(Role(parse_header(str(name)).name) for name in names if name), *MATERIAL_ROLES, TEMPERATURE, PRESSURE]


def read_problem(
    source: Any,
    target: str,
    *,
    inputs: Sequence[str] | None = None,
    group: str | None = None,
    material: str | None = None,
    features: str | None = None,
    sheet: str | None = None,
    folds: int = 5,
) -> Problem:
    """Find the columns, and refuse a table that no method could learn from."""
    inputs = [inputs] if isinstance(inputs, str) else inputs
    if features not in (None, *FEATURES):
        raise InputError(f"features is {features!r}. Choose from {', '.join(FEATURES)}.")
    table = read_table(source, sheet, roles=training_roles(target, group, *(inputs or ())))
    table.understood.clear()
    inputs = inputs and [name for text in inputs for name in _listed_names(table, str(text))]
    notes: list[str] = []
    measured = choose(table, target)
    table.explain("target", measured.index, _in_unit(measured))

    listed = None if inputs is None else {choose(table, text).index for text in inputs}
    # Water is an input like any other here, where the shipped models take it as part of the material.
    wet = [i for i in candidates(table, WATER) if (table.is_numeric(i) if listed is None else i in listed)]
    apart = [table.headers[index].key for index in (measured.index, *wet)]
    asked = bool(material or features or "material" in map(fold, table.overrides))
    named = training_materials(table, material, apart, asked)
    parts = {index for role, (index, _) in table.understood.items() if role not in ("target", "material")}
    amounts = set(filter(table.is_numeric, parts))  # such as mole fractions, which can be inputs too
    grouped_by = None if group is None or _is_none(table, group) else table.locate(str(group))[0]
    taken = {index for index, _ in table.understood.values()} - amounts
    if grouped_by is not None:
        table.explain("group", grouped_by)
        taken.add(grouped_by)
    columns = choose_inputs(table, measured, inputs, taken, notes)

    # Names become inputs by themselves only where the table has nothing else that tells materials apart.
    chemical = named is not None and names_structures(named[0])
    if asked or (chemical and not any(_describes(c) for c in columns if c.index not in (*amounts, *wet))):
        features = features or "groups"
        columns = [column for column in columns if listed is not None or column.index not in amounts]
    elif chemical:
        notes.append("The structures are not inputs. To learn from them too, add --features groups.")
    keep = complete_rows(table, measured, columns, notes)
    _check_target(table, measured, keep)
    found = _structures(table, named, features, keep) if features else None
    design = replace(_design(table, columns, found, features, keep), apart=apart)
    blocks = [column.numbers.values for column in columns]
    values = np.column_stack([*blocks, found.matrix([e.name for e in design.structure])] if found else blocks)[keep]

    materials = None if named is None else one_spelling(named[0][keep]) if chemical else named[0][keep]
    if grouped_by is not None:
        groups = grouping.by_column(table, grouped_by, keep, folds)
        if grouped_by == table.understood.get("material", (None,))[0]:
            groups = groups._replace(labels=materials)
    elif group:
        groups = grouping.RANDOM_ROWS
    else:
        groups = grouping.by_itself(materials, values, conditions(design.columns), notes)
    _explain(table, columns, design)
    y, smiles = measured.numbers.values[keep], found.smiles[keep] if found else None
    return Problem(
        table.name, design, values, y, *_names(measured, str(target)), smiles, *groups, table.rows[keep], notes
    )


def _listed_names(table: Table, text: str) -> list[str]:
    """The names in "C,H,ash", unless that is one column's header."""
    try:
        table.locate(text)
    except TableError:
        return text.split(",")
    return [text]


def _describes(column: Chosen) -> bool:
    """Whether a column can tell materials apart."""
    varies = bool(np.nanmax(column.numbers.values) > np.nanmin(column.numbers.values))
    return varies and not TEMPERATURE.fits(column.header) and not PRESSURE.fits(column.header)


def _names(target: Chosen, typed: str) -> tuple[str, str, str]:
    """The target's name, its unit, and the name of its predictions: the whole header if the user gave it whole."""
    header = target.header
    bracketed = any(f"{left}{header.qualifier}{right}" in header.text for left, right in ("()", "[]"))
    unit = target.numbers.unit or (header.qualifier if bracketed else "")
    name = f"{header.name} {'' if header.qualifier == unit else header.qualifier}".strip() or "target"
    return name, unit, header.text if fold(typed) == fold(header.text) else header.name or name


def _explain(table: Table, columns: list[Chosen], design: Design) -> None:
    if "material" in table.understood:
        use = f"as {FEATURES[design.features]}" if design.features else "not an input"
        table.explain("material", table.understood["material"][0], use)
    for number, (column, entry) in enumerate(zip(columns, design.columns, strict=True), 1):
        table.explain(f"input {number}", column.index, _in_unit(column) if entry.varies else "constant, so not fitted")


def _is_none(table: Table, group: str) -> bool:
    return fold(str(group)) == grouping.NO_GROUPS and all(h.key != grouping.NO_GROUPS for h in table.headers)


def _in_unit(column: Chosen) -> str:
    return f"in {column.numbers.unit}" if column.numbers.unit else ""


def _check_target(table: Table, target: Chosen, keep: NDArray[np.bool_]) -> None:
    if keep.sum() < FEWEST_ROWS:
        raise TableError(f"{table.name} has {keep.sum()} complete rows. Training and testing need {FEWEST_ROWS}.")
    entry = _input(table, target, keep)
    if not entry.varies:
        raise TableError(
            f"The target {target.numbers.column} is constant: {entry.low:g} in every row. Choose a column that varies."
        )


def _input(table: Table, column: Chosen, keep: NDArray[np.bool_]) -> Input:
    header, values = column.header, column.numbers.values[keep]
    if (huge := np.abs(values) > LARGEST).any():
        raise TableError(
            f"Row {table.rows[keep][huge][0]}, column {column.numbers.column}: {values[huge][0]:g} is too large to be "
            "a measurement. Correct the cell, or empty it to leave the row out."
        )
    unit, low, high = column.numbers.unit or "", float(values.min()), float(values.max())
    return Input(header.text, header.name or header.text, unit, header.qualifier, low, high)


def _structures(table: Table, named: Named | None, features: str, keep: NDArray[np.bool_]) -> Structures:
    found = structures(table, named, features)
    if (failed := keep & (found.reasons != "")).any():
        reason = found.reasons[failed][0]
        where = "" if reason.startswith("Row ") else f"Row {table.rows[failed][0]}: "
        raise TableError(f"{where}{reason} Rows without a usable material: {failed.sum():,}. Correct or delete them.")
    return found


def _design(
    table: Table, columns: list[Chosen], found: Structures | None, features: str | None, keep: NDArray[np.bool_]
) -> Design:
    numeric = [_input(table, column, keep) for column in columns]
    if len({entry.text for entry in numeric}) < len(numeric):
        raise TableError(f"Two inputs of {table.name} have the same header. Rename one. Found: {table.listing()}.")
    design = Design(numeric, [])
    if found and features:
        used = found.features[keep]
        units = CRITICAL_UNITS if features == "critical" else {}
        structure = [
            Input(name, name, units.get(name, ""), "", float(used[name].min()), float(used[name].max()))
            for name in (units or sorted(used.columns[used.any()]))
        ]
        column = table.headers[table.understood["material"][0]].text if "material" in table.understood else ""
        design = Design(numeric, structure, features, column)
    if not design.fitted:
        raise TableError(
            f"{table.name} has no input that varies. Its columns are {table.listing()}. "
            "Add numeric columns, or name a column of materials with --material."
        )
    limits.check(len(design.inputs), limits.MODEL_INPUTS, "inputs")
    return design
