"""The Liquid page: one form, and views of its liquids that are each computed only when they are asked for."""

from typing import Any, NamedTuple

from flask import Blueprint, Response, jsonify, request

from propcast import limits
from propcast.materials.blend import Blend
from propcast.materials.resolver import suggest
from propcast.web.forms import Form, Page, download
from propcast.web.liquid import composition, phases, sheet, solutes, sources
from propcast.web.liquid.names import SHARE_UNITS
from propcast.web.liquid.query import DEFAULTS, MOST_LIQUIDS, VIEW_FIELDS, read_query
from propcast.web.structures import structure_svg

routes = Blueprint("liquid", __name__)

EXAMPLES = (
    *("[C4mim][PF6]", "1-butylpyridinium dicyanamide", "ChCl:urea 1:2"),
    *("[EMIM][OAc] + 10 wt% water", "thymol + menthol"),
)


class View(NamedTuple):
    """A tab. Its module has `show(query)`, which gives what the template needs, and `file(query, kind)`."""

    label: str
    module: Any


VIEWS = {
    "sheet": View("Sheet", sheet),
    "composition": View("Composition", composition),
    "phases": View("Phases", phases),
    "solutes": View("Solutes", solutes),
    "sources": View("Sources", sources),
}


@routes.get("/")
def show() -> Page:
    form = Form()
    query = read_query(form, request.path)
    # A mixture without amounts has no sheet, and shows its composition curves in its place.
    is_open = query.liquids and all(isinstance(liquid.subject, Blend) for liquid in query.liquids)
    views = {name: view for name, view in VIEWS.items() if not (is_open and view.module is sheet)}
    view, shown = form.choice("view", views), {}
    if query.liquids and (kind := form.text("download")):
        with form.field("download", T="span", P="P", w="shares" if view == "composition" else "share"):
            return download(*VIEWS[view].module.file(query, kind))
    if query.liquids:
        shown = VIEWS[view].module.show(query)
    shown |= {"query": query, "address": query.address, "units": query.units, "view": view, "views": views}
    template = f"liquid/{view if query.liquids else 'base'}.html"
    constants = {"examples": EXAMPLES, "defaults": DEFAULTS, "share_units": SHARE_UNITS, "most": MOST_LIQUIDS}
    return form.page(template, typed=form.texts("material"), view_fields=VIEW_FIELDS, **constants, **shown)


@routes.get("/suggestions")
def suggestions() -> Response:
    return jsonify(suggest(request.args.get("prefix", "")[: limits.NAME_CHARACTERS]))


@routes.get("/structure.svg")
def structure() -> Response:
    drawing = structure_svg(request.args.get("smiles", ""))
    return Response(drawing, mimetype="image/svg+xml", headers={"Cache-Control": "max-age=3600"})
