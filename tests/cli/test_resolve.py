import json

import pytest


def test_shows_the_structure_the_groups_and_the_critical_properties(run):
    output = run("resolve", "[BMIM]Cl").output
    for part in ("1-butyl-3-methylimidazolium chloride", "CCCC[n+]1ccn(C)c1.[Cl-]", "174.6", "3 ring =CH-", "789.0"):
        assert part in output


def test_json_of_a_mixture_typed_without_quotes(run):
    facts = json.loads(run("resolve", "ChCl:urea", "1:2", "--json").output)
    assert [part["mole_fraction"] for part in facts["components"]] == pytest.approx([1 / 3, 2 / 3])
    assert facts["critical_properties"]["Tc"] == pytest.approx(644.44, rel=2e-3)


def test_an_atom_without_a_group_is_named_and_the_structure_still_shown(run):
    result = run("resolve", "[C4mim][FeCl4]")
    assert result.exit_code == 0
    assert "no group for Fe" in result.output


def test_an_ambiguous_name_fails_with_its_meanings(run):
    result = run("resolve", "[dmim]Cl")
    assert result.exit_code == 1
    assert "1-decyl-3-methylimidazolium" in result.output


def test_a_structure_is_shown_with_its_name(run):
    assert run("resolve", "CC[n+]1ccn(C)c1.N#C[S-]").output.startswith("1-ethyl-3-methylimidazolium thiocyanate")
