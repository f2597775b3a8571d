import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from propcast.physics.mixing import ADDITIVE_VOLUMES, ARRHENIUS, KOPP
from propcast.properties import DENSITY

CURVES = np.array([[7.3, 6.7], [-1.6, -1.0], [0.1, 0.1], [-3.0, -2.1]])
SHARES = np.array([0.3, 0.7])


@pytest.mark.parametrize(
    ("mixing", "rule"),
    [
        (ADDITIVE_VOLUMES, lambda y: 1 / (SHARES @ (1 / y))),
        (KOPP, lambda y: SHARES @ y),
        (ARRHENIUS, lambda y: np.prod(y**SHARES)),
    ],
)
@pytest.mark.parametrize(("T", "P"), [(313.15, 0.101325), (318.0, 0.101325), (313.15, 5.0)])
def test_the_blended_curve_follows_the_rule_on_the_values(mixing, rule, T, P):
    pure = np.exp(DENSITY.form.function(CURVES)(T, P))
    assert np.exp(DENSITY.form.function(mixing.blend(SHARES, CURVES)[0])(T, P)) == pytest.approx(rule(pure), rel=1e-5)


@given(st.floats(-2, 25), st.floats(0, 4))
def test_straightening_is_undone(level, log_slope):
    curve = np.array([level, log_slope, 0.3, 0.1])
    assert ARRHENIUS.restored(ARRHENIUS.straightened(curve)) == pytest.approx(curve, abs=1e-9)


def test_the_straightened_rule_is_nearer_the_viscosity_of_aqueous_glycerol():
    """At 20 °C, equal volumes have 8.4 mPa·s. Mixing ln η would give 38."""
    ends = np.array([np.log([1412, 1.002]), [3.0, 1.8], [0, 0], [0, 0]])
    level = ARRHENIUS.restored(ARRHENIUS.blend(np.array([0.5, 0.5]), ARRHENIUS.straightened(ends))[0])[0]
    assert 8.4 < np.exp(level) < 38 / 2
