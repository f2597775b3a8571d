import numpy as np
import pytest

from propcast.physics.isotherm import HIGHEST, LOWEST, NO_SITES, T_REFERENCE, Exposure, uptake


def drawn(count, seed=0):
    low, high = np.maximum(LOWEST, [-5, -8, -1, 0, -3, -6, 0, 0]), np.minimum(HIGHEST, [6, 8, 1, 3, 1, 9, 35, 2])
    random = np.random.default_rng(seed)
    parameters = random.uniform(low, high, (count, len(low)))
    parameters[::2, 4] = NO_SITES
    return parameters, Exposure(
        random.uniform(260, 420, count), np.exp(random.uniform(-9, 1, count)), random.normal(size=count)
    )


def test_the_gradient_is_that_of_finite_differences():
    parameters, exposure = drawn(200)
    steps = 1e-6 * np.eye(parameters.shape[1])
    differences = [(uptake(parameters + h, exposure)[0] - uptake(parameters - h, exposure)[0]) / 2e-6 for h in steps]
    np.testing.assert_allclose(uptake(parameters, exposure)[1], np.transpose(differences), atol=1e-6)


def test_any_allowed_isotherm_rises():
    parameters, exposure = drawn(5000)
    higher = exposure._replace(activity=1.01 * exposure.activity)
    assert (uptake(parameters, higher)[0] + np.log(1.01) > uptake(parameters, exposure)[0]).all()


def test_uniform_sites_follow_langmuir():
    sites, K, f = 0.8, 50.0, np.array([0.001, 0.02, 1.0])
    parameters = np.tile([40, 0, 0, 0, np.log(sites), np.log(K), 20, 0], (3, 1))
    found = f * np.exp(uptake(parameters, Exposure(np.full(3, T_REFERENCE), f, np.zeros(3)))[0])
    assert found == pytest.approx(sites * K * f / (1 + K * f))
