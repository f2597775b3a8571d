"""A table given for prediction is converted or refused, never misread."""

import numpy as np
import pandas as pd
import pytest

import propcast
from propcast.errors import TableError
from propcast.tables.reader import read_table

ROW = {"T (K)": 320.0, "t (min)": 30.0, "x": 0.5}


@pytest.fixture(scope="module")
def model():
    """y = T + 10 t + 100 x, exactly."""
    T, t, x = np.random.default_rng(0).uniform([290, 5, 0], [350, 60, 1], (60, 3)).T
    table = {"T (K)": T, "t (min)": t, "x": x, "P (bar)": np.ones(60), "y (g/L)": T + 10 * t + 100 * x}
    return propcast.train(table, "y", settings={"hidden_layer_sizes": (), "tol": 0}).model


def changed(old, new, value):
    return pd.DataFrame([{name: v for name, v in ROW.items() if name != old} | {new: value}])


@pytest.mark.parametrize(
    "table",
    [
        changed("T (K)", "T (K)", 320),
        changed("T (K)", "T/°C", 46.85),
        changed("T (K)", "Temperature (F)", 116.33),
        changed("T (K)", "T", 320),
        changed("T (K)", "T", "46.85 °C"),
        changed("t (min)", "t", 30),
        changed("", "P (kPa)", 100),
    ],
)
def test_the_same_point_in_other_words(model, table):
    result = model.predict(table)
    assert (result.value[0], result.status[0]) == (pytest.approx(670), "predicted")
    assert result.property == "y"


def test_a_chosen_column_is_converted_too(model):
    table = read_table(changed("T (K)", "oven", 46.85), columns={"T": "oven (°C)"})
    assert model.predict(table).value == pytest.approx([670])


@pytest.mark.parametrize(
    ("table", "message"),
    [
        (changed("T (K)", "T", 46.85), "has no unit, and its values lie far"),
        (changed("T (K)", "T (bar)", 320), "unit of pressure"),
        (changed("T (K)", "T (furlongs)", 320), "cannot be converted"),
        (changed("t (min)", "t (h)", 0.5), "cannot be converted to 't \\(min\\)'"),
        (changed("x", "x (%)", 50), "cannot be converted"),
        (changed("x", "z", 0.5), "needs the column 'x'"),
        (changed("T (K)", "z", 320), "needs the column 'T \\(K\\)'"),
    ],
)
def test_what_cannot_be_converted_is_refused(model, table, message):
    with pytest.raises(TableError, match=message):
        model.predict(table)


def test_an_input_that_never_varied_is_still_watched(model):
    result = model.predict(changed("", "P (MPa)", 50))
    assert result.status[0] == "extrapolated"
    assert result.note[0].startswith("P is outside")


def test_bad_rows_are_noted_and_the_others_answered(model):
    result = model.predict(pd.DataFrame([ROW, ROW | {"x": "lots"}, ROW | {"x": None}, ROW | {"x": 1e307}]))
    assert list(result.status) == ["predicted", "", "", ""]
    assert np.isnan([result.value[1:], result.low[1:], result.high[1:]]).all()
    assert all(word in note for word, note in zip(["'lots'", "empty", "too far"], result.note[1:], strict=True))


@pytest.mark.parametrize(("T", "C"), [({"T (K)": 320}, "C (wt %)"), ({"Temperature (°C)": 46.85}, "C")])
def test_units_that_training_lacked_are_understood(T, C):
    kelvin, carbon = np.random.default_rng(0).uniform([290, 40], [350, 60], (30, 2)).T
    table = {"T": kelvin, "C": carbon, "y": kelvin + 3 * carbon}
    model = propcast.train(table, "y", settings={"hidden_layer_sizes": (), "tol": 0}, folds=2).model
    assert model.predict(pd.DataFrame([T | {C: 50}])).value == pytest.approx([470])
    with pytest.raises(TableError, match="cannot be converted"):
        model.predict(pd.DataFrame([T | {"C (ppm)": 500_000}]))
