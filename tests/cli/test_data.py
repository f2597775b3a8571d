import pandas as pd


def test_the_list_needs_no_data(run, monkeypatch, tmp_path):
    monkeypatch.setenv("PROPCAST_DATA", str(tmp_path))
    listed = run("data").stdout
    assert all(text in listed for text in ("il-viscosity", "fuel-ultimate", "example", "Odegova"))


def test_a_set_is_written_with_units_credits_and_counts(run, data, tmp_path):
    shown = run("data", "il-thermal-conductivity", "-o", tmp_path / "out.csv").stdout
    written = pd.read_csv(tmp_path / "out.csv")
    assert list(written)[:4] == ["material", "T (K)", "P (MPa)", "thermal_conductivity (W/(m·K))"]
    assert all(text in shown for text in (f"{len(written)} rows", "Qiu et al.", "Dropped: "))


def test_the_example_goes_to_standard_output_alone(run):
    result = run("data", "example", "-o", "-")
    assert "synthetic" in result.stderr
    assert len({line.count(",") for line in result.stdout.splitlines()[:2]}) == 1


def test_mistakes_are_named(run, monkeypatch, tmp_path):
    monkeypatch.setenv("PROPCAST_DATA", str(tmp_path))
    assert "Did you mean il-viscosity" in run("data", "il_viscosty").stderr
    assert "propcast data --download" in run("data", "il-viscosity").stderr
    assert "Name the data set" in run("data", "-o", tmp_path / "out.csv").stderr
