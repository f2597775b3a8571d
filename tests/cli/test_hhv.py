import json
import re

import pandas as pd
import pytest

from propcast import hhv

WOOD = ["C=49.4", "H=6.0", "N=0.3", "ash=1.5"]


def test_one_analysis_with_the_formulas(run):
    output = run("hhv", *WOOD, "--formulas").output
    assert f"{hhv(C=49.4, H=6, N=0.3, ash=1.5).value:.2f}" in output
    assert f"{0.4373 * 49.4 - 1.6701:.2f}" in output.split("Tillman")[1]


def test_values_as_people_type_them(run):
    assert run("hhv", "carbon=49,4", "h=6.0%", "N=3g/kg", "Ash=1.5±0.1", "S=n.d.").output == run("hhv", *WOOD).output


def test_a_moisture_gives_the_other_bases(run):
    records = json.loads(run("hhv", *WOOD, "moisture=30", "--basis", "dry", "--json").output)
    values = {record["basis"]: record["value"] for record in records if record["property"] == "hhv"}
    assert values == pytest.approx({"dry": values["dry"], "ar": 0.7 * values["dry"], "daf": values["dry"] / 0.985})


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ([], "Give either"),
        (["C", "49.4"], "not PART=VALUE"),
        (["C=abc", "H=6"], "not a content"),
        (["C=49", "C=50", "H=6"], "twice"),
        ([*WOOD, "-o", "out.csv"], "go with --table"),
    ],
)
def test_bad_input(run, words, message):
    result = run("hhv", *words)
    assert result.exit_code != 0
    assert message in result.output


def test_a_table_keeps_its_rows_and_reports_the_refused(run, tmp_path):
    source, output = tmp_path / "in.csv", tmp_path / "out.csv"
    source.write_text("id;C;H;Ash\n007;49,4;6;1,5\n008;90;12;10\n")
    result = run("hhv", "--table", source, "-o", output)
    written = pd.read_csv(output, dtype={"id": str})
    assert result.exit_code == 1
    assert list(written)[4:] == ["hhv_pred", "hhv_low", "hhv_high", "hhv_unit", "hhv_status", "note"]
    assert written["id"].tolist() == ["007", "008"]
    assert written["hhv_pred"][0] == pytest.approx(float(hhv(C=49.4, H=6, ash=1.5).value), abs=1e-3)
    assert "sums to 112" in written["note"][1]


def test_a_table_with_lhv_and_formulas(run):
    row = json.loads(run("hhv", "--table", "-", "--lhv", "--formulas", "--json", input="C,H\n50,6\n").stdout)[0]
    assert row["hhv_pred"] - row["lhv_pred"] == pytest.approx(1.31, abs=0.01)
    assert row["hhv_tillman"] == pytest.approx(20.195, abs=1e-3)


def test_a_fuel_by_name(run):
    output = run("hhv", "wheat", "straw", "ash=7", "moisture=12", "--excess-air", "30").output
    assert re.search(r"wheat straw \(\d+ samples\)", output)
    assert f"{hhv('wheat straw', ash=7, moisture=12).value:.2f}" in output
    assert "kg/GJ" in output
    assert "rice hulls" in run("hhv", "--list").output


def test_a_measured_value_in_another_unit_at_another_moisture(run):
    words = ["GCV=4000kcal/kg", "moisture=20", "--basis", "ar", "--to-moisture", "40", "--json"]
    assert json.loads(run("hhv", *words).output)[0]["value"] == pytest.approx(16.7472 * 0.6 / 0.8)


def test_a_blend(run):
    words = ["75%", "HHV=30", "+", "HHV=10", "moisture=50", "basis=ar", "share=25", "--json"]
    record = json.loads(run("hhv", *words).output)[0]
    assert (record["value"], record["basis"]) == (pytest.approx(25), "ar")


@pytest.mark.parametrize(
    "words", [["80% coal + 20% pine"], ["80%", "coal+20%", "pine"], ["4", "coal", "+", "1", "pine"]]
)
def test_a_blend_however_it_is_spaced(run, words):
    assert run("hhv", *words).output == run("hhv", "80%", "coal", "+", "20%", "pine").output


def test_parts_joined_by_commas(run):
    assert run("hhv", "C=49,4,H=6;ash=1.5").output == run("hhv", "C=49.4", "H=6", "ash=1.5").output


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("pine moisture=0.45", "looks like a fraction"),
        ("pine moisture=50 --to-moisture 0.2", "looks like a fraction"),
        ("rice husks ash=0.19", "looks like a fraction"),
        ("pine --excess-air 1.3", "air ratio"),
        ("pine --excess-air 0.3", "air ratio"),
    ],
)
def test_a_fraction_or_an_air_ratio_in_place_of_a_percentage_is_refused(run, words, message):
    result = run("hhv", *words.split())
    assert result.exit_code != 0
    assert message in result.output


def test_a_unit_may_follow_its_number_after_a_space(run):
    words = "GCV=5000 kcal/kg TM=20 % --basis ar --to-moisture 10% --json"
    assert json.loads(run("hhv", *words.split()).stdout)[0]["value"] == pytest.approx(5 * 4.1868 * 90 / 80)
