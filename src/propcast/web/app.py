"""The Flask application: its pages, its guards and its answers to errors."""

import math
import re

from flask import Flask, Response, jsonify, render_template, request
from markupsafe import Markup
from werkzeug.exceptions import HTTPException, RequestEntityTooLarge

from propcast.errors import InputError
from propcast.liquids.sources.lookup import describe
from propcast.report.palette import labelled
from propcast.report.rounding import number
from propcast.report.traces import heading
from propcast.version import __version__
from propcast.web import api, guard
from propcast.web.forms import address_with
from propcast.web.pages import fuel, liquid, screen, table, train
from propcast.web.units import UNITS, figure
from propcast.web.uploads import UPLOAD_BYTES, Shelf
from propcast.web.wording import for_json, for_page


def create_app() -> Flask:
    """A fresh application, with nothing uploaded."""
    app = Flask(__name__)
    app.config.update(MAX_CONTENT_LENGTH=UPLOAD_BYTES, MAX_FORM_MEMORY_SIZE=UPLOAD_BYTES)
    app.json.sort_keys = False  # type: ignore[attr-defined]
    app.extensions["shelf"] = Shelf()
    app.jinja_env.filters.update(number=number, heading=heading, labelled=labelled, cell=_cell, for_page=for_page)
    app.jinja_env.filters.update(figure=figure, describe=describe, breakable=_breakable, shortened=_shortened)
    app.jinja_env.globals.update(unit_systems=UNITS)
    app.jinja_env.globals.update(version=__version__, address_with=address_with, upload_megabytes=UPLOAD_BYTES // 10**6)
    app.before_request(guard.refuse_foreign)
    app.after_request(guard.add_headers)
    app.register_error_handler(HTTPException, _explain)
    app.register_error_handler(InputError, _explain)
    for module in (liquid, fuel, table, screen, train, api):
        app.register_blueprint(module.routes)
    return app


def _cell(value: object) -> str:
    if isinstance(value, float):
        return "" if math.isnan(value) else f"{value:.6g}"
    return "" if value is None else str(value)


def _breakable(name: str) -> Markup:
    """A name that may break between its ions, and after a colon or a bracket, not inside a word."""
    return Markup("<wbr>").join(re.split(r"(?<=\])(?=\[)|(?<=\))(?=[a-z]{4})|(?<=:)(?=\D)", name))


def _shortened(label: str, room: int) -> str:
    """A long label loses its middle, since its end holds the unit."""
    return label if len(label) <= room else f"{label[: room // 2]}…{label[1 - room // 2 :]}"


def _explain(error: HTTPException | InputError) -> tuple[Response | str, int]:
    is_json = request.path.startswith("/api/")
    if isinstance(error, HTTPException):
        status, message = error.code or 500, error.description
    else:
        status, message = 400, for_json(error) if is_json else for_page(error)
    if isinstance(error, RequestEntityTooLarge):
        message = f"The page takes up to {UPLOAD_BYTES // 10**6} MB. For a larger table, use the propcast command."
    if is_json:
        return jsonify(error=message), status
    return render_template("error.html", message=message), status
