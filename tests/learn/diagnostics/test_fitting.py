import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LinearRegression
from sklearn.neighbors import KNeighborsRegressor

from propcast.learn import LevenbergMarquardtRegressor, diagnostics


def test_learning_curve_closes_on_the_noise():
    random = np.random.default_rng(0)
    X = random.normal(size=(1000, 8))
    curve = diagnostics.learning_curve(LinearRegression(), X, X.sum(axis=1) + random.normal(size=1000), None, (0.02, 1))
    assert curve.index.tolist() == [16, 800]
    assert curve.loc[16, "train"] < 0.85 and curve.loc[16, "test"] > 1.2
    assert curve.loc[800, ["train", "test"]].tolist() == pytest.approx([1, 1], abs=0.06)


def test_learning_curve_holds_out_whole_groups():
    groups = np.repeat(np.arange(20), 10)
    X, y, memoriser = groups[:, None], np.random.default_rng(0).normal(size=20)[groups], KNeighborsRegressor(1)
    assert diagnostics.learning_curve(memoriser, X, y)["test"].iloc[-1] == 0
    assert diagnostics.learning_curve(memoriser, X, y, groups)["test"].iloc[-1] > 0.5


def test_one_neuron_cannot_follow_a_wave_but_eight_can():
    x = np.linspace(-3, 3, 90)[:, None]
    network = LevenbergMarquardtRegressor(max_iter=80, validation_fraction=0)
    sweep = diagnostics.size_sweep(network, x, np.sin(2 * x[:, 0]), [(1,), (8,)], folds=3)
    assert sweep.loc["1", "train"] > 0.4 and sweep.loc["8", "test"] < 0.1


def test_loss_curves_keep_only_models_that_iterate():
    x = np.linspace(0, 1, 30)[:, None]
    network = LevenbergMarquardtRegressor((2,), max_iter=5, tol=0).fit(x, x[:, 0] ** 2)
    losses = diagnostics.loss_curves({"network": network, "line": LinearRegression()})
    assert list(losses) == ["network"] and losses["network"].is_monotonic_decreasing


def test_trend_varies_one_input():
    X = pd.DataFrame({"T": [0, 1, 0], "P": [0, 0, 1]})
    plane = LinearRegression().fit(X, 2 * X["T"] + 10 * X["P"])
    assert diagnostics.trend({"plane": plane}, X.iloc[2], "T", [1, 3])["plane"].tolist() == pytest.approx([12, 16])
