"""Predictions for every row of a table of liquids."""

from collections.abc import Sequence
from typing import Any

from propcast import limits
from propcast.liquids.predict import answer
from propcast.liquids.query import Query
from propcast.liquids.reading.conditions import SOLUTE
from propcast.liquids.reading.rows import ROLES as ROLES
from propcast.liquids.reading.rows import liquid_rows
from propcast.prediction import Prediction
from propcast.properties import PROPERTIES, find_property
from propcast.tables.columns import candidates, chosen_column
from propcast.tables.reader import read_table


def predict_table(
    source: Any,
    properties: Sequence[str] | None = None,
    model: Any = None,
    T: float | None = None,
    P: float | None = None,
    solute: str | None = None,
) -> list[Prediction]:
    """One prediction per property, with one value per row. A bad row has its reason in the note.

    `T`, `P` and `solute` hold for every row of a table that lacks the column. Without `properties` all are predicted,
    but those of a solute only if there is one.
    """
    table = read_table(source, roles=ROLES)
    table.understood.clear()
    if properties or model:
        asked = list(dict.fromkeys(map(find_property, properties))) if properties else [model.property]
    else:
        has_solute = solute or chosen_column(table, SOLUTE) or candidates(table, SOLUTE)
        asked = [found for found in PROPERTIES.values() if has_solute or not found.with_solute]
    limits.check(len(table) * len(asked), limits.TABLE_PREDICTIONS, "values to predict", "Ask for fewer properties.")
    rows = liquid_rows(table, asked, T, P, solute)
    query = Query.of_rows(rows.systems, rows.system, rows.state, rows.reasons)
    return [answer(query, found, None, model) for found in asked]
