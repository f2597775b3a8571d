import pytest
from hypothesis import given
from hypothesis import strategies as st

from propcast.fuels.bases import BASES, UNSTATED
from propcast.fuels.headers import meaning
from propcast.fuels.parts import PARTS
from propcast.tables.headers import parse_header

HEADERS = {
    ("C", None): ["C", "%C", "Carbon (%)", "C / wt%", "carbon_pct", "Total carbon", "C (ASTM D5373)"],
    ("C", "dry"): ["C (db)", "C_dry", "Carbon, dry basis", "C (wt% d.b.)", "C (% dry weight)", "Dry carbon"],
    ("C", "ar"): ["Car", "C % ar", "C (as received)", "Carbon as-received", "C (wet basis)"],
    ("C", "daf"): ["Cdaf", "C (wt% daf)", "C, dry ash-free", "C (d.a.f.)"],
    ("O", None): ["O*", "O (by diff.)", "O_diff"],
    ("S", "ad"): ["St,ad", "Sulphur (air dried)", "TS (adb)"],
    ("ash", None): ["Ash content", "Ash (815 °C)"],
    ("ash", "dry"): ["Ad", "Asche (wf)"],
    ("FC", "ad"): ["Fcad", "Fixed carbon (adb)"],
    ("moisture", None): ["Moisture (%)", "MC", "TS (%)", "Water content", "H2O", "Moisture (105 °C)", "Feed moisture"],
    ("moisture", "ar"): ["Mt", "Total moisture", "W ar"],
    ("moisture", "ad"): ["Mad", "Inherent moisture"],
    ("moisture", "dry"): ["Moisture (% db)"],
    ("HHV", None): ["GCV (kcal/kg)", "Calorific Value (cal/g)", "Higher heating value", "Heat of combustion"],
    ("HHV", "dry"): ["Gross CV (dry)", "Brennwert [kJ/kg TS]"],
    ("HHV", "ar"): ["GAR (kcal/kg)"],
    ("LHV", None): ["LHV", "NCV (kcal/kg)", "Calorific value (net)", "Lower heating value"],
    ("LHV", "ar"): ["Qnet,ar", "Net CV (ar)", "NAR"],
    ("HHV", "ad"): ["Qb,ad", "Qgr,ad"],
}


@pytest.mark.parametrize(("text", "part", "basis"), [(text, *key) for key, texts in HEADERS.items() for text in texts])
def test_headers(text, part, basis):
    assert meaning(parse_header(text))[:2] == (part, list(BASES).index(basis) if basis else UNSTATED)


@pytest.mark.parametrize(
    "text",
    ["H/C", "CO2", "O2", "No.", "Char", "Cr", "Carbon yield", "C (mol%)", "C (sd)", "Ash fusion (°C)", "T (C)",
     "N°", "Nº", "Moisture basis", "hhv_pred", "HHV (calculated)"],
)  # fmt: skip
def test_other_quantities_are_left_alone(text):
    assert meaning(parse_header(text)) is None


@given(st.text() | st.text("CHOadrf (),%_/"))
def test_any_header_is_a_part_or_nothing(text):
    found = meaning(parse_header(text))
    assert found is None or found.part in {*PARTS, "HHV", "LHV"}
