"""The measurements that a user gives with a question, and how they compare with what was expected."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from propcast.arrays import Floats, Mask
from propcast.errors import InputError
from propcast.liquids.conditions import as_numbers, refusals
from propcast.liquids.dissolved import solutes_for
from propcast.liquids.measurements import Measurements
from propcast.materials.blend import MEASURES, Blend
from propcast.materials.material import Material
from propcast.physics.curves import P_AMBIENT, T_ROOM
from propcast.properties import Property, find_property

# A value this many times off the prediction is nearer to a slip of 1000 than to any error of the model.
UNIT_SLIP = 100.0

Given = dict[str, Measurements]


def given(
    measured: Any, liquid: Material | Blend, property: Property | None = None, solute: str | None = None
) -> Given:
    """The user's measurements of a liquid, or of a blend at any compositions, by property.

    `measured` is a table; or a dictionary of "T", "value" and perhaps "P", "x" or "w", which are of `property`; or a
    dictionary from properties to those. `solute` is that of the rows which name none.
    """
    if measured is None:
        return {}
    if isinstance(measured, Measurements):
        return {measured.property.name: measured}
    if isinstance(measured, Mapping) and all(isinstance(part, Mapping | Measurements) for part in measured.values()):
        parts = [given(points, liquid, find_property(name), solute) for name, points in measured.items()]
        return {name: points for part in parts for name, points in part.items()}
    keys = {"T", "P", "value", "solute", *(MEASURES if isinstance(liquid, Blend) else ())}
    if isinstance(measured, Mapping) and property and set(measured) <= keys:
        return {property.name: _typed(property, liquid, measured, solute)}
    from propcast.liquids.reading.measurements import read_measurements

    return read_measurements(measured, property.name if property else None, liquid, solute=solute)


def judged(measured: Measurements, expected: Floats, half_width: Floats, set_aside: Mask | None = None) -> str:
    """The remark on the user's points, given the ln y expected of each. A slip of unit is refused."""
    property, miss = measured.property, np.abs(np.log(measured.value) - expected)
    worst = int(miss.argmax())

    def point(row: int) -> str:
        return f"{measured.value[row]:g} {property.unit}" + (
            "" if property.scalar else f" at {measured.state.T[row]:g} K"
        )

    found = f"{property.label} {point(worst)}"
    expectation = f"{np.exp(expected[worst]):.4g} {property.unit}"
    lowest, highest = property.plausible
    if miss[worst] > np.log(UNIT_SLIP) or measured.value.min() < lowest or measured.value.max() > highest:
        ratio = np.exp(miss[worst])
        factor = "1000" if UNIT_SLIP < ratio < 10_000 else f"{ratio:.2g}"
        raise InputError(
            f"The measured {found} is about {factor}× off the expected {expectation}, which looks like a unit slip. "
            f"Give the values in {property.unit}, or state their true unit in the table's header."
        )
    if set_aside is not None and (strays := np.flatnonzero(set_aside).tolist()):
        named = ", ".join(map(point, strays[:3])) + f" and {len(strays) - 3} more" * (len(strays) > 3)
        return f"fitted to {len(miss) - len(strays)} of your {len(miss)} points; set aside: {named}"
    remark = f"fitted to your {len(miss)} point{'s' * (len(miss) > 1)}"
    if (miss > half_width).any():
        remark += f"; your {found} is outside the interval of the expected {expectation}"
    return remark


def _typed(
    property: Property, liquid: Material | Blend, measured: Mapping[str, Any], solute: str | None
) -> Measurements:
    if "value" not in measured or not (property.scalar or "T" in measured):
        raise InputError('Measurements need a T in K and a value, as in measured={"T": [298.15], "value": [84.0]}.')
    value = as_numbers(measured["value"], "measured value").ravel()
    T = as_numbers(np.full(len(value), T_ROOM) if property.scalar else measured["T"], "measured T").ravel()
    P = as_numbers(measured.get("P", P_AMBIENT), "measured P").ravel()
    if not value.size or T.size != value.size or P.size not in (1, value.size):
        raise InputError(f"Found {value.size} measured values, {T.size} T and {P.size} P. Give one T for each value.")
    if reason := next(filter(None, refusals(T, np.broadcast_to(P, T.shape))), None):
        raise InputError(f"In the measurements: {reason}")
    if (bad := value[~(np.isfinite(value) & (value > 0))]).size:
        raise InputError(f"A measured {property.label} must be a positive number; found {bad[0]:g}.")
    materials = _compositions(liquid, measured, len(value)) if isinstance(liquid, Blend) else liquid
    dissolved = solutes_for(measured.get("solute", solute) if property.with_solute else None, [property])
    T = np.full(len(T), np.nan) if property.scalar else T
    return Measurements.of(property, materials, value, T=T, P=P, solute=dissolved, series="yours")


def _compositions(blend: Blend, measured: Mapping[str, Any], count: int) -> list[Material]:
    amounts = {measure: measured[measure] for measure in MEASURES if measure in measured}
    if not amounts and (blend.fractions is None or blend.fractions.size > len(blend.parts)):
        raise InputError('Say which composition each measurement is of, as "x" or "w": a row of fractions for each.')
    x = (blend.at(**amounts) if amounts else blend).mole_fractions.reshape(-1, len(blend.system.components))
    if len(x) not in (1, count):
        raise InputError(f"Found {count} measured values and {len(x)} compositions. Give one for each value.")
    return list(map(blend.system.at, x))
