"""The Table page's corrections, models and preview."""

import html
import io
import re

import openpyxl
import pandas as pd
import pytest

import propcast
from propcast.model_file import SHIPPED


def address(client, **fields):
    return client.post("/table", data=fields).location.partition("?")[0]


def result(client, path, **fields):
    return pd.read_csv(io.BytesIO(client.get(path, query_string={**fields, "download": "csv"}).data))


def hidden(page):
    return {name: html.unescape(text) for name, text in re.findall(r'"hidden" name="(.*?)" value="(.*?)"', page.text)}


@pytest.mark.parametrize(
    ("typed", "words", "meant"),
    [
        ("C (daf),H (daf),ash (dry)", ["%", "%"], "C (daf),H (daf),ash (dry)"),
        ("C (%),H (%),ash (dry)", ["daf", "wt% daf"], "C (daf),H (daf),ash (dry)"),
        ("C_ar,H_ar,ash (dry)", ["dry", "dry"], "C (dry),H (dry),ash (dry)"),
    ],
)
def test_a_typed_unit_keeps_the_basis_and_a_typed_basis_is_applied(client, typed, words, meant):
    fields = {f"unit-{index}": text for index, text in enumerate(words)}
    found = result(client, address(client, pasted=f"{typed}\n50,6,15"), kind="fuel", **fields)
    expected = result(client, address(client, pasted=f"{meant}\n50,6,15"), kind="fuel")
    assert found["hhv_pred"][0] == expected["hhv_pred"][0] > 0


@pytest.mark.parametrize(("field", "words"), [("unit-1", "furlongs"), ("unit-1", "dry"), ("unit-2", "cP")])
def test_a_unit_without_effect_is_refused_at_its_field(client, field, words):
    page = client.get(address(client, pasted="material,T (K),id\nreline,300,7"), query_string={field: words})
    assert page.status_code == 400 and f'aria-describedby="{field}-error"' in page.text


def test_corrections_stay_with_their_sheet(client):
    book = openpyxl.Workbook()
    for sheet, T in ((book.active, 40), (book.create_sheet("Second"), 313.15)):
        sheet.append(["material", "T"])
        sheet.append(["reline", T])
    book.save(stream := io.BytesIO())
    path = address(client, file=(io.BytesIO(stream.getvalue()), "two.xlsx"))
    switched = hidden(client.get(path)) | {"unit-1": "°C", "sheet": "Second", "property": "density"}
    back = hidden(client.get(path, query_string=switched)) | {"sheet": "Sheet", "property": "density"}
    for fields in (switched, back):
        expected = propcast.predict("reline", "density", T=313.15).value
        assert result(client, path, **fields)["density_pred"][0] == pytest.approx(expected)


def test_an_own_model_is_named_and_kept_through_an_error_and_for_another_table(client):
    model = (io.BytesIO((SHIPPED / "hhv.propcast").read_bytes()), "mine.propcast")
    kept = re.search(r'name="kept" value="(.+?)" checked', client.post("/table", data={"model": model}).text)[1]
    page = client.get(address(client, pasted="C,H\n50,6", kept=kept)).text
    assert "By your model mine.propcast" in page
    another = html.unescape(re.search(r'href="([^"]*)">Another table', page)[1])
    assert "Yours: mine.propcast" in client.get(another).text
    assert "By the shipped models" in client.get(address(client, pasted="C,H\n50,6", kept="", kind="fuel")).text


def test_a_refusal_far_down_the_table_is_in_view(client):
    path = address(client, pasted="material,T\n" + "reline,300\n" * 30 + "reline,warm\nreline,warm")
    page = html.unescape(client.get(path, query_string={"property": "density"}).text)
    assert "<b>2 rows (32, 33):</b> Column 'T': 'warm' is not a number." in page
