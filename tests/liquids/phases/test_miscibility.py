import re

import numpy as np
import pytest

from propcast.liquids import phases
from propcast.materials.resolver import resolve_component
from propcast.materials.system import Mixtures


def refusal(held, name, T=298.15):
    return phases.splits(held(name), np.array([T]))[0]


@pytest.mark.parametrize(
    "name",
    [
        "[C4mim][NTf2] + 30 wt% water",
        "[C4mim][PF6] + 50 wt% water",
        "[C7mim][FAP] + 20 wt% water",
        "[C2mim][OAc]:hexane 1:1",
        "menthol:decanoic acid 1:1 + 40 wt% water",
        "thymol:menthol 1:1 + 50 wt% water",
        "hexane:water 1:1",
        "reline + 30 wt% heptane",
        "ethaline + 50 wt% toluene",
        "ChCl:glycerol:menthol:dodecane:water 1:2:1:5:5",
    ],
)
def test_two_liquids_are_refused(held, name):
    assert "splits into two liquids" in refusal(held, name)


@pytest.mark.parametrize(
    "name",
    [
        "[C4mim][NTf2] + 0.5 wt% water",
        "[C4mim][NTf2] + 99.8 wt% water",
        "[C4mim][NTf2] + 50 wt% acetonitrile",
        "[C4mim][NTf2] + 50 wt% ethanol",
        "[C4mim][BF4] + 50 wt% water",
        "[C2mim][OAc] + 30 wt% water",
        "[C2mim][OAc] + 50 wt% DMSO",
        "[C4mim][PF6]:[C4mim][BF4] 1:1",
        "Pyr14TFSI:LiTFSI 9:1",
        "reline + 40 wt% water",
        "ChCl:phenol 1:3",
        "TBAB:decanoic acid 1:2",
        "menthol:decanoic acid 1:1 + 1 wt% water",
        "tetraoctylammonium bromide:decanoic acid 1:2 + 90 wt% heptane",
        "[C12mim][Br] + 90 wt% water",
        "menthol:ethanol 1:20 + 20 wt% water",
        "ethanol:water 1:1",
        "hexane:ethanol 1:1",
        "octane:benzene 1:1",
    ],
)
def test_one_liquid_is_not(held, name):
    assert refusal(held, name) == ""


@pytest.mark.parametrize(
    ("dry", "dissolved", "too_much"),
    [
        ("menthol:decanoic acid 1:1", 1.5, 7),
        ("thymol:menthol 1:1", 1, 7),
        ("octanoic acid:lauric acid 3:1", 1, 7),
        ("menthol:1-dodecanol 2:1", 1, 7),
        ("lidocaine:menthol 1:2", 1, 10),
        ("tetraoctylammonium bromide:decanoic acid 1:2", 1.5, 15),
        ("TBAC:decanoic acid 1:2", 5, 30),
        ("ethylammonium chloride:octan-1-ol 1:4", 2, 20),
        ("methyltrioctylammonium chloride", 10, 40),
        ("[C4mim][NTf2]:[C4mim][PF6] 1:1", 1, 5),
    ],
)
def test_a_hydrophobic_liquid_takes_up_only_a_little_water(held, dry, dissolved, too_much):
    assert refusal(held, f"{dry} + {dissolved} wt% water") == ""
    assert all(refusal(held, f"{dry} + {share} wt% water") for share in (too_much, 60, 95))


@pytest.mark.parametrize("polar", ["reline", "ChCl:levulinic acid 1:2", "TBAB:ethylene glycol 1:4", "[C2mim][OAc]"])
def test_a_polar_liquid_mixes_with_water_but_not_with_an_alkane(held, polar):
    for share in (10, 50, 97):
        assert refusal(held, f"{polar} + {share} wt% heptane") and not refusal(held, f"{polar} + {share} wt% water")


def test_the_refusal_gives_both_solubilities(held):
    """The salt takes up 1.5 wt% of water, and water 0.72 wt% of the salt."""
    text = refusal(held, "[C4mim][NTf2] + 30 wt% water")
    assert "of water in" in text
    assert list(map(float, re.findall(r"([\d.]+) wt%", text))) == pytest.approx([1.5, 0.72], rel=0.35)


def test_a_gap_closes_on_heating(held):
    """This salt and ethanol mix in all ratios above about 325 K."""
    name = "[C4mim][PF6] + 60 wt% ethanol"
    assert refusal(held, name, 290.0) and not refusal(held, name, 335.0)


def test_the_verdict_depends_neither_on_order_nor_on_absent_components():
    names = "[C4mim][NTf2]", "choline chloride", "water", "ethanol", "hexane", "menthol", "glycerol", "toluene"
    random, components = np.random.default_rng(0), list(map(resolve_component, names))
    slots = np.array([random.permutation(len(names))[:4] for _ in range(300)])
    x, T = np.pad(random.dirichlet([1] * 3, len(slots)), ((0, 0), (0, 1))), random.uniform(280, 360, len(slots))
    first, *others = (
        phases.splits(Mixtures(components, slots[:, order], np.arange(len(x)), x[:, order]), T) != ""
        for order in ([0, 1, 2, 3], [3, 1, 0, 2], [2, 1, 0])
    )
    assert 0.2 < first.mean() < 0.9
    assert all((first == other).all() for other in others)


def test_no_state_that_was_measured_as_one_liquid_is_refused(data):
    """Some densities of hexafluorophosphates and wet esters were measured at saturation, or reported past it."""
    from propcast.datasets import thermoml
    from propcast.datasets.phases import systems_in

    rows = thermoml.rows("Mass density, kg/m3", "Viscosity, Pa*s")
    rows = rows[rows["size"].eq(2) & rows["phases"].eq("Liquid") & rows["x1"].between(1e-9, 1 - 1e-9)]
    partners = rows["c1"] + rows["c2"]
    chosen = partners.str.contains("F[P-]", regex=False) | partners.isin(["OCCOC(C)=O", "CCOC(C)=OO"])
    rows = rows[chosen & rows["c1"].ne("") & rows["c2"].ne("") & ~partners.str.contains("O=C=O") & (rows["P"] < 0.2)]
    mixtures = Mixtures.of(*systems_in(rows))
    assert len(mixtures) > 1000
    assert not any(phases.splits(mixtures, rows["T"].to_numpy()))


def test_a_blend_of_five_salts_with_all_their_ions_swapped_is_answered(held):
    name = "[C2mim][BF4]:[C4mim][PF6]:[C6mim][NTf2]:[C4py][OTf]:[C4mpyr][DCA] 1:1:1:1:1"
    assert refusal(held, name) == "" and np.isfinite(phases.liquidus(held(name)).log_value[0])


def test_a_hydrophobic_eutectic_is_said_to_dissolve_a_few_per_cent_of_water(held):
    """Menthol with decanoic acid takes up about 2 wt%."""
    text = refusal(held, "menthol:decanoic acid 1:1 + 10 wt% water")
    assert 1.5 < max(map(float, re.findall(r"([\d.]+) wt%", text))) < 4
