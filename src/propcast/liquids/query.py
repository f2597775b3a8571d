"""What is asked about: liquids and their states, as flat arrays of points."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache, reduce
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from propcast import limits
from propcast.arrays import Floats, Indices, Mask, Texts
from propcast.errors import InputError, MaterialError
from propcast.liquids.conditions import as_numbers, refusals
from propcast.liquids.dissolved import solutes_for
from propcast.materials.blend import Blend, mixture
from propcast.materials.material import Component, Material
from propcast.materials.resolver import resolve
from propcast.materials.system import State, System, distinct_compositions, systems_of
from propcast.physics.curves import P_AMBIENT, T_ROOM
from propcast.properties import KIND_NAMES, Property

# Up to this many compositions in a table are written as small ratios where they are such; more, as mole fractions.
SPELT_OUT = 5_000
_AMOUNTS = re.compile(r"\d ?:[ \d.]|\d ?(?:wt|mol)? ?% ")


def liquid(text: str | Material) -> Material:
    """The ionic liquid or mixture that a text means."""
    material = resolve(text)
    # A mixture at its very end, as in "[C4mim][BF4]:water 0:1", is answered like any other composition of it.
    if material.kind not in KIND_NAMES and not (isinstance(text, str) and _AMOUNTS.search(text)):
        raise MaterialError(
            f"{material.name!r} is a single neutral compound, not an ionic liquid or a mixture. "
            "For a mixture, give its components and their ratio, as in 'ChCl:urea 1:2'."
        )
    return material


def liquid_or_blend(text: str | Material | Blend) -> Material | Blend:
    """The same, or the blend that a mixture without amounts means."""
    if isinstance(text, Blend):
        return text
    try:
        return liquid(text)
    except MaterialError as error:
        if not (parts := getattr(error, "parts", None)):  # only a mixture without amounts has them
            raise
        return mixture(parts)


@dataclass(eq=False)
class Liquids:
    """Different liquids. Number j is of `systems[system[j]]`, at the mole fractions `x[j]`."""

    systems: Sequence[System]
    system: Indices
    x: Floats
    memo: dict[str, Any] = field(default_factory=dict)  # what was worked out for one property and serves the next

    @classmethod
    def of(cls, materials: Sequence[Material]) -> "Liquids":
        liquids = cls(*systems_of(materials))
        liquids.materials = list(materials)
        return liquids

    def __len__(self) -> int:
        return len(self.system)

    @cached_property
    def materials(self) -> list[Material]:
        """Each as an object, which is slow for very many."""
        return [self.systems[system].at(x) for system, x in zip(self.system.tolist(), self.x.tolist(), strict=True)]

    @cached_property
    def molar_mass(self) -> Floats:
        """In g/mol of components."""
        return self.mean(lambda part: part.molar_mass)

    def mean(self, of_component: Callable[[Component], float]) -> Floats:
        """A quantity of each liquid's components, averaged by mole fraction."""
        values = np.zeros((len(self.systems), self.x.shape[1]))
        for row, system in zip(values, self.systems, strict=True):
            row[: len(system.components)] = list(map(of_component, system.components))
        return np.vecdot(values[self.system], self.x)

    @cached_property
    def is_pure(self) -> Mask:
        return reduce(np.logical_or, (self.x == 1).T, np.zeros(len(self), bool))

    def smiles(self) -> list[str]:
        """A structure for each, which `resolve` reads back."""
        if len(self) <= SPELT_OUT:
            return [material.smiles for material in self.materials]
        sizes = [len(system.components) for system in self.systems]
        patterns = [
            system.smiles.replace("%", "%%") + (" " + ":".join(["%.6f"] * size) if size > 1 else "%.0s")
            for system, size in zip(self.systems, sizes, strict=True)
        ]
        rows = zip(*self.x.T.tolist(), strict=True)  # a list for each row would keep the garbage collector busy
        return [patterns[j] % x[: sizes[j]] for j, x in zip(self.system.tolist(), rows, strict=True)]


