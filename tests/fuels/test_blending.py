import io

import numpy as np
import pytest

from propcast import InputError, hhv, lhv
from propcast.fuels.sheet import blend
from propcast.fuels.table import predict_fuel_table

COAL = {"C": 72.0, "H": 4.6, "N": 1.4, "S": 0.9, "ash": 12.0, "moisture": 8, "basis": "dry"}
CHIPS = {"C": 29.6, "H": 3.6, "ash": 0.6, "moisture": 40, "basis": "ar"}
NET = [float(lhv(**fuel, to_basis="ar").value) for fuel in (COAL, CHIPS)]


def test_by_mass_each_part_on_its_own_basis():
    mixed = blend([COAL | {"share": 3}, CHIPS | {"share": 1}])
    assert mixed.lhv.value == pytest.approx(0.75 * NET[0] + 0.25 * NET[1])
    assert mixed.moisture == pytest.approx(16)
    assert mixed.dry["C"] == pytest.approx((0.75 * 72 * 0.92 + 0.25 * 29.6) / 0.84)


def test_by_energy():
    mixed = blend([COAL | {"share": 90}, CHIPS | {"share": 10}], "energy")
    assert mixed.lhv.value == pytest.approx(100 / (90 / NET[0] + 10 / NET[1]))
    assert [part["energy"] for part in mixed.parts] == pytest.approx([90, 10])


def test_a_fuel_blended_with_itself_is_that_fuel():
    mixed, alone = blend([CHIPS | {"share": 1}, CHIPS | {"share": 2}], to_moisture=10).hhv, hhv(**CHIPS, to_moisture=10)
    assert np.r_[mixed.low, mixed.high] == pytest.approx(np.r_[alone.low, alone.high])


@pytest.mark.parametrize(
    ("second", "by", "message"),
    [
        (CHIPS, "mass", "Part 2.*share is missing"),
        (CHIPS | {"share": -1}, "mass", "0 or more"),
        ({"fuel": "peet", "share": 1}, "mass", "Part 2.*'peat'"),
        ({"fuel": "sewage sludge", "moisture": 95, "share": 1}, "energy", "too wet"),
        ({"C": 80, "H": 5, "basis": "daf", "share": 1}, "mass", "give its ash"),
        (CHIPS | {"share": 1}, "volume", "mass or energy"),
    ],
)
def test_refusals(second, by, message):
    with pytest.raises(InputError, match=message):
        blend([COAL | {"share": 1}, second], by)


def test_blends_in_a_table():
    text = """Blend,Energy share,C,H,N,S,Ash,Moisture,Basis
A,90,72,4.6,1.4,0.9,12,8,dry
A,10,29.6,3.6,,,0.6,40,ar
B,50,72,4.6,1.4,0.9,12,8,dry
B,50,172,4.6,1.4,0.9,12,8,dry"""
    (result,), extra = predict_fuel_table(io.StringIO(text))
    expected = [100 / (90 / NET[0] + 10 / NET[1])] * 2 + [float("nan")] * 2
    assert extra["blend_lhv_pred"] == pytest.approx(expected, nan_ok=True)
    assert "part of the blend was refused" in result.note[2]


def test_shares_in_percent_must_make_a_whole():
    with pytest.raises(InputError, match="add up to 80 %"):
        blend([COAL | {"share": "50%"}, CHIPS | {"share": "30 %"}])
    table = "Blend,Fuel,Share (%)\nA,coal,50\nA,pine,30\nB,coal,67\nB,pine,34"
    assert np.isnan(predict_fuel_table(io.StringIO(table))[1]["blend_hhv_pred"]).tolist() == [True, True, False, False]
