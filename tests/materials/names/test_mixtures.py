import pytest
from hypothesis import given
from hypothesis import strategies as st

from propcast.errors import MaterialError
from propcast.materials.names.ambiguity import AmbiguousNameError
from propcast.materials.names.naming import named
from propcast.materials.resolver import read_material, resolve_parts

RELINE = "choline chloride + urea 1:2"


def mass_shares(text):
    material = read_material(text)
    masses = {p.name: p.molar_mass * x for p, x in zip(material.components, material.mole_fractions, strict=True)}
    return {name: mass / sum(masses.values()) for name, mass in masses.items()}


@pytest.mark.parametrize(
    "text",
    [
        "glycerol:water 70:30 w/w",
        "glycerol/water 70/30 wt%",
        "glycerol with 30% water (w/w)",
        "glycerol + water (30 wt%)",
        "glycerol (70 wt%) + water (30 wt%)",
        "70% glycerol + 30% water by weight",
        "70 % (w/w) glycerol in water",
        "30 wt.% water in glycerol",
        "70 wt% aqueous glycerol",
        "glycerol (300000 ppm water)",
    ],
)
def test_each_way_of_writing_a_share_by_mass(text):
    assert mass_shares(text) == pytest.approx({"glycerol": 0.7, "water": 0.3}, abs=1e-5)


@given(st.integers(1, 45), st.integers(1, 45))
def test_each_addition_is_a_share_of_the_whole(water, solvent):
    shares = mass_shares(f"reline + {water} wt% water + {solvent} wt% DMSO")
    assert [shares["water"], shares["dimethyl sulfoxide"]] == pytest.approx([water / 100, solvent / 100], abs=2e-5)


def test_molality_is_per_kilogram_of_the_whole_solvent():
    shares = mass_shares("2 mol/kg LiCl in EC:DMC 1:3 w/w")
    salt = 2 * 0.042394
    assert shares["lithium chloride"] == pytest.approx(salt / (1 + salt), abs=1e-5)
    assert shares["dimethyl carbonate"] == pytest.approx(3 * shares["ethylene carbonate"], rel=1e-4)


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ("ChCl:urea 1:2 + 10 wt% H2O", f"{RELINE} + 10 wt% water"),
        ("reline:water 70:30 w/w", f"({RELINE}) + water 70:30 w/w"),
        ("(reline + 10 wt% water) + 5 mol% EtOH", f"({RELINE} + 10 wt% water) + 5 mol% ethanol"),
        ("ChCl:urea 1:1.99", "choline chloride + urea 1:1.99"),
        ("0.5 m LiCl in water", "water + 0.5 mol/kg lithium chloride"),
        ("OCC(O)CO + 10 wt% O", "glycerol + 10 wt% water"),
        ("menthol:C10 1:1", "menthol + decanoic acid 1:1"),
        ("ChCl:PEG200 1:4", "choline chloride + PEG-200 (taken as the 4-mer) 1:4"),
    ],
)
def test_a_title_is_what_the_user_thinks_of_and_reads_back(text, title):
    material = named(read_material(text))
    assert material.name == title and read_material(title) == material


def test_bare_mole_fractions_are_titled_by_the_ratio_they_hold():
    assert named(read_material(read_material("reline + 10 wt% water").smiles)).name == f"{RELINE} + 34.8 mol% water"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1 M LiTFSI in Pyr14TFSI", "mol/kg"),
        ("reline + 60 wt% water + 50 wt% DMSO", "no room"),
        ("reline + 100 wt% water", "no room"),
        ("glycerol (70 wt%) + water (20 wt%)", "do not add up"),
        ("reline + water", "no ratio"),
    ],
)
def test_amounts_that_cannot_be_used(text, cause):
    with pytest.raises(MaterialError, match=cause):
        read_material(text)


@pytest.mark.parametrize(
    ("text", "count"),
    [("[Hmim]Cl + 5 wt% water", 2), ("ChCl:LA 1:2", 3), ("choline citrate", 2), ("70% glycerol in water", 2)],
)
def test_an_ambiguous_text_offers_whole_liquids(text, count):
    with pytest.raises(AmbiguousNameError) as refusal:
        read_material(text)
    assert len(set(map(read_material, refusal.value.meanings))) == count


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("thymol + menthol", ["thymol", "menthol"]),
        ("urea:ChCl", ["urea", "choline chloride"]),
        ("ChCl:urea 1:2 + water", [RELINE, "water"]),
        ("reline + 5 wt% water + EtOH", [f"{RELINE} + 5 wt% water", "ethanol"]),
        ("choline acetate", ["cholinium acetate"]),
    ],
)
def test_a_system_without_amounts(text, names):
    assert [part.name for part in resolve_parts(text)] == names
