import io
import json
import subprocess
import sys

import pandas as pd
import pytest

import propcast

SALT = "[C4mim][PF6]"
ADDED = [f"viscosity_{part}" for part in ("pred", "low", "high", "unit", "status")] + ["resolved_smiles", "note"]


@pytest.fixture(autouse=True)
def _in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_the_sheet_shows_the_structure_and_every_property(run):
    output = run("predict", SALT).stdout
    assert all(text in output for text in ("F[P-](F)(F)(F)(F)F", "284.18 g/mol", "melting_point", "kinematic", "mPa·s"))


def test_json_has_each_temperature_at_each_pressure(run):
    records = json.loads(
        run("predict", SALT, "-T", "25,50C", "-P", "1,500bar", "--property", "density", "--json").stdout
    )
    assert [(record["T"], record["P"]) for record in records] == [
        (298.15, 0.1),
        (323.15, 0.1),
        (298.15, 50),
        (323.15, 50),
    ]
    assert records[0]["value"] == pytest.approx(1367, rel=0.01)  # as many laboratories find


def test_a_derived_property_can_be_asked_for(run):
    (record,) = json.loads(run("predict", SALT, "--property", "molar_volume", "--json").stdout)
    assert record["value"] == pytest.approx(284.18 / 1.367, rel=0.01)


def test_one_liquid_needs_no_heavy_package():
    script = "import sys; from propcast.cli import main; main(sys.argv[1:], standalone_mode=False); print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", script, "predict", SALT], capture_output=True, check=True
    ).stdout.split()
    assert not {b"pandas", b"scipy", b"sklearn", b"matplotlib", b"rich"} & set(loaded)


def test_a_table_keeps_its_rows_and_says_which_are_refused(run, tmp_path):
    (tmp_path / "in.csv").write_text(
        f"id;material;T\n007;reline;298,15\n008;nonsense;300\n009;{SALT};warm\n010;{SALT};25"
    )
    result = run("predict", "--table", "in.csv", "--property", "viscosity", "-o", "out.csv")
    out = pd.read_csv("out.csv", dtype={"id": str})
    assert (result.exit_code, list(out)) == (1, ["id", "material", "T", *ADDED])
    assert "1 of 4 rows predicted" in result.stderr
    assert out["id"].tolist() == ["007", "008", "009", "010"]
    assert out["viscosity_pred"][0] == pytest.approx(propcast.predict("ChCl:urea 1:2", "viscosity", T=298.15).value)
    assert out["viscosity_pred"][1:].isna().all()
    assert all(text in note for text, note in zip(("nonsense", "'warm'", "25 K"), out["note"][1:], strict=True))


def test_standard_input_goes_to_standard_output(run):
    result = run("predict", "--table", "-", "-T", "50C", input=f"material\n{SALT}\nreline\n")
    out = pd.read_csv(io.StringIO(result.stdout))
    assert result.exit_code == 0
    assert out["density_pred"][0] == pytest.approx(propcast.predict(SALT, "density", T=323.15).value)
    assert out["glass_transition_pred"].isna().tolist() == [False, True]


def test_the_input_and_an_earlier_output_survive(run, tmp_path):
    for name in ("in.csv", "out.csv"):
        (tmp_path / name).write_text("material,T\nreline,25")
    assert "also an input" in run("predict", "--table", "in.csv", "-o", "./in.csv").stderr
    assert "Is it °C" in run("predict", "--table", "in.csv", "-o", "out.csv").stderr
    assert {path.read_text() for path in tmp_path.iterdir()} == {"material,T\nreline,25"}
    assert run("predict", "--table", "in.csv", "--column", "T=T (C)", "--property", "density").exit_code == 0


def test_measurements_move_the_curve(run, tmp_path):
    salt = "[C7mim][DCA]"
    (tmp_path / "mine.csv").write_text("T/°C,η (cP)\n25,84\n")
    (record,) = json.loads(run("predict", salt, "--property", "viscosity", "--measured", "mine.csv", "--json").stdout)
    assert record["value"] == pytest.approx(84, rel=0.05)
    (tmp_path / "mine.csv").write_text("T/°C,η (Pa s)\n25,84\n")
    assert "1000" in run("predict", salt, "--measured", "mine.csv").stderr


