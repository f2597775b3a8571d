import json

import pytest

from propcast import model_file


def test_every_model_shows_its_domain_scores_data_and_credits(run):
    text = run("models").stdout
    count = len(json.loads(run("models", "--json").stdout))
    assert count > 12
    assert [text.count(f"\n  {title}\n") for title in ("Domain", "Held-out scores", "Data", "Credits")] == [count] * 4


def test_an_unknown_name_lists_the_models(run):
    assert "il-viscosity" in run("models", "colour").stderr


def test_a_rebuild_gives_the_shipped_scores(run, data, tmp_path, monkeypatch):
    name = "il-thermal-conductivity"
    before = json.loads(run("models", name, "--json").stdout)[name]
    (tmp_path / f"{name}.propcast").touch()
    monkeypatch.setattr(model_file, "SHIPPED", tmp_path)
    after = json.loads(run("models", name, "--rebuild", "--json").stdout)[name]
    assert after["data"] == before["data"]
    assert after["scores"]["AARD %"] == pytest.approx(before["scores"]["AARD %"], rel=0.05)
