import numpy as np
import pytest

from propcast.learn.diagnostics import williams

X = np.random.default_rng(0).uniform(size=(100, 3))
NOISE = np.random.default_rng(1).uniform(-1, 1, 100)


def test_matches_the_hat_matrix_written_out():
    design = np.column_stack([np.ones(100), X])
    hat = np.diag(design @ np.linalg.inv(design.T @ design) @ design.T)
    found = williams(X, NOISE, np.zeros(100))
    assert found.leverage == pytest.approx(hat)
    assert found.residual == pytest.approx(NOISE / np.sqrt(np.mean(NOISE**2) * (1 - hat)))


def test_limit_of_the_viscosity_paper():
    """Its 2,813 rows of eight inputs have H* = 0.0095, cut off rather than rounded."""
    inputs = np.random.default_rng(0).normal(size=(2813, 8))
    assert 0.0095 <= williams(inputs, inputs[:, 0], inputs[:, 1]).limit < 0.0096


def test_planted_rows_fall_in_their_regions():
    inputs, y = X.copy(), NOISE.copy()
    inputs[[1, 2], [0, 1]] = 3
    y[[0, 2]] = 9, -12
    found = williams(inputs, y, np.zeros(100))
    assert found.suspect.tolist() == [2, 0]
    assert found.counts == {"valid": 97, "suspect": 1, "good high leverage": 1, "bad high leverage": 1}


def test_units_and_redundant_inputs_change_nothing():
    padded = np.column_stack([X * [1e9, 1, 1e-9], 100 - X.sum(axis=1), np.full(100, 0.1)])
    plain, found = williams(X, NOISE, 0 * NOISE), williams(padded, NOISE, 0 * NOISE)
    assert found.leverage == pytest.approx(plain.leverage)
    assert found.limit == plain.limit


def test_a_perfect_fit_and_a_lone_row_give_finite_residuals():
    lone = np.column_stack([X, np.arange(100) == 0])
    assert not williams(lone, NOISE, NOISE).residual.any()
    assert abs(williams(lone, NOISE, 0 * NOISE).residual[0]) < 3
