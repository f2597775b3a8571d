"""What is asked about: liquids and their states, as flat arrays of points."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from propcast import limits
from propcast.arrays import Indices, Texts
from propcast.errors import InputError, MaterialError
from propcast.liquids.conditions import as_numbers
from propcast.materials.material import Material
from propcast.materials.resolver import resolve
from propcast.materials.system import State, System, systems_of
from propcast.properties import KIND_NAMES


def liquid(text: str | Material) -> Material:
    """The ionic liquid or mixture that a text means."""
    material = resolve(text)
    if material.kind not in KIND_NAMES:
        raise MaterialError(
            f"{material.name!r} is a single neutral compound, not an ionic liquid or a deep eutectic solvent. "
            "For a mixture, give its components and their ratio, as in 'ChCl:urea 1:2'."
        )
    return material


@dataclass(eq=False)
class Query:
    """Point i is of `systems[system[i]]` in `state[i]`. One with a reason is refused already, and its system is −1.

    `shape` is that of the results, and `inputs` says in them what each point was. `error` is the first one met.
    """

    systems: Sequence[System]
    system: Indices
    state: State
    reasons: Texts
    shape: tuple[int, ...]
    inputs: dict[str, Any]
    error: InputError | None = None
    memo: dict[str, Any] = field(default_factory=dict)  # what was worked out for one property and serves the next

    @classmethod
    def of(cls, material: Any, T: ArrayLike, P: ArrayLike) -> "Query":
        """From names, structures or materials, which broadcast with T and P."""
        names, T, P = np.asarray(material, dtype=object), as_numbers(T, "T"), as_numbers(P, "P")
        try:
            shape = np.broadcast_shapes(names.shape, T.shape, P.shape)
        except ValueError as error:
            raise InputError(
                f"The materials, T and P have the shapes {names.shape}, {T.shape} and {P.shape}, which do not "
                "broadcast. For every material at every temperature, give the materials as a column: [[a], [b]]."
            ) from error
        limits.check(np.prod(shape, dtype=float), limits.PREDICTED_POINTS, "points", "Ask for them in parts.")
        numbers: dict[Any, int] = {}
        try:
            index = np.array([numbers.setdefault(name, len(numbers)) for name in names.flat], np.intp)
        except TypeError as error:
            raise MaterialError(f"Each material must be a name or a structure, given as text: {error}.") from error
        index, found = index.reshape(names.shape), list(map(_liquid_or_error, numbers))
        texts = np.array([str(name) for name in numbers], object)
        smiles = np.array([getattr(entry, "smiles", "") for entry in found], object)
        inputs = {"material": texts[index], "resolved_smiles": smiles[index], "T": T, "P": P}
        flat: list[Any] = [np.broadcast_to(array, shape).ravel() for array in (index, T, P)]
        return cls._of_liquids(found, flat[0], flat[1], flat[2], shape, inputs)

    @classmethod
    def of_rows(cls, systems: Sequence[System], system: Indices, state: State, reasons: Texts) -> "Query":
        """From the rows of a table."""
        rows = cls(systems, np.where(reasons == "", system, -1), state, reasons, (len(state),), {})
        materials, index = rows.materials
        found = [*map(_liquid_or_error, materials), InputError("")]
        names, smiles = (np.array([getattr(m, key, "") for m in found], object)[index] for key in ("name", "smiles"))
        inputs = {"material": names, "resolved_smiles": smiles, "T": state.T, "P": state.P}
        query = cls._of_liquids(found, index, state.T, state.P, rows.shape, inputs)
        query.reasons = np.where(reasons == "", query.reasons, reasons)
        return query

    @classmethod
    def _of_liquids(
        cls, found: list[Material | InputError], index: Indices, T: Any, P: Any, shape: tuple[int, ...], inputs: Any
    ) -> "Query":
        materials = [entry for entry in found if isinstance(entry, Material)]
        known = np.array([isinstance(entry, Material) for entry in found], bool)
        which = np.where(known, np.cumsum(known) - 1, -1)[index]
        systems, system, x = systems_of(materials)
        state = State(T, P, np.vstack([x, np.zeros(x.shape[1])])[which], np.broadcast_to(np.array("", object), len(T)))
        reasons = np.fromiter((getattr(entry, "remark", "") for entry in found), object)[index]
        error = next((entry for entry in found if isinstance(entry, InputError)), None)
        query = cls(systems, np.append(system, -1)[which], state, reasons, shape, inputs, error)
        query.materials = materials, which
        return query

    @cached_property
    def materials(self) -> tuple[list[Material], Indices]:
        """The different materials, and which one each point is of; −1 for a refused point."""
        asked = np.flatnonzero(self.system >= 0)
        # One number for each system and composition is far quicker to sort than whole rows.
        keys = self.system[asked] + self.state.x[asked] @ (np.sin(np.arange(self.state.x.shape[1]) + 1.0) ** 2)
        _, first, index = np.unique(keys, return_index=True, return_inverse=True)
        which = np.full(len(self.system), -1)
        which[asked] = index
        return [self.systems[self.system[i]].at(self.state.x[i]) for i in asked[first]], which


def _liquid_or_error(name: Any) -> Material | InputError:
    try:
        return liquid(name)
    except InputError as error:
        return error
