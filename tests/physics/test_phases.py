import numpy as np
import pytest
from scipy.integrate import quad

from propcast.physics import phases


def test_the_depression_is_the_integral_of_its_slope():
    slopes, x = np.random.default_rng(0).lognormal(size=len(phases.KNOTS)), np.array([1, 0.93, 0.7, 0.33, 0.02, 1e-7])
    integrals = [quad(np.interp, 0, -np.log(each), (phases.KNOTS, slopes), limit=500)[0] for each in x]
    assert phases.depression(phases.spline(slopes), *phases.among_knots(x)) == pytest.approx(integrals, rel=1e-5)
    assert phases.depression_basis(x) @ slopes == pytest.approx(integrals, rel=1e-5)


def test_equal_slopes_give_the_ideal_solubility():
    x, melting_point, enthalpy = np.linspace(0.01, 1, 12), 353.4, 19_060  # naphthalene
    depression = phases.depression_basis(x).sum(axis=1) * phases.R * melting_point / enthalpy
    assert melting_point / (1 + depression) == pytest.approx(phases.ideal_liquidus(x, melting_point, enthalpy))
    assert phases.ideal_liquidus(0.30, melting_point, enthalpy) == pytest.approx(298.15, abs=0.5)


def test_a_gap_closes_at_its_critical_temperature():
    gap = (1.0, 0.8, 0.0, 0.3, 0.0)
    z = np.linspace(-4, 4, 81)
    assert (phases.gap_depth(z, phases.T_GAP + 1, gap) < 0).all()
    assert z[phases.gap_depth(z, phases.T_GAP - 20, gap) > 0].mean() == pytest.approx(0.3)
