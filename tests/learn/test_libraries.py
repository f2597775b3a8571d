from importlib.util import find_spec

import numpy as np
import pytest
from sklearn.neural_network import MLPRegressor
from sklearn.tree import DecisionTreeRegressor

from propcast.learn import BoostedRegressor, GradientMLPRegressor, TreeRegressor

X, NEW = np.random.default_rng(0).normal(size=(2, 100, 3))
X = X[np.argsort(X[:, 0] ** 3 + X[:, 1])]  # the order in which the estimators pass rows on
Y = X[:, 0] ** 3 + X[:, 1]


def test_tree_predicts_as_scikit_learn_does():
    peer = DecisionTreeRegressor(min_samples_leaf=3, random_state=0).fit(X, Y)
    np.testing.assert_array_equal(TreeRegressor(scaling="none").fit(X, Y).predict(NEW), peer.predict(NEW))


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize(("solver", "activation"), [("adam", "relu"), ("sgd", "tanh"), ("lbfgs", "logistic")])
def test_network_predicts_as_scikit_learn_does(solver, activation):
    shared = {"hidden_layer_sizes": (5, 4), "solver": solver, "activation": activation, "max_iter": 15}
    peer = MLPRegressor(learning_rate_init=0.005, random_state=0, **shared).fit(X, Y)
    np.testing.assert_allclose(GradientMLPRegressor(scaling="none", **shared).fit(X, Y).predict(NEW), peer.predict(NEW))


def test_an_interrupted_network_is_not_passed_off_as_fitted(monkeypatch):
    def interrupt(*_, **__):
        raise KeyboardInterrupt

    monkeypatch.setattr("sklearn.neural_network._multilayer_perceptron.gen_batches", interrupt)
    with pytest.raises(KeyboardInterrupt):
        GradientMLPRegressor().fit(X, Y)


def test_catboost_leaves_no_files_and_no_trace_of_the_run(require, tmp_path, monkeypatch):
    require(find_spec("catboost"), "needs the catboost extra")
    monkeypatch.chdir(tmp_path)
    first, second = (BoostedRegressor(iterations=10).fit(X, Y).predictor_.core.cbm for _ in range(2))
    np.testing.assert_array_equal(first, second)
    assert not list(tmp_path.iterdir())
