"""The contract that every estimator keeps."""

from importlib.util import find_spec

import numpy as np
import pytest
from sklearn.datasets import make_friedman1
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.utils.estimator_checks import check_estimator

from propcast import InputError, learn
from propcast.learn.metrics import rmse
from propcast.learn.registry import METHODS, make

QUICK = {
    "lm": {"hidden_layer_sizes": (4,), "max_iter": 30},
    "br": {"hidden_layer_sizes": (3,), "max_iter": 20},
    "lssvm": {"n_bats": 4, "n_iter": 2},
    "tree": {},
    "catboost": {"iterations": 15, "depth": 2},
    "mlp": {"hidden_layer_sizes": (8,), "solver": "lbfgs", "max_iter": 20},
    "committee": {"members": ["tree", make("lssvm", sigma2=30.0, gamma=10.0)], "folds": 2},
}


@pytest.fixture(params=METHODS)
def method(request, require):
    extra = METHODS[request.param].extra
    require(not extra or find_spec(extra), f"needs the {extra} extra")
    return request.param


@pytest.fixture(scope="module")
def curved():
    X = np.random.default_rng(0).uniform(-1, 1, (80, 2))
    return X, np.sin(2 * X[:, 0]) + X[:, 1] ** 2


def test_passes_scikit_learns_checks(method):
    check_estimator(make(method, **QUICK[method]), on_skip=None)


def test_is_public_and_works_in_a_pipeline(method, curved):
    estimator = getattr(learn, METHODS[method].estimator)(**QUICK[method])
    assert cross_val_score(make_pipeline(FunctionTransformer(np.negative), estimator), *curved, cv=2).min() > 0.5


def test_units_of_inputs_and_target_do_not_matter(method, curved):
    X, y = curved
    plain = make(method, **QUICK[method]).fit(X, y).predict(X)
    rescaled = make(method, **QUICK[method]).fit(X * [1024, 1 / 1024], y * 4096).predict(X * [1024, 1 / 1024])
    np.testing.assert_allclose(rescaled / 4096, plain, atol=1e-9)


def test_order_of_rows_does_not_matter(method, curved):
    X, y = curved
    forward, backward = (make(method, **QUICK[method]).fit(X[::step], y[::step]).predict(X) for step in (1, -1))
    np.testing.assert_array_equal(forward, backward)


@pytest.mark.parametrize("method", ["lm", "br", "lssvm", "mlp", "committee"])
def test_defaults_beat_a_line_on_unseen_noisy_rows(method):
    (X, y), (X_new, y_new) = (make_friedman1(rows, 6, noise=1, random_state=rows) for rows in (200, 1000))
    line = rmse(y_new, LinearRegression().fit(X, y).predict(X_new))
    assert rmse(y_new, make(method).fit(X, y).predict(X_new)) < 0.7 * line


@pytest.mark.parametrize("scaling", ["standard", "minmax", "none"])
def test_log_target_is_given_back_in_its_own_units(scaling):
    X = np.linspace(1, 9, 30)[:, None]
    model = make("lm", hidden_layer_sizes=(), tol=0, scaling=scaling, log_target=True).fit(X, 3 * np.exp(X[:, 0]))
    np.testing.assert_allclose(model.predict([[10.0]]), 3 * np.exp(10), rtol=1e-6)


def test_minmax_maps_onto_minus_one_to_one(curved):
    scaled = make("tree", scaling="minmax").fit(*curved).predictor_.scale(curved[0])
    np.testing.assert_allclose([scaled.min(axis=0), scaled.max(axis=0)], [[-1, -1], [1, 1]])


@pytest.mark.parametrize(
    ("method", "settings", "message"),
    [
        ("lm", {"activation": "tansig"}, "Choose from tanh"),
        ("lm", {"activation": ("tanh", "relu")}, "2 activations for 1 hidden"),
        ("lm", {"hidden_layer_sizes": (0,)}, "whole number"),
        ("lm", {"neurons": 3}, "has no setting 'neurons'"),
        ("br", {"hidden_layer_sizes": (100, 100)}, "10,501 weights.*limit is 4,000.*mlp"),
        ("br", {"max_iter": "many"}, "max_iter is 'many'"),
        ("lssvm", {"gamma": 0}, "gamma is 0"),
        ("tree", {"scaling": "robust"}, "Choose from standard"),
        ("tree", {"log_target": True}, "above zero"),
        ("mlp", {"solver": "sgd", "learning_rate": 1e6}, "diverged"),
        ("committee", {"members": ("lm", "forest")}, "no method 'forest'"),
    ],
)
def test_bad_settings_are_named(method, settings, message, curved):
    with pytest.raises(InputError, match=message):
        make(method, **settings).fit(*curved)
