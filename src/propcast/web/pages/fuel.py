"""The Fuel page: heating values and combustion figures of a fuel or a blend, beside the classic formulas."""

from typing import Any

from flask import Blueprint, Response, jsonify, request, url_for

from propcast.errors import InputError
from propcast.fuels.bases import BASES
from propcast.fuels.estimator import shipped_estimator
from propcast.fuels.firing import FIGURES
from propcast.fuels.parts import MEASURED, PARTS
from propcast.fuels.report import BASIS_SETTINGS, GROUPS
from propcast.fuels.sheet import CONDITIONS, FuelSheet, blend, fuel_sheet
from propcast.web.forms import Form, Page

routes = Blueprint("fuel", __name__)

MOST_FUELS = 8
SUGGESTED = 12
# The fields of one fuel, and the argument of `hhv` that each gives. Those of a blend's second fuel end in -2.
FUEL_FIELDS = {name: name for name in ("fuel", "share", *PARTS, *MEASURED, *BASIS_SETTINGS)}
FUEL_FIELDS["included"] = "moisture_included"

# Made-up analyses, typical of each kind of fuel.
EXAMPLES: dict[str, dict[str, Any]] = {
    "Wheat straw": {"fuel": "wheat straw", "moisture": 12, "ash": 7},
    "Dry wood": {"C": 49.4, "H": 6.0, "N": 0.3, "ash": 1.5},
    "Net from a measured gross value": {"HHV": 18.2, "H": 5.5, "moisture": 8, "basis": "ar"},
    "Coal, with flue gas": {"C": 72.0, "H": 4.6, "N": 1.4, "S": 0.9, "ash": 12.0, "excess_air": 20},
    "Co-firing": {"fuel": "lignite", "moisture": 35, "share": 80}
    | {"fuel-2": "wood pellets", "moisture-2": 8, "share-2": 20},
}


@routes.get("/fuel")
def show() -> Page:
    form, sheet = Form(), None
    slots = [_suffix(place) for place in range(MOST_FUELS)]
    filled = [suffix for suffix in slots if any(form.text(name + suffix) for name in FUEL_FIELDS)]
    shown = filled or slots[:1]
    if form.text("add"):
        shown = sorted({*shown, next((suffix for suffix in slots if suffix not in shown), "")})
    elif form.values:
        try:
            sheet = _sheet(form, shown)
        except InputError as error:
            form.errors[_field_for(error, shown)] = error.remark
    return form.page(
        "fuel.html",
        sheet=sheet,
        suffixes=shown,
        without={suffix: _address(form, [other for other in shown if other != suffix]) for suffix in shown},
        can_add=len(shown) < MOST_FUELS,
        parts=PARTS,
        bases=BASES,
        figures=FIGURES,
        examples=EXAMPLES,
    )


@routes.get("/fuel/names")
def names() -> Response:
    """The names and synonyms that hold what has been typed so far."""
    typed = request.args.get("prefix", "").strip().lower()
    known = (text for fuel in shipped_estimator().names.fuels for text in (fuel.name, *fuel.synonyms))
    return jsonify(sorted((text for text in known if typed in text.lower()), key=len)[:SUGGESTED])


def basis_choice(form: Form) -> tuple[str | None, bool | None]:
    """The basis, and whether H and O include the moisture. None leaves either to the analysis's sum."""
    return form.text("basis") or None, {"yes": True, "no": False}.get(form.text("included"))


def table_settings(form: Form) -> dict[str, Any]:
    """The further arguments of `predict_fuel_table`, from the fields of the macros `own_bases` and `conditions`."""
    return {name: form.text(name) or None for name in (*GROUPS, *CONDITIONS)}


def _suffix(place: int) -> str:
    return f"-{place + 1}" if place else ""


def _sheet(form: Form, suffixes: list[str]) -> FuelSheet:
    fuels = [{argument: form.text(name + suffix) for name, argument in FUEL_FIELDS.items()} for suffix in suffixes]
    conditions = {name: form.text(name) or None for name in CONDITIONS}
    if len(fuels) > 1:
        in_percent = [fuel | {"share": fuel["share"] and fuel["share"].rstrip("%") + "%"} for fuel in fuels]
        return blend(in_percent, form.text("by", "mass"), **conditions)
    return fuel_sheet(fuels[0] | conditions | {"share": None})


def _field_for(error: InputError, suffixes: list[str]) -> str:
    """The field that a single fuel's error hints at, or else the analysis as a whole."""
    setting = error.hint.setting if error.hint and len(suffixes) == 1 else ""
    return setting + suffixes[0] if setting in BASIS_SETTINGS else "analysis"


def _address(form: Form, suffixes: list[str]) -> str:
    """The page's address with only these fuels, numbered anew."""
    fields = {name: form.text(name) for name in ("by", *CONDITIONS)}
    for place, suffix in enumerate(suffixes):
        fields |= {name + _suffix(place): form.text(name + suffix) for name in FUEL_FIELDS}
    return url_for(".show", **{name: text for name, text in fields.items() if text})  # type: ignore[arg-type]
