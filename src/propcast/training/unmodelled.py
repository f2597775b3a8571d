"""Conditions that a table states but a model has no input for, such as a pressure or a water content."""

from collections.abc import Collection, Sequence

import numpy as np

from propcast.arrays import Mask, Texts
from propcast.liquids.reading.additives import COSOLVENT
from propcast.liquids.reading.amounts import TRACE, amounts, is_nothing
from propcast.liquids.reading.conditions import TEMPERATURE
from propcast.liquids.reading.suspects import Glance
from propcast.tables.ranges import likely_pressure_unit
from propcast.tables.reasons import no_reasons
from propcast.tables.table import Table
from propcast.training.inputs import Input, input_numbers
from propcast.units import convert

AMBIENT_UP_TO = 0.2  # MPa
SLACK = 0.02  # of a watched column's range, or of its only value


def is_composition(table: Table, index: int) -> bool:
    """Whether a column says how much there is of something in the liquid."""
    glance = Glance(table, index)
    return glance.numeric and (glance.like_water() or glance.like_composition(()))


def is_condition(table: Table, index: int) -> bool:
    """Whether a column of numbers is a temperature, a pressure or a composition."""
    glance = Glance(table, index)
    return is_composition(table, index) or (
        glance.numeric and (TEMPERATURE.fits(glance.header) or glance.like_pressure())
    )


def unmodelled_conditions(table: Table, watched: Sequence[Input], apart: Collection[str]) -> Texts:
    """For each row, a note if an unused column takes it outside what was trained on.

    What the training table had too is `watched`. Of the rest, it is taken to have been a pure, dry liquid at one
    atmosphere. Columns whose keys are in `apart`, as the target's is, are passed over.
    """
    notes = no_reasons(len(table))
    for entry, numbers in zip(watched, input_numbers(table, watched), strict=True):
        if numbers:
            slack = SLACK * ((entry.high - entry.low) or abs(entry.low))
            outside = (numbers.values < entry.low - slack) | (numbers.values > entry.high + slack)
            span = f"{entry.low:g} to {entry.high:g} {entry.unit}".strip()
            notes[outside] = f"{entry.name} is no input, and lies outside its range in training, {span}."
    for index in table.unused():
        if table.headers[index].key not in apart and (departs := _departing(table, index)) is not None:
            notes[departs] = f"The model was trained without {table.label(index)}, and takes no account of it."
    return notes


def _departing(table: Table, index: int) -> Mask | None:
    """The rows in which a column differs from a pure liquid at one atmosphere. None if it is not of that kind."""
    glance, header = Glance(table, index), table.headers[index]
    if not glance.numeric:
        named = COSOLVENT.fits(header) and header.key.startswith(("cosolvent", "additive", "diluent"))
        return ~is_nothing(table.texts(index)) if named else None
    if not is_condition(table, index):
        return None
    if is_composition(table, index):
        pure = float(glance.amount.of_liquid or glance.amount.key == "1")
        return np.abs(amounts(table, index, header).values - pure) > TRACE
    numbers = table.numbers(index)
    if TEMPERATURE.fits(header):
        return None if header.qualifier and not header.unit else np.isfinite(numbers.values)  # t (min) is a time
    unit = numbers.unit if glance.quantity else likely_pressure_unit(numbers.values)
    return convert(numbers.values, unit or "MPa", "MPa") > AMBIENT_UP_TO
