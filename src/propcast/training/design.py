"""What a trained model reads from a table."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from propcast.arrays import Floats, Texts
from propcast.errors import TableError
from propcast.liquids.reading.materials import MATERIAL_ROLES
from propcast.tables.columns import Role
from propcast.tables.reasons import first_reason, no_reasons
from propcast.tables.table import Table
from propcast.training.inputs import Input, input_numbers
from propcast.training.naming import named_materials, scratch_copy
from propcast.training.structures import structures
from propcast.training.unmodelled import unmodelled_conditions


class Reading(NamedTuple):
    """A table's inputs. `names` are its materials as written, and `materials` what they resolve to, if they are inputs.

    `reasons` says why a row cannot be used, and `doubts` what it holds that the model has never met.
    """

    values: Floats
    names: Texts | None
    materials: Texts | None
    reasons: Texts
    doubts: Texts


@dataclass(frozen=True)
class Design:
    """Numeric columns, then features of the material.

    `material` is the header of the column of names, and `apart` the keys of headers that are no part of a material.
    `watched` are the conditions that the training table had, but not as inputs; with None, no other column is read.
    """

    columns: list[Input]
    structure: list[Input]
    features: str = ""
    material: str = ""
    apart: Sequence[str] = ()
    watched: Sequence[Input] | None = None

    @property
    def inputs(self) -> list[Input]:
        return self.columns + self.structure

    @property
    def fitted(self) -> list[int]:
        """The positions of the inputs that the estimator sees."""
        return [place for place, entry in enumerate(self.inputs) if entry.fitted]

    @property
    def fitted_inputs(self) -> list[Input]:
        return [entry for entry in self.inputs if entry.fitted]

    @property
    def roles(self) -> list[Role]:
        """A hint for finding the sheet and the header row."""
        return [Role(column.name) for column in self.columns] + (MATERIAL_ROLES if self.features else [])

    def read(self, table: Table) -> Reading:
        """The inputs of every row, in the units of training."""
        values, reasons, doubts = np.empty((len(table), len(self.inputs))), *[no_reasons(len(table))] * 2
        for place, numbers in enumerate(input_numbers(table, self.columns)):
            if numbers:
                values[:, place], reasons = numbers.values, first_reason(reasons, numbers.reasons())
            else:
                values[:, place] = self.columns[place].low
        as_before = self.material if any(header.text == self.material for header in table.headers) else None
        named = materials = None
        if self.features:
            named = named_materials(table, as_before, self.apart)
            found, known = structures(table, named, self.features), [entry.name for entry in self.structure]
            values[:, len(self.columns) :], materials = found.matrix(known), found.materials
            reasons = first_reason(found.reasons, reasons)
            for name in found.features.columns.difference(known):
                new = found.features[name].to_numpy() != 0
                doubts = np.where(new, f"No training material has the substructure {name}.", doubts)
        elif self.watched is not None:
            with suppress(TableError):  # the names only tell a measured material from another with the same inputs
                named = named_materials(scratch_copy(table), as_before, self.apart)
        if self.watched is not None:
            doubts = first_reason(doubts, unmodelled_conditions(table, self.watched, self.apart))
        return Reading(values, named[0] if named else None, materials, reasons, doubts)
