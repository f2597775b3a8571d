from dataclasses import replace

import numpy as np
import pytest

from propcast import predict, resolve
from propcast.liquids.engine.ceilings import below
from propcast.liquids.engine.evidence import weigh
from propcast.liquids.engine.storage import shipped


def weighed(*gaps, spread=0.15):
    gap = np.array(gaps)
    return weigh(np.zeros(len(gap), int), gap, np.full(len(gap), 0.12), 0.06, np.array([spread]))


@pytest.mark.parametrize(
    ("gaps", "sound"),
    [
        ([0.2], [True]),
        ([1.0], [False]),
        ([1.0, 1.03, 0.98], [True, True, True]),
        ([0.05, 0.9], [True, False]),
        ([0.9, 0.05, 0.92, 0.88], [True, False, True, True]),
    ],
)
def test_a_lone_surprise_loses_and_labs_that_agree_win(gaps, sound):
    assert weighed(*gaps).sound.tolist() == sound


def test_a_surprise_stands_where_the_prediction_is_vague():
    assert weighed(1.0, spread=0.8).sound.all()


def test_a_close_contest_leaves_the_loser_as_a_rival():
    assert weighed(0.5).rival_gap == pytest.approx([0.5])
    assert weighed(0.02).rival_gap == pytest.approx([0], abs=0.03)


def test_liquids_are_weighed_apart_in_any_order():
    random = np.random.default_rng(0)
    owner, gap = random.permutation(np.arange(60) % 25), random.standard_t(2, 60) / 5
    together = weigh(owner, gap, np.full(60, 0.12), 0.06, np.full(25, 0.15))
    for liquid in range(25):
        assert together.sound[owner == liquid].tolist() == weighed(*gap[owner == liquid]).sound.tolist()


def test_one_stray_point_does_not_override_the_homologues():
    result = predict(["[C7mim][DCA]", "[C8mim][DCA]", "[C9mim][DCA]"])
    assert 0.9 * result.value[0] < result.value[1] < 1.1 * result.value[2]
    assert result.status[1] == "predicted"
    assert "set aside" in result.note[1]


@pytest.mark.parametrize("salt", ["[C8mim][BF4]", "[C4mim][BF4]", "[C6mim][DCA]", "[C2mim][OAc]"])
def test_a_common_room_temperature_liquid_melts_below_it(salt):
    assert predict(salt, "melting_point").value < 298


def test_a_liquid_state_lowers_only_a_melting_point_that_lies_above_it():
    curves = shipped("il", "melting_point").curves([resolve("CCCCC[n+]1ccn(CCOC)c1.[Br-]")] * 2)
    curves = replace(curves, parameters=np.log([[330.0, 1, 1, 1, 1]] * 2))
    cold, hot = np.exp(below(curves, np.array([283.0, 600.0]), 1.645).parameters[:, 0])
    assert 270 < cold < 315
    assert hot == pytest.approx(330, abs=1.5)


def test_a_paper_and_its_copy_do_not_outvote_other_labs():
    """Two laboratories give 375 and 416 J/(mol·K). A third gives 257, which a compilation repeats."""
    assert 365 < predict("[C4mim][MeSO4]", "heat_capacity").value < 425


@pytest.mark.parametrize(
    ("salt", "property"),
    [
        ("C=C[n+]1ccn(CC(N)=O)c1.O=S(=O)([N-]S(=O)(=O)C(F)(F)F)C(F)(F)F", "viscosity"),
        ("CCCCCCCCCCn1cc[nH+]c1.O=S(=O)([N-]S(=O)(=O)C(F)(F)F)C(F)(F)F", "electrical_conductivity"),
    ],
)
def test_a_series_that_no_curve_follows_is_set_aside(salt, property):
    result = predict(salt, property, T=320)
    assert result.status != "measured"
    assert "set aside" in str(result.note)
    assert result.high / result.low < 100
