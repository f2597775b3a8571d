"""The remarks that go with a mixture's values."""

import numpy as np

from propcast.arrays import Floats, Indices
from propcast.liquids.estimates import (
    BEYOND_P,
    BEYOND_T,
    FLAG_VALUES,
    IN_MEASURED_RANGE,
    NEW_STRUCTURE,
    Estimates,
    beyond_the_data,
)
from propcast.liquids.mixtures.surface import Surface


def estimate(surface: Surface, x: Floats, T: Floats, P: Floats, which: Indices | None = None) -> Estimates:
    """A surface's values, each with the note that explains its status. Each distinct note is written once."""
    log_value, half_width, flags = surface.evaluate(x, T, P, which)
    system = np.zeros(1, np.intp) if which is None else which
    plain = (surface.refusal == "") & (surface.novelty == "")
    for measured in surface.ranges:
        plain &= np.isnan(measured.misfit)
    speaker = np.where(plain, plain.argmax(), np.arange(len(plain)))  # systems with nothing to say share their notes
    case = speaker[system] * FLAG_VALUES + flags
    notes = np.empty(len(plain) * FLAG_VALUES, object)
    for number in np.flatnonzero(np.bincount(case)).tolist():
        notes[number] = _note(surface, *divmod(number, FLAG_VALUES))
    return Estimates(np.where((surface.refusal != "")[system], np.nan, log_value), half_width, flags, notes[case])


def _note(surface: Surface, system: int, flags: int) -> str:
    if surface.refusal[system]:
        return surface.refusal[system]
    parts = [surface.remark]
    if not flags & IN_MEASURED_RANGE:
        if flags & NEW_STRUCTURE:
            parts.append(surface.novelty[system])
        parts += beyond_the_data(flags, surface.equations.domain, surface.equations.form.with_P)
        if not flags & (BEYOND_T | BEYOND_P):
            parts.append(_measured_elsewhere(surface, system))
    return "; ".join(filter(None, parts))


def _measured_elsewhere(surface: Surface, system: int) -> str:
    for measured in surface.ranges:
        if len(measured.members) == len(surface.members.mass) and not np.isnan(measured.misfit[system]):
            span = " to ".join(dict.fromkeys(f"{T:.0f}" for T in measured.state[:2, system]))
            return f"measured only at other compositions or conditions ({span} K)"
    return ""
