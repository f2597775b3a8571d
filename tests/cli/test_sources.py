import json

import pandas as pd
import pytest


def test_the_overview_counts_papers_and_the_list_cites_them(run):
    assert "viscosity" in run("sources", "[C4mim][PF6]").stdout
    listed = " ".join(run("sources", "[C4mim][PF6]", "--property", "viscosity").stdout.split())
    assert all(text in listed for text in ("Harris", "doi:10.1021/je050147b", "from our values; used"))


def test_an_unmeasured_liquid_shows_its_neighbours(run):
    assert "1-decyl-3-methylimidazolium acetate" in run("sources", "[C11mim][OAc]", "--property", "viscosity").stdout
    assert not run("sources", "[C11mim][OAc]", "--bibtex").stdout


def test_every_form_of_output_has_the_same_papers(run, tmp_path):
    asked = "sources", "ethaline", "--property", "speed_of_sound"
    run(*asked, "-o", tmp_path / "papers.csv")
    records, bibtex = json.loads(run(*asked, "--json").stdout), run(*asked, "--bibtex").stdout
    assert [record["doi"] for record in records] == pd.read_csv(tmp_path / "papers.csv")["doi"].tolist()
    assert bibtex.count("@article") == sum(record["used"] for record in records) > 1


@pytest.mark.parametrize(
    ("property", "paper"), [("thermal_conductivity", "Tomida 2007"), ("melting_point", "Kabo 2004")]
)
def test_the_plot_names_the_laboratories(run, data, tmp_path, property, paper):
    run("sources", "[C4mim][PF6]", "--property", property, "--plot", tmp_path / "labs.svg")
    assert paper in (tmp_path / "labs.svg").read_text()


def test_a_plot_says_what_it_needs(run, monkeypatch, tmp_path):
    monkeypatch.setenv("PROPCAST_DATA", str(tmp_path))
    asked = "sources", "[C4mim][PF6]", "--plot", tmp_path / "labs.png"
    assert "one property" in run(*asked).stderr
    assert "--download" in run(*asked, "--property", "density").stderr


def test_several_liquids_are_cited_together_and_need_no_amounts(run):
    def dois(*liquids):
        return {record["doi"] for record in json.loads(run("sources", *liquids, "--property", "mp", "--json").stdout)}

    assert dois("ChCl:urea", "menthol + thymol") == dois("ChCl:urea", "1:2") | dois("thymol:menthol 1:1") != set()
    keys = [line for line in run("sources", "reline", "ethaline", "--bibtex").stdout.splitlines() if line[:1] == "@"]
    assert len(keys) == len(set(keys)) > 20
