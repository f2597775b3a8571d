import numpy as np
import pytest

from propcast.datasets import fuels
from propcast.fuels import fit, fit_correction, prior
from propcast.fuels.estimator import restore_estimator
from propcast.fuels.fit_correction import Trends, fit_half_width, quantile_regression
from propcast.model_file import read_model, write_model
from propcast.physics.heating_value import by_formula

NO_TRENDS = Trends(np.empty((0, 2)), np.empty(0))


def test_a_fit_beats_the_formula_on_fuels_that_it_has_not_seen_and_can_be_saved(data, monkeypatch, tmp_path):
    monkeypatch.setattr(prior, "KERNELS", [kernel._replace(centres=kernel.centres // 4) for kernel in prior.KERNELS])
    monkeypatch.setattr(fit_correction, "BALANCING_ROUNDS", 1)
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
    fitted = quantile_regression(basis, targets, np.ones(4000), level, NO_TRENDS)
    assert fitted == pytest.approx([4 * level, 2], abs=0.12)


@pytest.mark.parametrize(("least", "slope"), [(-9.0, -1.0), (0.0, 0.0)])
def test_a_fit_follows_the_targets_as_far_as_the_trend_allows(least, slope):
    x = np.linspace(-1, 1, 500)
    trends = Trends(np.tile([0.0, 1.0], (500, 1)), np.full(500, least))
    assert quantile_regression(np.c_[np.ones(500), x], -x, np.ones(500), 0.5, trends)[1] == pytest.approx(
        slope, abs=0.05
    )


def test_a_rare_group_that_scatters_more_is_covered_too():
    random = np.random.default_rng(0)
    groups = (np.arange(3000) < 300).astype(int)
    errors = abs(random.normal(0, 1 + groups))
    basis = np.c_[np.ones(3000), 0.03 * groups]  # the prior alone would hardly let the two widths differ
    fitted = fit_half_width(basis, errors, np.full(3000, 0.9), groups, np.arange(3000) % 3, NO_TRENDS)
    inside = errors < np.exp(basis @ fitted)
    assert [inside[groups == group].mean() for group in (0, 1)] == pytest.approx([0.9, 0.9], abs=0.05)
