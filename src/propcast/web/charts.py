"""The geometry of the page's charts, which a template writes as SVG. Matplotlib would take a second per page."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from propcast.report.palette import spans_decades
from propcast.report.traces import Trace

LEFT, RIGHT, TOP, BOTTOM = 60, 332, 8, 180


@dataclass(frozen=True)
class Scale:
    """Maps values from `low` to `high` onto positions from `start` to `end`."""

    low: float
    high: float
    start: float
    end: float
    logarithmic: bool = False

    def __call__(self, values: ArrayLike) -> NDArray[np.float64]:
        numbers = np.append(np.clip(values, self.low, self.high), [self.low, self.high])
        *spaced, low, high = np.log(numbers) if self.logarithmic else numbers
        return self.start + (self.end - self.start) * (np.array(spaced) - low) / (high - low)

    def ticks(self) -> list[tuple[float, str]]:
        """The position and text of a few round values."""
        if self.logarithmic:
            decades = range(math.floor(math.log10(self.low)), math.ceil(math.log10(self.high)) + 1)
            steps = (1, 2, 5) if self.high < 200 * self.low else (1,)
            values = [step * 10.0**decade for decade in decades[:: 1 + len(decades) // 9] for step in steps]
        else:
            least = (self.high - self.low) / 7
            step = min(s for m in (1, 2, 5, 10) if (s := m * 10.0 ** math.floor(math.log10(least))) >= least)
            values = [step * n for n in range(math.ceil(self.low / step), math.floor(self.high / step) + 1)]
        inside = [value for value in values if self.low <= value <= self.high]
        return list(zip(self(inside).round(1).tolist(), [f"{value:g}" for value in inside], strict=True))


def chart(label: str, traces: Mapping[str, Trace], measured: NDArray[np.float64]) -> dict[str, Any]:
    """Axes, lines, bands and the user's (T, value) points. `traces` is keyed by colour."""
    every = list(traces.values())
    x = Scale(every[0].x.min(), every[0].x.max(), LEFT, RIGHT)
    T, values = measured[(measured[:, 0] >= x.low) & (measured[:, 0] <= x.high)].T
    y = _vertical(np.concatenate([values, *(part for trace in every for part in (trace.low, trace.high))]))
    lines = [
        {
            "colour": colour,
            "band": _path(x(np.append(t.x, t.x[::-1])), y(np.append(t.low, t.high[::-1]))),
            "whole": _path(x(t.x), y(t.value)),
            "supported": _path(x(t.x), y(np.where(t.extrapolated, np.nan, t.value))),
        }
        for colour, t in traces.items()
    ]
    points = list(zip(x(T).round(1), y(values).round(1), strict=True))
    return {"label": label, "x_label": every[0].x_label, "x": x, "y": y, "lines": lines, "points": points}


def _vertical(values: NDArray[np.float64]) -> Scale:
    low, high = float(np.nanmin(values)), float(np.nanmax(values))
    if spans_decades(values, 8):
        return Scale(low / 1.1, high * 1.1, BOTTOM, TOP, logarithmic=True)
    margin = 0.06 * (high - low) or 0.01 * abs(high) or 1
    return Scale(low - margin, high + margin, BOTTOM, TOP)


def _path(x: NDArray[np.float64], y: NDArray[np.float64]) -> str:
    """An SVG path through the points, broken where `y` is NaN."""
    steps, command = [], "M"
    for across, down in zip(x.tolist(), y.tolist(), strict=True):
        if not math.isnan(down):
            steps.append(f"{command}{across:.1f} {down:.1f}")
        command = "M" if math.isnan(down) else "L"
    return "".join(steps)
