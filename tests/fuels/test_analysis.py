"""Bases and sums, through the public functions: a fuel is the same fuel however it is reported."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from propcast import InputError, hhv, lhv
from propcast.fuels.parts import PARTS

WOOD = {"C": 49.4, "H": 6.0, "N": 0.3, "S": 0.05, "O": 42.75, "ash": 1.5}


@st.composite
def fuels(draw):
    ash, rank, hydrogen = (draw(st.floats(*span)) for span in [(0, 50), (0, 1), (5, 6.5)])
    carbon, fixed = 48 + 35 * rank, 16 + 45 * rank  # from wood to coal
    ash_free = {"C": carbon, "H": hydrogen, "N": 1, "S": 0.2, "O": 98.8 - carbon - hydrogen}
    ash_free |= {"VM": 100 - fixed, "FC": fixed}
    parts = draw(st.sampled_from([["C", "H"], ["C", "H", "N", "S", "O"], ["VM", "FC"], list(ash_free)]))
    return {part: ash_free[part] * (1 - ash / 100) for part in parts} | {"ash": ash}


def moist(dry, moisture):
    return {part: value * (1 - moisture / 100) for part, value in dry.items()} | {"moisture": moisture}


def with_water(analysis):
    water = analysis["moisture"]
    return analysis | {
        part: analysis[part] + share * water for part, share in [("H", 0.1119), ("O", 0.8881)] if part in analysis
    }


def bounds(result):
    return np.array([result.low, result.value, result.high])


@given(fuels(), st.floats(0, 80), st.sampled_from(["ar", "ad"]))
def test_moist_bases_there_and_back(dry, moisture, basis):
    share = 1 - moisture / 100
    reported = moist(dry, moisture)
    assert bounds(hhv(**reported, basis=basis)) == pytest.approx(bounds(hhv(**dry)) * share)
    assert bounds(lhv(**reported, basis=basis)) == pytest.approx(bounds(lhv(**dry)) * share - 0.02443 * moisture)
    included = hhv(**with_water(reported), basis=basis, moisture_included=True)
    assert included.value == pytest.approx(hhv(**dry).value * share)


@given(fuels())
def test_ash_free_there_and_back(dry):
    share = 100 / (100 - dry["ash"])
    reported = {part: value * share for part, value in dry.items()} | {"ash": dry["ash"]}
    assert bounds(hhv(**reported, basis="daf")) == pytest.approx(bounds(hhv(**dry)) * share)
    assert lhv(**reported, basis="daf").value == pytest.approx(lhv(**dry).value * share)


def test_a_dry_proximate_analysis_beside_an_ash_free_ultimate_one():
    elements = {"C": 80, "H": 5, "N": 1, "S": 1, "O": 13}
    dry = {part: 0.8 * value for part, value in elements.items()}
    proximate = {"ash": 20, "VM": 30, "FC": 50}
    assert hhv(**elements, **proximate, basis="daf").value == pytest.approx(hhv(**dry, **proximate).value / 0.8)


@given(st.floats(2, 70))
def test_the_sum_tells_the_basis_and_whether_water_is_included(moisture):
    expected = hhv(**WOOD).value
    assert hhv(**WOOD, moisture=moisture).value == pytest.approx(expected)
    assert hhv(**moist(WOOD, moisture)).value == pytest.approx(expected * (1 - moisture / 100))
    included = hhv(**with_water(moist(WOOD, moisture)), basis="ar")
    assert included.value == pytest.approx(expected * (1 - moisture / 100))
    assert "include the moisture" in included.note.item()


def test_the_iso_convention_is_stated_where_the_sum_cannot_tell():
    assert "exclude the moisture" in hhv(C=34.6, H=4.2, ash=1, moisture=30, basis="ar").note.item()


def test_an_analysis_with_no_room_for_its_moisture_is_dry():
    assert hhv(C=80, H=5, ash=8, moisture=20).value == hhv(C=80, H=5, ash=8).value


@pytest.mark.parametrize(
    ("analysis", "message"),
    [
        ({"C": 0.494, "H": 0.06}, "fractions"),
        ({"VM": 0.8, "FC": 0.19, "ash": 0.01}, "fractions"),
        (WOOD | {"O": 54.75}, "sums to 112"),
        (WOOD | {"O": 30}, "sums to 87.2"),
        ({"C": 80, "H": 6, "ash": 26}, "sums to 112"),
        ({"C": 50, "H": 6, "O": 44, "ash": 12}, "sums to 112.*daf"),
        ({"VM": 80, "FC": 30, "ash": 2}, "proximate analysis sums to 112"),
        ({"C": 34.6, "H": 4.2, "moisture": 30}, "State the basis"),
        (WOOD | {"VM": 72, "FC": 16.5, "moisture": 10}, "own basis"),
        ({"C": 34.6, "H": 4.2, "basis": "ar"}, "give its moisture"),
        ({"C": 6, "H": 49.4}, "swapped"),
        ({"C": 49.4, "H": -6}, "from 0 to 100"),
        ({"C": np.inf, "H": 6}, "from 0 to 100"),
        ({"C": 49.4, "H": 6, "moisture": 120, "basis": "dry"}, "dry mass"),
        ({"ash": 4}, "at least C and H"),
        ({}, "at least C and H"),
        ({"C": 49.4, "H": 6, "basis": "soggy"}, "not a basis"),
        ({"C": 49.4, "H": 6, "K": 1}, "not part of"),
        ({"C": 49.4, "H": 6, "carbon": 50}, "twice"),
        ({"C": "wood", "H": 6}, "must be a number"),
        ({"C": [49, 50], "H": [6, 6, 6]}, "differ in shape"),
    ],
)
def test_refusals_name_the_cause(analysis, message):
    with pytest.raises(InputError, match=message):
        hhv(**analysis)


@pytest.mark.filterwarnings("error")
@given(
    st.dictionaries(st.sampled_from(list(PARTS)), st.floats(0, 100) | st.floats()),
    st.sampled_from([None, "dry", "ar", "daf"]),
)
def test_any_numbers_give_an_ordered_interval_or_a_reason(analysis, basis):
    result = lhv(**analysis, basis=basis, errors="note")
    assert result.low <= result.value <= result.high if result.status.item() else result.note.item()
