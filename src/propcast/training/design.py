"""What a trained model reads from a table, and how the same is found in another table."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from propcast.arrays import Floats
from propcast.errors import TableError
from propcast.liquids.reading.conditions import PRESSURE, TEMPERATURE
from propcast.liquids.reading.materials import MATERIAL_ROLES, first_reason
from propcast.tables.cells import Numbers
from propcast.tables.columns import Role
from propcast.tables.headers import Header, fold
from propcast.tables.table import Table
from propcast.training.structures import named_materials, structures


@dataclass(frozen=True)
class Input:
    """An input as it was at training. `qualifier` is what the header held besides a name and a known unit."""

    text: str
    name: str
    unit: str
    qualifier: str
    low: float
    high: float

    @property
    def varies(self) -> bool:
        return self.high > self.low


class Reading(NamedTuple):
    """A table's inputs. `reasons` says why a row cannot be used; `unknown` names a substructure new to the model."""

    values: Floats
    smiles: NDArray[Any] | None
    reasons: NDArray[Any]
    unknown: NDArray[Any]


@dataclass(frozen=True)
class Design:
    """Numeric columns, then features of the material. Inputs that never varied are not fitted, only watched.

    `material` is the header of the column of names, and `apart` the keys of headers that are no part of a material.
    """

    columns: list[Input]
    structure: list[Input]
    features: str = ""
    material: str = ""
    apart: Sequence[str] = ()

    @property
    def inputs(self) -> list[Input]:
        return self.columns + self.structure

    @property
    def fitted(self) -> list[int]:
        """The positions of the inputs that the estimator sees."""
        return [place for place, entry in enumerate(self.inputs) if entry.varies]

    @property
    def roles(self) -> list[Role]:
        """A hint for finding the sheet and the header row."""
        return [Role(column.name) for column in self.columns] + (MATERIAL_ROLES if self.features else [])

    def describe(self) -> dict[str, Any]:
        return asdict(self)

    def read(self, table: Table) -> Reading:
        """The inputs of every row, in the units of training."""
        values = np.empty((len(table), len(self.inputs)))
        reasons = unknown = np.full(len(table), "", dtype=object)
        for place, column in enumerate(self.columns):
            numbers = _numbers(table, column, [other for other in self.columns if other is not column])
            if numbers is None:
                values[:, place] = column.low
            else:
                values[:, place], reasons = numbers.values, first_reason(reasons, numbers.reasons())
        if not self.features:
            return Reading(values, None, reasons, unknown)
        as_before = self.material if any(header.text == self.material for header in table.headers) else None
        found = structures(table, named_materials(table, as_before, self.apart), self.features)
        names = [entry.name for entry in self.structure]
        values[:, len(self.columns) :] = found.matrix(names)
        for name in found.features.columns.difference(names):
            unknown = np.where(found.features[name].to_numpy() != 0, name, unknown)
        return Reading(values, found.smiles, first_reason(found.reasons, reasons), unknown)


def _find(table: Table, column: Input, others: list[Input]) -> tuple[int, Header] | None:
    """The user's choice, or the header that is most like the one at training."""
    taken = {name for other in others for name in (other.name, other.text)}  # T and t can both be inputs
    for role, text in table.overrides.items():
        if role in (column.name, column.text) or (fold(role) == fold(column.name) and role not in taken):
            index, header = table.locate(text)
            table.explain(role, index)
            # Choosing a column vouches for the rest of its header, but a unit is still converted.
            return index, header if header.qualifier else replace(header, qualifier=column.qualifier)
    key = fold(column.name)
    synonyms = next((role.keys for role in (TEMPERATURE, PRESSURE) if key in role.keys), [key])
    headers = [
        (i, header) for i, header in enumerate(table.headers) if header.text == column.text or header.text not in taken
    ]
    for alike in (
        lambda header: header.text == column.text,
        lambda header: (header.name, header.qualifier) == (column.name, column.qualifier),
        lambda header: header.name == column.name,
        lambda header: header.key in synonyms and header.name not in taken,
    ):
        found = [(index, header) for index, header in headers if alike(header)]
        if len(found) > 1:
            raise TableError(
                f"{column.text!r} can be column {' or '.join(table.label(index) for index, _ in found[:6])} of "
                f'{table.name}. Choose one, as in --column "{column.name}=#{found[0][0] + 1}".'
            )
        if found:
            return found[0]
    return None


def _numbers(table: Table, column: Input, others: list[Input]) -> Numbers | None:
    found = _find(table, column, others)
    if found is None:
        if not column.varies:
            return None
        raise TableError(
            f"The model needs the column {column.text!r}, and {table.name} has only {table.listing()}. "
            f'Add it, or choose it with --column "{column.name}=HEADER".'
        )
    index, header = found
    numbers = table.numbers(index, column.unit or None, header)
    differs = header.qualifier and header.qualifier.replace(" ", "") != column.qualifier.replace(" ", "")
    if differs or (numbers.unit and not column.unit):
        raise TableError(
            f"Column {table.label(index)} of {table.name} cannot be converted to {column.text!r}, as the model knows "
            f"it ({column.low:g} to {column.high:g}). Give the values on that scale, under that header."
        )
    expected = column.unit or column.qualifier
    assumed = bool(expected) and not (numbers.unit if column.unit else header.qualifier)
    span, known = (column.high - column.low) or abs(column.low), numbers.values[np.isfinite(numbers.values)]
    if assumed and known.size and not column.low - span <= np.median(known) <= column.high + span:
        raise TableError(
            f"Column {table.label(index)} of {table.name} has no unit, and its values lie far from the "
            f"{column.low:g} to {column.high:g} {expected} that the model was trained on. Add the unit to its header."
        )
    converted = f"converted from {numbers.unit} to" if column.unit and numbers.unit != column.unit else "in"
    table.explain(column.name, index, expected and f"{'taken to be in' if assumed else converted} {expected}")
    return numbers
