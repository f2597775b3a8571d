"""The Screen page: conditions in, a ranking out."""

from itertools import zip_longest
from typing import Any, NamedTuple

from flask import Blueprint

from propcast.liquids.screening.candidates import element_symbols
from propcast.liquids.screening.requirements import parse_requirement
from propcast.liquids.screening.screen import screen
from propcast.properties import PROPERTIES
from propcast.tables.writer import table_bytes
from propcast.web.forms import Form, Page, download

routes = Blueprint("screen", __name__)

CANDIDATES = {"il": ("cations", "anions"), "des": ("acceptors", "donors", "ratios")}
SHOWN, DOWNLOADED = 100, 10_000


class Row(NamedTuple):
    """One condition, as typed."""

    property: str
    relation: str = "<"
    bound: str = ""
    at: str = ""

    def __str__(self) -> str:
        return f"{self.property}{self.relation or '<'}{self.bound}" + (f"@{self.at}" if self.at else "")


@routes.get("/screen")
def show() -> Page:
    form, shown = Form(), {}
    rows, without = _rows(form), form.text("without").replace(",", " ").split()
    if form.values and not rows:
        form.errors["bound-0"] = "Give a limit for at least one property."
    for position, row in enumerate(rows):
        with form.field(f"bound-{position}"):
            parse_requirement(str(row))
    with form.field("without"):
        element_symbols(without)
    if rows and not form.errors:
        with form.field("candidates"):
            top = DOWNLOADED if form.text("download") else SHOWN
            ranking = screen(list(map(str, rows)), without=without, top=top, **_candidates(form))
            if form.text("download"):
                return download(table_bytes(ranking, ".csv"), "screen.csv")
            labels = [name.removesuffix("_pred") for name in ranking if name.endswith("_pred")]
            shown = {"ranking": ranking.to_dict("records"), "labels": labels, "downloaded": DOWNLOADED}
    asked = {row.property for row in rows}
    spare = [Row(name) for name in PROPERTIES if name not in asked][: 1 if rows else 3] or [Row("viscosity")]
    own_lists = any(form.text(name) for names in CANDIDATES.values() for name in names)
    return form.page("screen.html", rows=rows + spare, own_lists=own_lists, properties=PROPERTIES, **shown)


def _rows(form: Form) -> list[Row]:
    typed = zip_longest(*map(form.values.getlist, Row._fields), fillvalue="")
    return [row for row in (Row(*map(str.strip, texts)) for texts in typed) if row.bound]


def _candidates(form: Form) -> dict[str, Any]:
    kind = "des" if form.text("kind") == "des" else "il"
    return {"kind": kind} | {name: form.lines(name) or None for name in CANDIDATES[kind]}
