"""What every plot has in common: literal text, axes, legends, and points that stay readable in their thousands."""

import textwrap
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import LogLocator, NullFormatter
from numpy.typing import ArrayLike

from propcast.report.palette import colour

GUIDE: dict[str, Any] = {"color": "#444444", "linewidth": 0.9, "zorder": 3, "gid": "guide"}
MARKERS = "os^DvPX"
DASHES = ("-", "--", "-.", ":", (0, (5, 1, 1, 1, 1, 1)))
RASTER_POINTS = 500


def plain(text: object, length: int = 70) -> str:
    """Text that Matplotlib shows as it is, on one line: two dollar signs would start a formula."""
    line = " ".join("".join(c if c.isprintable() else " " for c in str(text)).split())
    return (line if len(line) <= length else line[: length - 1] + "…").replace("$", r"\$")


def lettering(size: float) -> float:
    """A size in points, meant for lettering of 10 points, in step with the lettering in use."""
    return size * matplotlib.rcParams["font.size"] / 10


def line_style(position: int) -> dict[str, Any]:
    """Colour and dashes together, so that lines also differ in grey print."""
    return {"color": colour(position), "linestyle": DASHES[position % len(DASHES)], "linewidth": lettering(1.7)}


def marker(position: int) -> str:
    """The marker of the series at `position`."""
    return MARKERS[position % len(MARKERS)]


def points(ax: Axes, x: ArrayLike, y: ArrayLike, position: int = 0, label: str | None = None) -> None:
    """Draw points, smaller and fainter the more there are, and as one image in a vector file."""
    count = np.size(x)
    crowding = np.log10(np.clip(count, 30, 30_000) / 30) / 3
    ax.plot(
        x, y, linestyle="none", marker=marker(position), markersize=lettering(5.5 - 3.5 * crowding),
        markeredgewidth=0, alpha=0.9 - 0.65 * crowding, color=colour(position), label=label,
        rasterized=count > RASTER_POINTS,
    )  # fmt: skip


def finish(ax: Axes, x_label: str, y_label: str, log_x: bool = False, log_y: bool = False) -> None:
    """Label and scale the axes."""
    ax.set(xlabel=plain(x_label), ylabel=plain(y_label, 55))
    for axis, logarithmic, set_scale in ((ax.xaxis, log_x, ax.set_xscale), (ax.yaxis, log_y, ax.set_yscale)):
        if logarithmic:
            set_scale("log")
            low, high = axis.get_data_interval()
            if 0 < low < high < 300 * low:
                axis.set_major_locator(LogLocator(subs=(1, 2, 5)))
            axis.set_major_formatter(lambda value, _: f"{value:g}")
            axis.set_minor_formatter(NullFormatter())
    ax.spines[["top", "right"]].set_visible(False)
    ax.grid(color="#e6e6e6", linewidth=0.6)
    ax.set_axisbelow(True)


def legend(ax: Axes, title: str = "") -> None:
    """A legend above the plot, where it hides no data."""
    handles, labels = ax.get_legend_handles_labels()
    if not handles:
        return
    characters = int(129 * ax.figure.bbox.width / ax.figure.dpi / lettering(10))  # that fit across the figure
    across = max(1, min(4, characters // (max(map(len, labels)) + 6)))
    shown = ax.legend(
        handles,
        labels,
        loc="lower left",
        bbox_to_anchor=(0, 1),
        ncols=across,
        frameon=False,
        fontsize=lettering(8.5),
        columnspacing=1,
        title="\n".join(map(plain, textwrap.wrap(title[:200], characters * 3 // 4))) or None,
        title_fontsize=lettering(9),
        alignment="left",
    )
    for handle in shown.legend_handles:
        if handle is not None:
            handle.set(alpha=1, rasterized=False)
            if hasattr(handle, "set_markersize"):
                handle.set_markersize(lettering(6))


def entry(name: object, length: int = 44) -> str:
    """A legend entry. Matplotlib hides one that starts with an underscore, so a space goes first."""
    text = plain(name, length)
    return f" {text}" if text.startswith("_") else text
