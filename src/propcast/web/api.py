"""The JSON endpoints. They answer with the records that the commands print with --json."""

import math
from itertools import groupby
from typing import Any

import numpy as np
from flask import Blueprint, Response, jsonify, render_template, request

from propcast import limits
from propcast.arrays import Floats
from propcast.errors import InputError
from propcast.fuels.sheet import blend, fuel_sheet
from propcast.liquids.conditions import PARSERS
from propcast.liquids.dilution import dilute
from propcast.liquids.phases.diagram import eutectic
from propcast.liquids.predict import predict
from propcast.liquids.sheet import sheet
from propcast.liquids.sources.lookup import bibtex, find_sources
from propcast.liquids.sources.neighbours import neighbours
from propcast.materials.blend import MEASURES, mixture
from propcast.materials.resolver import resolve_parts
from propcast.physics.curves import P_AMBIENT, T_ROOM
from propcast.prediction import json_text

routes = Blueprint("api", __name__)

METHODS = ["GET", "POST"]
MOST_ISOTHERMS = 1_000  # of a phase diagram, each of which tests every ratio for two liquids

Query = dict[str, Any]


@routes.get("/api")
def about() -> str:
    return render_template("api.html")


@routes.route("/api/predict", methods=METHODS)
def liquid() -> Response:
    query = _query("material", "property", "T", "P", "x", "w", "solute", "measured")
    materials, name, measured = _texts(query, "material"), _one_text(query, "property"), _measured(query)
    if measured and "value" in measured and not name:
        raise InputError('Give a "property" with "measured", or key the points by their property.')
    measures = [measure for measure in MEASURES if query.get(measure) is not None]
    if measures[1:]:
        raise InputError('Give either "x" or "w".')
    axes = [_numbers(query, "P", P_AMBIENT), _numbers(query, "T", T_ROOM), *(_numbers(query, m) for m in measures)]
    count = len(materials) * math.prod(map(len, axes))
    limits.check(count, limits.RANGE_POINTS, "points in one request", "Send several.")
    P, T, *shares = (axis.ravel() for axis in np.meshgrid(*axes, indexing="ij"))
    solute = _one_text(query, "solute")
    if measured and materials[1:]:
        raise InputError("Measurements belong to one material. Ask for each material apart, with its own.")
    if name and not shares:
        predictions = [predict(np.array(materials, dtype=object)[:, None], name, T, P, measured, solute=solute)]
    else:
        liquids = [mixture(resolve_parts(text)).along(*measures, *shares) if shares else text for text in materials]
        sheets = [sheet(each, T, P, measured, properties=[name] if name else (), solute=solute) for each in liquids]
        predictions = [prediction for found in sheets for prediction in found.values()]
    return Response(json_text(predictions), mimetype="application/json")


@routes.route("/api/sources", methods=METHODS)
def sources() -> Response:
    query = _query("material", "property", "solute")
    material, name, solute = _required(query, "material"), _one_text(query, "property"), _one_text(query, "solute")
    papers = find_sources(material, name, solute)
    return jsonify(
        sources=[paper._asdict() for paper in papers],
        bibtex=bibtex([paper for paper in papers if paper.used]),
        neighbours=[other._asdict() for other in neighbours(material, name, solute)] if name else [],
    )


@routes.route("/api/dilute", methods=METHODS)
def dilution() -> Response:
    query = _query("material", "conditions", "solvent", "measured")
    solvent = _one_text(query, "solvent") or "water"
    return jsonify(
        dilute(_required(query, "material"), _texts(query, "conditions"), solvent, _measured(query)).to_dict()
    )


@routes.route("/api/eutectic", methods=METHODS)
def phases() -> Response:
    query = _query("first", "second", "T", "measured")
    limits.check(len(T := _numbers(query, "T", T_ROOM)), MOST_ISOTHERMS, "temperatures", "Send several requests.")
    point = eutectic(_required(query, "first"), _required(query, "second"), _measured(query))
    return jsonify(point.to_dict(T.tolist()))


@routes.route("/api/hhv", methods=METHODS)
def fuel() -> Response:
    query = _query()
    if "parts" in query:
        parts = query.pop("parts")
        if not isinstance(parts, list) or not all(isinstance(part, dict) for part in parts):
            raise InputError('Give "parts" as a list of objects, such as [{"fuel": "lignite", "share": 80}, …].')
        return jsonify(blend(list(map(_as_typed, parts)), **_as_typed(query)).to_dict())
    analysis = _as_typed(query)
    basis, included = analysis.pop("basis", None), analysis.pop("moisture_included", "").lower()
    if included not in ("", "true", "false"):
        raise InputError('Give "moisture_included" as true or false, or leave it out.')
    return jsonify(fuel_sheet(analysis, basis or None, included == "true" if included else None).to_dict())


def _query(*fields: str) -> Query:
    """The fields of the address and of a posted object. A misspelt one would get the answer for a default."""
    query: Query = {name: texts if texts[1:] else texts[0] for name, texts in request.args.lists()}
    if request.method == "POST":
        posted = _posted()
        for name in query.keys() & posted.keys():
            raise InputError(f"The field {name[:40]!r} is both in the address and in the posted object. Give it once.")
        query |= posted
    for name in query.keys() - set(fields or query):
        raise InputError(f"There is no field {name[:40]!r}. The fields are {', '.join(fields)}.")
    return query


def _posted() -> Query:
    try:
        posted = request.get_json(force=True, silent=True) if request.get_data() else {}
    except RecursionError:
        posted = None
    if not isinstance(posted, dict):
        raise InputError('Send one JSON object, such as {"material": "[C4mim][PF6]", "T": 298.15}.')
    return posted


def _texts(query: Query, field: str) -> list[str]:
    texts: list[Any] = query[field] if isinstance(query.get(field), list) else [query.get(field)]
    if not texts or not all(isinstance(text, str) for text in texts):
        raise InputError(f'Give "{field}": a text, or a list of them.')
    return texts


def _one_text(query: Query, field: str) -> str | None:
    if not isinstance(query.get(field), str | None):
        raise InputError(f'Give "{field}" as one text.')
    return query.get(field) or None


def _required(query: Query, field: str) -> str:
    if not (text := _one_text(query, field)):
        raise InputError(f'Give "{field}": a name or a SMILES.')
    return text


def _measured(query: Query) -> Query | None:
    if not isinstance(query.get("measured"), dict | None):  # the library takes a text for a path
        raise InputError('Give "measured" as an object such as {"T": [298.15], "value": [84.0]}.')
    return query.get("measured")


def _numbers(query: Query, field: str, default: float | None = None) -> Floats:
    """A number is in the field's own unit. A text is read as on the command line, and its unit holds for it alone."""
    value = query.get(field, default)
    entries, found, count = value if isinstance(value, list) and value else [value], [], 0
    for is_text, group in groupby(entries, lambda entry: not isinstance(entry, int | float)):
        texts = list(map(_text, group))
        for text in texts if is_text else ["; ".join(texts)]:
            found.append(PARSERS[field](text))
            limits.check(count := count + len(found[-1]), limits.RANGE_POINTS, f'values of "{field}"', "Send several.")
    return np.concatenate(found)


def _as_typed(query: Query) -> dict[str, Any]:
    return {name: _text(value) for name, value in query.items() if value is not None}


def _text(value: Any) -> str:
    """A JSON value as the command line would take it, so that both get the same checks."""
    return "; ".join(map(str, value)) if isinstance(value, list) else "" if value is None else str(value)
