import csv
import datetime
import io
import json

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from propcast.errors import InputError
from propcast.tables.reader import read_table
from propcast.tables.writer import table_bytes, table_text, write_table

SOURCE = b'id,lot,name,x\n007,1.10,=SUM(A1),-5.5\n12,1.1,"<b>x, ""y""",\n'


def test_csv_gives_the_cells_back_and_disarms_formulas(tmp_path):
    write_table(read_table(SOURCE).frame, tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_bytes() == SOURCE.replace(b"=SUM", b"'=SUM")


def test_xlsx_keeps_text_as_text():
    sheet = openpyxl.load_workbook(io.BytesIO(table_bytes(read_table(SOURCE).frame, ".xlsx"))).active
    assert list(sheet.values)[1:] == [("007", "1.10", "=SUM(A1)", -5.5), ("12", "1.1", '<b>x, "y"', None)]
    assert sheet["C2"].data_type == "s"


def test_json_has_null_for_a_gap_and_keeps_repeated_names():
    frame = pd.DataFrame([[np.nan, 1.5, "007"]], columns=["a", "a", "id"])
    assert json.loads(table_bytes(frame, ".json")) == [{"a": None, "a_2": 1.5, "id": "007"}]


@pytest.mark.parametrize("suffix", [".xlsx", ".csv", ".tsv", ".json"])
def test_each_format_reads_back(tmp_path, suffix):
    day = datetime.date(2024, 5, 1)
    write_table(pd.DataFrame({"η (cP)": [0.1 + 0.2, 84.0], "day": [day, day]}), tmp_path / f"out{suffix}")
    table = read_table(tmp_path / f"out{suffix}")
    assert table.numbers(0).values == pytest.approx([0.3, 84], rel=1e-15)
    assert table.texts(1)[0] == "2024-05-01"


def test_a_table_from_excel_goes_back_with_the_mark_that_excel_needs(tmp_path):
    write_table(read_table("a;T/°C\nx;1".encode("cp1252")).frame, tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_bytes() == "a,T/°C\nx,1\n".encode("utf-8-sig")


def test_a_failure_halfway_leaves_the_earlier_output(tmp_path):
    (tmp_path / "out.xlsx").write_text("earlier")
    with pytest.raises(InputError, match="one Excel cell"):
        write_table(pd.DataFrame({"a": ["x", "y" * 40_000]}), tmp_path / "out.xlsx")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["earlier"]


@given(st.lists(st.text(st.characters(codec="utf-8")), min_size=1, max_size=4))
def test_the_csv_module_reads_any_text_back(cells):
    rows = list(csv.reader(io.StringIO(table_text(pd.DataFrame({"a": cells, "b": 1}, dtype=object)), newline="")))
    assert all(
        row[0] in (cell, f"'{cell}") and not row[0].startswith("=") for row, cell in zip(rows[1:], cells, strict=True)
    )
