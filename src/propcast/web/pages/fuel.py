"""The Fuel page: heating values from one analysis, beside the classic formulas."""

from flask import Blueprint

from propcast.fuels.analysis import PARTS
from propcast.fuels.bases import BASES
from propcast.fuels.sheet import fuel_sheet
from propcast.web.forms import Form, Page

routes = Blueprint("fuel", __name__)

# Made-up analyses, typical of each kind of fuel.
EXAMPLES = {
    "Dry wood": {"C": 49.4, "H": 6.0, "N": 0.3, "ash": 1.5},
    "Wet wood chips": {"C": 34.6, "H": 4.2, "ash": 1.0, "moisture": 30, "basis": "ar"},
    "Coal": {"C": 72.0, "H": 4.6, "N": 1.4, "S": 0.9, "ash": 12.0},
    "Straw, proximate analysis only": {"VM": 76.0, "FC": 17.5, "ash": 6.5},
}


@routes.get("/fuel")
def show() -> Page:
    form, sheet = Form(), None
    if form.values:
        with form.field("analysis"):
            sheet = fuel_sheet({part: form.text(part) for part in PARTS}, *basis_choice(form))
    return form.page("fuel.html", sheet=sheet, parts=PARTS, bases=BASES, examples=EXAMPLES)


def basis_choice(form: Form) -> tuple[str | None, bool | None]:
    """The basis, and whether H and O include the moisture. None leaves either to the analysis's sum."""
    return form.text("basis") or None, {"yes": True, "no": False}.get(form.text("included"))
