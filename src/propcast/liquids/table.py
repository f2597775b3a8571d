"""Predictions for every row of a table of liquids."""

from collections.abc import Sequence
from typing import Any

from propcast import limits
from propcast.liquids.answers import answers
from propcast.liquids.derived import Quantity, all_quantities, properties_of, solute_count
from propcast.liquids.dissolved import quantities_asked
from propcast.liquids.query import Query
from propcast.liquids.reading.conditions import SOLUTE
from propcast.liquids.reading.rows import ROLES as ROLES
from propcast.liquids.reading.rows import liquid_rows
from propcast.prediction import Prediction
from propcast.properties import PROPERTIES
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
    or those of the solute if there is one.
    """
    table = read_table(source, roles=ROLES)
    table.understood.clear()
    asked, solute = quantities_asked(properties or ([model.property.name] if model else []), solute)
    by_solute = not asked and (solute or chosen_column(table, SOLUTE) or candidates(table, SOLUTE))
    asked = asked or (_of_solutes({1}) if by_solute else [each for each in PROPERTIES.values() if not each.with_solute])
    limits.check(len(table) * len(asked), limits.TABLE_PREDICTIONS, "values to predict", "Ask for fewer properties.")
    rows = liquid_rows(table, [part for found in asked for part in properties_of(found)], T, P, solute)
    if by_solute:  # a pair, as in CO2/N2, asks for a selectivity
        asked = _of_solutes({len(smiles.split()) for smiles in set(rows.state.solute)} - {0}) or asked
    query = Query.of_rows(rows.systems, rows.system, rows.state, rows.reasons)
    return answers(query, asked, {}, model)


def _of_solutes(counts: set[int]) -> list[Quantity]:
    return [quantity for quantity in all_quantities() if solute_count(quantity) in counts]
