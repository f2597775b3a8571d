"""The Table page: predictions for every row of an upload, with the columns' meanings shown and open to correction."""

import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from flask import Blueprint, redirect, request, url_for

from propcast.errors import InputError, ModelFileError
from propcast.fuels import columns as fuel_columns
from propcast.fuels.bases import BASES
from propcast.fuels.report import BASIS_SETTINGS, GROUPS
from propcast.fuels.sheet import CONDITIONS as FUEL_CONDITIONS
from propcast.fuels.table import predict_fuel_table
from propcast.liquids import table as liquid_table
from propcast.liquids.conditions import PARSERS
from propcast.liquids.derived import all_quantities
from propcast.loading import load
from propcast.model_file import LIQUID_KINDS
from propcast.prediction import Prediction
from propcast.tables.columns import Role, check_overrides
from propcast.tables.reader import read_table
from propcast.tables.results import result_table, summary
from propcast.tables.table import Table
from propcast.tables.writer import table_bytes
from propcast.web.corrections import SHOWN_COLUMNS, UNUSED, Corrections
from propcast.web.forms import Form, Page, download
from propcast.web.pages.fuel import basis_choice, table_settings
from propcast.web.preview import preview
from propcast.web.uploads import Upload, reading_choice, sent_file, sent_table, shelf
from propcast.web.wording import for_page

routes = Blueprint("table", __name__)

# The field for each setting that an error can hint at.
FIELDS = {"sheet": "sheet", "decimal": "decimal"}
FIELDS_OF_KIND = {
    "fuel": {name: name for name in (*BASIS_SETTINGS, *FUEL_CONDITIONS)} | {"moisture_included": "included"},
    "liquid": {name: name for name in ("T", "P", "property", "solute")},
}

Answer = tuple[list[Prediction], dict[str, Any]]


@dataclass(frozen=True)
class OwnModel:
    """A user's model, and the name and size of its file."""

    name: str
    size: int
    model: Any


@dataclass(frozen=True)
class Request:
    """An upload, and the user's own model to predict it with, if any."""

    upload: Upload
    own: OwnModel | None


@routes.route("/table", methods=["GET", "POST"])
def show() -> Page:
    """The form. The field `kept` holds the address of an earlier request, whose model stays in use."""
    form, kept = Form(), request.values.get("kept")
    own = shelf().get(kept, Request).own if kept else None
    if request.method == "POST":
        with form.field("model"):
            own = _sent_model() or own
        with form.field("file"):
            upload = sent_table(_roles(_kind(form, own), own))
        size = own.size if own else 0
        if not form.errors:
            token = shelf().put(Request(upload, own), len(upload.content) + size)
            return redirect(url_for(".result", token=token, kind=form.text("kind")), 303)
        kept = shelf().put(Request(Upload("", b""), own), size) if own else None
    return form.page("table.html", own=own, kept=kept)


@routes.get("/table/<token>")
def result(token: str) -> Page:
    form, asked = Form(), shelf().get(token, Request)
    kind, table = _kind(form, asked.own), None
    roles = _roles(kind, asked.own)
    shown: dict[str, Any] = {"name": asked.upload.name, "kind": kind, "own": asked.own, "roles": roles, "token": token}
    with form.field("columns", **FIELDS):
        table = read_table(asked.upload.content, roles=roles, name=asked.upload.name, **reading_choice(form))
    corrections = Corrections.of(form, None if table is None else table.sheet)
    if table is not None:
        shown |= {"table": table, "headers": table.headers[:SHOWN_COLUMNS]}
        corrections.apply(table, form, kind)
        if answer := _answer(table, kind, asked.own, corrections, form):
            if suffix := {"csv": ".csv", "xlsx": ".xlsx"}.get(form.text("download")):
                by = f" by {Path(asked.own.name).stem}" if asked.own else ""
                content = table_bytes(result_table(table, *answer, for_page), suffix)
                return download(content, f"{asked.upload.stem} predicted{by}{suffix}")
            shown |= {"summary": summary(table, answer[0]), "preview": preview(table, *answer)}
    shown |= {"corrections": corrections, "unused": UNUSED}
    properties = {quantity.name: quantity for quantity in all_quantities()}
    own_bases = any(form.text(name) or name in form.errors for name in GROUPS)
    return form.page("table_result.html", properties=properties, own_bases=own_bases, bases=BASES, **shown)


def _kind(form: Form, own: OwnModel | None) -> str:
    if own:
        return "liquid" if own.model.header["kind"] in LIQUID_KINDS else own.model.header["kind"]
    return "fuel" if form.text("kind") == "fuel" else "liquid"


def _roles(kind: str, own: OwnModel | None) -> list[Role]:
    return own.model.roles if own and kind == "table" else fuel_columns.ROLES if kind == "fuel" else liquid_table.ROLES


def _sent_model() -> OwnModel | None:
    file = sent_file("model")
    if file is None:
        return None
    with tempfile.TemporaryDirectory(prefix="propcast-") as folder:
        (path := Path(folder, "model.propcast")).write_bytes(file.content)
        try:
            return OwnModel(file.name, len(file.content), load(path))
        except InputError as error:
            raise ModelFileError(error.cause.replace(str(path), file.name), error.hint) from error


def _answer(table: Table, kind: str, own: OwnModel | None, corrections: Corrections, form: Form) -> Answer | None:
    """The predictions and further columns, unless the form gets an error."""
    conditions, answer = _conditions(form), None
    if not form.errors:
        with form.field("columns", **FIELDS, **FIELDS_OF_KIND.get(kind, {})):
            answer = _predict(table, kind, own.model if own else None, conditions, form)
            check_overrides(table)
            corrections.check_used(table, form)
    return None if form.errors else answer


def _conditions(form: Form) -> dict[str, float]:
    """The temperature and pressure typed for a table that has no column for them."""
    conditions: dict[str, float] = {}
    for name in ("T", "P"):
        with form.field(name):
            values = PARSERS[name](form.text(name)) if form.text(name) else ()
            if len(values) > 1:
                raise InputError("Give one value for all rows, or a column in the table.")
            conditions.update((name, float(value)) for value in values)
    return conditions


def _predict(table: Table, kind: str, model: Any, conditions: dict[str, float], form: Form) -> Answer:
    if kind == "fuel":
        return predict_fuel_table(table, *basis_choice(form), lhv=True, model=model, **table_settings(form))
    if kind == "liquid":
        T, P = conditions.get("T"), conditions.get("P")
        solute = form.text("solute") or None
        return liquid_table.predict_table(table, form.texts("property"), model, T=T, P=P, solute=solute), {}
    return [model.predict(table)], {}
