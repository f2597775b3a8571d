import numpy as np
import pytest

from propcast.learn.jacobian import Architecture, SquaredError
from propcast.learn.marquardt import Descent, Schedule


@pytest.mark.parametrize("rare_inputs", [False, True])
def test_a_step_from_sampled_rows_gains_nearly_what_the_exact_one_does(rare_inputs):
    random = np.random.default_rng(0)
    X = random.normal(size=(3000, 8))
    if rare_inputs:  # as with a substructure that few materials have: a sample of the rows misses it
        X[:, 2:] *= 20 * (random.random((3000, 6)) < 0.003)
    architecture = Architecture(8, [9, 6], ["tanh", "tanh"])
    error = SquaredError(architecture, X, np.sin(X).sum(axis=1), np.ones(3000))
    descent = Descent(error, 0.3 * random.normal(size=architecture.size))
    assert descent.equations.stride > 1
    gradient, system = (
        descent.equations.linear.gradient,
        descent.equations.linear.curvature() + 0.01 * np.eye(architecture.size),
    )

    def promised(step):
        return 2 * gradient @ step - step @ system @ step

    assert promised(descent.equations.solve(0.01, 0)) > 0.9 * promised(np.linalg.solve(system, gradient))


def test_matlabs_schedule_moves_the_damping_by_factors_of_ten():
    X = np.linspace(-3, 3, 50)[:, None]
    error = SquaredError(Architecture(1, [3], ["tanh"]), X, np.sin(2 * X[:, 0]), np.ones(50))
    descent = Descent(error, np.random.default_rng(0).normal(size=10), schedule=Schedule(1e-3, 0.1, 10))
    powers = [np.log10(descent.damping) for _ in range(12) if descent.step()]
    assert len(set(np.round(powers))) > 1 and powers == pytest.approx(np.round(powers))
