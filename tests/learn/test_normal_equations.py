import numpy as np
import pytest

from propcast.learn.jacobian import Architecture, SquaredError, as_signal
from propcast.learn.normal_equations import RowSpace, WeightSpace


@pytest.mark.parametrize("form", [RowSpace, WeightSpace])
@pytest.mark.parametrize(("rows", "decay"), [(20, 0.3), (320, 0.3), (320, 1e-7)])
def test_both_forms_solve_the_equations_at_any_shift(form, rows, decay):
    random = np.random.default_rng(0)
    architecture, X, y = (
        Architecture(5, [4, 3], ["tanh", "sine"]),
        random.normal(size=(rows, 5)),
        random.normal(size=rows),
    )
    weights, ones = random.normal(size=architecture.size), np.ones(rows)
    output, jacobian = architecture.differentiate(weights, as_signal(X.T), ones)
    J, identity = jacobian.transposed().T, np.eye(architecture.size)
    equations = form(SquaredError(architecture, X, y, ones))
    equations.move(weights)

    step = np.linalg.solve(J.T @ J + 2 * decay * identity, J.T @ (y - output) - decay * weights)
    assert np.linalg.norm(equations.solve(2 * decay, decay) - step) < 0.01 * np.linalg.norm(step)
    posterior, eigenvalues = equations.posterior(decay), np.linalg.eigvalsh(J.T @ J)
    assert posterior.effective == pytest.approx(np.sum(eigenvalues / (eigenvalues + decay)), rel=1e-3)
    assert posterior.occam == pytest.approx(np.log(decay / (eigenvalues + decay)).sum(), rel=1e-3)
    expected = np.einsum("ij,ji->i", J, np.linalg.solve(J.T @ J + decay * identity, J.T))
    np.testing.assert_allclose(posterior.doubt(jacobian), expected, rtol=0.02)