def test_several_liquids_go_into_one_table_and_one_plot(run, tmp_path):
    run("predict", SALT, "reline", "-T", "300,320", "--property", "viscosity", "-o", "out.xlsx", "--plot", "out.svg")
    out = pd.read_excel("out.xlsx", engine="openpyxl")
    assert (list(out), out["T (K)"].tolist()) == (["material", "T (K)", "P (MPa)", *ADDED], [300, 320, 300, 320])
    assert "<svg" in (tmp_path / "out.svg").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ([], "either a material"),
        ([SALT, "-T", "25"], "25C"),
        ([SALT, "-P", "101.325"], "kPa"),
        ([SALT, "--property", "colour"], "viscosity"),
        ([SALT, "-o", "out.docx"], ".xlsx"),
        (["--table", "absent.csv"], "Could not open"),
        (["--table", "-", "--column", "T"], "ROLE=HEADER"),
        (["--table", "-", "--model", "absent.propcast"], "Could not open"),
    ],
)
def test_bad_input_gets_a_message(run, words, message):
    result = run("predict", *words)
    assert result.exit_code != 0
    assert message in result.stderr


def test_a_range_gives_a_block_for_each_property(run):
    blocks = run("predict", SALT, "-T", "25,50C", "--property", "viscosity,density").stdout.split("\n\n")
    title, cold, warm = blocks[2].splitlines()
    assert (title, cold.split()[0], warm.split()[0]) == ("density, kg/m³", "298.15", "323.15")
    assert float(cold.split()[1]) == pytest.approx(1367, rel=0.01) and cold.endswith("measured")


def test_a_name_without_quotation_marks_gets_a_hint(run):
    assert 'write "ChCl:urea 1:2"' in run("predict", "ChCl:urea", "1:2").stderr


def test_an_id_like_a_number_comes_back_unchanged(run):
    table = f"id,material,T\n1.10,{SALT},300.10\n2.20,{SALT},310.00"
    records = json.loads(run("predict", "--table", "-", "--property", "density", "--json", input=table).stdout)
    assert [(record["id"], record["T"]) for record in records] == [("1.10", 300.1), ("2.20", 310)]


def test_a_sweep_has_each_share_at_each_temperature(run, tmp_path):
    words = ["[C2mim][OAc] + water", "-w", "0,10%", "-T", "25,50C", "--property", "viscosity"]
    records = json.loads(run("predict", *words, "--json", "--plot", "sweep.svg").stdout)
    assert [(record["w(water)"], record["T"]) for record in records] == [
        (0, 298.15),
        (0.1, 298.15),
        (0, 323.15),
        (0.1, 323.15),
    ]
    assert records[0]["value"] == pytest.approx(propcast.predict("[C2mim][OAc]").value)
    assert records[3]["value"] == pytest.approx(
        propcast.predict("[C2mim][OAc] + 10 wt% water", T=323.15).value, rel=1e-4
    )
    assert "Mass fraction of water" in (tmp_path / "sweep.svg").read_text(encoding="utf-8")


def test_each_solute_gets_its_sheet(run):
    asked = "predict", "[C4mim][BF4]", "--property", "henry", "--solute", "CO2", "--solute", "N2", "--json"
    CO2, N2 = json.loads(run(*asked).stdout)
    assert (CO2["solute"], N2["solute"]) == ("CO2", "N2")
    assert N2["value"] > 10 * CO2["value"]


def test_a_pair_of_solutes_gives_a_table_its_selectivity(run, tmp_path):
    (table := tmp_path / "in.csv").write_text("material\n[C4mim][BF4]\n")
    [row] = json.loads(run("predict", "--table", table, "--solute", "CO2/N2", "--json").stdout)
    assert row["selectivity_pred"] > 10


@pytest.mark.parametrize("share", [("-w", "10 mol%"), ("-x", "10wt%")])
def test_a_share_of_the_other_kind_is_refused(run, share):
    assert "is a share by" in run("predict", "reline + water", *share).stderr
