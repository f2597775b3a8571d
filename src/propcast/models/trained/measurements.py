"""A user's measurements of many liquids, in the form that the shipped kind of model is fitted to."""

from dataclasses import replace
from functools import cache

import pandas as pd

from propcast.errors import InputError, TableError
from propcast.materials.resolver import resolve
from propcast.models.liquids.properties import find_property
from propcast.models.liquids.table import liquid_rows
from propcast.models.liquids.table_conditions import row_temperatures, stated_numbers
from propcast.models.liquids.table_measured import MEASURED_ROLES
from propcast.tables.columns import Role, find_columns
from propcast.tables.table import Table

SOURCE = "user"


def read_measurements(table: Table, property: str, target: str | None = None) -> tuple[str, pd.DataFrame]:
    """The kind of liquid, "il" or "des", and a frame like a public data set's. A row that cannot be used is refused."""
    declared = find_property(property)
    role = next(role for role in MEASURED_ROLES if role.name == declared.name)
    if target:
        table = replace(table, overrides={**table.overrides, role.name: target})
    found = find_columns(table, [role]) or find_columns(table, [Role("value", unit=role.unit, required=False)])
    if not found:
        raise TableError(
            f"{table.name} has no column of {declared.label}. Its columns are {table.listing()}. Name it with --target."
        )
    [column] = found.values()
    numbers, varies = stated_numbers(column), declared.name != "melting_point"
    if varies and row_temperatures(table) is None:
        raise TableError(f"{table.name} does not say at which temperatures it was measured. Add a column 'T (K)'.")
    rows, filled = liquid_rows(table, conditions=varies), ~numbers.missing
    if reason := next(filter(None, [*numbers.reasons(filled), *rows.reasons[filled]]), None):
        raise TableError(f"{reason} Correct that measurement or delete its row.")
    if not filled.all():
        table.remarks.append(f"Rows without a {declared.label} ({(~filled).sum():,}) are left out.")

    low, high = declared.plausible
    resolved, materials = cache(resolve), []
    for line, text, value in zip(table.rows[filled], rows.materials[filled], numbers.values[filled], strict=True):
        try:
            materials.append(resolved(text))
        except InputError as error:
            raise TableError(f"Row {line}: {error}") from error
        if not low <= value <= high:
            raise TableError(
                f"Row {line}: {value:g} {declared.unit} is no liquid's {declared.label} ({low:g} to {high:g}). "
                f"Check the unit in the header {column.header.text!r}."
            )
    kinds = {material.kind for material in materials}
    if kinds not in ({"il"}, {"des"}):
        raise TableError(
            f"{table.name} must hold either ionic liquids or deep eutectic solvents, and no pure molecules. "
            "Split it, or train another kind of model with --method."
        )
    frame = pd.DataFrame(
        {
            "material": [material.smiles for material in materials],
            "T": rows.T[filled] if varies else float("nan"),
            "P": rows.P[filled],
            "value": numbers.values[filled],
        }
    )
    return kinds.pop(), frame.assign(series=f"{SOURCE} " + frame["material"], source=SOURCE, doubtful=False)
