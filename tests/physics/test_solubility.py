import numpy as np
import pytest

from propcast.physics.solubility import peng_robinson


@pytest.mark.parametrize(("T", "P"), [(280, 1e-4), (280, 3.0), (280, 8.0), (313.15, 5.0), (350, 40.0)])
def test_the_fugacity_is_that_of_another_library(T, P):
    state = pytest.importorskip("thermo").PR(Tc=304.13, Pc=7.377e6, omega=0.224, T=T, P=P * 1e6)
    stable = min(getattr(state, f"lnphi_{phase}") for phase in state.phase.split("/"))
    found = peng_robinson(np.array([T / 304.13]), np.array([P / 7.377]), 0.224)
    assert found == pytest.approx(stable - state.b * P * 1e6 / (8.314463 * T), abs=5e-4)


@pytest.mark.parametrize("reduced_T", [0.71, 0.8, 0.99, 1.0, 1.02, 3.0, 15.0])
def test_the_fugacity_rises_with_pressure_through_condensation(reduced_T):
    P = np.geomspace(1e-9, 80, 3000)
    assert (np.diff(np.log(P) + peng_robinson(np.full(len(P), reduced_T), P, 0.25)) > 0).all()
