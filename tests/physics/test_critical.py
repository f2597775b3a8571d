import pytest

from propcast.physics.critical import Critical, lee_kesler, rudkin


def test_rudkins_rule_is_near_measured_acentric_factors():
    assert rudkin(353.2, 562.0, 48.95) == pytest.approx(0.210, abs=0.01)  # benzene
    assert rudkin(398.8, 568.7, 24.9) == pytest.approx(0.399, abs=0.01)  # octane


def test_mixing_by_closed_form():
    small, large = Critical(300, 400, 50, 1, 0.1), Critical(500, 900, 20, 27, 0.5)
    mixed = lee_kesler([small, large], [0.5, 0.5])
    assert mixed.Vc == pytest.approx((1 + 2 * 8 + 27) / 4)
    assert mixed.Tc == pytest.approx((400 + 2 * 8**0.25 * 600 + 27**0.25 * 900) / 4 / 11**0.25)
    assert mixed.omega == pytest.approx(0.3)
    assert mixed == pytest.approx(lee_kesler([large, small], [0.5, 0.5]))
