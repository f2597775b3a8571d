"""Plots of small tables: rankings, matrices, and lines against a setting or a condition."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from propcast.report.palette import colour, spans_decades
from propcast.report.plots.style import GUIDE, entry, finish, legend, lettering, line_style, marker, plain

MOST_BARS = 20
MOST_MARKERS = 25


def bars(ax: Axes, series: pd.Series, label: str, spread: ArrayLike | None = None) -> None:
    """One bar per entry, largest on top, with `spread` as whiskers. Of a long series, the 20 largest."""
    order = np.argsort(-np.abs(series.to_numpy(dtype=float)), kind="stable")[:MOST_BARS]
    values = series.to_numpy(dtype=float)[order]
    drawn = ax.barh(
        range(order.size), values, height=0.65, xerr=None if spread is None else np.asarray(spread)[order],
        color=[colour(int(value < 0)) for value in values], error_kw=GUIDE,
    )  # fmt: skip
    ax.bar_label(
        drawn, [f"{float(f'{value:.3g}'):g}".replace("-", "−") for value in values], padding=3, fontsize=lettering(9)
    )
    ax.set_yticks(range(order.size), [plain(name, 32) for name in series.index[order]])
    ax.use_sticky_edges = not (values < 0).any()
    ax.margins(x=0.35 if (values < 0).any() else 0.25)
    padding = 0.6 + max(0, 4 - order.size) / 2
    ax.set_ylim(order.size - 1 + padding, -padding)
    ax.axvline(0, **GUIDE)
    finish(ax, label, f"The {order.size} largest of {len(series)}" if order.size < len(series) else "")
    ax.grid(False, axis="y")


def pearson_matrix(ax: Axes, matrix: pd.DataFrame) -> None:
    """Correlations as a heat map, with their values where they fit."""
    mesh = ax.pcolormesh(matrix, cmap="RdBu_r", vmin=-1, vmax=1, edgecolors="white", linewidth=0.5)
    names, centres = [plain(name, 22) for name in matrix], np.arange(len(matrix)) + 0.5
    size = lettering(min(9, 160 / len(names)))
    slant = 40 if len(names) <= 12 else 90
    ax.set_xticks(centres, names, rotation=slant, ha="right", va="center", rotation_mode="anchor", fontsize=size)
    ax.set_yticks(centres, names, fontsize=size)
    ax.invert_yaxis()
    ax.spines[:].set_visible(False)
    if len(names) <= 10:
        size = lettering(min(9, 62 / len(names)))
        for (row, column), r in np.ndenumerate(matrix.to_numpy()):
            text, ink = "" if np.isnan(r) else f"{r:z.2f}".replace("-", "−"), "white" if abs(r) > 0.6 else "black"
            ax.text(column + 0.5, row + 0.5, text, color=ink, ha="center", va="center", fontsize=size)
    ax.figure.colorbar(mesh, ax=ax, label="Pearson's r")


def lines(ax: Axes, frame: pd.DataFrame, x_label: str, label: str, log_x: bool = False, log_y: bool = False) -> None:
    """One line per column against the index, such as loss by iteration."""
    x = _positions(ax, frame.index)
    for position, (name, values) in enumerate(frame.items()):
        known = values.notna().to_numpy()
        symbol = marker(position) if known.sum() <= MOST_MARKERS else ""
        ax.plot(x[known], values[known], marker=symbol, markersize=4, label=entry(name), **line_style(position))
    finish(ax, x_label, label, log_x, log_y)
    if frame.shape[1] > 1:
        legend(ax)


def train_test(ax: Axes, frame: pd.DataFrame, x_label: str, label: str) -> None:
    """Training and test error against rows, network size or any setting, each with a band of one sd over folds."""
    errors = frame[["train", "test"]].rename(columns={"train": "training"})
    logarithmic = spans_decades(errors)
    lines(ax, errors, x_label, label, log_y=logarithmic)
    for position, name in enumerate(("train", "test")):
        if f"{name}_sd" in frame:
            mean, sd = frame[name], frame[f"{name}_sd"]
            low = np.maximum(mean - sd, mean / 10) if logarithmic else mean - sd
            ax.fill_between(_positions(ax, frame.index), low, mean + sd, color=colour(position), alpha=0.15, lw=0)


def trend(
    ax: Axes, curves: pd.DataFrame, x_measured: ArrayLike, y_measured: ArrayLike, x_label: str, label: str,
    title: str = "",
) -> None:  # fmt: skip
    """Each model's curve in T, P or another input, against the measurements. `title` says of what they are."""
    ax.plot(x_measured, y_measured, "ok", markerfacecolor="white", markersize=lettering(6), zorder=4, label="measured")
    for position, (name, values) in enumerate(curves.items()):
        ax.plot(curves.index, values, label=entry(name), **line_style(position))
    finish(ax, x_label, label, log_y=spans_decades(y_measured, 10))
    legend(ax, title)


def _positions(ax: Axes, index: pd.Index) -> np.ndarray:
    """Where an index's entries lie on the x axis: numbers at their value, texts in even steps."""
    if index.dtype.kind in "iuf":
        return index.to_numpy()
    names = [plain(name, 24) for name in index]
    crowded = sum(map(len, names)) > 45
    ax.set_xticks(range(len(names)), names, rotation=40 * crowded, ha="right" if crowded else "center")
    return np.arange(len(names))
