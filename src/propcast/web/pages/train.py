"""The Train page: upload, choose, follow or cancel, read the report, keep the model."""

from pathlib import PurePath
from typing import Any

from flask import Blueprint, Response, abort, jsonify, redirect, request, url_for

from propcast.errors import InputError
from propcast.learn.registry import METHODS, available
from propcast.tables.reader import read_table
from propcast.tables.table import Table
from propcast.tables.writer import table_bytes
from propcast.training.leaks import derives_from, is_uncertainty
from propcast.web.forms import Form, Page, address_with, download
from propcast.web.jobs import Job
from propcast.web.uploads import Upload, reading_choice, sent_table, shelf

routes = Blueprint("train", __name__)

JOB_BYTES = 20_000_000  # the room that a report and a model are reckoned to take
# The report has its own styles and pictures inside it, and may do nothing else but offer them for download.
REPORT_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; frame-ancestors 'self'"


@routes.route("/train", methods=["GET", "POST"])
def show() -> Page:
    form = Form()
    if request.method == "POST":
        with form.field("file"):
            upload = _example() if form.text("example") else sent_table()
            return redirect(url_for(".choose", token=shelf().put(upload, len(upload.content))), 303)
    return form.page("train.html")


@routes.route("/train/<token>", methods=["GET", "POST"])
def choose(token: str) -> Page:
    form, upload = Form(), shelf().get(token, Upload)
    shown: dict[str, Any] = {"name": upload.name, "methods": {name: METHODS[name].label for name in available()}}
    with form.field("table"):
        table = read_table(upload.content, name=upload.name, **reading_choice(form))
        columns = {f"#{index + 1}": header.text or f"#{index + 1}" for index, header in enumerate(table.headers)}
        numeric = {key: text for index, (key, text) in enumerate(columns.items()) if table.is_numeric(index)}
        shown |= {"table": table, "columns": columns, "numeric": numeric, "target": _likely_target(table)}
    if request.method == "POST" and not form.errors:
        with form.field("start"):
            job = Job(upload, reading_choice(form), _choices(form), back=address_with(**request.form.to_dict(False)))
            return redirect(url_for(".follow", token=shelf().put(job, JOB_BYTES)), 303)
    return form.page("train_choose.html", **shown)


@routes.get("/training/<token>")
def follow(token: str) -> Page:
    return Form().page("train_follow.html", job=shelf().get(token, Job), token=token)


@routes.get("/training/<token>/progress")
def progress(token: str) -> Response:
    job = shelf().get(token, Job)
    return jsonify(state=job.state, stage=job.stage, done=job.done, total=job.total)


@routes.post("/training/<token>/cancel")
def cancel(token: str) -> Page:
    shelf().get(token, Job).cancel()
    return redirect(url_for(".follow", token=token), 303)


@routes.get("/training/<token>/report")
def report(token: str) -> Response:
    return Response(_finished(token).report, mimetype="text/html", headers={"Content-Security-Policy": REPORT_POLICY})


@routes.get("/training/<token>/model")
def model(token: str) -> Response:
    job = _finished(token)
    return download(job.model, f"{PurePath(job.name).stem}.propcast")


def _finished(token: str) -> Job:
    job = shelf().get(token, Job)
    return job if job.state == "done" else abort(404, f"This training has no result: its state is “{job.state}”.")


def _example() -> Upload:
    from propcast.training.example import example_table

    return Upload("synthetic example.csv", table_bytes(example_table(), ".csv"))


def _likely_target(table: Table) -> str:
    """The last column of numbers that is not about another, such as its uncertainty."""
    for index in filter(table.is_numeric, reversed(range(len(table.headers)))):
        header, earlier = table.headers[index], table.headers[:index]
        if not is_uncertainty(header, earlier) and not any(derives_from(header, other) for other in earlier):
            return f"#{index + 1}"
    return ""


def _choices(form: Form) -> dict[str, Any]:
    target, methods = form.text("target"), form.texts("method")
    if not target or not methods:
        raise InputError("Choose the column to predict, and at least one method.")
    inputs = [column for column in form.texts("input") if column != target]
    return {
        "target": target,
        "methods": methods,
        "inputs": inputs if form.texts("input") else None,
        "material": form.text("material") or None,
        "features": form.text("features") or None,
        "group": form.text("group") or None,
        "log_target": bool(form.text("log_target")),
    }
