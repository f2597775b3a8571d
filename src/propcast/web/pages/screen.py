"""The Screen page: conditions in, a ranking out, as a table or as a plot."""

from typing import Any

from flask import Blueprint, request

from propcast.properties import DENSITY, PROPERTIES, VISCOSITY
from propcast.report.traces import heading
from propcast.tables.writer import table_bytes
from propcast.web.forms import Form, Page, download
from propcast.web.screen.plot import plot
from propcast.web.screen.query import CANDIDATES, Query, Row, options, read_query
from propcast.web.screen.ranking import Ranking, further_properties, ranking

routes = Blueprint("screen", __name__)

SHOWN, DOWNLOADED = 100, 10_000
FEWEST_ROWS = 3


@routes.get("/screen")
def show() -> Page:
    form, shown = Form(), {}
    query = read_query(form, request.path)
    if query.rows and not form.errors:
        with form.field("candidates"):
            whole = form.text("download") == "all"
            found = ranking(query, DOWNLOADED if whole else SHOWN, _hides_ratios(query) and not whole, _axes(query))
            if form.text("download"):
                return download(table_bytes(found.table, ".csv"), "screen.csv")
            shown = _shown(query, found)
    asked = {row.property for row in query.rows}
    spare = [Row(name) for name in PROPERTIES if name not in asked] or [Row(VISCOSITY.name)]
    return form.page(
        "screen.html",
        rows=query.rows + spare[: max(1, FEWEST_ROWS - len(query.rows))],
        own_lists=any(form.text(name) for names in CANDIDATES.values() for name in names),
        properties=options(),
        address=query.address,
        **shown,
    )


def _hides_ratios(query: Query) -> bool:
    """Whether each mixture is shown at its best ratio alone, as it is unless the user has listed some."""
    return "ratios" in query.arguments and not query.arguments["ratios"]


def _axes(query: Query) -> tuple[str, ...]:
    """The properties that the plot may need beyond the conditions' own. One condition alone needs a second axis."""
    if query.form.text("view") != "plot":
        return ()
    asked = {row.property for row in query.rows}
    second = [name for name in (DENSITY.name, VISCOSITY.name) if name not in asked][: len(asked) == 1]
    across, up = query.form.text("across"), query.form.text("up")
    return (across, up) if up in options() else (across, *second)


def _shown(query: Query, found: Ranking) -> dict[str, Any]:
    hits = found.hits()
    shown = {"ranking": found, "hits": hits, "more": DOWNLOADED if len(hits) == SHOWN or _hides_ratios(query) else 0}
    if query.form.text("view") == "plot":
        labels = list(found.columns)
        across = query.form.choice("across", labels)
        up = query.form.choice("up", sorted(labels, key=lambda label: label == across))
        axes = {label: " ".join([column.title, column.state]) for label, column in found.columns.items()}
        axes |= {name: heading(name) for name in further_properties(found.columns)}
        shown |= {"plot": plot(hits, found.columns[across], found.columns[up]), "axes": {"across": across, "up": up}}
        shown |= {"axis_options": axes}
    return shown
