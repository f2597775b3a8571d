"""A model's answers at points, each with the note that explains its status."""

from functools import cache, partial

import numpy as np

from propcast.arrays import Floats, Indices, Mask, Texts
from propcast.liquids.engine.curves import Curves
from propcast.liquids.engine.model import LiquidModel
from propcast.liquids.estimates import BEYOND_P, BEYOND_T, FLAG_VALUES, IN_MEASURED_RANGE, Estimates, beyond_the_data

SLOPE_SPAN = 5.0  # K


def estimate(model: LiquidModel, curves: Curves, liquid: Indices, T: Floats, P: Floats) -> Estimates:
    """The values of `curves` at each point; `liquid` numbers its curve. Each distinct note is written once."""
    log_value, half_width, flags = model.evaluate(curves, liquid, T, P)
    refused = curves.refusal != ""
    log_value[refused[liquid]] = np.nan
    case = liquid * FLAG_VALUES + flags
    cases = np.flatnonzero(np.bincount(case))
    which, found = np.divmod(cases, FLAG_VALUES)
    notes = np.empty(len(refused) * FLAG_VALUES, object)
    notes[cases] = np.where(refused[which], curves.refusal[which], curves.remark[which])
    # Most points need no more than that.
    explained = ~refused[which] & (found & IN_MEASURED_RANGE == 0) & ((found > 0) | curves.has_measurements[which])
    if explained.any():
        notes[cases[explained]] = _notes(model, curves, which[explained], found[explained])
    return Estimates(log_value, half_width, flags, notes[case])


def slope(model: LiquidModel, curves: Curves, liquid: Indices, T: Floats, P: Floats) -> Estimates:
    """ln |∂ ln y/∂T|, which for density is the thermal expansion. Far out in P a curve can lose its trend: then NaN."""
    found = estimate(model, curves, liquid, T, P)
    value, spread = model.slope(curves, liquid, T, P)
    factor, lab_scatter = model.calibration.slope_errors
    measured = has_slope(curves)[liquid]
    lost = np.isfinite(found.log_value) & (value * model.form.with_T <= 0)
    found.note[lost] = f"This far beyond the data, the curve of the {model.property.label} gives no sound slope."
    log_value = np.log(np.where(lost | np.isnan(found.log_value), np.nan, np.abs(value)))
    half_width = model.constants.z * np.where(measured, np.hypot(spread, lab_scatter), factor * spread)
    return Estimates(
        log_value, half_width, np.where(measured, found.flags, found.flags & ~IN_MEASURED_RANGE), found.note
    )


def has_slope(curves: Curves) -> Mask:
    """Whether each liquid was measured over enough of a range in T; one point fixes the level alone."""
    return curves.measured[:, 1, 0] - curves.measured[:, 0, 0] > SLOPE_SPAN


def _notes(model: LiquidModel, curves: Curves, liquid: Indices, flags: Indices) -> Texts:
    ranges = np.full(len(liquid), "", object)
    for row in np.flatnonzero(curves.measured[liquid, 0, 0] > 0).tolist():
        ranges[row] = _ranges(curves.measured[liquid[row]], curves.water[liquid[row]])
    note = np.frompyfunc(cache(partial(_note, model)), 4, 1)
    return note(curves.remark[liquid], curves.novelty[liquid], ranges, flags)


def _note(model: LiquidModel, remark: str, novelty: str, ranges: str, flags: int) -> str:
    """Why a point is not `measured`, after its liquid's remark."""
    parts = [remark, novelty, *beyond_the_data(flags, model.domain, model.form.with_P)]
    if ranges and not flags & (BEYOND_T | BEYOND_P):
        parts.append(f"measured only at {ranges}")
    return "; ".join(filter(None, parts))


def _ranges(measured: Floats, asked_water: float) -> str:
    def span(ends: Floats) -> str:
        return " to ".join(dict.fromkeys(f"{end:.3g}" for end in ends.round(1)))

    T, P, water = measured.T
    text = f"{span(T)} K and {f'{span(P)} MPa' if P[1] > 1 else 'ambient pressure'}"
    return f"{text}, with {span(100 * water)} wt% water" if water[1] or asked_water else text
