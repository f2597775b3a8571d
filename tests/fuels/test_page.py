import html
import re

import pytest

from propcast import hhv, lhv
from propcast.fuels.sheet import blend
from propcast.web.app import create_app

BLEND = {"fuel": "lignite", "moisture": 35, "share": 80, "fuel-2": "pine", "moisture-2": 8, "share-2": 20}


@pytest.fixture(scope="module")
def get():
    client = create_app().test_client()
    return lambda path="/fuel", **fields: client.get(path, query_string=fields).text


def test_a_name_with_a_measured_value(get):
    page = get(fuel="olive cake", HHV="18,9", moisture=10, basis="ar", excess_air=30)
    assert f"{lhv('olive cake', HHV=18.9, moisture=10, basis='ar').value:.2f}" in page
    assert "samples" in page and "kg/GJ" in page


def test_a_question_about_a_basis_is_beside_its_field(get):
    report = {"C": 50, "H": 6, "ash": 0.94, "VM": 77.1, "FC": 16, "moisture": 6}
    assert 'id="ultimate_basis-error"' in get(**report)
    assert f"{hhv(**report, ultimate_basis='dry').value:.2f}" in get(**report, ultimate_basis="dry")


def test_a_blend_gains_and_loses_fuels(get):
    parts = [{"fuel": "lignite", "moisture": 35, "share": 80}, {"fuel": "pine", "moisture": 8, "share": 20}]
    page = get(**BLEND, by="energy")
    assert f"{blend(parts, 'energy').lhv.value:.2f}" in page
    assert 'name="fuel-3"' in get(**BLEND, add=1) and 'name="fuel-3"' not in page
    address = html.unescape(re.search(r'href="([^"]*)" aria-label="Remove fuel 1"', page)[1])
    assert "fuel=pine" in address and "lignite" not in address


def test_names_are_suggested_and_stay_text(get):
    assert "wheat straw" in get("/fuel/names", prefix="Whe")
    assert "<b>" not in get(fuel="<b>x")


def test_shares_that_miss_100_are_refused(get):
    assert "add up to 90 %" in get(**BLEND | {"share": 70})
