"""The remarks that go with predicted values."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from propcast.arrays import Floats, Indices
from propcast.liquids.engine.estimate import BEYOND_P, BEYOND_T, IN_MEASURED_RANGE, NEW_STRUCTURE, Curves
from propcast.liquids.engine.model import LiquidModel

BELOW_MELTING = 16  # one more flag, above those of `evaluate`


@dataclass(frozen=True)
class Melting:
    """Each liquid's melting point, NaN where there is no sound estimate, and whether it was measured."""

    point: Floats
    measured: NDArray[np.bool_]

    @classmethod
    def of(cls, model: LiquidModel, curves: Curves) -> "Melting":
        measured = ~np.isnan(curves.measured[:, 0, 0])
        # The data on mixtures are liquidus lines of dry ones, which say little about a new kind of mixture.
        sound = (curves.refusal == "") & (measured | (curves.novelty == "") | (model.kind == "il"))
        return cls(np.where(sound, np.exp(curves.parameters[:, 0]), np.nan), measured)


def point_notes(
    model: LiquidModel, curves: Curves, melting: Melting | None, liquid: Indices, T: Floats, flags: NDArray[np.int64]
) -> NDArray[Any]:
    """The note of each point. Each distinct one is written once."""
    if melting:
        # That it was measured as a liquid at this temperature counts for more than a predicted melting point.
        credible = melting.measured[liquid] | (flags & IN_MEASURED_RANGE == 0)
        flags = flags + BELOW_MELTING * (credible & (melting.point[liquid] > T))
    cases, index = np.unique(liquid * 2 * BELOW_MELTING + flags, return_inverse=True)
    notes = [_note(model, curves, melting, *divmod(case, 2 * BELOW_MELTING)) for case in cases.tolist()]
    return np.array(notes, object)[index]


def _note(model: LiquidModel, curves: Curves, melting: Melting | None, i: int, flags: int) -> str:
    parts = [curves.remark[i]]
    (coldest, _), (hottest, highest) = model.domain.tolist()
    if not flags & IN_MEASURED_RANGE:
        if flags & NEW_STRUCTURE:
            parts.append(curves.novelty[i])
        if flags & BEYOND_T:
            parts.append(f"T is beyond the data ({coldest:.0f} to {hottest:.0f} K)")
        if flags & BEYOND_P:
            ignored = "" if model.form.with_P else ", and its effect is left out"
            parts.append(f"P is beyond the data (up to {highest:.3g} MPa){ignored}")
        if not flags & (BEYOND_T | BEYOND_P) and curves.measured[i, 0, 0] > 0:
            parts.append(f"measured only at {_ranges(curves.measured[i], curves.water[i])}")
    if melting and flags & BELOW_MELTING:
        source = "is" if melting.measured[i] else "is predicted to be"
        parts.append(f"may be solid: the melting point {source} {melting.point[i]:.0f} K")
    return "; ".join(filter(None, parts))


def _ranges(measured: Floats, asked_water: float) -> str:
    def span(ends: Floats) -> str:
        return " to ".join(dict.fromkeys(f"{end:.3g}" for end in ends.round(1)))

    T, P, water = measured.T
    text = f"{span(T)} K and {f'{span(P)} MPa' if P[1] > 1 else 'ambient pressure'}"
    return f"{text}, with {span(100 * water)} wt% water" if water[1] or asked_water else text
