import numpy as np
import pytest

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
    assert np.exp(DENSITY.form.function(mixing.blend(SHARES, CURVES))(T, P)) == pytest.approx(rule(pure), rel=1e-5)
