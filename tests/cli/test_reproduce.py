import re

import pytest

from propcast.studies import des_speed_of_sound


def figures(output, row):
    """The numbers in a row of the first printed table."""
    return [float(cell) for cell in re.search(rf"^{row}  +(.*)$", output, re.MULTILINE)[1].split()]


def test_viscosity_study_shows_the_gap_between_random_rows_and_new_liquids(run, data, tmp_path):
    result = run("reproduce", "il-viscosity", "--quick", "-o", tmp_path / "report.html")
    paper, random_rows, held_out = figures(result.stdout, "III, committee")
    assert paper == 3.454
    assert random_rows < 12
    assert held_out > 2 * random_rows
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert all(text in page for text in ("quick run", "43 of the paper", "Taylor", "Williams", "Ogbodo"))


def test_sound_study_finishes_without_catboost(run, data, tmp_path, monkeypatch):
    monkeypatch.setattr(des_speed_of_sound, "available", lambda: ["lm"])
    monkeypatch.chdir(tmp_path)
    result = run("reproduce", "des-speed-of-sound", "--quick", "--figures", "figures")
    _, random_rows, held_out = figures(result.stdout, "Network, test rows")
    assert held_out > 2 * random_rows
    assert figures(result.stdout, "Peyrovedin")[1] == pytest.approx(7.41, abs=0.3)
    assert "CatBoost" not in result.stdout
    assert "CatBoost is left out" in (tmp_path / "des-speed-of-sound.html").read_text(encoding="utf-8")
    assert (tmp_path / "figures/garson.svg").exists()


@pytest.mark.parametrize("study", ["il-viscosity", "des-speed-of-sound"])
def test_without_data_it_says_how_to_get_them(run, tmp_path, monkeypatch, study):
    monkeypatch.setenv("PROPCAST_DATA", str(tmp_path))
    result = run("reproduce", study, "-o", tmp_path / "report.html")
    assert result.exit_code == 1
    assert "propcast data --download" in result.stderr
    assert not list(tmp_path.iterdir())
