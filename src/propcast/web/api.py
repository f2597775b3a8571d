"""The JSON endpoints. They answer with the records that `propcast predict --json` prints."""

from typing import Any

import numpy as np
from flask import Blueprint, Response, jsonify, render_template, request

from propcast import limits
from propcast.errors import InputError
from propcast.fuels.sheet import fuel_sheet
from propcast.liquids.predict import predict
from propcast.liquids.sheet import sheet
from propcast.physics.curves import P_AMBIENT
from propcast.prediction import json_text
from propcast.tables.ranges import parse_pressures, parse_temperatures

routes = Blueprint("api", __name__)

LIQUID_FIELDS = ("material", "property", "T", "P", "measured")


@routes.get("/api")
def about() -> str:
    return render_template("api.html")


@routes.route("/api/predict", methods=["GET", "POST"])
def liquid() -> Response:
    query = _query()
    for field in query.keys() - set(LIQUID_FIELDS):  # a misspelt field would otherwise get the answer for a default
        raise InputError(f"There is no field {field[:40]!r}. The fields are {', '.join(LIQUID_FIELDS)}.")
    material, name, measured = query.get("material"), query.get("property"), query.get("measured")
    materials: list[Any] = material if isinstance(material, list) else [material]
    if not materials or not all(isinstance(text, str) for text in materials):
        raise InputError('Give "material": a name or a SMILES, or a list of them.')
    if measured is not None and not (isinstance(measured, dict) and name):  # the library takes a text for a path
        raise InputError('Give "measured" as an object such as {"T": [298.15], "value": [84.0]}, with a "property".')
    T, P = parse_temperatures(_text(query.get("T", 298.15))), parse_pressures(_text(query.get("P", P_AMBIENT)))
    limits.check(len(materials) * T.size * P.size, limits.RANGE_POINTS, "points in one request", "Send several.")
    T, P = np.tile(T, P.size), np.repeat(P, T.size)
    if name:
        predictions = [predict(np.array(materials, dtype=object)[:, None], name, T, P, measured)]
    else:
        predictions = [prediction for text in materials for prediction in sheet(text, T, P).values()]
    return Response(json_text(predictions), mimetype="application/json")


@routes.route("/api/hhv", methods=["GET", "POST"])
def fuel() -> Response:
    query = _query()
    basis, included = query.pop("basis", None), _text(query.pop("moisture_included", "")).lower()
    if included not in ("", "true", "false"):
        raise InputError('Give "moisture_included" as true or false, or leave it out.')
    analysis = {part: _text(content) for part, content in query.items()}
    return jsonify(fuel_sheet(analysis, _text(basis) or None, included == "true" if included else None).to_dict())


def _query() -> dict[str, Any]:
    if request.method != "POST":
        return {name: texts if texts[1:] else texts[0] for name, texts in request.args.lists()}
    try:
        query = request.get_json(force=True, silent=True)
    except RecursionError:
        query = None
    if not isinstance(query, dict):
        raise InputError('Send one JSON object, such as {"material": "[C4mim][PF6]", "T": 298.15}.')
    return query


def _text(value: Any) -> str:
    """A JSON value as the command line would take it, so that both get the same checks."""
    return "; ".join(map(str, value)) if isinstance(value, list) else "" if value is None else str(value)
