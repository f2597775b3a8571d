"""The Table page: predictions for every row of an upload, with the columns' meanings shown and open to correction."""

import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from flask import Blueprint, redirect, request, url_for

from propcast.errors import InputError, ModelFileError
from propcast.fuels import columns as fuel_columns
from propcast.fuels.bases import BASES
from propcast.fuels.table import predict_fuel_table
from propcast.liquids import table as liquid_table
from propcast.loading import load
from propcast.prediction import Prediction
from propcast.properties import PROPERTIES
from propcast.tables.columns import check_overrides
from propcast.tables.reader import read_table
from propcast.tables.results import result_table, summary
from propcast.tables.table import Table
from propcast.tables.writer import table_bytes
from propcast.web.forms import Form, Page, download
from propcast.web.pages.fuel import basis_choice
from propcast.web.uploads import Upload, reading_choice, sent_file, sent_table, shelf

routes = Blueprint("table", __name__)

ROLES = {"liquid": liquid_table.ROLES, "fuel": fuel_columns.ROLES}
SHOWN_ROWS, SHOWN_COLUMNS = 20, 100
UNUSED = "-"


@dataclass(frozen=True)
class Request:
    """An upload, and the user's own model to predict it with, if any."""

    upload: Upload
    model: Any


@routes.route("/table", methods=["GET", "POST"])
def show() -> Page:
    form = Form()
    if request.method == "POST":
        with form.field("file"):
            upload = sent_table()
        with form.field("model"):
            model, size = _sent_model()
        if not form.errors:
            token = shelf().put(Request(upload, model), len(upload.content) + size)
            return redirect(url_for(".result", token=token, kind=form.text("kind")), 303)
    return form.page("table.html")


@routes.get("/table/<token>")
def result(token: str) -> Page:
    form, asked = Form(), shelf().get(token, Request)
    kind = asked.model.header["kind"] if asked.model else "fuel" if form.text("kind") == "fuel" else "liquid"
    roles = ROLES.get(kind) or asked.model.roles
    shown: dict[str, Any] = {"name": asked.upload.name, "kind": kind, "model": asked.model, "roles": roles}
    with form.field("columns"):
        table = read_table(asked.upload.content, roles=roles, name=asked.upload.name, **reading_choice(form))
        shown |= {"table": table, "headers": table.headers[:SHOWN_COLUMNS]}
        _correct(table, form)
        predictions, extra = _predict(table, kind, asked.model, form)
        check_overrides(table)
        frame = result_table(table, predictions, extra)
        if suffix := {"csv": ".csv", "xlsx": ".xlsx"}.get(form.text("download")):
            return download(table_bytes(frame, suffix), f"{asked.upload.stem} predicted{suffix}")
        shown |= {"summary": summary(table, predictions), "preview": frame.head(SHOWN_ROWS)}
    return form.page("table_result.html", properties=PROPERTIES, bases=BASES, unused=UNUSED, **shown)


def _sent_model() -> tuple[Any, int]:
    file = sent_file("model")
    if file is None:
        return None, 0
    with tempfile.TemporaryDirectory(prefix="propcast-") as folder:
        (path := Path(folder, "model.propcast")).write_bytes(file.content)
        try:
            return load(path), len(file.content)
        except InputError as error:
            raise ModelFileError(str(error).replace(str(path), file.name)) from error


def _correct(table: Table, form: Form) -> None:
    """Apply the meanings and units that the user gave to columns."""
    for index in range(min(len(table.headers), SHOWN_COLUMNS)):
        role, unit = form.text(f"role-{index}"), form.text(f"unit-{index}")
        if role == UNUSED:
            table.ignore(f"#{index + 1}")
        elif role in table.overrides:
            raise InputError(f"Two columns are chosen as {role}. Choose one.")
        elif role:
            table.overrides[role] = f"#{index + 1}"
        if unit and role != UNUSED:
            table.headers[index] = table.locate(f"#{index + 1} ({unit})")[1]


def _predict(table: Table, kind: str, model: Any, form: Form) -> tuple[list[Prediction], dict[str, Any]]:
    if kind == "fuel":
        return predict_fuel_table(table, *basis_choice(form), lhv=True, model=model)
    if kind == "liquid":
        return liquid_table.predict_table(table, form.texts("property"), model), {}
    return [model.predict(table)], {}
