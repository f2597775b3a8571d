import numpy as np
import pytest
from sklearn.model_selection import cross_val_predict
from sklearn.neighbors import KNeighborsRegressor

from propcast import InputError
from propcast.learn import TreeRegressor
from propcast.learn.folds import make_folds
from propcast.learn.metrics import rmse
from propcast.learn.search import search

X = np.random.default_rng(0).uniform(-2, 2, (90, 2))
Y = np.sin(2 * X[:, 0]) + np.random.default_rng(1).normal(0, 0.3, 90)
FOLDS = make_folds(90, count=3)
SPACE = {"n_neighbors": [1, 2, 4, 8, 16, 32], "weights": ["uniform", "distance"]}


def run(strategy, **options):
    return search(KNeighborsRegressor(), X, Y, SPACE, strategy, folds=FOLDS, **options)


def test_grid_errors_agree_with_scikit_learn():
    found = run("grid")
    peer = [rmse(Y, cross_val_predict(KNeighborsRegressor(**t.settings), X, Y, cv=FOLDS)) for t in found.trials]
    assert len(found.trials) == 12
    assert [trial.test_error for trial in found.trials] == pytest.approx(peer)
    assert found.best == found.trials[np.argmin(peer)].settings
    assert found.trials[0].train_error == 0  # each training row is its own nearest neighbour


def test_stepwise_varies_one_setting_and_keeps_the_best_value():
    trials = run("stepwise").trials
    assert [trial.varied for trial in trials] == ["n_neighbors"] * 6 + ["weights"] * 2
    kept = min(trials[:6], key=lambda trial: trial.test_error).settings["n_neighbors"]
    assert [trial.settings for trial in trials[6:]] == [{"n_neighbors": kept, "weights": w} for w in SPACE["weights"]]


@pytest.mark.parametrize("strategy", ["random", "bat"])
def test_budgeted_searches_keep_to_the_budget_and_repeat_from_a_seed(strategy):
    first, again = ([trial.settings for trial in run(strategy, trials=9, seed=3).trials] for _ in range(2))
    assert first == again
    assert 3 <= len(set(map(repr, first))) == len(first) <= 9


@pytest.mark.parametrize(
    ("space", "message"),
    [
        ({"max_depth": range(1, 100), "min_samples_leaf": range(1, 100)}, "9,801 combinations"),
        ({"max_depth": [2], "min_samples_leaf": [1, "two"]}, "min_samples_leaf is 'two'"),
        ({"max_depth": 3}, "list of values"),
        ({"depth": [3]}, "no setting 'depth'"),
    ],
)
def test_a_bad_space_is_refused(space, message):
    with pytest.raises(InputError, match=message):
        search(TreeRegressor(), X, Y, space, "grid", folds=FOLDS)
