"""A user's table as a learning problem: inputs, target, and the groups to hold out."""

import hashlib
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from propcast.arrays import Floats, Indices, Texts
from propcast.liquids.reading.conditions import PRESSURE, TEMPERATURE
from propcast.tables.columns import Role
from propcast.training.design import Design
from propcast.training.grouping import Grouping


class Target(NamedTuple):
    """`output` is the name that predictions get, and `property` that of the declared property that it is, or "".

    A `logarithmic` target is best fitted as its logarithm.
    """

    name: str
    unit: str
    output: str
    property: str
    logarithmic: bool


@dataclass
class Findings:
    """`notes` say what was left out, and why. `warnings` say why the scores may mean less than they seem to."""

    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


@dataclass(frozen=True, eq=False)
class Problem:
    """The usable rows of a table, in the user's units.

    `values` has a column for each of `design.inputs`, and `X` for those that are fitted. `lines` are the rows' numbers
    in the file. `names` are their materials as written: `chemical` ones, or mere labels. `materials` are what they
    resolve to, if they are inputs.
    """

    source: str
    design: Design
    values: Floats
    y: Floats
    measured: Target
    names: Texts | None
    chemical: bool
    materials: Texts | None
    grouping: Grouping
    lines: Indices
    notes: list[str]
    warnings: list[str]

    @property
    def X(self) -> Floats:
        return self.values[:, self.design.fitted]

    @property
    def target(self) -> str:
        return self.measured.name

    @property
    def unit(self) -> str:
        return self.measured.unit

    @property
    def groups(self) -> Texts | None:
        return self.grouping.labels

    @property
    def held_out_by(self) -> str:
        return self.grouping.held_out_by

    @property
    def input_names(self) -> list[str]:
        names = [entry.name for entry in self.design.fitted_inputs]
        return [e.name if names.count(e.name) == 1 else e.text for e in self.design.fitted_inputs]

    @property
    def input_units(self) -> list[str]:
        pairs = zip(self.design.fitted_inputs, self.input_names, strict=True)
        return [entry.unit or entry.qualifier if name == entry.name else "" for entry, name in pairs]

    @property
    def temperature(self) -> int | None:
        """The column of X that holds T."""
        return self._column_of(TEMPERATURE)

    @property
    def pressure(self) -> int | None:
        return self._column_of(PRESSURE)

    @property
    def digest(self) -> str:
        """SHA-256 of the numbers trained on, however the file spelt them."""
        return hashlib.sha256(np.column_stack([self.values, self.y]).astype("<f8").tobytes()).hexdigest()

    def _column_of(self, role: Role) -> int | None:
        return next((i for i, entry in enumerate(self.design.fitted_inputs) if entry.condition is role), None)
