from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from propcast import InputError, predict, resolve, screen
from propcast.liquids.screening.requirements import parse_requirement

IONS = {"cations": ["C2mim", "C11mim", "Pyr16", "C4(MIm)2"], "anions": ["DCA", "NTf2", "Cl", "lactate"]}


def test_a_screen_gives_what_predict_gives():
    found = screen(["viscosity<80@40C"], **IONS)
    expected = predict(found.resolved_smiles, T=313.15)
    assert len(found) == 16
    assert found.viscosity_pred.to_numpy() == pytest.approx(expected.value, rel=1e-6)
    assert found.viscosity_high.to_numpy() == pytest.approx(expected.high, rel=1e-6)
    assert (found.measured == "viscosity").tolist() == (expected.status == "measured").tolist()
    assert [resolve(name).smiles for name in found.material] == found.resolved_smiles.tolist()
    assert found.chance.is_monotonic_decreasing


def test_the_chance_of_lying_inside_the_interval_is_nine_in_ten():
    one = {"cations": ["C11mim"], "anions": ["lactate"]}
    result = predict("[C11mim][lactate]")
    assert screen([f"viscosity>{result.low}", f"viscosity<{result.high}"], **one).chance[0] == pytest.approx(0.9)
    assert screen([f"viscosity<{result.value}"], **one).chance[0] == pytest.approx(0.5)


def test_a_heat_capacity_can_be_asked_per_mass():
    found = screen("heat_capacity>1.8 J/(g K)@60C", cations=["C2mim"], anions=["NTf2", "DCA"])
    molar = predict("[C2mim][NTf2]", "heat_capacity", 333.15).value
    assert found.specific_heat_capacity_pred[1] == pytest.approx(molar / 0.39131, rel=1e-4)
    assert found.chance[1] < 0.01


def test_the_built_in_lists_hold_no_unwanted_element():
    for kind in ("il", "des"):
        found = screen("density>1000", kind=kind, without=["fluorine", "Br"])
        assert len(found) > 500
        assert not found.resolved_smiles.str.contains("F|Br").any()


def test_mixtures_are_searched_by_ratio():
    found = screen("viscosity<100", acceptors=["ChCl"], donors=["urea", "ethylene glycol"], ratios=["1:2", "1:3"])
    assert found.material.str.contains("glycol").tolist() == [True, True, False, False]


def test_a_salt_that_cannot_be_predicted_comes_last_with_its_reason():
    found = screen("viscosity<100", cations=["C2mim"], anions=["C[Te-]", "Cl"])
    assert np.isnan(found.chance[1])
    assert "contains Te" in found.note[1]


@pytest.mark.parametrize(
    ("conditions", "options", "cause"),
    [
        ("viscosity", {}, "not a condition"),
        ("viscosity<50@25", {}, "°C"),
        ("melting_point<0", {}, "°C"),
        ("density>1.2", {}, "kg/m³"),
        ("viscosity<50 K", {}, "K"),
        ("viscosity<50", {"without": ["kryptonite"]}, "not an element"),
        ("viscosity<50", {"anions": ["PF6"], "without": ["F"]}, "No anion is left"),
        ("viscosity<50", {"cations": ["C2mim"], "donors": ["urea"]}, "either"),
        ("viscosity<50", {"ratios": ["1:0"]}, "molar ratio"),
        ("viscosity<50", {"water": 10}, "write 10%"),
        ("viscosity<50", {"water": "10 mol%"}, "by mole"),
        ("viscosity<50", {"water": 0.1, "acceptors": ["ChCl"], "donors": ["water"]}, "already"),
        ("conductivity>1", {}, "electrical_conductivity or thermal_conductivity"),
    ],
)
def test_bad_searches_are_refused(conditions, options, cause):
    with pytest.raises(InputError, match=cause):
        screen(conditions, **options)


WORDS = ["viscosity", "melting point", "<", ">=", " under ", "50", "-1e999", ".", "@", " at ", "C", "cP", ":", " "]


@given(st.lists(st.sampled_from(WORDS), max_size=7).map("".join) | st.text())
def test_any_text_gives_a_condition_or_our_error(text):
    with suppress(InputError):
        assert parse_requirement(text).bound > 0


@pytest.mark.parametrize(
    "lists",
    [{"cations": ["C2mim", "C4(MIm)2"], "anions": ["OAc", "Cl"]}, {"acceptors": ["ChCl"], "donors": ["urea", "MEA"]}],
)
def test_wet_candidates_are_the_mixtures_that_their_names_mean(lists):
    found = screen(["viscosity<30@40C", "CO2 capacity>0.1 mol/kg@40C"], water="10 wt%", **lists)
    assert found.material.str.endswith(" + 10 wt% water").all()
    for named in (found.material, found.resolved_smiles):
        assert found.viscosity_pred.to_numpy() == pytest.approx(predict(named, T=313.15).value, rel=1e-3)
    expected = predict(found.material, "CO2 molality", "40C", errors="note").value
    assert found.gas_molality_CO2_pred.to_numpy() == pytest.approx(expected, rel=1e-3, nan_ok=True)


def test_a_salt_that_cannot_hold_the_water_comes_last():
    found = screen("viscosity<100", cations=["C4mim"], anions=["NTf2", "DCA"], water=0.2)
    assert found.material[0].startswith("[C4mim][DCA]")
    assert "two liquids" in found.note[1]


def test_a_solid_salt_does_not_lead_a_ranking():
    found = screen("density>1000", cations=["N4444", "C4mim"], anions=["PF6"])  # the first melts above 500 K
    assert (found.material[0], found.note[1]) == ("[C4mim][PF6]", "may be solid")
    assert found.chance[1] < 0.05


def test_the_best_ratios_are_the_first_of_each_pair_and_no_two_liquids_are_a_eutectic():
    every, best = (screen("liquid at 20C", kind="DES", without=["N"], best_ratio=once) for once in (False, True))
    pairs = every.material.str.rpartition(" ")[0]
    assert best.material.tolist() == every.material[~pairs.duplicated()].tolist()
    assert "octan-1-ol + hexan-1-ol" not in set(pairs)
    assert "menthol + thymol" in set(pairs)


def test_the_built_in_lists_make_no_salt_whose_anion_would_take_the_proton_back():
    """Glycine's amino group (pKa 9.6) holds a proton about as well as triethylamine, and far better than acetate."""
    found = set(screen(["viscosity<80"], anions=["glycinate", "acetate"]).material)
    assert {"[triethylammonium][acetate]", "[C2mim][glycinate]"} <= found
    assert "[triethylammonium][glycinate]" not in found
    assert len(screen(["viscosity<80"], cations=["triethylammonium"], anions=["glycinate"])) == 1
