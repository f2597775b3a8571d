"""A prediction as curves to draw. The image files and the web page both start from these."""

from dataclasses import dataclass

import numpy as np

from propcast.arrays import Floats, Mask
from propcast.materials.blend import MEASURES
from propcast.prediction import EXTRAPOLATED, Prediction
from propcast.properties import is_scalar

AXES = {"T": "K", "P": "MPa"}


@dataclass(frozen=True, eq=False)
class Trace:
    """One liquid's property and its band, in rising order of `x`. Where a point is refused they are NaN."""

    name: str
    x_label: str
    x: Floats
    value: Floats
    low: Floats
    high: Floats
    extrapolated: Mask


def heading(name: str) -> str:
    """A property's name in words.

    >>> heading("speed_of_sound")
    'Speed of sound'
    """
    return name[:1].upper() + name[1:].replace("_", " ")


def traces(prediction: Prediction, points: slice = slice(None)) -> list[Trace]:
    """Curves against the first of composition, T and P that varies, one for each value of the others.

    A scalar varies with composition alone.
    """
    columns = {name: column[points] for name, column in prediction.columns().items()}
    known = np.isfinite(columns["high"])
    swept = [name for name in columns if name[:1] in MEASURES and name[1:2] == "("][-1:]
    axes = swept + ([] if is_scalar(prediction.property) else [name for name in AXES if name in columns])
    if not (varying := [name for name in axes if np.unique(columns[name]).size > 1]):
        return []
    axis, *others = varying
    label = f"{axis} ({AXES[axis]})" if axis in AXES else f"{heading(MEASURES[axis[0]])} of {axis[2:-1]}"
    cases = list(zip(*(columns[name].tolist() for name in ["material", *others]), strict=True))
    found = []
    for case in dict.fromkeys(cases):
        rows = np.flatnonzero([other == case for other in cases])
        rows = rows[np.unique(columns[axis][rows], return_index=True)[1]]
        name = ", ".join([str(case[0]), *(f"{v:g} {AXES[name]}" for name, v in zip(others, case[1:], strict=True))])
        x, value, low, high, status = (columns[key][rows] for key in (axis, "value", "low", "high", "status"))
        if known[rows].sum() > 1:
            found.append(Trace(name, label, x, value, low, high, status == EXTRAPOLATED))
    return found
