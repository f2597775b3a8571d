import numpy as np
import pandas as pd
import pytest

from propcast import datasets
from propcast.datasets import tidy
from propcast.datasets.audit import audited
from propcast.materials.resolver import read_material, resolve
from propcast.properties import (
    DECOMPOSITION_TEMPERATURE,
    DENSITY,
    ELECTRICAL_CONDUCTIVITY,
    GLASS_TRANSITION,
    HEAT_CAPACITY,
    MELTING_POINT,
    VISCOSITY,
)

T = np.array([298.15, 308.15, 318.15, 328.15])
SALT, OTHER_SALT = "CCCC[n+]1ccn(C)c1.F[P-](F)(F)(F)(F)F", "CCCC[n+]1ccn(C)c1.F[B-](F)(F)F"
THICK = np.array([270.0, 152.0, 92.0, 60.0])  # the first salt's, in mPa·s
CHOLINE = "C[N+](C)(C)CCO.[Cl-]"


def series(lab, value, material=SALT, T=T):
    value = np.atleast_1d(value)
    return tidy.table(
        [read_material(material).smiles] * len(value), value, lab, "test", T=T if len(value) > 1 else np.nan
    )


def reasons(property, *tables, others=()):
    """The reason for which each laboratory is set aside."""
    evidence = {other: pd.concat(rows, ignore_index=True) for other, rows in dict(others).items()}
    frame = audited(property, pd.concat(tables, ignore_index=True), evidence)
    assert len(frame) == sum(map(len, tables))
    assert frame["doubtful"].equals(frame["set_aside"] != "")
    return dict(frame[frame["doubtful"]][["lab", "set_aside"]].to_numpy())


@pytest.mark.parametrize(
    ("property", "right", "factor", "reason"),
    [
        (VISCOSITY, THICK, 1e-2, "too thin"),
        (DENSITY, np.array([1367.0, 1359, 1350, 1342]), 0.75, "molar volume"),
        (HEAT_CAPACITY, np.array([408.0, 413, 419, 425]), 1 / 4.184, "number of atoms"),
    ],
)
def test_a_slip_of_unit_is_set_aside_and_the_published_value_is_not(property, right, factor, reason):
    assert not reasons(property, series("a", right))
    assert reason in reasons(property, series("a", right * factor))["a"]


def test_an_aprotic_carboxylate_cannot_be_as_thin_as_a_protic_one():
    thin = [10.0, 8, 6.6, 5.5]
    assert "too thin" in reasons(VISCOSITY, series("a", thin, "Cc1ccc[n+](C)c1C.O=C[O-]"))["a"]
    assert not reasons(VISCOSITY, series("a", thin, "Cc1cc(C)[nH+]c(C)c1.O=C[O-]"))


def test_one_mistyped_point_does_not_take_its_series_along():
    frame = audited(VISCOSITY, series("a", [270, 152, 92, 44612.0]), {})
    assert frame["doubtful"].tolist() == [False, False, False, True]


def test_two_laboratories_outvote_one_but_one_does_not():
    tables = series("a", THICK), series("b", THICK * 4), series("c", THICK * 1.1)
    assert list(reasons(VISCOSITY, *tables)) == ["b"]
    assert not reasons(VISCOSITY, *tables[:2])


def test_a_series_given_for_two_materials_stays_only_where_it_is_confirmed():
    twins = series("a", THICK), series("b", THICK, OTHER_SALT)
    assert list(reasons(VISCOSITY, *twins)) == ["a", "b"]
    assert list(reasons(VISCOSITY, *twins, series("c", THICK * 1.05))) == ["b"]


def test_walden_finds_a_conductivity_in_the_wrong_unit():
    right, viscosity = np.array([0.147, 0.245, 0.38, 0.56]), {VISCOSITY: [series("a", THICK)]}
    assert not reasons(ELECTRICAL_CONDUCTIVITY, series("b", right), others=viscosity)
    assert "Walden" in reasons(ELECTRICAL_CONDUCTIVITY, series("b", right * 100), others=viscosity)["b"]


def test_a_melting_point_is_held_to_the_glass_transition_and_to_the_liquid():
    claims = series("glass", 203.0), series("right", 283.0), series("high", 352.0)
    others = {GLASS_TRANSITION: [series("g", 196.0)], VISCOSITY: [series(lab, THICK) for lab in "abc"]}
    assert list(reasons(MELTING_POINT, *claims, others=others)) == ["glass", "high"]


def test_a_supercooled_liquid_does_not_overturn_a_confirmed_melting_point():
    others = {VISCOSITY: [series(lab, THICK) for lab in "abc"]}
    assert not reasons(MELTING_POINT, series("x", 341.0), series("y", 343.0), others=others)


def test_a_liquid_that_was_measured_hotter_did_not_decompose():
    hot = {DENSITY: [series("a", [1330.0, 1322, 1314, 1306], T=T + 45)]}
    assert list(reasons(DECOMPOSITION_TEMPERATURE, series("low", 330.0), series("high", 640.0), others=hot)) == ["low"]


def test_a_mixture_is_held_to_its_components():
    glycerol = {VISCOSITY: [series("pure", [912.0, 407, 200, 108], "OCC(O)CO")]}
    thin, right = (
        series(lab, THICK * k, f"{CHOLINE} + OCC(O)CO 1:{n}") for lab, k, n in (("a", 0.3, 4), ("b", 1.3, 2))
    )
    assert list(reasons(VISCOSITY, thin, right, others=glycerol)) == ["a"]


@pytest.mark.parametrize(
    ("name", "material", "wrong"),
    [
        ("il-melting-point", "[C8mim][BF4]", 352),
        ("il-melting-point", "[C4mim][BF4]", 191),
        ("il-melting-point", "[C6mim]Cl", 198),
        ("il-melting-point", "CCCC[N+](C)(C)C.COS(=O)(=O)[O-]", 404),
        ("il-viscosity", "CC[NH+](CC)CC.COc1cc(C=CC(=O)[O-])ccc1O", 1.15),
        ("il-heat-capacity", "CC[N+](C)(C)CCO.CCCCS(=O)(=O)[O-]", 98),
        ("des-viscosity", "ChCl:urea:glycerol 2:3:1", 1.2),
        ("des-viscosity", "ChCl:urea:water 1:2:10", 829),
        ("des-viscosity", "lysine:oxalic acid 1:2", 5.8),
        ("des-viscosity", "methyltriphenylphosphonium bromide:glycerol 1:4", 149),
        ("des-viscosity", "lactic acid:menthol 1:2", 24.5),
        ("des-density", "lactic acid:menthol 1:2", 894),
        ("des-melting-point", "ethaline", 207),
        ("des-melting-point", "TPAB:boric acid 3:7", 121),
    ],
)
def test_known_slips_in_the_public_data_are_not_learnt_from(data, name, material, wrong):
    frame = datasets.load(name).frame
    used = frame[(frame["material"] == resolve(material).smiles) & (frame["set_aside"] == "")]
    assert not np.isclose(used["value"], wrong, rtol=0.05).any()
    assert (frame["set_aside"] != "").mean() < 0.15
