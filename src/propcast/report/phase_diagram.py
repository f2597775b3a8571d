"""The liquidus of two parts, with its 90 % band, its eutectic and the ratios that are liquid at a temperature."""

import numpy as np
from matplotlib.figure import Figure

from propcast.liquids.phases.diagram import Eutectic
from propcast.prediction import MEASURED
from propcast.report.palette import colour
from propcast.report.plots.style import GUIDE, finish, legend, points

BAND = "#d4e7f2"  # opaque, since a legend shows every entry so


def diagram_figure(point: Eutectic, T: float) -> Figure:
    """The phase diagram, with a line at T in K."""
    figure = Figure(figsize=(6.4, 4.6), layout="constrained")
    ax, x, curve = figure.add_subplot(), point.fractions, point.liquidus
    ax.fill_between(x, curve.low, curve.high, color=BAND, linewidth=0, label="90 % interval")
    measured = curve.status == MEASURED
    if not measured.all():
        ax.plot(x, curve.value, color=colour(0), linestyle="--", linewidth=1.4, label="liquidus, predicted")
    if measured[1:-1].any():
        ax.plot(x, np.where(measured, curve.value, np.nan), color=colour(0), linewidth=2, label="liquidus, measured")
    if (split := point.two_liquids(np.maximum(curve.value, T))).any():
        ax.fill_between(
            x, 0, 1, where=split.tolist(), transform=ax.get_xaxis_transform(), facecolor="none", edgecolor="#cccccc",
            hatch="//", linewidth=0, label="two liquids",
        )  # fmt: skip
    ax.axhline(T, **GUIDE)
    for number, ends in enumerate(point.liquid_range(T).ranges):
        ax.plot(ends, [T, T], color=colour(2), linewidth=4, zorder=4, label=None if number else f"liquid at {T:.5g} K")
    if point.points.size:
        points(ax, point.points[0], point.points[1], position=1, label="your points")
    if 0 < point.x < 1:
        label = f"eutectic: {point.x:.2f}, {float(point.T.value):.0f} K"
        ax.plot(point.x, point.T.value, "o", color="black", markersize=6, zorder=5, label=label)
    first, second = point.blend.labels
    finish(ax, f"Mole fraction of {first} in {second}", "Temperature, K")
    ax.set_xlim(0, 1)
    legend(ax)
    return figure
