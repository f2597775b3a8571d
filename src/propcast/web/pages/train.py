"""The Train page: upload, choose, follow or cancel, read the report, keep the model."""

import secrets
from pathlib import PurePath
from typing import Any

from flask import Blueprint, Response, abort, current_app, g, jsonify, redirect, render_template, request, url_for

from propcast.errors import InputError
from propcast.tables.writer import table_bytes
from propcast.web.forms import Form, Page, address_with, download
from propcast.web.jobs import Job, Trainings
from propcast.web.training_form import TrainingForm
from propcast.web.uploads import Upload, reading_choice, sent_table, shelf

routes = Blueprint("train", __name__)

JOB_BYTES = 20_000_000  # the room that a report and a model are reckoned to take
BROWSER = "propcast-trainings"  # the cookie that tells whose list of trainings to show
# The report has its own styles and pictures inside it, and may do nothing else but offer them for download.
REPORT_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; frame-ancestors 'self'"


@routes.record_once
def _prepare(state: Any) -> None:
    state.app.extensions["trainings"] = Trainings()


@routes.before_request
def _know_browser() -> None:
    g.browser = request.cookies.get(BROWSER) or secrets.token_urlsafe(16)


@routes.after_request
def _mark_browser(response: Response) -> Response:
    if BROWSER not in request.cookies and "browser" in g:
        response.set_cookie(BROWSER, g.browser, httponly=True, samesite="Lax")
    return response


@routes.context_processor
def _listed() -> dict[str, Any]:
    return {"trainings": current_app.extensions["trainings"].of(g.get("browser", ""))}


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
    offer = TrainingForm(form, upload)
    if request.method == "POST" and not form.errors:
        with form.field("start"):
            if not form.texts("method"):
                raise InputError("Tick at least one method.")
            asked, back = (upload, reading_choice(form), offer.choices()), address_with(**request.form.to_dict(False))
            trainings: Trainings = current_app.extensions["trainings"]
            started = trainings.start(g.browser, lambda job: shelf().put(job, JOB_BYTES), asked, back)
            return redirect(url_for(".follow", token=started), 303)
    refused = "table" in form.errors or request.method == "POST"  # choices that are still being made are no error
    return render_template("train_choose.html", form=form, name=upload.name, offer=offer), 400 if refused else 200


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
    return Response(_file(token, "report"), mimetype="text/html", headers={"Content-Security-Policy": REPORT_POLICY})


@routes.get("/training/<token>/model")
def model(token: str) -> Response:
    return download(_file(token, "model"), f"{PurePath(shelf().get(token, Job).name).stem}.propcast")


@routes.get("/training/<token>/paper")
def paper(token: str) -> Response:
    return download(_file(token, "paper"), "paper.zip")


def _file(token: str, name: str) -> bytes:
    job = shelf().get(token, Job)
    return job.files.get(name) or abort(404, f"This training has no such result: its state is “{job.state}”.")


def _example() -> Upload:
    from propcast.training.example import example_table

    return Upload("synthetic example.csv", table_bytes(example_table(), ".csv"))
