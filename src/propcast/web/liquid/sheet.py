"""The first view: every property at one T and P, its curve against T, and the exports."""

from typing import Any

import numpy as np

from propcast.arrays import Floats
from propcast.export.formats import FORMATS, export
from propcast.liquids.measurements import Measurements
from propcast.liquids.sheet import sheet
from propcast.tables.writer import table_bytes
from propcast.web.liquid import results
from propcast.web.liquid.names import Liquid
from propcast.web.liquid.query import Query, one_composition
from propcast.web.liquid.results import File

CURVE_POINTS = 31


def show(query: Query) -> dict[str, Any]:
    T = np.append(query.T, np.linspace(query.span[0], query.span[-1], CURVE_POINTS))
    sheets = query.each(lambda liquid: sheet(one_composition(liquid), T, query.P, liquid.measured))

    def place(liquid: Liquid, own: Measurements) -> Floats:
        is_shown = (own.materials == liquid.subject) & np.isclose(own.state.P, query.P, atol=results.SAME_P)
        return np.where(is_shown, own.state.T, np.nan)

    axis = results.condition_axis("T", "K", query.units, query.T)
    return {
        "shown": [liquid for liquid, _ in sheets],
        "rows": results.rows(sheets, query.units),
        "charts": results.charts(sheets, query.units, axis, slice(1, None), place),
        "formats": FORMATS,
    }


def file(query: Query, to: str) -> File:
    """The chosen liquid at the sheet's pressure, over the curves' range.

    The plain table is in the units shown, and has the sheet's own row. A simulator's file is in that simulator's units.
    """
    liquid, is_table = query.chosen, to == "table"
    T = np.union1d(query.span, query.T) if is_table and query.span[0] <= query.T <= query.span[-1] else query.span
    found = export(one_composition(liquid), to, T, liquid.measured, query.P)
    if is_table and found.frame is not None:
        return File(table_bytes(query.units.table(found.frame), ".csv"), found.file_name)
    return File(found.content, found.file_name)
