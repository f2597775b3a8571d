import numpy as np
import pandas as pd
import pytest

from propcast import InputError, predict

SALT = "CCCCC[n+]1ccn(CCOC)c1.N#C[N-]C#N"
POINT = {"T": [298.15], "value": [84.0]}


@pytest.mark.parametrize("material", [SALT, "[C4mim][NTf2]"])
def test_one_point_is_met_and_narrows_the_interval(material):
    before, after = (predict(material, T=[298.15, 320], measured=measured) for measured in (None, POINT))
    assert after.value[0] == pytest.approx(84, rel=0.01)
    assert after.status[0] == "measured"
    assert (after.high / after.value < before.high / before.value).all()


@pytest.mark.parametrize("material", [SALT, "[C4mim][NTf2]"])
@pytest.mark.parametrize("name", ["viscosity", "density", "speed_of_sound", "surface_tension"])
def test_an_expected_point_widens_the_interval_nowhere(material, name):
    T = np.array([298.15, 285, 320, 340])
    before = predict(material, name, T)
    after = predict(material, name, T, measured={"T": T[0], "value": before.value[0]})
    assert (after.high / after.value <= before.high / before.value).all()


def test_a_series_sets_the_shape():
    T = np.array([290.0, 305, 320, 335, 350])
    result = predict(SALT, T=[297, 342], measured={"T": T, "value": np.exp(-2.2 + 800 / (T - 172))})
    assert result.value == pytest.approx(np.exp(-2.2 + 800 / (np.array([297, 342]) - 172)), rel=0.02)


def test_one_mistyped_point_does_not_drag_the_series():
    result = predict(SALT, T=[300, 340], measured={"T": [300, 310, 320, 330, 340], "value": [80, 50, 330, 24, 17]})
    assert result.value == pytest.approx([80, 17], rel=0.04)
    assert "4 of your 5 points; set aside: 330 mPa·s at 320 K" in result.note[0]


def test_a_table_in_other_units_gives_the_same():
    table = pd.DataFrame({"T (°C)": [25.0], "viscosity (Pa s)": [0.084]})
    assert predict(SALT, T=350, measured=table).value == pytest.approx(predict(SALT, T=350, measured=POINT).value)


def test_a_surprising_point_is_used_and_remarked_on():
    result = predict(SALT, measured={"T": 298.15, "value": 900})
    assert result.value == pytest.approx(900, rel=0.01)
    assert "outside the interval" in result.note.item()


def test_a_melting_point_needs_no_temperature():
    assert predict(SALT, "melting_point", measured={"value": 260}).value == pytest.approx(260, abs=0.5)


@pytest.mark.parametrize(
    ("name", "measured", "cause"),
    [
        ("viscosity", {"T": [298.15], "value": [0.084]}, "1000× off"),
        ("viscosity", {"T": [298.15], "value": [84000]}, "1000× off"),
        ("density", {"T": [298.15], "value": [1.07]}, "1000× off"),
        ("viscosity", {"T": [25], "value": [84]}, "25 °C"),
        ("viscosity", {"T": [298, 310], "value": [84]}, "one T for each"),
        ("viscosity", {"T": [298], "value": [-1]}, "positive"),
        ("viscosity", {"value": [84]}, "need a T"),
    ],
)
def test_bad_measurements_are_refused(name, measured, cause):
    with pytest.raises(InputError, match=cause):
        predict(SALT, name, measured=measured)


def test_measurements_are_not_spread_over_several_materials():
    with pytest.raises(InputError, match="one material"):
        predict([SALT, "reline"], measured=POINT)


def test_measurements_leave_the_shipped_model_alone():
    before = predict("[C4mim][NTf2]")
    predict("[C4mim][NTf2]", measured=POINT)
    after = predict("[C4mim][NTf2]")
    assert after.to_records() == before.to_records()


@pytest.mark.parametrize(
    ("name", "values"), [("viscosity", [250, 60]), ("viscosity", [300, 35]), ("density", [1365, 1325])]
)
def test_two_points_are_both_followed_even_on_a_well_known_curve(name, values):
    T = [298.15, 333.15]
    result = predict("[C4mim][PF6]", name, T, measured={"T": T, "value": values})
    assert result.value == pytest.approx(values, rel=0.01 if name == "viscosity" else 0.0005)


def test_of_two_points_that_no_curve_meets_the_stranger_is_named():
    result = predict("[C4mim][PF6]", measured={"T": [298.15, 333.15], "value": [250, 300]})
    assert result.value == pytest.approx(250, rel=0.01)
    assert "set aside: 300 mPa·s at 333.15 K" in result.note.item()


def test_the_users_viscosity_sharpens_conductivity():
    viscosity = predict(SALT).value
    plain, thin, thick = (
        predict(
            SALT, "electrical_conductivity", measured=factor and {"viscosity": POINT | {"value": factor * viscosity}}
        )
        for factor in (None, 1, 3)
    )
    assert thin.value == pytest.approx(plain.value, rel=0.03)
    assert thin.high / thin.low < plain.high / plain.low
    assert 1.5 < thin.value / thick.value < 3.3  # Walden's rule gives at most the factor itself
    assert "your viscosity" in thick.note.item()
