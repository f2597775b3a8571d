"""Workbooks that LibreOffice saved."""

import io

import numpy as np
import openpyxl
import pandas as pd
import pytest

from propcast.tables.reader import read_table
from propcast.tables.writer import table_bytes

pytestmark = pytest.mark.parametrize("suffix", ["xlsx", "xls", "ods"])


def test_typed_cells_mean_what_they_show(saved, suffix):
    table = read_table(saved / f"typed.{suffix}")
    assert table.numbers(2, "K").values.tolist() == [298.65, 308.65]
    assert table.numbers(4, "wt %").values.tolist() == [35, 0.5]
    assert table.numbers(5, "1").values.tolist() == [0.125, 0.125]
    pressures, doubled = table.numbers(3, "MPa"), table.numbers(6)
    assert pressures.values[0] == 0.1013 and pressures.bad[1] and "error #DIV/0!" in pressures.reasons()[1]
    assert doubled.values[0] == 51 and doubled.missing[1]


def test_a_typed_table_is_predicted_as_the_clean_one(saved, suffix, run):
    clean = "material,T (K),P (MPa)\nChCl:urea 1:2 + 35 wt% water,298.65,0.1013"
    asked = ["predict", "--property", "density", "--table"]
    expected = pd.read_csv(io.StringIO(run(*asked, "-", input=clean).stdout))
    found = pd.read_csv(io.StringIO(run(*asked, saved / f"typed.{suffix}", "--ignore", "x_water").stdout))
    assert found["density_pred"][0] == pytest.approx(expected["density_pred"][0])
    assert np.isnan(found["density_pred"][1]) and "Row 3, column 'P (bar)'" in found["note"][1]


def test_formats_merges_and_hidden_rows(saved, suffix):
    table = read_table(saved / f"styled.{suffix}")
    assert "Hidden or filtered out in the workbook: row 6." in table.describe()
    fitted = table.for_fitting()
    assert fitted.rows.tolist() == [4, 5, 7]
    assert fitted.texts(0).tolist() == ["0007", "0008", "0010"]
    assert fitted.texts(1).tolist() == ["reline", "reline", "glyceline"]
    assert fitted.numbers(2, "K").values.tolist() == [298.15, 308.15, 328.15]
    assert fitted.numbers(3, "%").values.tolist() == [99.5, 99, 80]
    assert fitted.numbers(4, "%").values.tolist() == [30, 20, 5]


def test_a_result_keeps_the_places_and_looks_of_the_cells(saved, suffix):
    frame = read_table(saved / f"styled.{suffix}").frame.assign(note="new")
    sheet = openpyxl.load_workbook(io.BytesIO(table_bytes(frame, ".xlsx"))).active
    assert (sheet["A1"].value, sheet["F3"].value, sheet["A8"].value) == ("Batch 4", "note", "Average")
    assert [(sheet[cell].value, sheet[cell].number_format) for cell in ("A4", "D4")] == [(7, "0000"), (0.995, "0.0%")]
    assert sheet["C4"].value == 25 and "°C" in sheet["C4"].number_format
    assert sheet.row_dimensions[6].hidden and not sheet.row_dimensions[7].hidden
