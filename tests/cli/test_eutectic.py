import json

import pandas as pd
import pytest


def test_the_text_gives_the_eutectic_the_ends_and_the_liquid_ratios(run):
    output = run("eutectic", "thymol", "menthol", "-T", "0C,25C").output
    assert all(
        words in output for words in ("The eutectic is at", "x(thymol)", "273.15", "298.15", "as a ratio", "measured")
    )


def test_the_table_the_json_and_the_plot_agree(run, tmp_path):
    table, plot = tmp_path / "curve.csv", tmp_path / "diagram.svg"
    found = json.loads(run("eutectic", "lauric acid", "decanoic acid", "--json", "-o", table, "--plot", plot).stdout)
    curve = pd.read_csv(table)
    lowest = curve.loc[curve["melting_point_pred"].idxmin()]
    assert [lowest["x(lauric acid)"], lowest["melting_point_pred"]] == pytest.approx(
        [found["x"], found["T"]["value"]], rel=1e-3
    )
    assert lowest["probability of one liquid at 298.15 K"] == pytest.approx(found["liquid"][0]["probability"], abs=0.02)
    assert f"eutectic: {found['x']:.2f}" in plot.read_text()


def test_measured_points_move_the_diagram(run, tmp_path):
    (mine := tmp_path / "dsc.csv").write_text("x(camphor),melting point (°C)\n0.2,25\n0.7,60\n0.8,100\n")
    found = json.loads(run("eutectic", "camphor", "4-ethylphenol", "--measured", mine, "--json").stdout)
    curve = {point["x(camphor)"]: point["value"] for point in found["liquidus"]}
    assert [curve[0.2], curve[0.7], curve[0.8]] == pytest.approx([298.15, 333.15, 373.15], abs=2)


def test_a_temperature_without_its_unit_is_refused(run):
    result = run("eutectic", "thymol", "menthol", "-T", "25")
    assert result.exit_code and "25C" in result.output


@pytest.mark.parametrize("pair", ["ChCl:urea", "reline", "ChCl:urea 1:3"])
def test_one_mixture_stands_for_its_two_parts(run, pair):
    found, expected = (json.loads(run("eutectic", *parts, "--json").stdout) for parts in ([pair], ["ChCl", "urea"]))
    assert found["x"] == expected["x"]
