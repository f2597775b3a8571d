"""The numbers that a plot shows, read back from its axis, so that they can be drawn again in another program."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.collections import PathCollection
from matplotlib.container import BarContainer
from matplotlib.patches import StepPatch
from matplotlib.ticker import FixedLocator

from propcast.report.plots.style import GUIDE


def plotted(ax: Axes) -> pd.DataFrame:
    """A row for each point, bar or bin, under the labels of the axes. Lines that only guide the eye are left out."""
    parts = [
        pd.DataFrame({"series": name, "x": _values(ax.xaxis, x), "y": _values(ax.yaxis, y)})
        for name, x, y in _series(ax)
        if len(x)
    ]
    frame = pd.concat(parts, ignore_index=True) if parts else pd.DataFrame(columns=["series", "x", "y"])
    labels = (_text(ax.get_xlabel()) or "x", _text(ax.get_ylabel()) or "y")
    return frame.set_axis(["series", *labels], axis=1)


def _series(ax: Axes) -> Iterator[tuple[Any, ...]]:
    """Each series' name, x and y."""
    for line in ax.lines:
        if line.get_gid() != GUIDE["gid"]:
            yield _name(line), *np.asarray(line.get_xydata()).T
    for points in ax.collections:
        if isinstance(points, PathCollection):
            yield _name(points), *np.asarray(points.get_offsets()).T
    for bars in ax.containers:
        if isinstance(bars, BarContainer):
            centres = np.array([bar.get_center() for bar in bars]).reshape(-1, 2).T
            flat = bars.orientation == "horizontal"
            yield "", *((bars.datavalues, centres[1]) if flat else (centres[0], bars.datavalues))
    for steps in ax.patches:
        if isinstance(steps, StepPatch):
            counts, edges, _ = steps.get_data()
            yield "centre of the bin", (edges[:-1] + edges[1:]) / 2, counts


def _values(axis: Axis, places: Any) -> Any:
    """On an axis of categories, their names."""
    ticks = axis.get_majorticklocs()
    if isinstance(axis.get_major_locator(), FixedLocator) and np.array_equal(ticks, np.arange(len(ticks))):
        names = np.array([_text(label.get_text()) for label in axis.get_ticklabels()], dtype=object)
        return names[np.rint(places).astype(int)]
    return places


def _name(artist: Any) -> str:
    return "" if artist.get_label().startswith("_") else _text(artist.get_label())


def _text(label: str) -> str:
    return label.split("\n")[0].replace(r"\$", "$").strip()
