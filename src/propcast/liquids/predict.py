"""One property of liquids, from their names: name → structure → curve → values."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from propcast import limits
from propcast.arrays import Floats, Indices
from propcast.errors import InputError, MaterialError
from propcast.liquids.conditions import as_numbers, refusals
from propcast.liquids.engine.conditioning import with_measured
from propcast.liquids.engine.estimate import STATUS_BY_FLAGS, Curves, evaluate, with_interval
from propcast.liquids.engine.model import LiquidModel, shipped
from propcast.liquids.engine.notes import Melting, point_notes
from propcast.materials.material import Material
from propcast.materials.resolver import resolve
from propcast.physics.curves import P_AMBIENT, T_ROOM
from propcast.prediction import REFUSED, Prediction
from propcast.properties import KIND_NAMES, find_property

Errors = Literal["raise", "note"]


def predict(
    material: Any,
    property: str = "viscosity",
    T: ArrayLike = T_ROOM,
    P: ArrayLike = P_AMBIENT,
    measured: Any = None,
    *,
    errors: Errors = "raise",
    model: LiquidModel | None = None,
) -> Prediction:
    """A property of ionic liquids or deep eutectic solvents, with its 90 % interval and status.

    `material` is a name, a structure or a resolved material, or an array of them. It broadcasts with `T` (K) and
    `P` (MPa). `measured` holds the user's own points for one material: a table, or a dictionary of "T", "value" and
    perhaps "P". With `errors="note"`, a point that is refused gets NaN and its reason in `note`, and the others are
    answered. `model` replaces the shipped model with one from `load`.

    >>> result = predict("[C4mim][PF6]", "viscosity", T=[298.15, 323.15])
    >>> result.value.round(-1), result.unit, result.status.tolist()
    (array([270.,  70.]), 'mPa·s', ['measured', 'measured'])
    """
    return Question.of(material, T, P).answer(property, measured, errors, model)


def liquid(text: str | Material) -> Material:
    """The ionic liquid or mixture that a text means."""
    material = resolve(text)
    if material.kind not in KIND_NAMES:
        raise MaterialError(
            f"{material.name!r} is a single neutral compound, not an ionic liquid or a deep eutectic solvent. "
            "For a mixture, give its components and their ratio, as in 'ChCl:urea 1:2'."
        )
    return material


def curves_for(model: LiquidModel, materials: list[Material], measured: Any = None) -> Curves:
    """The materials' curves, after any measurements of the user's."""
    curves = model.curves(materials)
    if measured is None or curves.refusal[0]:
        return curves
    return with_measured(model, materials[0], curves, measured)


@dataclass
class Question:
    """Points to be answered, flattened. Point i is of `liquids[index[i]]`, a material or the error met in its place."""

    liquids: list[Material | InputError]
    index: Indices
    T: Floats
    P: Floats
    shape: tuple[int, ...]
    inputs: dict[str, Any]

    @classmethod
    def of(cls, material: Any, T: ArrayLike, P: ArrayLike) -> "Question":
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
        liquids = list(map(_liquid_or_error, numbers))
        index = index.reshape(names.shape)
        texts = np.array([str(name) for name in numbers], object)
        smiles = np.array([getattr(found, "smiles", "") for found in liquids], object)
        inputs = {"material": texts[index], "resolved_smiles": smiles[index], "T": T, "P": P}
        flat: list[Any] = [np.broadcast_to(array, shape).ravel() for array in (index, T, P)]
        return cls(liquids, flat[0], flat[1], flat[2], shape, inputs)

    @cached_property
    def kinds(self) -> dict[str, tuple[list[Material], Indices, Indices]]:
        """For each kind present: its materials, the points that are of them, and which material each point is of."""
        found = {}
        for kind in KIND_NAMES:
            members = {i: m for i, m in enumerate(self.liquids) if isinstance(m, Material) and m.kind == kind}
            number = np.full(len(self.liquids), -1)
            number[list(members)] = range(len(members))
            if (points := np.flatnonzero(number[self.index] >= 0)).size:
                found[kind] = list(members.values()), points, number[self.index[points]]
        return found

    @cached_property
    def melting(self) -> dict[str, Melting]:
        """The melting points behind the remark that a material may be solid."""
        models = {kind: shipped(kind, "melting_point") for kind in self.kinds}
        return {kind: Melting.of(model, model.curves(self.kinds[kind][0])) for kind, model in models.items()}

    def answer(self, name: str, measured: Any, errors: Errors, model: LiquidModel | None = None) -> Prediction:
        declared = find_property(name)
        if errors not in ("raise", "note"):
            raise InputError(f'errors must be "raise" or "note"; found {errors!r}.')
        if measured is not None and len(set(self.liquids)) > 1:
            raise InputError("Measurements belong to one material. Ask for each material apart, with its own.")
        failures = [found for found in self.liquids if isinstance(found, InputError)]
        if failures and errors == "raise":
            raise failures[0]
        note = np.array([str(m) if isinstance(m, InputError) else "" for m in self.liquids], object)[self.index]
        numbers, status = np.full((3, len(note)), np.nan), np.full(len(note), REFUSED, object)
        T = self.T if declared.form.with_T else np.full(len(note), T_ROOM)

        for kind, (materials, points, which) in self.kinds.items():
            try:
                chosen = _model(kind, declared.name, model)
            except MaterialError as error:
                note[points] = str(error)
                continue
            curves = curves_for(chosen, materials, measured)
            reasons = refusals(T[points], self.P[points])
            note[points] = np.where((curves.refusal != "")[which], curves.refusal[which], reasons)
            sound = note[points] == ""
            points, which = points[sound], which[sound]
            value, half_width, flags = evaluate(chosen.form, curves, chosen.domain, which, T[points], self.P[points])
            numbers[:, points] = with_interval(value, half_width)
            status[points] = STATUS_BY_FLAGS[flags]
            if not declared.form.with_T and measured is not None:
                self.melting[kind] = Melting.of(chosen, curves)
            melting = self.melting[kind] if declared.form.with_T else None
            note[points] = point_notes(chosen, curves, melting, which, T[points], flags)

        if errors == "raise" and (refused := note[status == REFUSED]).size:
            raise InputError(refused[0])
        value, low, high, statuses, notes = (column.reshape(self.shape) for column in (*numbers, status, note))
        return Prediction(declared.name, declared.unit, value, low, high, statuses, notes, self.inputs)


def _liquid_or_error(name: Any) -> Material | InputError:
    try:
        return liquid(name)
    except InputError as error:
        return error


def _model(kind: str, name: str, own: LiquidModel | None) -> LiquidModel:
    if own is None:
        return shipped(kind, name)
    if not isinstance(own, LiquidModel):
        raise InputError("model must be a model of liquids that propcast.load has opened.")
    if own.declared.name != name:
        raise InputError(f"This model predicts {own.declared.name}, not {name}.")
    if own.kind != kind:
        raise MaterialError(f"This model is for {KIND_NAMES[own.kind]}, not for {KIND_NAMES[kind]}.")
    return own
