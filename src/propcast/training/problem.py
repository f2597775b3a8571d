"""A user's table as a learning problem: inputs, target, and the groups to hold out."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from propcast.arrays import Floats
from propcast.liquids.reading.conditions import PRESSURE, TEMPERATURE
from propcast.tables.columns import Role
from propcast.tables.headers import fold
from propcast.training.design import Design, Input


@dataclass(frozen=True, eq=False)
class Problem:
    """The usable rows of a table, in the user's units.

    `values` has a column for each of `design.inputs`, and `X` for those that vary. `lines` are the rows' numbers in
    the file. `output` is the name that predictions get. `notes` say what was left out, and why.
    """

    source: str
    design: Design
    values: Floats
    y: Floats
    target: str
    unit: str
    output: str
    smiles: NDArray[Any] | None
    groups: NDArray[Any] | None
    held_out_by: str
    lines: NDArray[Any]
    notes: list[str]

    @property
    def X(self) -> Floats:
        return self.values[:, self.design.fitted]

    @property
    def input_names(self) -> list[str]:
        names = [entry.name for entry in self._fitted]
        return [e.name if names.count(e.name) == 1 else e.text for e in self._fitted]

    @property
    def input_units(self) -> list[str]:
        pairs = zip(self._fitted, self.input_names, strict=True)
        return [entry.unit or entry.qualifier if name == entry.name else "" for entry, name in pairs]

    @property
    def temperature(self) -> int | None:
        return next(iter(conditions(self._fitted, [TEMPERATURE])), None)

    @property
    def pressure(self) -> int | None:
        return next(iter(conditions(self._fitted, [PRESSURE])), None)

    @property
    def digest(self) -> str:
        """SHA-256 of the numbers trained on, however the file spelt them."""
        return hashlib.sha256(np.column_stack([self.values, self.y]).astype("<f8").tobytes()).hexdigest()

    @property
    def _fitted(self) -> list[Input]:
        return [entry for entry in self.design.inputs if entry.varies]


def conditions(inputs: Sequence[Input], roles: Sequence[Role] = (TEMPERATURE, PRESSURE)) -> list[int]:
    """The positions of the inputs that are a temperature or a pressure."""
    return [place for place, entry in enumerate(inputs) if any(fold(entry.name) in role.keys for role in roles)]
