"""Each row of a table of liquids as a system in a state."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from propcast.arrays import Indices, Texts
from propcast.errors import Hint, TableError
from propcast.liquids.reading import conditions
from propcast.liquids.reading.additives import cosolvents, water, with_additions
from propcast.liquids.reading.conditions import PHASE, PRESSURE, SOLUTE, TEMPERATURE, Condition, constant
from propcast.liquids.reading.doubts import doubted_rows
from propcast.liquids.reading.materials import MATERIAL_ROLES, named_liquids
from propcast.liquids.reading.open_mixtures import settled
from propcast.liquids.reading.recipe import Compositions, Recipe, compositions
from propcast.liquids.reading.suspects import Glance
from propcast.materials.system import State, System
from propcast.physics.curves import P_AMBIENT, T_ROOM
from propcast.properties import Property
from propcast.tables.columns import Suspect, ask_about_unused
from propcast.tables.reasons import first_reason, no_reasons
from propcast.tables.table import Table

ROLES = [*MATERIAL_ROLES, TEMPERATURE, PRESSURE, PHASE, SOLUTE]


@dataclass(frozen=True, eq=False)
class LiquidRows:
    """Row i is of `systems[system[i]]` in `state[i]`, unless it has a reason; its system is then -1."""

    systems: Sequence[System]
    system: Indices
    state: State
    reasons: Texts


def liquid_rows(
    table: Table,
    properties: Sequence[Property],
    T: float | None = None,
    P: float | None = None,
    solute: str | None = None,
) -> LiquidRows:
    """What each row asks for. `T`, `P` and `solute` stand in for missing columns.

    Only what the `properties` depend on is sought. A column that could matter and was not understood refuses the rows
    that it concerns, or the table if that is all of them.
    """
    varying = not all(found.scalar for found in properties)
    solutes, without_solute = solutes_of(table, properties, solute)
    recipe = required_liquids(table)
    temperatures = conditions.row_temperatures(table, T) if varying else None
    pressures = conditions.row_pressures(table, P, set(solutes) - {""}) if varying else None
    phases = conditions.row_phases(table) if varying else no_reasons(len(table))
    liquids = mixed(table, recipe, solutes)
    if varying:
        ask_about_conditions(table, liquids, temperatures, pressures)
        temperatures = temperatures or constant(table, TEMPERATURE, T_ROOM)
        pressures = pressures or constant(table, PRESSURE, P_AMBIENT)
    else:
        temperatures, pressures = (Condition(np.full(len(table), v), phases) for v in (T_ROOM, P_AMBIENT))

    doubts = doubted_rows(table, liquids, set(solutes) - {""}, varying)
    questions = list(dict.fromkeys(doubts[doubts != ""]))
    if questions and (first_reason(liquids.reasons, doubts) != "").all():
        raise TableError(questions[0])
    table.remarks += questions
    for question in questions:
        doubts[doubts == question] = question.cause
    phases[phases != ""] = [f"The phase is {phase!r}, and only liquids are modelled." for phase in phases[phases != ""]]
    reasons = first_reason(liquids.reasons, temperatures.reasons, pressures.reasons, without_solute, phases, doubts)
    for position, flaw in table.flaws.items():
        reasons[position] = f"Row {table.rows[position]}: {flaw}"
    state = State(temperatures.values, pressures.values, liquids.x, solutes)
    return LiquidRows(liquids.systems, np.where(reasons == "", liquids.system, -1), state, reasons)


def required_liquids(table: Table) -> Recipe:
    """The liquids that a table names, as it must."""
    if recipe := named_liquids(table):
        return recipe
    raise TableError(
        f"{table.name} has no column for the material. Its columns are {table.listing()}.",
        Hint('Name one "material", or choose it', "columns", "material=HEADER"),
    )


def with_additives(table: Table, recipe: Recipe, solutes: Texts) -> Recipe:
    """A recipe with what other columns add to it."""
    return with_additions(with_additions(recipe, water(table)), cosolvents(table, set(solutes) - {""}))


def mixed(table: Table, recipe: Recipe, solutes: Texts) -> Compositions:
    """The liquids that a table names, with what its other columns add to them."""
    return compositions(settled(table, with_additives(table, recipe, solutes)))


def solutes_of(table: Table, properties: Sequence[Property], given: str | None) -> tuple[Texts, Texts]:
    """Each row's solute as SMILES, if a property is of one, and the reason where it is unknown."""
    needing = [found for found in properties if found.with_solute]
    solutes = conditions.row_solutes(table, needing, given) if needing else None
    if needing and solutes is None:
        raise TableError(
            f"{table.name} names no solute, which the {needing[0].label} needs.",
            Hint("Add a column 'solute', or give one for every row", "solute", "CO2"),
        )
    return solutes or (no_reasons(len(table)), no_reasons(len(table)))


def ask_about_conditions(table: Table, liquids: Compositions, T: object, P: object) -> None:
    """A default must not stand in for a T or P that is None only because its column has an unusual name."""
    suspects = [
        Suspect("a temperature", "T (K)", lambda *column: not T and Glance(*column).like_temperature(liquids.system)),
        Suspect("a pressure", "P (MPa)", lambda *column: not P and Glance(*column).like_pressure()),
    ]
    ask_about_unused(table, suspects)
