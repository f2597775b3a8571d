import numpy as np
import pytest

from propcast.learn import jacobian
from propcast.learn.jacobian import Architecture, Linearisation, SquaredError, as_signal
from propcast.learn.predictors import ACTIVATIONS


def finite_differences(architecture, weights, X):
    def output(w):
        return architecture.network(w)(X)

    return np.array(
        [(output(weights + step) - output(weights - step)) / 2e-6 for step in 1e-6 * np.eye(len(weights))]
    ).T


@pytest.mark.parametrize("activations", [*([name, name] for name in ACTIVATIONS), ["sine", "logistic"], []])
def test_jacobian_matches_finite_differences(activations):
    random = np.random.default_rng(0)
    architecture = Architecture(3, [4, 2][: len(activations)], activations)
    weights, X = random.normal(size=architecture.size), random.normal(size=(20, 3))
    _, analytic = architecture.differentiate(weights, as_signal(X.T), np.ones(20))
    np.testing.assert_allclose(analytic.transposed().T, finite_differences(architecture, weights, X), atol=1e-7)


@pytest.mark.parametrize("kept", [0, 10**6])
def test_blocks_add_up_to_the_weighted_normal_equations(monkeypatch, kept):
    for name, value in {"BLOCK_ROWS": 16, "JACOBIAN_ROWS": 5, "KEPT_CELLS": kept}.items():
        monkeypatch.setattr(jacobian, name, value)
    random = np.random.default_rng(1)
    architecture = Architecture(2, [3, 2], ["tanh", "arctan"])
    weights, vector = random.normal(size=(2, architecture.size))
    X, y, w = random.normal(size=(50, 2)), random.normal(size=50), random.uniform(0.5, 2, 50)
    J, errors = finite_differences(architecture, weights, X), y - architecture.network(weights)(X)
    error = SquaredError(architecture, X, y, w)
    linear = Linearisation(error, weights)
    assert error(weights) == pytest.approx(w @ errors**2)
    np.testing.assert_allclose(linear.gradient, J.T @ (w * errors), atol=1e-6)
    np.testing.assert_allclose(linear.curvature(), J.T * w @ J, atol=1e-6)
    np.testing.assert_allclose(linear.curvature_times(vector), J.T * w @ J @ vector, atol=1e-6)
