"""A prediction as curves to draw. The image files and the web page both start from these."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from propcast.prediction import EXTRAPOLATED, Prediction
from propcast.properties import is_scalar

AXES = {"T": "K", "P": "MPa"}


@dataclass(frozen=True, eq=False)
class Trace:
    """One liquid's property and its band, in rising order of `x`."""

    name: str
    x_label: str
    x: NDArray[np.float64]
    value: NDArray[np.float64]
    low: NDArray[np.float64]
    high: NDArray[np.float64]
    extrapolated: NDArray[np.bool_]


def heading(name: str) -> str:
    """A property's name in words.

    >>> heading("speed_of_sound")
    'Speed of sound'
    """
    return name[:1].upper() + name[1:].replace("_", " ")


def traces(prediction: Prediction, points: slice = slice(None)) -> list[Trace]:
    """One curve against T for each pressure, or one against P if only that varies. A scalar has none."""
    columns = {name: column[points] for name, column in prediction.columns().items()}
    known = np.isfinite(columns["low"]) & np.isfinite(columns["high"])
    varying = [name for name in AXES if name in columns and np.unique(columns[name][known]).size > 1]
    if not varying or is_scalar(prediction.property):
        return []
    x = columns[varying[0]]
    pressures = columns["P"] if len(varying) > 1 else np.zeros(x.size)
    found = []
    for material, pressure in dict.fromkeys(zip(columns["material"][known], pressures[known], strict=True)):
        rows = np.flatnonzero(known & (columns["material"] == material) & (pressures == pressure))
        rows = rows[np.argsort(x[rows])]
        name = f"{material}, {pressure:g} MPa" if len(varying) > 1 else str(material)
        value, low, high, status = (columns[key][rows] for key in ("value", "low", "high", "status"))
        label = f"{varying[0]} ({AXES[varying[0]]})"
        found.append(Trace(name, label, x[rows], value, low, high, status == EXTRAPOLATED))
    return found
