import numpy as np
import pytest

from propcast.liquids.engine.constants import Constants
from propcast.liquids.engine.curve_fit import Points, fit_curves
from propcast.properties import PROPERTIES

DECLARED = PROPERTIES["viscosity"]
GRID = np.linspace(285, 360, 6)


def truth(T):
    return -2.0 + 850 / (T - 170)


def fitted(*labs):
    """The errors of the curve fitted to labs, each given as (number of points, offset, tilt)."""
    T = [np.linspace(283, 363, count) for count, _, _ in labs]
    y = np.concatenate([truth(t) + lab[1] + lab[2] * np.log(t / 320) for t, lab in zip(T, labs, strict=True)])
    series = np.repeat(np.arange(len(labs)), [count for count, _, _ in labs])
    points = Points(0 * series, series, np.concatenate(T), np.full(len(y), 0.101325), 0 * y, y)
    form = DECLARED.form
    precision = np.diag(np.array(form.spread) ** -2.0)[None]
    parameters, _ = fit_curves(form, points, np.array([form.typical]), precision, Constants(DECLARED.scatter))
    return np.abs(form.function(parameters[0])(GRID, 0.101325) - truth(GRID)).max()


def test_recovers_a_known_curve():
    assert fitted((12, 0, 0)) < 0.003


@pytest.mark.parametrize(("offset", "tilt"), [(0.7, 0), (-0.35, 0), (0, 4)])
def test_one_long_series_does_not_outvote_labs_that_agree(offset, tilt):
    assert fitted((8, 0.01, 0), (10, -0.01, 0), (6, 0, 0), (400, offset, tilt)) < 0.03


def test_one_point_is_met():
    one = np.zeros(1, int)
    points = Points(one, one, np.array([298.15]), np.array([0.101325]), np.zeros(1), np.log([84.0]))
    form = DECLARED.form
    precision = np.diag(np.array(form.spread) ** -2.0)[None]
    parameters, _ = fit_curves(form, points, np.array([form.typical]), precision, Constants(DECLARED.scatter))
    assert np.exp(form.function(parameters[0])(298.15, 0.101325)) == pytest.approx(84, rel=0.005)
