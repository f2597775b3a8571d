"""A row is `measured` only if nothing in it differs from what was trained on."""

import pandas as pd
import pytest

import propcast

TABLE = propcast.example_table()[:70]


@pytest.fixture(scope="module")
def model():
    return propcast.train(TABLE, "viscosity", "tree", folds=2).model


@pytest.mark.parametrize(
    ("header", "harmless", "other"),
    [
        ("P (MPa)", 0.1, 200),
        ("Pressure / bar", 1.013, 50),
        ("p", 101.3, 20_000),
        ("water (wt %)", 0.01, 5),
        ("x (ethanol)", 0, 0.2),
        ("x_IL", 1, 0.8),
        ("cosolvent", "none", "DMSO"),
    ],
)
def test_a_condition_that_the_model_lacks_is_flagged(model, header, harmless, other):
    result = model.predict(TABLE[:2].assign(**{header: [harmless, other]}, price=[3, 900]))
    assert list(result.status) == ["measured", "extrapolated"] and repr(header) in result.note[1]


def test_a_condition_that_was_left_out_is_watched_over_its_own_range():
    table = TABLE.assign(**{"P (MPa)": TABLE.index % 3 * 10 + 1})
    model = propcast.train(table, "viscosity", "tree", inputs="molar mass,polarity,T", folds=2).model
    assert list(model.predict(TABLE[:2].assign(**{"p (bar)": [150, 900]})).status) == ["measured", "extrapolated"]


def test_another_material_with_the_same_inputs_is_not_measured(model):
    assert list(model.predict(TABLE[:2].assign(material=["Synthetic 01", "its isomer"])).status) == [
        "measured",
        "predicted",
    ]
    assert model.predict(TABLE[:1].drop(columns="material")).status[0] == "measured"


def test_a_temperature_is_flagged_if_the_model_has_none():
    model = propcast.train(TABLE.drop(columns="T (K)"), "viscosity", "tree", folds=2).model
    assert set(model.predict(pd.DataFrame(TABLE[:2])).status) == {"extrapolated"}
