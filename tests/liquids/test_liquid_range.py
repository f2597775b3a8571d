import numpy as np
import pytest

from propcast import InputError, curve, predict, screen, sheet


@pytest.mark.parametrize(
    ("material", "name", "T", "cause"),
    [
        ("[C4mim]Cl", "viscosity", 160, "is a glass"),
        ("[C8mim][NO3]", "electrical_conductivity", 155, "is a glass"),
        ("[emim][OAc]", "density", 623.15, "decomposes"),
        ("[emim][OAc] + 10 wt% water", "density", 623.15, "decomposes"),
        ("choline lactate", "heat_capacity", 650, "decomposes"),
    ],
)
def test_a_glass_and_a_decomposed_salt_are_refused_everywhere(material, name, T, cause):
    for ask in (lambda: predict(material, name, T), lambda: curve(material, name)(float(T))):
        with pytest.raises(InputError, match=cause):
            ask()


def test_a_glass_keeps_its_other_properties():
    found = sheet("[C4mim]Cl", T=160)
    assert np.isnan(found["viscosity"].value) and found["density"].value > 1080


def test_nothing_is_refused_where_it_was_measured():
    mine = {"T": [640.0], "value": [920.0]}
    assert predict("[emim][OAc]", "density", 640, measured=mine).status == "measured"


def test_a_screen_ranks_no_decomposed_salt():
    ranking = screen("viscosity<5@620K", cations=["C2mim"], anions=["OAc", "NTf2"])
    assert ranking.material[0] == "[C2mim][NTf2]"
    assert np.isnan(ranking.chance[1]) and "decomposes" in ranking.note[1]


def test_an_onset_is_said_to_lie_above_the_limit_for_long_use():
    assert "long use" in predict("[C4mim][NTf2]", "decomposition_temperature").note.item()


def test_water_boils_off_unless_the_pressure_holds_it():
    found = predict("reline + 90 wt% water", "density", "150C", "4, 5 bar")  # water alone boils there at 4.76 bar
    assert ["may boil" in note for note in found.note] == [True, False]
    assert "may boil" not in predict("reline + 1 wt% water", "density", "150C").note.item()
