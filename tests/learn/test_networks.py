import numpy as np
import pytest
from scipy.optimize import least_squares
from sklearn.datasets import load_diabetes
from sklearn.linear_model import BayesianRidge, LinearRegression, Ridge
from threadpoolctl import threadpool_info, threadpool_limits

from propcast.learn import BayesianRegularizedRegressor, LevenbergMarquardtRegressor
from propcast.learn.metrics import rmse


def wave(rows, noise, seed=0):
    random = np.random.default_rng(seed)
    X = random.uniform(-3, 3, (rows, 1))
    return X, np.sin(2 * X[:, 0]) + random.normal(0, noise, rows)


def test_reaches_scipys_weighted_optimum():
    random = np.random.default_rng(0)
    x, weights = np.linspace(-3, 3, 80), random.uniform(0.2, 3, 80)

    def network(p):
        return p[0] + p[1] * np.tanh(p[2] * x + p[3]) + p[4] * np.tanh(p[5] * x + p[6])

    truth = [0.2, 1.0, 1.5, 1.0, -0.8, 2.0, -2.0]
    y = network(truth) + random.normal(0, 0.05, 80)
    optimum = least_squares(lambda p: (network(p) - y) * weights**0.5, truth, method="lm", xtol=1e-14, ftol=1e-14)
    model = LevenbergMarquardtRegressor((2,), tol=0, n_restarts=3).fit(x[:, None], y, sample_weight=weights)
    np.testing.assert_allclose(model.predict(x[:, None]), network(optimum.x), atol=1e-6)


def test_weight_decay_without_hidden_layers_is_ridge_regression():
    X, y = load_diabetes(return_X_y=True)
    model = LevenbergMarquardtRegressor((), alpha=0.5, tol=0, scaling="none").fit(X, y - y.mean())
    np.testing.assert_allclose(model.coefs_[0][:, 0], Ridge(0.5).fit(X, y).coef_, rtol=1e-5)


def test_zero_tolerance_runs_every_epoch_downhill_on_all_rows():
    X, y = wave(100, 0.3)
    model = LevenbergMarquardtRegressor(max_iter=60, tol=0).fit(X, y)
    assert (model.n_iter_, model.validation_curve_) == (60, [])
    assert (np.diff(model.loss_curve_) < 0).all()
    assert model.loss_curve_[-1] == pytest.approx(rmse(y, model.predict(X)) ** 2 / y.var())


@pytest.mark.parametrize("kind", [LevenbergMarquardtRegressor, BayesianRegularizedRegressor])
def test_defaults_neither_fit_noise_nor_miss_a_wave(kind):
    X, y = load_diabetes(return_X_y=True)
    line = rmse(y[300:], LinearRegression().fit(X[:300], y[:300]).predict(X[300:]))
    assert rmse(y[300:], kind().fit(X[:300], y[:300]).predict(X[300:])) < 1.08 * line
    X_new, y_new = wave(500, 0, seed=1)
    assert rmse(y_new, kind().fit(*wave(100, 0.2)).predict(X_new)) < 0.12


def test_validation_by_groups_does_not_learn_their_quirks():
    random = np.random.default_rng(0)
    groups = np.repeat(np.arange(60), 6)
    X = np.column_stack([random.normal(size=(60, 3))[groups], random.normal(size=360)])
    y, new = X.sum(axis=1) + random.normal(size=60)[groups], random.normal(size=(500, 4))
    by_group, by_row = (LevenbergMarquardtRegressor().fit(X, y, groups=g).predict(new) for g in (groups, None))
    assert rmse(new.sum(axis=1), by_group) < 0.5 * rmse(new.sum(axis=1), by_row)


def test_a_few_groups_are_still_fitted_closely():
    level, T = np.repeat(np.linspace(-1, 1, 5), 12), np.tile(np.linspace(-1, 1, 12), 5)
    X, y = np.column_stack([level, T]), np.sin(4 * level) + np.exp(-T)
    assert rmse(y, LevenbergMarquardtRegressor().fit(X, y, groups=level).predict(X)) < 0.02


def test_restarts_keep_the_best_start():
    X, y = wave(80, 0.05)
    one, many = (LevenbergMarquardtRegressor((3,), max_iter=15, tol=0, n_restarts=n).fit(X, y) for n in (1, 8))
    assert many.score(X, y) > one.score(X, y)


def test_threads_do_not_change_the_weights_and_are_given_back():
    X, y = wave(6000, 0.1)
    fitted = []
    for threads in (1, 3):
        with threadpool_limits(threads, "blas"):
            before = threadpool_info()
            fitted.append(LevenbergMarquardtRegressor((11, 11), max_iter=4).fit(X, y).coefs_[1])
            assert threadpool_info() == before
    np.testing.assert_array_equal(*fitted)


def test_evidence_without_hidden_layers_agrees_with_bayesian_ridge():
    X, y = load_diabetes(return_X_y=True)
    X, y = X / X.std(axis=0), (y - y.mean()) / y.std()
    design = np.column_stack([X, np.ones(len(y))])
    peer = BayesianRidge(fit_intercept=False, tol=1e-10, alpha_1=0, alpha_2=0, lambda_1=0, lambda_2=0).fit(design, y)
    model = BayesianRegularizedRegressor((), tol=0, max_iter=40).fit(X, y)
    assert model.alpha_ == pytest.approx(peer.lambda_ / peer.alpha_, rel=1e-3)
    assert model.effective_parameters_ == pytest.approx(11 - peer.lambda_ * np.trace(peer.sigma_), rel=1e-3)
    np.testing.assert_allclose(model.predict(X, return_std=True), peer.predict(design, return_std=True), atol=1e-3)


def test_predictive_deviation_covers_new_points_and_grows_outside_the_data():
    X, y = wave(300, 0.2)
    model = BayesianRegularizedRegressor().fit(X, 10 * y)
    X_new, y_new = wave(2000, 0.2, seed=1)
    mean, deviation = model.predict(X_new, return_std=True)
    assert 0.86 < np.mean(np.abs(10 * y_new - mean) < 1.645 * deviation) < 0.94
    assert model.noise_std_ == pytest.approx(2, rel=0.1)
    assert model.predict([[6.0]], return_std=True)[1] > 2 * deviation.mean()
    assert 4 < model.effective_parameters_ < 20


def test_the_loss_curve_ends_at_the_network_that_is_kept():
    X, y = wave(100, 0.3)
    model = LevenbergMarquardtRegressor().fit(X, y)
    assert model.n_iter_ < len(model.validation_curve_)
    assert model.loss_curve_[-1] == pytest.approx(rmse(y, model.predict(X)) ** 2 / y.var())
