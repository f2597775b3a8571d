import numpy as np
import pytest

from propcast.learn.metrics import rmse
from propcast.learn.registry import make


def salts(count, seed):
    """ln η of made-up salts at six temperatures. Of twelve counts of substructures, most are rare."""
    random = np.random.default_rng(seed)
    counts = random.poisson([3, 2, 1, *[0.15] * 9], (count, 12))
    level = counts @ np.linspace(0.3, -0.3, 12) + random.normal(0, 0.2, count)
    groups, T = np.arange(6 * count) // 6, np.tile(np.linspace(290, 360, 6), count)
    return np.column_stack([T, counts[groups]]), (1 + level[groups] / 8) * 700 / (T - 165), groups


@pytest.mark.parametrize("method", ["lm", "br", "lssvm", "mlp"])
def test_a_learner_fits_its_own_groups_and_stays_tame_on_new_ones(method):
    (X, y, groups), (X_new, y_new, _) = salts(30, 0), salts(200, 1)
    model = make(method).fit(X, y, groups=groups)
    errors = model.predict(X_new) - y_new
    assert rmse(y, model.predict(X)) < 0.06
    assert rmse(0, errors) < 0.7 * rmse(y_new, 700 / (X_new[:, 0] - 165) * np.mean(y * (X[:, 0] - 165) / 700))
    assert np.abs(errors).max() < 1.5


def test_groups_that_no_input_describes_get_no_anchors():
    X = np.random.default_rng(0).normal(size=(120, 2))
    assert make("lm").fit(X, X.sum(axis=1), groups=np.arange(120) // 20).n_anchors_ == 0


def test_predictions_are_bounded_and_a_positive_target_stays_positive():
    X, far = np.linspace(1, 9, 30)[:, None], [[-100], [100]]
    line = make("lm", hidden_layer_sizes=(), tol=0)
    np.testing.assert_allclose(line.fit(X, X[:, 0]).predict(far), [0.1, 11])
    np.testing.assert_allclose(line.set_params(bound=None).fit(X, X[:, 0]).predict(far), [-100, 100])
