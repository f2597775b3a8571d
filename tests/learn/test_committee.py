import numpy as np
import pytest
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import cross_val_predict
from sklearn.neighbors import KNeighborsRegressor

from propcast.learn import CommitteeRegressor, TreeRegressor


@pytest.fixture(scope="module")
def noisy_plane():
    random = np.random.default_rng(0)
    X = random.normal(size=(40, 2))
    return X, 50 + 3 * X.sum(axis=1) + random.normal(size=40)


def test_weights_are_least_squares_on_left_out_predictions(noisy_plane):
    X, y = noisy_plane
    X = (X - X.mean(axis=0)) / X.std(axis=0)
    members = [LinearRegression(), KNeighborsRegressor(3)]
    left_out = np.column_stack([cross_val_predict(member, X, y, cv=40) for member in members])
    peer = LinearRegression().fit(left_out, y)
    committee = CommitteeRegressor(members, folds=40, positive=False).fit(X, y)
    np.testing.assert_allclose([*committee.weights_, committee.intercept_], [*peer.coef_, peer.intercept_])
    fitted = np.column_stack([member.fit(X, y).predict(X) for member in members])
    np.testing.assert_allclose(committee.predict(X), peer.predict(fitted))


def test_only_the_papers_blend_rewards_a_member_that_memorises(noisy_plane):
    members = [LinearRegression(), TreeRegressor(min_samples_leaf=1)]
    honest, papers = (CommitteeRegressor(members, folds=k).fit(*noisy_plane).details() for k in (5, None))
    assert honest["weight of tree"] < 0.3
    assert papers["weight of tree"] == pytest.approx(1)
