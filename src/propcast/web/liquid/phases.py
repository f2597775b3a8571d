"""The view of a pair's phase diagram: its liquidus, its eutectic, and the ratios that are liquid at the page's T."""

from typing import Any, NamedTuple

import numpy as np

from propcast.errors import InputError
from propcast.liquids.phases.diagram import Eutectic, eutectic
from propcast.prediction import EXTRAPOLATED
from propcast.properties import MELTING_POINT
from propcast.report.palette import labelled
from propcast.report.traces import Trace
from propcast.web.charts import LARGE, Chart, chart, runs
from propcast.web.liquid import results
from propcast.web.liquid.query import Query
from propcast.web.liquid.results import File

PARTNERS = ("water", "urea", "glycerol", "ethylene glycol")


class Diagram(NamedTuple):
    """The liquidus, and positions on its chart: of the page's T, of the eutectic, and of the ends of stretches."""

    chart: Chart
    level: float
    lowest: tuple[float, float] | None
    liquid: list[list[float]]
    split: list[list[float]]


def show(query: Query) -> dict[str, Any]:
    shown: dict[str, Any] = {"partners": PARTNERS}
    if query.chosen.pair:
        with query.form.field("diagram"):
            point = _eutectic(query)
            second, first = point.blend.parts
            curve = query.units.prediction(point.liquidus).to_records()
            rows = [curve[0] | {"label": first.name}, curve[-1] | {"label": second.name}]
            if 0 < point.x < 1:
                rows.insert(0, next(query.units.prediction(point.T).records()) | {"label": "Eutectic"})
            shown |= {"point": point, "first": first, "second": second, "rows": rows}
            shown |= {"range": point.liquid_range(query.T), "diagram": _diagram(query, point)}
    return shown


def file(query: Query, _: str) -> File:
    """The liquidus, with the chance of one liquid at the page's T."""
    point = _eutectic(query)
    chance = {f"probability of one liquid at {query.units.text(query.T, 'K')}": point.probability(query.T).round(4)}
    return results.table_file(
        query.units, {MELTING_POINT.name: point.liquidus}, query.chosen.name, "liquidus", **chance
    )


def _eutectic(query: Query) -> Eutectic:
    """With the parts swapped, so that its fractions are of the second, as on the composition curves."""
    if not (pair := query.chosen.pair):
        raise InputError("A phase diagram is of two parts. Name the second under “Mixed with”.")
    first, second = pair.parts
    return eutectic(second, first, query.chosen.measured.get(MELTING_POINT.name))


def _diagram(query: Query, point: Eutectic) -> Diagram:
    units, curve = query.units, query.units.prediction(point.liquidus)
    percent, T = 100 * point.fractions, float(units.values(query.T, "K"))
    x_label = f"{point.blend.parts[0].name} (mol%)"
    trace = Trace("Liquidus", x_label, percent, curve.value, curve.low, curve.high, curve.status == EXTRAPOLATED)
    measured = np.column_stack([100 * point.points[0], units.values(point.points[1], "K")])
    drawn = chart(labelled("Liquidus", curve.unit), {query.chosen.colour: trace}, measured, size=LARGE, reach=[T])
    x, y = drawn.axes.x, drawn.axes.y
    lowest = float(x(100 * point.x)), float(y(units.values(point.T.value, "K")))
    split = runs(point.two_liquids(np.maximum(point.liquidus.value, query.T)))
    return Diagram(
        drawn,
        level=float(y(T)),
        lowest=lowest if 0 < point.x < 1 else None,
        liquid=[x(100 * np.array(ends)).tolist() for ends in point.liquid_range(query.T).ranges],
        split=[x(percent[run][[0, -1]]).tolist() for run in split],
    )
