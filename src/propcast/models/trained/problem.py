"""A user's table as a learning problem: inputs, target, and the groups to hold out."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from propcast import limits
from propcast.errors import InputError, TableError
from propcast.learn.predictors import Floats
from propcast.models.liquids.table_conditions import PRESSURE, TEMPERATURE
from propcast.models.liquids.table_materials import MATERIAL_ROLES
from propcast.models.trained import grouping
from propcast.models.trained.choice import Chosen, choose, choose_inputs, complete_rows
from propcast.models.trained.design import Design, Input
from propcast.models.trained.structures import CRITICAL_UNITS, FEATURES, Structures, named_materials, structures
from propcast.tables.columns import Role
from propcast.tables.headers import fold, parse_header
from propcast.tables.reader import read_table
from propcast.tables.table import Table

FEWEST_ROWS = 10
LARGEST = 1e100  # squares and their sums stay finite

Named = tuple[NDArray[Any], NDArray[Any]]


@dataclass(frozen=True, eq=False)
class Problem:
    """The usable rows of a table, in the user's units.

    `values` has a column for each of `design.inputs`, and `X` for those that vary. `lines` are the rows' numbers in
    the file. `output` is the name that predictions get. `notes` say what was left out, and why.
    """

    source: str
    design: Design
    values: Floats
    y: Floats
    target: str
    unit: str
    output: str
    smiles: NDArray[Any] | None
    groups: NDArray[Any] | None
    held_out_by: str
    lines: NDArray[Any]
    notes: list[str]

    @property
    def X(self) -> Floats:
        return self.values[:, self.design.fitted]

    @property
    def input_names(self) -> list[str]:
        names = [entry.name for entry in self._fitted]
        return [e.name if names.count(e.name) == 1 else e.text for e in self._fitted]

    @property
    def input_units(self) -> list[str]:
        pairs = zip(self._fitted, self.input_names, strict=True)
        return [entry.unit or entry.qualifier if name == entry.name else "" for entry, name in pairs]

    @property
    def temperature(self) -> int | None:
        return next(iter(conditions(self._fitted, [TEMPERATURE])), None)

    @property
    def pressure(self) -> int | None:
        return next(iter(conditions(self._fitted, [PRESSURE])), None)

    @property
    def digest(self) -> str:
        """SHA-256 of the numbers trained on, however the file spelt them."""
        return hashlib.sha256(np.column_stack([self.values, self.y]).astype("<f8").tobytes()).hexdigest()

    @property
    def _fitted(self) -> list[Input]:
        return [entry for entry in self.design.inputs if entry.varies]


def conditions(inputs: Sequence[Input], roles: Sequence[Role] = (TEMPERATURE, PRESSURE)) -> list[int]:
    """The positions of the inputs that are a temperature or a pressure."""
    return [place for place, entry in enumerate(inputs) if any(fold(entry.name) in role.keys for role in roles)]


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
    notes: list[str] = []
    measured = choose(table, target)
    table.explain("target", measured.index, _in_unit(measured))
    asked = bool(material or features or "material" in map(fold, table.overrides))
    named = _named_materials(table, material, asked)
    grouped_by = None if group is None or _is_none(table, group) else table.locate(str(group))[0]
    if grouped_by is not None:
        table.explain("group", grouped_by)
    columns = choose_inputs(table, measured, inputs, notes)
    keep = complete_rows(table, measured, columns, notes)
    _check_target(table, measured, keep)
    numeric = [_input(table, column, keep) for column in columns]
    if len({entry.text for entry in numeric}) < len(numeric):
        raise TableError(f"Two inputs of {table.name} have the same header. Rename one. Found: {table.listing()}.")

    # Names become inputs by themselves only where the table has nothing else that tells materials apart.
    chemical = named is not None and grouping.names_structures(named[0][keep])
    if asked or (chemical and len(conditions(numeric)) >= sum(entry.varies for entry in numeric)):
        features = features or "groups"
    found = _structures(table, named, features, keep) if features else None
    design = _design(table, numeric, found, features, keep)
    values = np.column_stack(
        [np.empty((len(table), 0)), *(column.numbers.values for column in columns)]
        + ([found.matrix([entry.name for entry in design.structure])] if found else [])
    )[keep]

    materials = None if named is None else grouping.one_spelling(named[0][keep]) if chemical else named[0][keep]
    if grouped_by is None:
        groups = grouping.RANDOM_ROWS if group else grouping.by_itself(materials, values, conditions(numeric), notes)
    else:
        groups = grouping.by_column(table, grouped_by, keep, folds)
        if grouped_by == table.understood.get("material", (None,))[0]:
            groups = groups._replace(labels=materials)
    if "material" in table.understood:
        use = f"as {FEATURES[features]}" if features else "not an input"
        table.explain("material", table.understood["material"][0], use)
    for number, (column, entry) in enumerate(zip(columns, numeric, strict=True), 1):
        table.explain(f"input {number}", column.index, _in_unit(column) if entry.varies else "constant, so not fitted")

    header = measured.header
    bracketed = header.qualifier if any(f"{a}{header.qualifier}{b}" in header.text for a, b in ("()", "[]")) else ""
    unit = measured.numbers.unit or bracketed
    name = " ".join([header.name, *[header.qualifier][: header.qualifier not in ("", unit)]]) or "target"
    output = header.text if fold(str(target)) == fold(header.text) else header.name or name
    smiles = found.smiles[keep] if found else None
    y = measured.numbers.values[keep]
    return Problem(table.name, design, values, y, name, unit, output, smiles, *groups, table.rows[keep], notes)


def _is_none(table: Table, group: str) -> bool:
    return fold(str(group)) == grouping.NO_GROUPS and all(h.key != grouping.NO_GROUPS for h in table.headers)


def _in_unit(column: Chosen) -> str:
    return f"in {column.numbers.unit}" if column.numbers.unit else ""


def _named_materials(table: Table, column: str | None, asked: bool) -> Named | None:
    """The materials that the table names, if it does. Unless they were asked for, numbers stay inputs."""
    before, remarks = dict(table.understood), list(table.remarks)
    try:
        named = named_materials(table, column)
    except TableError:
        if asked:
            raise
        named = None
    used = {role: found for role, found in table.understood.items() if role not in before}
    if asked or (named and not any(map(table.is_numeric, (i for i, _ in used.values())))):
        return named
    if named and grouping.names_structures(named[0]):
        return named
    table.understood, table.remarks = before, remarks
    if "material" not in used:
        return None
    table.explain("material", used["material"][0])
    return table.texts(used["material"][0]), np.full(len(table), "", dtype=object)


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
    table: Table, numeric: list[Input], found: Structures | None, features: str | None, keep: NDArray[np.bool_]
) -> Design:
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
