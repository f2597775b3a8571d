"""The Liquid page: property sheets, curves and exports. The address holds the whole query."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from flask import Blueprint, Response, jsonify, request
from numpy.typing import ArrayLike, NDArray
from rdkit import Chem

from propcast import limits
from propcast.errors import InputError
from propcast.export.formats import FORMATS, export
from propcast.liquids.conditions import refusals
from propcast.liquids.reading.measurements import measurement_roles, read_measurements
from propcast.liquids.sheet import sheet
from propcast.liquids.sources.neighbours import neighbours
from propcast.materials.material import Material, component
from propcast.materials.names.naming import named
from propcast.materials.resolver import resolve, suggest
from propcast.physics.curves import P_AMBIENT, T_ROOM
from propcast.report.palette import COLOURS, colour, labelled
from propcast.report.traces import Trace, heading, traces
from propcast.tables.ranges import parse_pressures, parse_temperatures
from propcast.tables.reader import read_table
from propcast.web.charts import chart
from propcast.web.forms import Form, Page, download
from propcast.web.wording import for_page

routes = Blueprint("liquid", __name__)

EXAMPLES = ("[C4mim][PF6]", "[EMIM][TFSI]", "1-butylpyridinium dicyanamide", "ChCl:urea 1:2", "ethaline")
DEFAULTS = {"T": "298.15 K", "P": "0.101325 MPa", "span": "283:373 K"}
MOST_LIQUIDS = len(COLOURS)
CURVE_POINTS = 31


@dataclass(frozen=True)
class Liquid:
    """What the page shows of one liquid."""

    typed: str
    material: Material
    colour: str
    rows: list[dict[str, Any]]
    curves: dict[str, tuple[str, Trace]]
    similar: list[Material]
    measured: dict[str, Any]
    reading: str


@routes.get("/")
def show() -> Page:
    form = Form()
    names = form.texts("material")
    with form.field("T"):
        T = _one(parse_temperatures(form.text("T", DEFAULTS["T"])), "temperature")
        _check(T)
    with form.field("P"):
        P = _one(parse_pressures(form.text("P", DEFAULTS["P"])), "pressure")
        _check(P=P)
    with form.field("span"):
        span = _span(form.text("span", DEFAULTS["span"]))
        _check(span)
    with form.field("material"):
        limits.check(len(names), MOST_LIQUIDS, "liquids to overlay", "The Table page takes any number.")
    liquids: list[Liquid] = []
    for position, name in enumerate([] if form.errors else names):
        with form.field(f"material-{position}"):
            liquids.append(_liquid(form, position, name, T, P, span))
    for liquid in liquids if form.text("download") else []:
        if liquid.typed == form.text("of", names[0]):
            with form.field("download"):
                file = export(
                    liquid.material, form.text("download"), span if form.text("span") else None, liquid.measured
                )
                return download(file.text.encode(), file.file_name)
    shown = {"liquids": liquids, "charts": _charts(liquids, P), "T": T, "P": P} if liquids else {}
    return form.page("liquid.html", names=names, examples=EXAMPLES, defaults=DEFAULTS, formats=FORMATS, **shown)


@routes.get("/suggestions")
def suggestions() -> Response:
    return jsonify(suggest(request.args.get("prefix", "")[: limits.NAME_CHARACTERS]))


@routes.get("/structure.svg")
def structure() -> Response:
    from rdkit.Chem.Draw import rdMolDraw2D  # here, so that the page works without RDKit's drawing libraries

    drawing = rdMolDraw2D.MolDraw2DSVG(300, 170)
    drawing.drawOptions().clearBackground = False
    drawing.drawOptions().fixedBondLength = 28
    drawing.drawOptions().minFontSize = 12
    drawing.drawOptions().updateAtomPalette(
        {9: (0.0, 0.5, 0.5), 16: (0.6, 0.5, 0.0), 15: (0.8, 0.35, 0.0), 17: (0.0, 0.5, 0.0)}
    )
    rdMolDraw2D.PrepareAndDrawMolecule(drawing, Chem.MolFromSmiles(component(request.args.get("smiles", "")).smiles))
    drawing.FinishDrawing()
    return Response(drawing.GetDrawingText(), mimetype="image/svg+xml", headers={"Cache-Control": "max-age=3600"})


def _one(values: NDArray[np.float64], what: str) -> float:
    if values.size != 1:
        raise InputError(f"Give one {what} for the sheet. The curves' temperatures are under “More”.")
    return float(values[0])


def _span(text: str) -> NDArray[np.float64]:
    ends = parse_temperatures(text)
    if np.ptp(ends) < 1:
        raise InputError("A curve needs two different ends, such as 283:373 or 20C:80C.")
    return np.linspace(ends.min(), ends.max(), CURVE_POINTS)


def _check(T: ArrayLike = T_ROOM, P: float = P_AMBIENT) -> None:
    """Refuse impossible conditions here, so that the message stands beside their own field."""
    for reason in filter(None, refusals(*np.broadcast_arrays(np.ravel(T), P))):
        raise InputError(reason)


def _liquid(form: Form, position: int, name: str, T: float, P: float, span: NDArray[np.float64]) -> Liquid:
    material, temperatures = named(resolve(name)), np.append(T, span)
    predictions, measured, reading = None, {}, ""
    if position == 0 and form.text("measured"):
        with form.field("measured"):
            points, understood = _measurements(form, material)
            predictions, measured, reading = sheet(material, temperatures, P, points), points, understood
    rows, curves = [], {}
    for key, prediction in (predictions or sheet(material, temperatures, P)).items():
        rows.append(prediction.to_records()[0])
        for trace in traces(prediction, slice(1, None)):
            curves[key] = (labelled(heading(key), prediction.unit), trace)
    alike = [named(resolve(other.smiles)) for other in neighbours(material, "viscosity")]
    return Liquid(name, material, colour(position), rows, curves, alike, measured, reading)


def _measurements(form: Form, material: Material) -> tuple[dict[str, Any], str]:
    """The user's points, and how they were read."""
    if form.text("measured_of", material.smiles) != material.smiles:
        raise InputError("These were entered for another liquid, and are not used. Clear them, or press Predict again.")
    table = read_table(form.values["measured"].encode(), roles=measurement_roles(), name="your table")
    return read_measurements(table, material=material), table.describe(for_page)


def _charts(liquids: list[Liquid], P: float) -> list[dict[str, Any]]:
    labels = {key: label for liquid in liquids for key, (label, _) in liquid.curves.items()}
    charts = []
    for key, label in labels.items():
        points = np.zeros((0, 2))
        if own := liquids[0].measured.get(key):
            shown = np.isclose(own.state.P, P, atol=0.5) & (own.materials == liquids[0].material)
            points = np.column_stack([own.state.T, own.value])[shown]
        charts.append(chart(label, {o.colour: o.curves[key][1] for o in liquids if key in o.curves}, points))
    return charts
