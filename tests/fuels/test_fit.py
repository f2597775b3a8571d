import numpy as np
import pytest

from propcast.datasets import fuels
from propcast.fuels import fit, fit_correction
from propcast.fuels.correction import TERMS
from propcast.fuels.estimator import restore_estimator
from propcast.model_file import read_model, write_model
from propcast.physics.heating_value import by_formula


def test_a_fit_beats_the_formula_on_fuels_that_it_has_not_seen_and_can_be_saved(data, monkeypatch, tmp_path):
    monkeypatch.setattr(fit_correction, "CENTRES", 64)
    monkeypatch.setattr(fit, "TREND_PAIRS", 200)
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


@pytest.mark.parametrize("level", [0.5, 0.9])
def test_quantile_regression_finds_the_quantiles_of_a_known_distribution(level):
    random = np.random.default_rng(0)
    basis = np.c_[np.ones(4000), random.uniform(-1, 1, 4000)]
    targets = 2 * basis[:, 1] + random.uniform(0, 4, 4000)
    fitted = fit_correction.quantile_regression(basis, targets, np.ones(4000), np.full(4000, level))
    assert fitted == pytest.approx([4 * level, 2], abs=0.12)


@pytest.mark.parametrize(("least_change", "slope"), [(-9.0, -1.0), (0.0, 0.0)])
def test_the_correction_follows_the_errors_as_far_as_the_trend_allows(least_change, slope, monkeypatch):
    monkeypatch.setattr(fit_correction, "CENTRES", 16)
    monkeypatch.setattr(fit_correction, "TREND_WEIGHT", 5.0)

    def with_hydrogen(hydrogen):
        matrix = np.zeros((len(fit_correction.LENGTHS) + TERMS, len(hydrogen)))
        matrix[list(fit_correction.LENGTHS).index("H daf")] = hydrogen
        return matrix

    hydrogen, ones = np.linspace(4, 8, 500), np.ones(500)
    matrix = with_hydrogen(hydrogen)
    trend = fit_correction.Trend(matrix, with_hydrogen(hydrogen + 0.2), ones, ones, least_change * ones)
    model = fit_correction.fit_correction(fit_correction.untrained(matrix), matrix, ones, 6 - hydrogen, ones, trend)
    low, high, far = model(with_hydrogen([5, 7, 1e4]))[0]
    assert (high - low) / 2 == pytest.approx(slope, abs=0.2)
    assert far == pytest.approx(0, abs=0.01)
