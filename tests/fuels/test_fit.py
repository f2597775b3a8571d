import numpy as np
import pytest

from propcast.datasets import fuels
from propcast.fuels import fit, fit_network
from propcast.fuels.estimator import restore_estimator
from propcast.model_file import read_model, write_model
from propcast.physics.heating_value import by_formula


def test_a_fit_beats_the_formula_on_fuels_that_it_has_not_seen_and_can_be_saved(data, monkeypatch, tmp_path):
    monkeypatch.setattr(fit_network, "STEPS", 200)
    frame = fuels.named().frame
    model = fit.fit_estimator(frame.drop(frame.index[::4]), fuels.vocabulary())
    test = fit.cases(frame.iloc[::4], model.names).query("inputs == @fit.ULTIMATE")
    found = fit.estimates(model, test)
    formula_error = abs(by_formula("Channiwala–Parikh", test) - test["HHV"]).mean()
    assert abs(found.value - test["HHV"]).mean() < 0.92 * formula_error
    assert 0.85 <= test["HHV"].between(found.low, found.high).mean() <= 0.95

    write_model(tmp_path / "fuel.propcast", "fuel", *model.stored())
    assert np.array_equal(
        fit.estimates(read_model(tmp_path / "fuel.propcast", restore_estimator), test).high, found.high
    )


@pytest.mark.parametrize(("least_change", "slope"), [(-1.0, -1.0), (0.0, 0.0)])
def test_the_correction_follows_the_errors_as_far_as_the_trend_allows(least_change, slope, monkeypatch):
    monkeypatch.setattr(fit_network, "TREND_PENALTY", 5.0)
    x = np.array([np.linspace(0, 1, 2000), np.zeros(2000)])
    trend = fit_network.Trend(x, x + np.array([[0.2], [0]]), np.full(2000, least_change))
    network = fit_network.fit_correction(fit_network.untrained(x, [0.01]), x, -x[0], np.ones(2000), trend)
    low, high, end, far = network(np.array([[0.2, 0.8, 1, 1e6], [0, 0, 0, 0]]))[0]
    assert (high - low) / 0.6 == pytest.approx(slope, abs=0.1)
    assert far == pytest.approx(end)
