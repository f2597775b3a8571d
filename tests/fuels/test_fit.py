import numpy as np
import pytest

from propcast.datasets import fuels
from propcast.fuels import mimic
from propcast.fuels.fit import contents, fit_fuel_model
from propcast.fuels.notes import Notes
from propcast.physics.heating_value import by_formula


def test_a_fit_beats_the_formula_on_fuels_that_it_has_not_seen(data):
    ultimate, proximate = fuels.ultimate().frame, fuels.proximate().frame
    test = ultimate.iloc[::4]
    model = fit_fuel_model(ultimate.drop(test.index), proximate, {})
    found = model.estimate(contents(test), Notes(len(test)))
    formula_error = abs(by_formula("Channiwala–Parikh", test) - test["HHV"]).mean()
    assert abs(found.value - test["HHV"]).mean() < 0.92 * formula_error
    assert 0.85 <= test["HHV"].between(found.low, found.high).mean() <= 0.95


@pytest.mark.parametrize(("least_rise", "slope"), [(-1.0, -1.0), (0.0, 0.0)])
def test_mimic_follows_its_targets_as_far_as_the_trend_allows(least_rise, slope):
    x = np.linspace(0, 1, 4000)[:, None]
    network = mimic.mimic(mimic.quantile_ramps(x), x, -x, x + 0.2, np.full(len(x), least_rise))
    low, high, far = network(np.array([[0.2], [0.8], [1e6]]))[:, 0]
    assert (high - low) / 0.6 == pytest.approx(slope, abs=0.1)
    assert far == network(np.array([[1.0]]))[0, 0]
