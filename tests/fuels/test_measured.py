"""From a measured value, against ISO 18125's equations as worked by hand."""

import io

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from propcast import InputError, hhv, lhv
from propcast.fuels.table import predict_fuel_table

WOOD = {"C": 49.4, "H": 6.0, "N": 0.3, "S": 0.05, "O": 42.75, "ash": 1.5}


def table(text):
    return predict_fuel_table(io.StringIO(text))


def test_the_net_value_on_each_basis():
    dry = 20.0 - 0.2122 * 6.0 - 0.0008 * 43.05
    report = WOOD | {"HHV": 20.0, "moisture": 30, "basis": "dry"}
    assert lhv(**report).value == pytest.approx(dry)
    assert lhv(**report, to_basis="ar").value == pytest.approx(0.7 * dry - 0.02443 * 30)
    assert lhv(**report, to_basis="daf").value == pytest.approx(dry / 0.985)
    assert lhv(**report, to_moisture=10).value == pytest.approx(0.9 * dry - 0.02443 * 10)
    assert (hhv(**report).value, lhv(**report).status) == (20.0, "measured")


def test_h_is_on_the_basis_of_the_measured_value():
    expected = 18.2 - 0.2122 * 5.8 - 0.0008 * 37 - 0.02443 * 12
    assert lhv(HHV=18.2, H=5.8, moisture=12, basis="ar").value == pytest.approx(expected, abs=0.005)


@given(st.floats(12, 30), st.floats(0, 50), st.sampled_from([None, 5.0]))
def test_gross_to_net_and_back(dry, moisture, hydrogen):
    share = 1 - moisture / 100
    fuel = {"H": hydrogen and hydrogen * share, "moisture": moisture, "basis": "ar"}
    net = lhv(HHV=dry * share, **fuel).value
    assert hhv(LHV=net, **fuel).value == pytest.approx(dry * share, abs=0.005 if hydrogen else 0.1)


@pytest.mark.parametrize(("fuel", "gross", "hydrogen"), [(None, 19.8, 6.0), ("coal", 30.0, 4.6), (None, 46.4, 14.3)])
def test_a_missing_h_is_estimated_and_widens_the_interval(fuel, gross, hydrogen):
    known, estimated = lhv(fuel, HHV=gross, H=hydrogen), lhv(fuel, HHV=gross)
    assert estimated.low < known.low < known.high < estimated.high
    assert "H is estimated" in estimated.note.item()


def test_it_is_still_checked_against_the_analysis():
    assert lhv(**WOOD, HHV=19.5).note == ""
    assert "23 MJ/kg, lies outside" in lhv(**WOOD, HHV=23).note.item()


@pytest.mark.parametrize(
    ("report", "message"),
    [
        ({"HHV": 18.2, "H": 5.8, "moisture": 12}, "State the basis"),
        ({"HHV": 18.2, "moisture": 12}, "State the basis"),
        (WOOD | {"HHV": 13.7, "moisture": 30}, "fit if it were as received.*measured_basis"),
        ({"HHV": 4350}, "Check its unit"),
        ({"HHV": 17, "LHV": 18}, "below the measured LHV"),
        ({"HHV": 17, "basis": "ar"}, "give its moisture"),
        ({"HHV": 17, "to_basis": "daf"}, "needs the ash"),
    ],
)
def test_refusals(report, message):
    with pytest.raises(InputError, match=message):
        lhv(**report)


def test_in_a_table_the_lhv_comes_from_the_measured_hhv_and_the_hhv_from_the_analysis():
    (gross, net), extra = table("C,H,O,N,Ash,HHV\n44,6.9,39,1,9.1,18.9\n44,6.9,39,1,9.1,\n,6.9,39,1,,18.9")
    assert net.value[[0, 2]] == pytest.approx([18.9 - 0.2122 * 6.9 - 0.032] * 2)
    assert net.status.tolist() == ["measured", "predicted", "measured"]
    assert gross.value[0] == gross.value[1] != gross.value[2] == 18.9
    assert extra["hhv_dry_measured"] == pytest.approx([18.9, np.nan, 18.9], nan_ok=True)


def test_in_a_table_a_measured_value_has_its_own_basis():
    (_, net), extra = table("C (dry),H (dry),O (dry),N (dry),Moisture,GCV (kcal/kg ar)\n49.4,6,43,0.3,30,3300")
    assert extra["hhv_dry_measured"] == pytest.approx([3300 * 4.1868e-3 / 0.7])
    assert net.value == pytest.approx(extra["hhv_dry_measured"] - 0.2122 * 6 - 0.0008 * 43.3)


def test_in_a_table_a_value_on_another_basis_than_it_seems_is_not_used():
    (_, net), _ = table("C (dry),H (dry),Moisture,HHV\n49.4,6,30,13.7")
    assert net.status == ["predicted"]
    assert "not used" in net.note[0]


def test_a_value_that_the_named_fuel_has_only_on_another_basis_is_refused():
    with pytest.raises(InputError, match="would fit if it were dry"):
        lhv("wood chips", HHV=20.1, moisture=45, basis="ar")


@pytest.mark.parametrize(("net", "remarked"), [(18.7, False), (12.35, False), (15.0, True)])
def test_an_lhv_that_follows_from_the_hhv_on_no_basis_is_remarked_on(net, remarked):
    (result, _), _ = predict_fuel_table({"HHV (dry)": [20.0], "H (dry)": [6.0], "Moisture": [30], "LHV": [net]})
    assert ("does not follow" in result.note[0]) == remarked
