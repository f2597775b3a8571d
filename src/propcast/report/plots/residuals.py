"""Plots of one model's errors."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import FixedLocator
from numpy.typing import ArrayLike

from propcast.arrays import Floats
from propcast.learn import diagnostics
from propcast.learn.diagnostics.leverage import RESIDUAL_LIMIT
from propcast.learn.diagnostics.residuals import is_relative, paired
from propcast.report.palette import colour, labelled, spans_decades
from propcast.report.plots.style import GUIDE, entry, finish, legend, lettering, points


def cross_plot(ax: Axes, y: ArrayLike, predicted: ArrayLike, label: str, sets: ArrayLike | None = None) -> None:
    """Predicted against measured. `sets` holds a text per row, such as "training" or "test"."""
    measured, estimated = paired(y, predicted)
    logarithmic = spans_decades(measured)
    _points_by_set(ax, measured, estimated, sets)
    ends = [measured.min(), measured.max()]
    ax.plot(ends, ends, **GUIDE)
    finish(ax, f"{label}, measured", f"{label}, predicted", logarithmic, logarithmic)
    if logarithmic and (hidden := np.count_nonzero(estimated <= 0)):
        remark = f"not shown: {hidden:,} predicted ≤ 0"
        ax.text(0.98, 0.02, remark, transform=ax.transAxes, ha="right", fontsize=lettering(9))


def error_against(
    ax: Axes, x: ArrayLike, y: ArrayLike, predicted: ArrayLike, x_label: str, sets: ArrayLike | None = None,
    unit: str = "",
) -> None:  # fmt: skip
    """The error against the measured value, the temperature or any other `x`."""
    error = diagnostics.errors(y, predicted)
    _points_by_set(ax, np.ravel(x), error, sets)
    ax.axhline(0, **GUIDE)
    finish(ax, x_label, _error_label(y, unit), log_x=spans_decades(x))
    _keep_bulk_visible(ax, error)


def error_histogram(ax: Axes, y: ArrayLike, predicted: ArrayLike, unit: str = "") -> None:
    """How many rows have each size of error."""
    bins = diagnostics.error_histogram(y, predicted)
    ax.stairs(bins["rows"], [*bins["from"], bins["to"].iloc[-1]], fill=True, color=colour(0))
    ax.axvline(0, **GUIDE)
    finish(ax, _error_label(y, unit), "Rows")
    ax.locator_params(axis="y", integer=True)


def williams_plot(ax: Axes, williams: diagnostics.Williams) -> None:
    """Standardised residual against leverage, with the count of rows in each region."""
    for position, (name, rows) in enumerate(williams.regions.items()):
        points(ax, williams.leverage[rows], williams.residual[rows], position, f"{name}: {rows.sum():,}")
    for limit in (-RESIDUAL_LIMIT, RESIDUAL_LIMIT):
        ax.axhline(limit, linestyle="--", **GUIDE)
    ax.axvline(williams.limit, linestyle="--", **GUIDE)
    wide = williams.leverage.max() > 5 * williams.limit
    finish(ax, f"Leverage (limit {williams.limit:.3g})", "Standardised residual", log_x=wide)
    _keep_bulk_visible(ax, williams.residual, RESIDUAL_LIMIT)
    legend(ax)


def _error_label(y: ArrayLike, unit: str) -> str:
    return labelled("Measured − predicted", "% of measured" if is_relative(y) else unit)


def _points_by_set(ax: Axes, x: Floats, y: Floats, sets: ArrayLike | None) -> None:
    if sets is None:
        points(ax, x, y)
        return
    texts = np.asarray(sets, dtype=str)
    names, counts = np.unique(texts, return_counts=True)
    for position, largest in enumerate(np.argsort(-counts, kind="stable")):  # small sets are drawn on top
        rows = texts == names[largest]
        points(ax, x[rows], y[rows], position, f"{entry(names[largest])}: {counts[largest]:,}")
    legend(ax)


def _keep_bulk_visible(ax: Axes, values: Floats, least: float = 0) -> None:
    """Compress the axis beyond the bulk of the rows, where a few wild ones would flatten the rest to a line."""
    bulk = max(least, float(np.quantile(np.abs(values), 0.9)))
    if bulk > 0 and np.abs(values).max() > 10 * bulk:
        decade = 10 ** np.floor(np.log10(bulk))
        linear = next(step * decade for step in (2, 4, 10, 20) if step * decade > bulk)
        ax.set_yscale("symlog", linthresh=linear, linscale=1.5)
        decades = np.arange(np.ceil(np.log10(2 * linear)), np.log10(np.abs(values).max()))
        ticks = np.array([linear / 2, linear, *10 ** decades[:: 1 + decades.size // 5]])
        ax.yaxis.set_major_locator(FixedLocator([*-ticks[::-1], 0, *ticks]))
        ax.yaxis.set_major_formatter(lambda value, _: f"{value:g}".replace("-", "−"))
        ax.set_ylabel(f"{ax.get_ylabel()}\nlogarithmic beyond ±{linear:g}")
        ax.autoscale(axis="y")
