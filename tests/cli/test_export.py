import io
import json

import numpy as np
import pandas as pd
import pytest

from propcast.cli.export import TARGETS
from propcast.export.formats import FORMATS


def test_the_command_offers_every_format():
    assert list(FORMATS) == TARGETS


def test_measurements_reach_the_export(run, tmp_path):
    mine, fluid = tmp_path / "mine.csv", tmp_path / "fluid.json"
    mine.write_text("T,viscosity\n298.15,84")
    result = run("export", "[C7mim][DCA]", "--to", "coolprop", "-T", "283:373", "--measured", mine, "-o", fluid)
    B, C, A = json.loads(fluid.read_text())[0]["viscosity"]["coeffs"]
    assert np.exp(B / (298.15 + C) - A) == pytest.approx(0.084, rel=0.05)
    assert "your measurements of viscosity" in result.stderr


def test_a_plain_table_has_the_temperatures_asked_for(run, tmp_path):
    run("export", "reline", "--to", "table", "-T", "20:60:20C", "-o", tmp_path / "table.xlsx")
    assert pd.read_excel(tmp_path / "table.xlsx", engine="openpyxl")["T (K)"].tolist() == [293.15, 313.15, 333.15]


def test_an_equation_needs_a_range(run):
    assert "range" in run("export", "reline", "--to", "thermo", "-T", "300").stderr


def test_a_table_of_two_parts_has_a_row_for_each_composition_and_temperature(run):
    result = run("export", "reline + water", "--to", "table", "-T", "300,320", "-w", "0,10%", "-P", "2bar")
    table = pd.read_csv(io.StringIO(result.stdout))
    assert table[["w(water)", "T (K)"]].to_numpy().tolist() == [[0, 300], [0, 320], [0.1, 300], [0.1, 320]]
    assert set(table["P (MPa)"]) == {0.2}
