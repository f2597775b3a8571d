import numpy as np
import pytest

import propcast
from propcast import limits
from propcast.learn.metrics import aard
from propcast.learn.registry import make


@pytest.fixture
def table():
    return propcast.example_table()


def test_the_test_score_is_that_of_models_that_never_saw_the_material(table):
    training = propcast.train(table, "viscosity", "tree", settings={"min_samples_leaf": 1}, log_target=False)
    X, y, expected = table.iloc[:, 1:4].to_numpy(), table.iloc[:, 4].to_numpy(), np.empty(len(table))
    for _, test in training.folds:
        others = ~table["material"].isin(table["material"][test])
        expected[test] = make("tree", min_samples_leaf=1).fit(X[others], y[others]).predict(X[test])
    assert training.scores["test"]["AARD %"] == pytest.approx(aard(y, expected))
    assert training.scores["training"]["MAE"] == pytest.approx(0, abs=1e-9)


def test_the_default_nears_the_noise_floor_and_shows_the_gap_to_random_rows(table):
    scores = propcast.train(table, "viscosity").scores
    assert scores["test, random rows"]["AARD %"] < scores["test"]["AARD %"] < 9  # a perfect model gets 6.5


def test_compare_ranks_methods_on_the_same_folds(table):
    comparison = propcast.compare(table, "viscosity", ["tree", "lm"], log_target=True, folds=3)
    assert [training.method for training in comparison.trainings] == ["lm", "tree"]
    np.testing.assert_equal(*(training.folds for training in comparison.trainings))


def test_compare_leaves_out_what_is_too_large_unless_it_was_asked_for(table, monkeypatch):
    monkeypatch.setattr(limits, "LSSVM_ROWS", 50)
    comparison = propcast.compare(table[:70], "viscosity", folds=2, group="none")
    assert "limit is 50" in comparison.skipped["lssvm"] and "committee" in comparison.skipped
    with pytest.raises(propcast.InputError, match="limit is 50"):
        propcast.compare(table, "viscosity", ["tree", "lssvm"])


@pytest.mark.parametrize("strategy", ["stepwise", "grid", "random", "bat"])
def test_the_search_never_sees_the_rows_that_score_it(table, strategy):
    first = propcast.tune(table, "viscosity", "tree", strategy=strategy, trials=6, folds=2)
    unseen = first.best.test_rows
    assert not set(table["material"][unseen]) & set(table["material"][~unseen])
    table.loc[unseen, "viscosity (mPa s)"] *= 10
    second = propcast.tune(table, "viscosity", "tree", strategy=strategy, trials=6, folds=2)
    assert second.search == first.search
    np.testing.assert_array_equal(second.best.held_out, first.best.held_out)
    assert second.best.scores["test"]["AARD %"] > 80


def test_the_sweep_of_architectures_skips_those_too_large(table, monkeypatch):
    monkeypatch.setattr(limits, "NETWORK_WEIGHTS", 25)
    settings = {"hidden_layer_sizes": 2, "max_iter": 5}
    tuning = propcast.tune(table, "viscosity", strategy="architectures", settings=settings, folds=2)
    assert [trial.settings["hidden_layer_sizes"] for trial in tuning.search.trials] == [(2,), (4,), (2, 2), (2, 2, 2)]


def test_a_log_target_names_the_row_that_has_no_logarithm(table):
    table.loc[5, "viscosity (mPa s)"] = 0
    with pytest.raises(propcast.InputError, match=r"Row \d+: the target is 0"):
        propcast.train(table, "viscosity", log_target=True)
