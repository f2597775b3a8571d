"""Properties of liquids against T, P or composition, with their 90 % bands, as an image file."""

import math
from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from propcast.errors import Hint, InputError
from propcast.prediction import Prediction
from propcast.report.image_file import save_figure
from propcast.report.palette import COLOURS, colour, labelled, spans_decades
from propcast.report.plots.style import entry, finish
from propcast.report.traces import Trace, heading, traces
from propcast.saving import FilePath

MOST_CURVES = len(COLOURS)


def save_curves(sheets: Sequence[Mapping[str, Prediction]], path: FilePath) -> None:
    """Draw one panel per property from `sheets`, one per liquid, into a .png, .svg or .pdf file."""
    save_figure(curves_figure(sheets), path)


def curves_figure(sheets: Sequence[Mapping[str, Prediction]]) -> Figure:
    """The figure that `save_curves` saves."""
    panels: dict[str, list[Trace]] = {}
    for sheet in sheets:
        for prediction in sheet.values():
            solute = " and ".join(dict.fromkeys(np.ravel(prediction.inputs.get("solute", [])).tolist()))
            label = labelled(heading(prediction.property) + f" of {solute}" * bool(solute), prediction.unit)
            for trace in traces(prediction):
                panels.setdefault(label, []).append(trace)
    panels = {label: panel for label, panel in panels.items() if any(map(_varies, panel))} or panels
    names = list(dict.fromkeys(trace.name for panel in panels.values() for trace in panel))
    if not names:
        raise InputError("A curve needs several temperatures or pressures.", Hint("Give a range", "T", "283:373"))
    if len(names) > MOST_CURVES:
        raise InputError(f"Found {len(names)} curves for one plot; the limit is {MOST_CURVES}. Ask for fewer.")
    across = min(3, len(panels))
    down = math.ceil(len(panels) / across)
    figure = Figure(figsize=(max(6.4, 4.2 * across), 3.2 * down + 0.5 + 0.22 * len(names)), layout="constrained")
    for position, (label, panel) in enumerate(panels.items(), start=1):
        _draw(figure.add_subplot(down, across, position), panel, label, names)
    handles = [Line2D([], [], color=colour(position), linewidth=2) for position in range(len(names))]
    figure.legend(
        handles, [entry(name, 75) for name in names], loc="outside upper center", frameon=False,
        title="Bands hold 90 %. Dotted lines are extrapolated.",
    )  # fmt: skip
    return figure


def _varies(trace: Trace) -> bool:
    """Henry's constant against pressure does not."""
    return bool(np.nanmax(trace.value) > np.nanmin(trace.value) * (1 + 1e-9))


def _draw(ax: Axes, panel: Sequence[Trace], label: str, names: list[str]) -> None:
    for trace in panel:
        shade = colour(names.index(trace.name))
        ax.fill_between(trace.x, trace.low, trace.high, color=shade, alpha=0.17, linewidth=0)
        ax.plot(trace.x, trace.value, color=shade, linestyle=":")
        ax.plot(trace.x, np.where(trace.extrapolated, np.nan, trace.value), color=shade, linewidth=1.8)
    finish(ax, panel[0].x_label, label, log_y=spans_decades(np.concatenate([trace.value for trace in panel]), 5))
    ax.yaxis.label.set_fontsize(9)
