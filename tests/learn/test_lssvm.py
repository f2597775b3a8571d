import numpy as np
import pytest
from sklearn.metrics.pairwise import rbf_kernel

from propcast.errors import LimitError
from propcast.learn import LSSVMRegressor, lssvm
from propcast.learn.base import Rows
from propcast.learn.metrics import rmse
from propcast.learn.spectrum import Spectrum, groups_by_size


def suykens(X, y, weights, sigma2, gamma, X_new):
    """The bordered system of the textbook, solved as it stands."""
    system = np.ones((len(y) + 1, len(y) + 1))
    system[0, 0], system[1:, 1:] = 0, rbf_kernel(X, gamma=1 / sigma2) + np.diag(1 / (gamma * weights))
    bias, *multipliers = np.linalg.solve(system, np.r_[0, y])
    return rbf_kernel(X_new, X, gamma=1 / sigma2) @ multipliers + bias


def surface(rows, seed=0, noise=0.05):
    random = np.random.default_rng(seed)
    X = random.uniform(-2, 2, (rows, 2))
    return X, 5 + np.sin(2 * X[:, 0]) * np.cos(2 * X[:, 1]) + random.normal(0, noise, rows)


def test_solves_the_textbook_system():
    X, y = surface(40)
    weights = np.tile([0.5, 1.5], 20)
    model = LSSVMRegressor(2.0, 50.0, scaling="none").fit(X, y, sample_weight=weights)
    np.testing.assert_allclose(model.predict(X + 0.1), suykens(X, y, weights, 2.0, 50.0, X + 0.1))


@pytest.mark.parametrize(
    ("groups", "sigma2"), [(np.arange(60), 2.0), (np.arange(60) ** 2 // 400, 2.0), (np.arange(60) // 50, 500.0)]
)
@pytest.mark.parametrize("by_landmarks", [False, True])
def test_closed_form_equals_refitting_without_each_group(groups, sigma2, by_landmarks):
    (X, y), weights = surface(60), np.tile([0.5, 1.5], 30)
    refitted = np.empty(60)
    for out in groups == np.unique(groups)[:, None]:
        refitted[out] = suykens(X[~out], y[~out], weights[~out], sigma2, 100.0, X[out])
    spectrum = Spectrum(Rows(X, y, weights, groups), X if by_landmarks else None, sigma2, groups_by_size(groups))
    assert spectrum.error(1 / 100) == pytest.approx(np.mean(weights * (y - refitted) ** 2) ** 0.5, rel=1e-6)


@pytest.mark.parametrize("landmarks", [400, 10])
def test_search_is_as_good_as_the_best_of_a_grid_even_from_too_few_landmarks(monkeypatch, landmarks):
    monkeypatch.setattr(lssvm, "LANDMARKS", landmarks)
    (X, y), (X_new, y_new) = surface(200), surface(500, seed=1)
    grid = [(sigma2, gamma) for sigma2 in (0.3, 1, 3, 10) for gamma in (10, 1e2, 1e3, 1e5)]
    best = min(rmse(y_new, LSSVMRegressor(*point).fit(X, y).predict(X_new)) for point in grid)
    assert rmse(y_new, LSSVMRegressor().fit(X, y).predict(X_new)) < 1.08 * best


def test_search_respects_groups():
    random = np.random.default_rng(0)
    groups = np.repeat(np.arange(30), 5)
    X = random.uniform(-2, 2, (30, 1))[groups] + random.normal(0, 0.001, (150, 1))
    y, new = X[:, 0] + random.normal(0, 0.5, 30)[groups], np.linspace(-2, 2, 200)
    by_group, by_row = (LSSVMRegressor().fit(X, y, groups=g).predict(new[:, None]) for g in (groups, None))
    assert rmse(new, by_group) < 0.5 * rmse(new, by_row)


def test_a_given_value_is_kept_while_the_other_is_searched():
    X, y = surface(60)
    assert LSSVMRegressor(sigma2=1.7).fit(X, y).sigma2_ == 1.7
    assert LSSVMRegressor(gamma=33.0).fit(X, y).gamma_ == 33.0


def test_too_many_rows_are_refused_with_an_alternative():
    with pytest.raises(LimitError, match=r"10,001 rows.*limit is 10,000.*br, lm or catboost"):
        LSSVMRegressor().fit(*surface(10_001))