@dataclass(eq=False)
class Query:
    """Point i is of liquid number `liquid[i]`, at `T[i]` and `P[i]`, with the SMILES `solute[i]` or "".

    A point with a reason is refused already, and its liquid is −1. `shape` is that of the results, and `inputs` says
    in them what each point was. `error` is the first one that a name gave.
    """

    liquids: Liquids
    liquid: Indices
    T: Floats
    P: Floats
    solute: Texts
    reasons: Texts
    shape: tuple[int, ...]
    inputs: dict[str, Any]
    error: InputError | None = None
    memo: dict[str, Any] = field(default_factory=dict)

    @classmethod
    def of(cls, material: Any, T: ArrayLike, P: ArrayLike, solute: Any = None, of: Sequence[Property] = ()) -> "Query":
        """From a blend, or from names, structures or materials. They broadcast with T, P and the solutes' names.

        `of` are the properties that will be asked for, which settle what a solute's name means.
        """
        liquids, number, reasons, inputs, error = (
            _of_blend(material) if isinstance(material, Blend) else _of_names(material)
        )
        conditions: dict[str, Any] = {"T": as_numbers(T, "T"), "P": as_numbers(P, "P")}
        arrays = [number, *conditions.values(), solutes_for(solute, of), reasons]
        conditions |= {} if solute is None else {"solute": np.array(solute, object)}
        try:
            shape = np.broadcast_shapes(*(array.shape for array in arrays))
        except ValueError as mismatch:
            raise InputError(
                f"The materials, {', '.join(conditions)} have the shapes "
                f"{', '.join(str(array.shape) for array in [number, *conditions.values()])}, "
                "which do not broadcast. For every material at every temperature, give the materials as a column: "
                "[[a], [b]]."
            ) from mismatch
        limits.check(np.prod(shape, dtype=float), limits.PREDICTED_POINTS, "points", "Ask for them in parts.")
        number, T, P, solute, reasons = (np.broadcast_to(array, shape).reshape(-1) for array in arrays)
        return cls(liquids, number, T, P, solute, reasons, shape, inputs | conditions, error)

    @classmethod
    def of_rows(cls, systems: Sequence[System], system: Indices, state: State, reasons: Texts) -> "Query":
        """From the rows of a table."""
        verdicts = [_liquid_or_error(one.at([1.0] * len(one.components))) for one in systems]
        outside = np.fromiter((getattr(verdict, "remark", "") for verdict in [*verdicts, None]), object)
        reasons = np.where(reasons == "", outside[system], reasons)
        asked = np.flatnonzero(reasons == "")
        first, index = distinct_compositions(system[asked], state.x[asked])
        used, renumbered = np.unique(system[asked[first]], return_inverse=True)
        liquids = Liquids([systems[j] for j in used], renumbered, state.x[asked[first]])
        number = np.full(len(state), -1)
        number[asked] = index
        smiles = np.array([*liquids.smiles(), ""], object)[number]
        inputs = {"material": smiles, "resolved_smiles": smiles, "T": state.T, "P": state.P}
        return cls(liquids, number, state.T, state.P, state.solute, reasons, (len(state),), inputs)

    @classmethod
    def of_liquids(cls, liquids: Liquids, T: ArrayLike = T_ROOM, P: ArrayLike = P_AMBIENT, solute: str = "") -> "Query":
        """One point for each liquid."""
        shape = (len(liquids),)
        T, P = (np.broadcast_to(np.asarray(condition, float), shape) for condition in (T, P))
        solutes, reasons = (np.broadcast_to(np.array(text, object), shape) for text in (solute, ""))
        return cls(liquids, np.arange(len(liquids)), T, P, solutes, reasons, shape, {})

    def __len__(self) -> int:
        return len(self.liquid)

    def checked(self, scalar: bool) -> tuple[Floats, Texts, Mask]:
        """The T at which each point is asked, its reason to be refused or "", and whether it has none.

        A `scalar` property is asked at room temperature, whatever T is.
        """
        if (key := f"checked {scalar}") not in self.memo:
            T = np.full(len(self), T_ROOM) if scalar else self.T
            reasons = np.where(self.liquid < 0, self.reasons, refusals(T, self.P))
            self.memo[key] = T, reasons, reasons == ""
        return self.memo[key]


_Read = tuple[Liquids, Indices, Texts, dict[str, Any], InputError | None]


def _of_names(material: Any) -> _Read:
    names = np.asarray(material, dtype=object)
    numbers: dict[Any, int] = {}
    try:
        index = np.array([numbers.setdefault(name, len(numbers)) for name in names.flat], np.intp).reshape(names.shape)
    except TypeError as error:
        raise MaterialError(f"Each material must be a name or a structure, given as text: {error}.") from error
    found = list(map(_liquid_or_error, numbers))
    known = np.array([isinstance(entry, Material) for entry in found], bool)
    materials = [entry for entry in found if isinstance(entry, Material)]
    texts, smiles, reasons = (
        np.asarray(np.fromiter(column, object)[index], object)
        for column in (
            map(str, numbers),
            *([getattr(entry, key, "") for entry in found] for key in ("smiles", "remark")),
        )
    )
    return (
        _one_liquid(materials[0], materials[0].name) if len(materials) == 1 else Liquids.of(materials),
        np.asarray(np.where(known, np.cumsum(known) - 1, -1)[index]),
        reasons,
        {"material": texts, "resolved_smiles": smiles},
        next((entry for entry in found if isinstance(entry, InputError)), None),
    )


@lru_cache(maxsize=1024)
def _one_liquid(material: Material, name: str) -> Liquids:
    """Kept with all that was worked out for it, since a loop asks about one liquid again and again."""
    return Liquids.of([material])


def _of_blend(blend: Blend) -> _Read:
    liquid(blend.system.at([1.0] * len(blend.system.components)))
    *shape, size = blend.mole_fractions.shape
    x = blend.mole_fractions.reshape(-1, size)
    inputs: dict[str, Any] = {
        "material": np.array(str(blend), object),
        "resolved_smiles": np.array(blend.system.smiles, object),
    }
    shares = np.moveaxis(np.asarray(blend.fractions), -1, 0)
    inputs |= {f"{blend.measure}({label})": share for label, share in zip(blend.labels, shares, strict=True)}
    liquids = Liquids([blend.system], np.zeros(len(x), np.intp), x)
    return liquids, np.arange(len(x)).reshape(shape), np.array("", object), inputs, None


def _liquid_or_error(name: Any) -> Material | InputError:
    try:
        return liquid(name)
    except InputError as error:
        return error
