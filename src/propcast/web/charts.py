"""The geometry of the page's charts, which a template writes as SVG. Matplotlib would take a second per page."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from propcast.arrays import Floats
from propcast.report.palette import spans_decades
from propcast.report.traces import Trace

SMALL, LARGE = (320, 200), (640, 400)
TOP, BELOW, DIGIT = 8, 38, 7.5  # room above and below the plot, and the width of a character
MOST_BANDS = 3  # more of them hide each other's lines
LOGARITHMIC_RATIO = 8


@dataclass(frozen=True)
class Scale:
    """Maps values from `low` to `high` onto positions from `start` to `end`."""

    low: float
    high: float
    start: float
    end: float
    logarithmic: bool = False

    @classmethod
    def around(cls, values: ArrayLike, start: float, end: float, may_be_logarithmic: bool = True) -> "Scale":
        """One that holds these values with a margin."""
        low, high = float(np.nanmin(values)), float(np.nanmax(values))
        if may_be_logarithmic and spans_decades(values, LOGARITHMIC_RATIO):
            return cls(low / 1.1, high * 1.1, start, end, logarithmic=True)
        margin = 0.06 * (high - low) or 0.01 * abs(high) or 1
        return cls(max(low - margin, 0) if low >= 0 else low - margin, high + margin, start, end)

    def __call__(self, values: ArrayLike) -> Floats:
        numbers = np.clip(np.asarray(values, float), self.low, self.high)
        spaced, low, high = (np.log(v) if self.logarithmic else v for v in (numbers, self.low, self.high))
        return np.round(self.start + (self.end - self.start) * np.asarray(spaced - low) / (high - low), 1)

    def ticks(self) -> list[tuple[float, str]]:
        """The position and text of a few round values."""
        if self.logarithmic:
            decades = range(math.floor(math.log10(self.low)), math.ceil(math.log10(self.high)) + 1)
            steps = (1, 2, 5) if self.high < 200 * self.low else (1, 3) if self.high < 3000 * self.low else (1,)
            values = [step * 10.0**decade for decade in decades[:: 1 + len(decades) // 9] for step in steps]
        else:
            least = (self.high - self.low) / 6
            step = min(s for m in (1, 2, 5, 10) if (s := m * 10.0 ** math.floor(math.log10(least))) >= least)
            first, last = math.ceil(self.low / step - 1e-9), math.floor(self.high / step + 1e-9)
            return [(float(self(step * n)), _short(step * n)) for n in range(first, last + 1)]
        return [(float(self(value)), _short(value)) for value in values if self.low <= value <= self.high]


@dataclass(frozen=True)
class Axes:
    """A chart's labels, its size and its two scales."""

    label: str
    x_label: str
    size: tuple[int, int]
    x: Scale
    y: Scale

    @classmethod
    def of(cls, label: str, x_label: str, x: ArrayLike, y: ArrayLike, size: tuple[int, int], scatter: bool) -> "Axes":
        """Curves run from edge to edge, and scattered points get a margin. Every tick's text gets its room."""
        width, height = size
        vertical = Scale.around(y, height - BELOW, TOP, _has_zero(label))
        left, right = 10 + DIGIT * max(4, *(len(text) for _, text in vertical.ticks())), width - 2.5 * DIGIT
        if scatter:
            return cls(label, x_label, size, Scale.around(x, left, right, _has_zero(x_label)), vertical)
        return cls(label, x_label, size, Scale(float(np.min(x)), float(np.max(x)), left, right), vertical)


class Line(NamedTuple):
    """SVG paths: of the 90 % band, of the whole curve, and of the part that is not extrapolated."""

    name: str
    colour: str
    band: str
    whole: str
    supported: str

    @property
    def has_doubt(self) -> bool:
        return self.whole != self.supported


class Chart(NamedTuple):
    """Curves, the positions of the user's points, and that of a vertical line at the sheet's own condition, if any."""

    axes: Axes
    lines: list[Line]
    points: list[tuple[float, float]]
    guide: float | None


def chart(
    label: str,
    traces: Mapping[str, Trace],
    points: ArrayLike = (),
    guide: float | None = None,
    size: tuple[int, int] = SMALL,
    reach: ArrayLike = (),
) -> Chart:
    """`traces` is keyed by colour, and `points` are pairs of x and value. The vertical axis also holds `reach`."""
    every, banded = list(traces.values()), len(traces) <= MOST_BANDS
    x, (across, up) = np.concatenate([trace.x for trace in every]), np.reshape(points, (-1, 2)).T
    inside = (x.min() <= across) & (across <= x.max())
    edges = [part for trace in every for part in ((trace.low, trace.high) if banded else (trace.value,))]
    axes = Axes.of(label, every[0].x_label, x, np.concatenate([up[inside], np.ravel(reach), *edges]), size, False)
    lines = [_line(axes, trace, colour, banded) for colour, trace in traces.items()]
    placed = list(zip(axes.x(across[inside]).tolist(), axes.y(up[inside]).tolist(), strict=True))
    return Chart(axes, lines, placed, float(axes.x(guide)) if guide is not None and x.min() < guide < x.max() else None)


def runs(mask: ArrayLike) -> list[slice]:
    """The stretches over which a mask is true.

    >>> runs([True, True, False, True])
    [slice(0, 2, None), slice(3, 4, None)]
    """
    edges = np.flatnonzero(np.diff(np.asarray(mask, int), prepend=0, append=0)).tolist()
    return list(map(slice, edges[::2], edges[1::2]))


def _line(axes: Axes, trace: Trace, colour: str, banded: bool) -> Line:
    x, value, low, high = axes.x(trace.x), *map(axes.y, (trace.value, trace.low, trace.high))
    known = runs(np.isfinite(high))
    band = (_path(np.append(x[run], x[run][::-1]), np.append(low[run], high[run][::-1])) for run in known if banded)
    supported = runs(np.isfinite(high) & ~trace.extrapolated)
    whole, solid = ("".join(_path(x[run], value[run]) for run in stretches) for stretches in (known, supported))
    return Line(trace.name, colour, "".join(band), whole, solid)


def _path(x: Floats, y: Floats) -> str:
    return "M" + "L".join(f"{across} {down}" for across, down in zip(x.tolist(), y.tolist(), strict=True))


def _has_zero(label: str) -> bool:
    """Whether ratios of an axis's values mean anything, as those of a chance or of degrees Celsius do not."""
    return not label.endswith(("(°C)", "(%)"))


def _short(value: float) -> str:
    """A tick's text.

    >>> _short(2e6), _short(5.5e-7), _short(0.1 * 3)
    ('2e6', '5.5e-7', '0.3')
    """
    digits, _, power = f"{value:zg}".partition("e")
    return f"{digits}e{int(power)}" if power else digits
