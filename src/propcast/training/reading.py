"""Reading a training table: its target, inputs, materials and groups."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from propcast import limits
from propcast.arrays import Floats, Mask
from propcast.errors import Hint, InputError, Remark, TableError
from propcast.liquids.reading.additives import WATER
from propcast.liquids.reading.conditions import PRESSURE, TEMPERATURE
from propcast.liquids.reading.materials import MATERIAL, MATERIAL_ROLES
from propcast.tables.blocks import labels
from propcast.tables.columns import Role, candidates, chosen_column
from propcast.tables.headers import fold, parse_header
from propcast.tables.reader import read_table
from propcast.tables.table import Table
from propcast.training import grouping, naming
from propcast.training.choice import Chosen, as_input, choose, choose_inputs, complete_rows
from propcast.training.design import Design
from propcast.training.inputs import Input
from propcast.training.material_rows import described_rows, named_rows, warn_of_unused_names
from propcast.training.problem import Findings, Problem
from propcast.training.structures import CRITICAL_UNITS, FEATURES, Structures
from propcast.training.target import describe_target
from propcast.training.unmodelled import is_composition, is_condition

FEWEST_ROWS = 10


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
    ignore: Sequence[str] = (),
    folds: int = 5,
) -> Problem:
    """Find the columns, and refuse a table that no method could learn from."""
    inputs = [inputs] if isinstance(inputs, str) else inputs
    if features not in (None, *FEATURES):
        raise InputError(f"features is {features!r}. Choose from {', '.join(FEATURES)}.")
    table = read_table(source, sheet, roles=training_roles(target, group, *(inputs or ())), ignore=ignore).for_fitting()
    table.understood.clear()
    inputs = inputs and [name for text in inputs for name in _listed_names(table, str(text))]
    findings, measured = Findings(), choose(table, target)
    table.explain("target", measured.index, _in_unit(measured))

    listed = None if inputs is None else {choose(table, text).index for text in inputs}
    # Water is an input like any other here, where the shipped models take it as part of the material.
    wet = [i for i in candidates(table, WATER) if (table.is_numeric(i) if listed is None else i in listed)]
    apart = [table.headers[index].key for index in (measured.index, *wet)]
    asked = bool(material or features or chosen_column(table, MATERIAL))
    names = naming.find_names(table, material, apart, asked)
    parts = {index for role, (index, _) in table.understood.items() if role not in ("target", "material")}
    amounts = set(filter(table.is_numeric, parts))  # such as mole fractions, which can be inputs too
    grouped_by = None if group is None or _is_none(table, group) else table.locate(str(group))[0]
    taken = {index for index, _ in table.understood.values()} - amounts
    if grouped_by is not None:
        table.explain("group", grouped_by)
        taken.add(grouped_by)
    columns = choose_inputs(table, measured, inputs, taken, findings)

    # Names become inputs by themselves only where the table has nothing else that tells materials apart.
    described = any(_describes(table, column) for column in columns if column.index not in amounts)
    if asked or (names and names.chemical and not described):
        features = features or "groups"
        columns = [column for column in columns if listed is not None or column.index not in amounts]
    elif names and names.chemical:
        findings.notes.append(
            Remark("The structures are not inputs.", Hint("Learn from them too", "features", "groups"))
        )
    keep = named_rows(table, names, complete_rows(table, measured, columns, findings), bool(features), findings)
    found, keep = described_rows(table, names, features, keep, findings) if features else (None, keep)
    _check_target(table, measured, keep)
    _explain(table, columns, features, keep)
    design = _design(table, columns, found, features, keep, apart)
    blocks = [column.numbers.values for column in columns]
    values = np.column_stack([*blocks, found.matrix([e.name for e in design.structure])] if found else blocks)[keep]

    names = names and naming.Names(names.texts[keep], names.reasons[keep], names.chemical)
    if grouped_by is not None:
        groups = grouping.by_column(table, grouped_by, keep, folds)
        if names and grouped_by == table.column_of("material"):
            groups = groups._replace(labels=naming.one_spelling(names))
    else:
        groups = grouping.AS_ASKED if group else _automatic_groups(table, names, columns, design, values, keep)
    warn_of_unused_names(table, names, groups, described or bool(features), findings)
    y = measured.numbers.values[keep]
    return Problem(
        table.name, design, values, y, describe_target(measured, str(target), y), names.texts if names else None,
        bool(names and names.chemical), found.materials[keep] if found else None, groups, table.rows[keep],
        findings.notes, findings.warnings,
    )  # fmt: skip


def _listed_names(table: Table, text: str) -> list[str]:
    """The names in "C,H,ash", unless that is one column's header."""
    try:
        table.locate(text)
    except TableError:
        return text.split(",")
    return [text]


