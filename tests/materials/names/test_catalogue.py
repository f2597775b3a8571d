import csv

import pytest
from chemicals.identifiers import check_CAS, pubchem_db
from hypothesis import given
from hypothesis import strategies as st

from propcast.materials.material import component
from propcast.materials.names import vocabulary
from propcast.materials.names.catalogue import has_check_digit
from propcast.materials.resolver import read_material, resolve_component

NUMBERS = [f"{key[:-3]}-{key[-3:-1]}-{key[-1]}" for key in vocabulary.words("cas") if key.isdigit()]


@given(st.from_regex(r"[1-9][0-9]{1,6}-[0-9]{2}-[0-9]", fullmatch=True))
def test_the_check_digit_agrees_with_another_library(number):
    assert has_check_digit(number) == check_CAS(number)


def test_listed_numbers_are_valid_and_agree_with_another_database():
    assert all(map(has_check_digit, NUMBERS))
    ours = {number: resolve_component(number) for number in NUMBERS}
    theirs = {number: found for number in NUMBERS if (found := pubchem_db.search_CAS(number, autoload=False))}
    theirs = {number: found for number, found in theirs.items() if len(ours[number].species) == 1}
    assert len(theirs) > 150
    assert [n for n, found in theirs.items() if component(found.smiles).flat_smiles != ours[n].flat_smiles] == []


def test_listed_numbers_agree_with_a_suppliers_list(data):
    with (data / "reference" / "ionic_liquid_cas.csv").open(encoding="utf-8") as file:
        theirs = {row["cas"]: row["smiles"] for row in reversed(list(csv.DictReader(file))) if row["cas"] in NUMBERS}
    differing = [number for number, smiles in theirs.items() if component(smiles) != resolve_component(number)]
    assert len(theirs) > 150 and differing == ["79917-89-8"]  # which the list draws with a saturated ring


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("CAS No. 382150-50-7", "[C6mim][NTf2]"),
        ("67-48-1:57-13-6 1:2", "reline"),
        ("[bmim][PF6] (174501-64-5)", "[C4mim][PF6]"),
        ("caffeine (CAS 58-08-2)", "caffeine"),
        ("CYPHOS® IL 104", "[P66614][TMPP]"),
        ("Aliquat 336:decanoic acid 1:2", "[N1888]Cl:capric acid 1:2"),
    ],
)
def test_numbers_and_trade_names_go_wherever_a_name_does(text, meant):
    assert read_material(text) == read_material(meant)


def test_every_trade_name_is_a_salt():
    assert all(resolve_component(word.name).is_salt for (word,) in vocabulary.words("trade_names").values())
