"""Heating values and combustion figures of fuels, from Python's numbers and arrays."""

import math
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any, Literal, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from propcast import limits
from propcast.arrays import Floats
from propcast.errors import InputError, MaterialError
from propcast.fuels.bases import parse_basis
from propcast.fuels.elementwise import Values, some
from propcast.fuels.estimator import shipped_estimator
from propcast.fuels.firing import firing_figures
from propcast.fuels.notes import Notes
from propcast.fuels.parts import by_part
from propcast.fuels.report import BASIS_SETTINGS, UNNAMED, single_report
from propcast.fuels.values import HeatingValues, heating_values
from propcast.prediction import Prediction

BLOCK_ROWS = 100_000  # bounds the memory, and lets a bad analysis stop a long call early
RESULTS = ("value", "low", "high", "status", "note")
Result = TypeVar("Result")


def hhv(
    fuel: ArrayLike | None = None,
    *,
    to_basis: str | None = None,
    errors: Literal["raise", "note"] = "raise",
    **analysis: Any,
) -> Prediction:
    """The higher heating value in MJ/kg, with its 90 % interval.

    Give what is known: the `fuel`'s name; any of `C`, `H`, `N`, `S`, `O`, `Cl`, `ash`, `VM`, `FC` and `moisture` in
    wt %; a measured `HHV` or `LHV` in MJ/kg. Each is one value or an array, with NaN for a missing one.

    `basis` is "dry", "ar" (as received), "ad" (air-dried) or "daf" (dry ash-free; the ash is then that of the dry
    fuel). `ultimate_basis`, `proximate_basis`, `ash_basis` and `measured_basis` overrule it for their parts. Without
    any, an analysis is dry or, if there is a moisture, whichever its sum shows. `moisture_included` says whether H and
    O of a moist analysis include the moisture; without it the sum decides, and failing that they do not.

    The result is on the basis of the measured value, or else of the analysis. `to_basis` asks for another, and
    `to_moisture` for the fuel dried or wetted to that wt %. With `errors="note"` a bad analysis gets NaN and its reason
    in `note`.

    >>> result = hhv(C=49.4, H=6.0, N=0.3, ash=1.5)
    >>> float(result.value.round(1)), result.unit, result.status.item()
    (19..., 'MJ/kg', 'predicted')
    """
    return _predict("hhv", fuel, to_basis, errors, analysis)


def lhv(
    fuel: ArrayLike | None = None,
    *,
    to_basis: str | None = None,
    errors: Literal["raise", "note"] = "raise",
    **analysis: Any,
) -> Prediction:
    """The lower heating value at constant pressure (ISO 18125) in MJ/kg. The arguments are those of `hhv`."""
    return _predict("lhv", fuel, to_basis, errors, analysis)


def combustion(
    fuel: ArrayLike | None = None,
    *,
    excess_air: ArrayLike = 0.0,
    errors: Literal["raise", "note"] = "raise",
    **analysis: Any,
) -> dict[str, Floats]:
    """Air demand, flue gas and emission factors, per kg of the fuel with its moisture, under names that hold the unit.

    `excess_air` is in % of the stoichiometric air, and the other arguments are those of `hhv`. Volumes are at 0 °C
    and 101.325 kPa, and a GJ is one of the LHV. Parts that are not given take their typical values.

    >>> round(float(combustion(C=49.4, H=6.0, N=0.3, ash=1.5)["CO2_kg_per_kg"]), 2)
    1.81
    """

    def figures(found: HeatingValues, conditions: Mapping[str, Values]) -> dict[str, Values]:
        return firing_figures(found, conditions["excess_air"])

    blocks, _, shape = _in_blocks(figures, fuel, errors, analysis, {"excess_air": excess_air})
    return {name: _joined([block[name] for block in blocks], shape) for name in blocks[0]}


