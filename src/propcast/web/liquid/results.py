"""The predictions for several liquids as one table of values and one chart for each property."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from propcast.arrays import Floats
from propcast.export.liquid import identifier
from propcast.liquids.measurements import Measurements
from propcast.prediction import Prediction
from propcast.report.palette import labelled
from propcast.report.traces import Trace, heading, traces
from propcast.tables.results import sheet_table
from propcast.tables.writer import table_bytes
from propcast.web.charts import Chart, chart
from propcast.web.liquid.names import Liquid
from propcast.web.units import Units

SAME_T, SAME_P = 0.5, 0.5  # K, MPa: a measurement this near to a curve's conditions is drawn with it

Sheets = Sequence[tuple[Liquid, Mapping[str, Prediction]]]


class File(NamedTuple):
    """A download."""

    content: bytes
    name: str


class Axis(NamedTuple):
    """What curves run along: its label, the conversion of the library's values to it, and where to draw a guide."""

    label: str
    shown: Callable[[ArrayLike], Floats]
    guide: float | None = None


def rows(sheets: Sheets, units: Units) -> dict[str, list[dict[str, Any] | None]]:
    """For each property, every liquid's record at its first point, or None if it lacks the property."""
    names = sorted((list(found) for _, found in sheets), key=len, reverse=True)
    return {
        name: [next(units.prediction(found[name]).records()) if name in found else None for _, found in sheets]
        for name in dict.fromkeys(name for own in names for name in own)
    }


def charts(
    sheets: Sheets, units: Units, axis: Axis, along: slice, place: Callable[[Liquid, Measurements], ArrayLike]
) -> list[Chart]:
    """The curves through the points `along`. `place` gives each measurement's x, or NaN for one at other conditions."""
    guide = None if axis.guide is None else float(axis.shown(axis.guide))
    found = []
    for name in dict.fromkeys(name for _, sheet in sheets for name in sheet):
        results = {liquid: units.prediction(sheet[name]) for liquid, sheet in sheets if name in sheet}
        lines = {
            liquid.colour: replace(trace, name=liquid.name, x_label=axis.label, x=axis.shown(trace.x))
            for liquid, result in results.items()
            for trace in filter(_has_a_line, traces(result, along))
        }
        points = [
            point
            for liquid in results
            if (own := liquid.measured.get(name))
            for point in zip(axis.shown(place(liquid, own)), units.values(own.value, own.property.unit), strict=True)
        ]
        if lines:
            found.append(chart(labelled(heading(name), next(iter(results.values())).unit), lines, points, guide))
    return found


def refusals(sheets: Sheets) -> list[str]:
    """Why curves have gaps: for each liquid, the first reason of each property that has some values, once."""
    reasons = (
        result.note[gaps][0]
        for _, sheet in sheets
        for result in sheet.values()
        if (gaps := np.isnan(result.value)).any() and not gaps.all()
    )
    return list(dict.fromkeys(reasons))


def table_file(units: Units, sheet: Mapping[str, Prediction], liquid: str, view: str, **more: Floats) -> File:
    """The points of a view's curves as a CSV file, in the units shown, with any `more` columns."""
    return File(table_bytes(units.table(sheet_table(sheet)).assign(**more), ".csv"), f"{identifier(liquid)}_{view}.csv")


def condition_axis(name: str, unit: str, units: Units, guide: float) -> Axis:
    """The axis of T or P, which the library has in `unit`."""
    return Axis(labelled(name, units.unit(unit)), lambda values: units.values(values, unit), guide)


def _has_a_line(trace: Trace) -> bool:
    return bool(np.isfinite(trace.high[1:] + trace.high[:-1]).any())
