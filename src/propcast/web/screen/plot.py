"""A ranking as a plot of two properties."""

from typing import Any, NamedTuple

import numpy as np

from propcast.web.charts import LARGE, Axes
from propcast.web.screen.ranking import Column


class Dot(NamedTuple):
    """A hit, its position, and the ends of its two 90 % intervals."""

    hit: dict[str, Any]
    x: float
    y: float
    x_ends: list[float]
    y_ends: list[float]


class Plot(NamedTuple):
    """The dots, the best last so that they lie on top, and the positions of the conditions' limits."""

    axes: Axes
    dots: list[Dot]
    x_limits: list[float]
    y_limits: list[float]


def plot(hits: list[dict[str, Any]], across: Column, up: Column) -> Plot | None:
    """None if no hit has both values."""

    def numbers(hit: dict[str, Any], column: Column) -> list[float]:
        return [hit[f"{column.label}_{part}"] for part in ("pred", "low", "high")]

    hits = [hit for hit in hits if np.isfinite(numbers(hit, across) + numbers(hit, up)).all()]
    if not hits:
        return None
    hits.sort(key=lambda hit: -hit["rank"])
    x, y = (np.array([numbers(hit, column) for hit in hits]) for column in (across, up))
    axes = Axes.of(up.axis_label, across.axis_label, [*x[:, 0], *across.limits], [*y[:, 0], *up.limits], LARGE, True)
    placed = zip(hits, axes.x(x).tolist(), axes.y(y).tolist(), strict=True)
    dots = [Dot(hit, left, down, x_ends, y_ends) for hit, (left, *x_ends), (down, *y_ends) in placed]
    return Plot(axes, dots, axes.x(across.limits).tolist(), axes.y(up.limits).tolist())
