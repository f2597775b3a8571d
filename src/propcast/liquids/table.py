"""Predictions for every row of a table of liquids."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from propcast import limits
from propcast.errors import TableError
from propcast.liquids.predict import Question
from propcast.liquids.reading.additives import diluted_rows
from propcast.liquids.reading.conditions import PRESSURE, TEMPERATURE, constant, row_pressures, row_temperatures
from propcast.liquids.reading.materials import MATERIAL_ROLES, first_reason, row_materials
from propcast.physics.curves import P_AMBIENT, T_ROOM
from propcast.prediction import Prediction
from propcast.properties import PROPERTIES, find_property
from propcast.tables.reader import read_table
from propcast.tables.table import Table

ROLES = [*MATERIAL_ROLES, TEMPERATURE, PRESSURE]


@dataclass(frozen=True, eq=False)
class LiquidRows:
    """Per row: a text that `resolve` reads, T in K and P in MPa. A row with a reason has "" for its material."""

    materials: NDArray[Any]
    T: NDArray[np.float64]
    P: NDArray[np.float64]
    reasons: NDArray[Any]


def liquid_rows(table: Table, T: float | None = None, P: float | None = None, conditions: bool = True) -> LiquidRows:
    """What each row asks for. `T` and `P` stand in for missing columns; without `conditions` neither is sought."""
    named = row_materials(table)
    if named is None:
        raise TableError(
            f"{table.name} has no column for the material. Its columns are {table.listing()}. "
            'Name one "material", or choose it with --column "material=HEADER".'
        )
    materials, reasons = named
    temperatures, pressures = np.full(len(table), T_ROOM), np.full(len(table), P_AMBIENT)
    if conditions:
        pressures, without_P = row_pressures(table, P)
        temperatures, without_T = row_temperatures(table, T) or constant(table, TEMPERATURE, T_ROOM)
        reasons = first_reason(reasons, without_T, without_P)
    reasons = first_reason(reasons, diluted_rows(table, materials))
    for position, flaw in table.flaws.items():
        reasons[position] = f"Row {table.rows[position]}: {flaw}"
    return LiquidRows(np.where(reasons == "", materials, ""), temperatures, pressures, reasons)


def predict_table(
    source: Any,
    properties: Sequence[str] | None = None,
    model: Any = None,
    T: float | None = None,
    P: float | None = None,
) -> list[Prediction]:
    """One prediction per property, with one value per row. A bad row has its reason in the note."""
    table = read_table(source, roles=ROLES)
    asked = properties or ([model.header["property"]] if model else PROPERTIES)
    names = list(dict.fromkeys(find_property(name).name for name in asked))
    limits.check(len(table) * len(names), limits.TABLE_PREDICTIONS, "values to predict", "Ask for fewer properties.")
    rows = liquid_rows(table, T, P, conditions=names != ["melting_point"])
    question = Question.of(rows.materials, rows.T, rows.P)
    predictions = [question.answer(name, None, "note", model) for name in names]
    return [replace(prediction, note=first_reason(rows.reasons, prediction.note)) for prediction in predictions]