def _describes(table: Table, column: Chosen) -> bool:
    """Whether a column can tell materials apart."""
    known = column.numbers.values[np.isfinite(column.numbers.values)]
    return bool(known.size and np.ptp(known)) and not is_condition(table, column.index)


def _automatic_groups(
    table: Table, names: naming.Names | None, columns: list[Chosen], design: Design, values: Floats, keep: Mask
) -> grouping.Grouping:
    conditions, amounts = np.zeros((2, len(design.inputs)), dtype=bool)
    conditions[: len(columns)] = [entry.condition is not None for entry in design.columns]
    amounts[: len(columns)] = [is_composition(table, column.index) for column in columns]
    unread = naming.scratch_copy(table)
    texts = {table.label(i): labels(unread, i)[0][keep] for i in table.unused() if not table.is_numeric(i)}
    return grouping.by_itself(names, grouping.Inputs(values, conditions, amounts), texts)


def _explain(table: Table, columns: list[Chosen], features: str | None, keep: Mask) -> None:
    if "material" in table.understood:
        use = f"as {FEATURES[features]}" if features else "not an input"
        table.explain("material", table.understood["material"][0], use)
    for number, column in enumerate(columns, 1):
        varies = np.ptp(column.numbers.values[keep])
        table.explain(f"input {number}", column.index, _in_unit(column) if varies else "constant, so not fitted")


def _is_none(table: Table, group: str) -> bool:
    return fold(str(group)) == grouping.NO_GROUPS and all(h.key != grouping.NO_GROUPS for h in table.headers)


def _in_unit(column: Chosen) -> str:
    return f"in {column.numbers.unit}" if column.numbers.unit else ""


def _check_target(table: Table, target: Chosen, keep: Mask) -> None:
    if keep.sum() < FEWEST_ROWS:
        raise TableError(f"Training and testing need {FEWEST_ROWS} complete rows, and {table.name} has {keep.sum()}.")
    entry = as_input(table, target, keep)
    if not entry.fitted:
        raise TableError(
            f"The target {target.numbers.column} is constant: {entry.low:g} in every row. Choose a column that varies."
        )


def _design(
    table: Table, columns: list[Chosen], found: Structures | None, features: str | None, keep: Mask, apart: list[str]
) -> Design:
    numeric, structure = [as_input(table, column, keep) for column in columns], []
    if len({entry.text for entry in numeric}) < len(numeric):
        raise TableError(f"Two inputs of {table.name} have the same header. Rename one. Found: {table.listing()}.")
    if found:
        used, units = found.features[keep], CRITICAL_UNITS if features == "critical" else {}
        for name in units or sorted(used.columns[used.any()]):
            low, high = float(used[name].min()), float(used[name].max())
            structure.append(Input(name, name, units.get(name, ""), "", low, high, high > low))
    others = [Chosen(i, table.headers[i], table.numbers(i)) for i in table.unused() if is_condition(table, i)]
    watched = [as_input(table, c, keep) for c in others if np.isfinite(c.numbers.values[keep]).any()]
    material = table.headers[table.understood["material"][0]].text if "material" in table.understood else ""
    design = Design(numeric, structure, features or "", material, apart, [replace(e, fitted=False) for e in watched])
    if not design.fitted:
        raise TableError(
            f"{table.name} has no input that varies. Its columns are {table.listing()}.",
            Hint("Add numeric columns, or choose a column of materials", "material"),
        )
    limits.check(len(design.inputs), limits.MODEL_INPUTS, "inputs")
    return design
