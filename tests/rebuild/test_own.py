import numpy as np
import pandas as pd
import pytest

from propcast.errors import InputError
from propcast.rebuild.own import train_property


def salts(chains, anions):
    rows = [
        (f"[C{n}mim][{anion}]", T, 0.18 - 0.002 * n - 5e-5 * (T - 300))
        for n in chains
        for anion in anions
        for T in (300, 330)
    ]
    return pd.DataFrame(rows, columns=["liquid", "T (K)", "thermal conductivity (W/(m K))"])


def test_a_held_out_prediction_does_not_know_its_own_liquid():
    table = salts(range(2, 8), ["BF4", "NTf2"])
    truth = table.iloc[:, 2].to_numpy().copy()
    table.iloc[8:10, 2] *= 1.5
    result = train_property(table, "thermal_conductivity", folds=3)
    assert result.rows["held_out"][8:10].to_numpy() == pytest.approx(truth[8:10], rel=0.05)
    assert not result.rows["inside"][8:10].any()
    assert result.scores["MAE"] == pytest.approx(np.abs(table.iloc[:, 2] - result.rows["held_out"]).mean())


def test_a_model_of_noise_is_called_useless():
    table = salts(range(2, 8), ["BF4", "NTf2"])
    assert not train_property(table, "thermal_conductivity", folds=3).useless
    table.iloc[:, 2] = np.random.default_rng(0).uniform(0.1, 0.2, 12).repeat(2)
    assert train_property(table, "thermal_conductivity", folds=3).useless


def test_a_few_liquids_are_refused_alone():
    with pytest.raises(InputError, match="Add the public data"):
        train_property(salts([5], ["BF4"]), "thermal_conductivity")


def test_one_liquid_will_do_with_the_public_data(data):
    table = salts([5], ["BF4"])
    result = train_property(table, "thermal_conductivity", with_public=True, folds=2)
    assert len(result.rows) == 2 and any("ILBERT" in credit for credit in result.model.header["credits"])
    assert set(result.model.predict(table.iloc[:, :2]).status) == {"measured"}


def test_mixtures_without_public_data_of_the_property_get_a_message():
    with pytest.raises(InputError, match="no data set"):
        train_property({"liquid": ["reline"], "Tg (K)": [210]}, "glass_transition", with_public=True)


def test_salts_and_mixtures_are_not_fitted_together_without_a_mixing_rule():
    table = {"liquid": ["[C5mim][BF4]", "reline"], "melting point (K)": [250, 285]}
    with pytest.raises(InputError, match="either ionic liquids or deep eutectic"):
        train_property(table, "melting_point")
