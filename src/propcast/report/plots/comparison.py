"""Plots that set several models side by side."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.patches import Circle, Wedge
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from propcast.learn import diagnostics
from propcast.learn.diagnostics.residuals import METRICS, Predictions, is_relative, paired
from propcast.report.palette import colour, labelled, spans_decades
from propcast.report.plots.series import bars
from propcast.report.plots.style import GUIDE, entry, finish, legend, lettering, line_style, marker

CORRELATIONS = (0.2, 0.4, 0.6, 0.8, 0.9, 0.95, 0.99)


def error_bars(ax: Axes, y: ArrayLike, predictions: Predictions, metric: str = "AARD", unit: str = "") -> None:
    """One bar of `metric` per model. `unit` is that of `y`."""
    metric_unit = {"ARD": "%", "AARD": "%", "MAE": unit, "RMSE": unit}.get(metric, "")
    errors = pd.Series({name: METRICS[metric](*paired(y, predicted)) for name, predicted in predictions.items()})
    bars(ax, errors, labelled(metric, metric_unit))


def cumulative_frequency(ax: Axes, y: ArrayLike, predictions: Predictions, unit: str = "") -> None:
    """The share of rows predicted within each size of error. A better model lies to the upper left."""
    sizes = diagnostics.cumulative_frequency(y, predictions)
    for position, name in enumerate(sizes):
        ax.plot(sizes[name], sizes.index, label=entry(name), **line_style(position))
    logarithmic = spans_decades([sizes.loc[50].min(), sizes.loc[95].max()])
    finish(ax, labelled("Absolute error", "%" if is_relative(y) else unit), "Rows within it (%)", log_x=logarithmic)
    start = sizes.loc[10:][sizes > 0].min(axis=None) if logarithmic else 0
    ax.set(xlim=(start, sizes.loc[99].max() or 1), ylim=(0, 100))
    legend(ax)


def taylor_diagram(ax: Axes, y: ArrayLike, predictions: Predictions, unit: str = "") -> None:
    """Standard deviation as radius and correlation as angle; the distance to the star is the centred RMSE."""
    statistics = diagnostics.taylor_statistics(y, predictions)
    reference, models = statistics["sd"].iloc[0], statistics.iloc[1:]
    # A model that has blown up must not shrink the others to a dot.
    reach = 1.2 * min(statistics["sd"].max(), 2.5 * reference) or 1.0
    half_circle = bool((models["correlation"] < 0).any())
    _taylor_grid(ax, reference, reach, half_circle)
    ax.plot(reference, 0, "*", color="black", markersize=12, clip_on=False, zorder=4, label="measured")
    for position, (name, sd, correlation, _) in enumerate(models.itertuples()):
        angle, inside = np.arccos(np.clip(correlation, -1, 1)), sd <= reach
        ax.plot(
            [sd * np.cos(angle)] * int(inside), [sd * np.sin(angle)] * int(inside), marker(position),
            color=colour(position), markersize=7, markeredgecolor="white", markeredgewidth=0.5, clip_on=False,
            zorder=5, label=entry(name) + ("" if inside else " (off the scale)"),
        )  # fmt: skip
    label = labelled("Standard deviation", unit)
    finish(ax, label, "" if half_circle else label)
    ax.set(xlim=(-1.12 * reach * half_circle, 1.12 * reach), ylim=(0, 1.1 * reach), aspect="equal", anchor="SW")
    ax.grid(False)
    legend(ax)


def _taylor_grid(ax: Axes, reference: float, reach: float, half_circle: bool) -> None:
    rim = Wedge((0, 0), reach, 0, 180 if half_circle else 90, fill=False, **GUIDE)
    ax.add_patch(rim)
    ax.add_patch(Circle((0, 0), reference, fill=False, linestyle="--", **GUIDE))
    for correlation in (-0.9, -0.5, 0, 0.5, 0.9, 0.99) if half_circle else CORRELATIONS:
        x, y = reach * correlation, reach * np.sqrt(1 - correlation**2)
        ax.plot([0, x], [0, y], color="#dddddd", linewidth=0.6, zorder=1)
        ax.text(1.06 * x, 1.04 * y, f"{correlation:g}", ha="center", va="center", fontsize=lettering(8))
    ax.text(0.81 * reach, 0.81 * reach, "Correlation", rotation=-45, ha="center", va="center", fontsize=lettering(9))
    for rmse in MaxNLocator(4).tick_values(0, reference)[1:-1]:
        circle = Circle((reference, 0), rmse, fill=False, color="#999999", linewidth=0.7, linestyle=":")
        ax.add_patch(circle).set_clip_path(rim)
        ax.text(reference - 0.75 * rmse, 0.66 * rmse, f"{rmse:g}", color="#666666", ha="center", fontsize=lettering(8))
