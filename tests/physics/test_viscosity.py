import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import constants
from scipy.optimize import curve_fit

from propcast.errors import InputError
from propcast.physics import viscosity as v

T = np.linspace(283.15, 363.15, 9)


def test_eyring_is_the_closed_form_in_si_units():
    pascal_seconds = constants.N_A * constants.h / 89e-6 * np.exp(3.8 * 353.2 / 293.2)
    assert v.eyring(293.2, 353.2, 89.0) == pytest.approx(1000 * pascal_seconds)


def test_one_point_sets_eyrings_factor():
    assert v.eyring(298.15, 860, 290, v.fit_eyring(298.15, 860, 290, 51.0)) == pytest.approx(51.0)


def test_arrhenius_fit_is_a_straight_line_in_inverse_temperature():
    measured = 300 * np.exp(-0.04 * (T - 283))
    assert v.fit_arrhenius(T, measured) == pytest.approx(np.polyfit(1 / T, np.log(measured), 1)[::-1])


@given(st.floats(-3, 0), st.floats(500, 1500), st.floats(120, 220))
def test_vft_fit_recovers_its_constants(A, B, T0):
    assert v.fit_vft(T, np.exp(A + B / (T - T0))) == pytest.approx((A, B, T0), rel=1e-3, abs=1e-3)


def test_vft_fit_of_noisy_points_agrees_with_scipy():
    logs = -2 + 900 / (T - 170) + np.random.default_rng(0).normal(0, 0.01, len(T))
    expected, _ = curve_fit(lambda T, A, B, T0: A + B / (T - T0), T, logs, (-2, 900, 170))
    assert v.fit_vft(T, np.exp(logs)) == pytest.approx(expected, rel=1e-3)


def test_vft_gives_no_number_past_its_pole():
    assert np.isnan(v.vft([150, 170], -2, 900, 170)).all()


def test_general_correlation_recovers_a_known_surface():
    low, high = [280, 0.1, 200, 550, 500, 700, 10, 0.2], [380, 200, 500, 1500, 1000, 1400, 50, 1.1]
    inputs = np.random.default_rng(0).uniform(low, high, (300, 8))
    T, P, M, Vc, Tb, Tc, Pc, omega = inputs.T
    top = -2 * T + 0.9 * P + 12 * M**0.5 + 0.1 * Vc + 0.5 * Tb + 0.2 * Tc + 2 * Pc + 90 * omega**2
    fitted = v.fit_general_correlation(inputs[:200], 10 ** (top / T)[:200])
    assert v.general_correlation(inputs[200:], fitted) == pytest.approx(10 ** (top / T)[200:], rel=0.01)


@pytest.mark.parametrize(
    ("fit", "arguments", "message"),
    [
        (v.fit_vft, ([20, 30, 40], [90, 60, 40]), "not °C"),
        (v.fit_vft, ([300, 310], [90, 60]), "three temperatures"),
        (v.fit_arrhenius, ([300, 300], [90, 91]), "two temperatures"),
        (v.fit_arrhenius, ([], []), "too few"),
        (v.fit_arrhenius, ([300, 310], [90, float("nan")]), "viscosity is nan at point 2"),
        (v.fit_arrhenius, ([300, 310, 320], [90, 60]), "one length"),
        (v.fit_eyring, (300, 800, "big", 50), "must be numbers"),
        (v.fit_general_correlation, (np.ones((30, 5)), np.ones(30)), "omega"),
    ],
)
def test_points_that_cannot_be_fitted_are_refused(fit, arguments, message):
    with pytest.raises(InputError, match=message):
        fit(*arguments)
