import re

import pytest

import propcast
from propcast.liquids.measurements import Measurements
from propcast.liquids.sources import lookup
from propcast.liquids.sources.neighbours import neighbours
from propcast.liquids.sources.papers import Paper, as_bibtex
from propcast.liquids.sources.summary import summarised
from propcast.properties import VISCOSITY


@pytest.fixture(autouse=True)
def offline(monkeypatch, tmp_path):
    monkeypatch.setenv("PROPCAST_DATA", str(tmp_path))


def test_a_well_known_paper_is_listed_with_its_range():
    """Harris, Woolf and Kanakubo measured from 0 to 80 °C and up to about 250 MPa."""
    [paper] = lookup.sources("[bmim][PF6]", "viscosity").query("doi == '10.1021/je050147b'").itertuples()
    assert all(text in paper.citation for text in ("Harris", "2005", "J. Chem. Eng. Data 50", "1777"))
    assert (paper.T_min, paper.T_max, paper.used) == (pytest.approx(273, abs=1), pytest.approx(348, abs=6), True)
    assert paper.P_max > 200
    assert abs(paper.deviation) < 10


def test_a_record_that_was_set_aside_says_why_and_that_it_has_no_reference():
    [record] = lookup.sources("[C8mim][BF4]", "melting_point").query("not used").itertuples()
    assert record.citation.startswith("Unreferenced compilation")
    assert "measured as a liquid" in record.note


def test_a_mixture_has_the_same_papers_however_it_is_written():
    first, second = (lookup.sources(name, "density") for name in ("reline", "urea:ChCl 0.67:0.33"))
    assert len(first) > 10
    assert set(first["citation"]) == set(second["citation"])


def test_a_predicted_value_has_no_papers_but_has_its_homologues_for_neighbours():
    found = lookup.sources("[C11mim][OAc]", "viscosity")
    assert found.empty
    assert "citation" in found
    assert neighbours("[C11mim][OAc]", "viscosity")[0].smiles == propcast.resolve("[C10mim][OAc]").smiles


def test_a_solute_needs_a_property_of_solutes():
    with pytest.raises(propcast.InputError, match="has no solute"):
        lookup.sources("[C4mim][PF6]", "viscosity", solute="CO2")


def test_entries_count_copies_and_give_the_deviation():
    T = [300.0, 320.0, 340.0]
    value = 1.2 * propcast.predict("[C4mim][PF6]", "viscosity", T=T).value
    cited = [("10.1/a", "10.1/b"), ("10.1/a",), ("10.1/a",)]
    measured = Measurements.of(VISCOSITY, propcast.resolve("[C4mim][PF6]"), value, T=T, sources=cited)
    [(first, copy)] = summarised(measured).values()
    assert (first.points, first.T, first.deviation) == (3, (300, 340), 20)
    assert (copy.points, copy.note) == (1, "the same values as doi:10.1/a")


def test_bibtex_keeps_text_as_text_and_keys_apart():
    paper = Paper("10.1/a_b", ("Gómez, E.", "Ng, A."), r"50% CO2 & {H2O} \input", "J. Test", "2006", "51", "20-29")
    text = as_bibtex([paper, paper, paper._replace(doi="10.1/c"), Paper.named("Zec et al. (2015) J. Mol. Liq.")])
    assert re.findall(r"@\w+\{(.*),", text) == ["Gomez2006", "Gomez2006b", "Zec2015"]
    assert r"title = {{50\% CO2 \& \textbraceleft{}H2O\textbraceright{} \textbackslash{}input}}" in text
    assert all(field in text for field in ("{Gómez, E. and Ng, A.}", "{20--29}", "{10.1/a_b}", "{Zec and others}"))


def test_a_wet_salt_has_the_papers_on_its_mixtures_with_water():
    found = lookup.sources("[C2mim][OAc] + 10 wt% water", "viscosity").set_index("doi")
    assert found.loc["10.1016/j.jct.2012.02.027", "composition"].startswith("x(water) 0.")


def test_a_henry_constant_rests_on_the_isotherms_of_its_own_gas():
    found = lookup.sources("[C6mim][NTf2]", "henry_constant", solute="CO2")
    assert "10.1016/j.jct.2006.01.013" in set(found["doi"])
    assert set(found["solute"]) == {"carbon dioxide"}


def test_a_point_that_contradicts_its_homologues_is_not_called_used():
    found = lookup.sources("[C8mim][DCA]", "viscosity")
    assert found[["used", "note"]].to_numpy().tolist() == [[False, "outweighed by other evidence"]]