def _predict(property: str, fuel: Any, to_basis: str | None, errors: str, analysis: dict[str, Any]) -> Prediction:
    def on_basis(found: HeatingValues, _: Mapping[str, Values]) -> Prediction:
        if to_basis:
            found.require(parse_basis(to_basis))
        return found.on(property, parse_basis(to_basis) if to_basis else found.basis)

    blocks, inputs, shape = _in_blocks(on_basis, fuel, errors, analysis, {})
    if shape == ():
        only = blocks[0]
        return Prediction(
            property, only.unit, only.value, only.low, only.high, only.status, only.note, {**inputs, **only.inputs}
        )
    joined: dict[str, Any] = {name: _joined([getattr(block, name) for block in blocks], shape) for name in RESULTS}
    return replace(blocks[0], **joined, inputs={**inputs, "basis": _joined([b.inputs["basis"] for b in blocks], shape)})


def _in_blocks(
    result: Callable[[HeatingValues, Mapping[str, Values]], Result],
    fuel: Any,
    errors: str,
    analysis: dict[str, Any],
    conditions: dict[str, Any],
) -> tuple[list[Result], dict[str, Any], tuple[int, ...]]:
    """The `result` of each block of analyses, the inputs as they broadcast, and their shape."""
    if errors not in ("raise", "note"):
        raise InputError(f'errors is "raise" or "note", not {errors!r}.')
    settings = {name: analysis.pop(name) for name in BASIS_SETTINGS if name in analysis}
    included, model = analysis.pop("moisture_included", None), shipped_estimator()
    if (to_moisture := analysis.pop("to_moisture", None)) is not None:
        conditions = conditions | {"to_moisture": to_moisture}
    parts = by_part(analysis.items())
    inputs = {} if fuel is None else {"fuel": np.array(fuel, dtype=object)}
    inputs |= {name: _numbers(name, values) for name, values in (parts | conditions).items()}
    shape = _shape(inputs)
    rows = math.prod(shape)
    if shape:
        limits.check(rows, limits.PREDICTED_POINTS, "analyses", "Predict them in parts.")
        inputs = {name: np.broadcast_to(values, shape) for name, values in inputs.items()}

    results = []
    for start in range(0, max(rows, 1), BLOCK_ROWS):
        block = {name: v.flat[start : start + BLOCK_ROWS] if shape else v[()] for name, v in inputs.items()}
        notes = Notes(min(rows - start, BLOCK_ROWS) if shape else None)
        named = UNNAMED if fuel is None else model.names.find_each(block["fuel"], notes)
        with np.errstate(all="ignore"):
            report = single_report({part: block[part] for part in parts}, settings, included, named)
            found = heating_values(report, model, notes)
            results.append(result(found if to_moisture is None else found.at_moisture(block["to_moisture"]), block))
        if errors == "raise" and some(notes.refused):
            row = int(np.argmax(notes.refused))
            note = notes.text[row] if shape else notes.text
            place = f"Analysis at index {start + row}: " if rows > 1 else ""
            raise MaterialError(place + getattr(note, "cause", note), getattr(note, "hint", None))
    return results, inputs, shape


def _numbers(name: str, values: Any) -> Any:
    """A copy, so that a result does not change with the caller's arrays."""
    try:
        return np.array(values, dtype=float)
    except (TypeError, ValueError, OverflowError) as error:
        raise MaterialError(f"{name} must be a number or an array of numbers ({error}).") from error


def _shape(inputs: Mapping[str, Any]) -> tuple[int, ...]:
    shapes = {values.shape for values in inputs.values()}
    try:
        return shapes.pop() if len(shapes) == 1 else np.broadcast_shapes(*shapes)
    except ValueError as error:
        listed = ", ".join(f"{name} {values.shape}" for name, values in inputs.items())
        raise MaterialError(f"The arrays differ in shape: {listed}. Give one value per analysis.") from error


def _joined(blocks: list[Any], shape: tuple[int, ...]) -> Any:
    return np.concatenate([np.ravel(block) for block in blocks]).reshape(shape)
