"""A user's measurements of many liquids, in the form that the shipped kind of model is fitted to."""

from dataclasses import dataclass, replace
from functools import cache
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from propcast.errors import InputError, TableError
from propcast.learn.metrics import r2, scores
from propcast.liquids.engine.model import LiquidModel
from propcast.liquids.reading.conditions import row_temperatures, stated_numbers
from propcast.liquids.reading.measured import MEASURED_ROLES
from propcast.liquids.table import liquid_rows
from propcast.materials.resolver import resolve
from propcast.properties import find_property
from propcast.saving import FilePath
from propcast.tables.columns import Role, find_columns
from propcast.tables.reader import read_table


class Measured(NamedTuple):
    """`kind` is "il" or "des". The frame has the columns name (as typed), material, T, P and value, in our units."""

    source: str
    kind: str
    frame: pd.DataFrame


@dataclass(frozen=True, eq=False, repr=False)
class PropertyTraining:
    """A model, and the user's rows with each one's `held_out` prediction and whether it lay `inside` its interval."""

    model: LiquidModel
    source: str
    rows: pd.DataFrame
    with_public: bool

    @property
    def scores(self) -> dict[str, float]:
        """Of the user's rows, each predicted by a model that had no measurement of its liquid."""
        return scores(self.rows["value"], self.rows["held_out"])

    @property
    def useless(self) -> bool:
        """Whether the user's rows, alone in the fit, are predicted no better than by their mean."""
        return not self.with_public and not r2(np.log(self.rows["value"]), np.log(self.rows["held_out"])) > 0

    def save(self, path: FilePath) -> None:
        """Write the model as one `.propcast` file."""
        self.model.save(path)

    def __repr__(self) -> str:
        return f"<model of {self.model.declared.label}: AARD {self.scores['AARD %']:.3g} % on your liquids, held out>"


def read_measurements(source: Any, property: str, target: str | None = None) -> Measured:
    """The rows that hold the property. One that cannot be used is refused."""
    table, declared = read_table(source, roles=MEASURED_ROLES), find_property(property)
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
            "name": rows.materials[filled],
            "material": [material.smiles for material in materials],
            "T": rows.T[filled] if varies else float("nan"),
            "P": rows.P[filled],
            "value": numbers.values[filled],
        }
    )
    return Measured(table.name, kinds.pop(), frame)
