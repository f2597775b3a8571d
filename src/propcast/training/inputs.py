"""An input of a trained model, and how the same column is found in another table and brought to the same unit."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from propcast.errors import Hint, TableError
from propcast.liquids.reading.conditions import PRESSURE, TEMPERATURE
from propcast.tables.cells import Numbers
from propcast.tables.columns import Column, Role, find_column
from propcast.tables.headers import Header, fold, parse_header
from propcast.tables.table import Table

# Where the lowest value of a T or P column without a unit lies, if it is in the unit that propcast assumes.
_PLAINLY = {TEMPERATURE.name: (200.0, np.inf), PRESSURE.name: (0.09, 0.11)}


@dataclass(frozen=True)
class Input:
    """An input as it was at training. `qualifier` is what the header held besides a name and a known unit.

    One that is not `fitted` never varied or was left out, and is only watched for values outside its range.
    """

    text: str
    name: str
    unit: str
    qualifier: str
    low: float
    high: float
    fitted: bool

    @property
    def key(self) -> str:
        return parse_header(self.text).key

    @property
    def condition(self) -> Role | None:
        """The role of T or P, if it is one of them. A time `t (min)` is not."""
        header = parse_header(self.text)
        role = next((role for role in (TEMPERATURE, PRESSURE) if fold(self.name) in role.keys), None)
        return None if self.name == "t" and header.qualifier and not header.unit else role

    @property
    def known_unit(self) -> str:
        """Its unit; for a T or P that stated none, K or MPa where its range leaves no doubt."""
        if self.unit or self.qualifier or not (role := self.condition):
            return self.unit
        lowest, highest = _PLAINLY[role.name]
        return str(role.unit) if lowest <= self.low <= highest else ""


def input_numbers(table: Table, inputs: Sequence[Input]) -> Iterator[Numbers | None]:
    """The column of each input, in its unit. None where one is missing and the model can do without."""
    names = Counter(name for entry in inputs for name in {entry.name, entry.text})
    roles = [_role(entry, names) for entry in inputs]
    for entry, role in zip(inputs, roles, strict=True):
        as_before = [index for index, header in enumerate(table.headers) if header.text == entry.text and header.name]
        column = find_column(table, role, as_before or None, roles if table.overrides else ())
        if column is None and entry.fitted:
            raise TableError(
                f"The model needs the column {entry.text!r}, and {table.name} has only {table.listing()}.",
                Hint("Add it, or choose it", "columns", f"{entry.name}=HEADER"),
            )
        yield _converted(column, entry) if column else None


def _role(entry: Input, names: Counter[str]) -> Role:
    """The header that is most like the one at training fits best. T and t can both be among the inputs' `names`."""

    def taken(text: str) -> bool:
        return names[text] > (text in (entry.name, entry.text))

    synonyms = entry.condition.keys if entry.condition else [fold(entry.name)]

    def unlikeness(header: Header) -> int:
        tiers = (
            header.text == entry.text,
            not taken(header.text) and (header.name, header.qualifier) == (entry.name, entry.qualifier),
            not taken(header.text) and header.name == entry.name,
            not (taken(header.text) or taken(header.name)) and header.key in synonyms,
        )
        return tiers.index(True) if header.name and any(tiers) else -1

    return Role(
        entry.name, required=False, accepts=lambda h: unlikeness(h) >= 0, rank=unlikeness, aliases=(entry.text,)
    )


def _converted(column: Column, entry: Input) -> Numbers:
    table, header, unit = column.table, column.header, entry.known_unit
    if column.chosen and not header.qualifier:  # choosing a column vouches for the rest of its header
        header = replace(header, qualifier=entry.qualifier)
    numbers = table.numbers(column.index, unit or None, header)
    if not unit and numbers.unit == "%" and not header.unit and entry.high <= 1:  # fractions, shown as percentages
        numbers = replace(table.numbers(column.index, "1", header), unit=None)
    known = numbers.values[np.isfinite(numbers.values)]
    middle = np.median(known) if known.size else entry.low

    differs = header.qualifier and header.qualifier.replace(" ", "") != entry.qualifier.replace(" ", "")
    # A unit that training lacked is taken for the one it had only if the numbers bear that out beyond doubt.
    doubtful = numbers.unit and (("%" in numbers.unit and entry.high <= 1) or entry.condition is PRESSURE)
    unforeseen = numbers.unit and not unit and (doubtful or not entry.low <= middle <= entry.high)
    if differs or unforeseen or (not unit and header.scale != parse_header(entry.text).scale):
        raise TableError(
            f"Column {table.label(column.index)} of {table.name} cannot be converted to {entry.text!r}, as the model "
            f"knows it ({entry.low:g} to {entry.high:g}). Give the values on that scale, under that header."
        )
    expected = entry.unit or entry.qualifier
    assumed = bool(expected) and not (numbers.unit if entry.unit else header.qualifier)
    span = (entry.high - entry.low) or abs(entry.low)
    if assumed and not entry.low - span <= middle <= entry.high + span:
        raise TableError(
            f"Column {table.label(column.index)} of {table.name} has no unit, and its values lie far from the "
            f"{entry.low:g} to {entry.high:g} {expected} that the model was trained on. Add the unit to its header."
        )
    if unit and numbers.unit and numbers.unit != unit:
        table.explain(entry.name, column.index, f"converted from {numbers.unit} to {unit}")
    elif expected:
        table.explain(entry.name, column.index, f"{'taken to be in' if assumed else 'in'} {expected}")
    return numbers
