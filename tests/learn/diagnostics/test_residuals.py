import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from propcast.errors import InputError
from propcast.learn import diagnostics


def test_errors_are_absolute_for_a_target_that_crosses_zero():
    assert diagnostics.errors([-10, 0, 10], [-12, 1, 10]).tolist() == [2, -1, 0]


@pytest.mark.parametrize(("predicted", "cause"), [([1, 2], "3 measurements and 2"), ([1, np.nan, 3], "1 rows lack")])
def test_unpaired_values_are_refused(predicted, cause):
    with pytest.raises(InputError, match=cause):
        diagnostics.errors([1, 2, 3], predicted)


def test_scores_of_a_model_that_is_ten_percent_low():
    scores = diagnostics.model_scores([10, 20, 30], {"low": [9, 18, 27]}).loc["low"]
    assert scores[["ARD %", "AARD %", "MAE"]].tolist() == pytest.approx([10, 10, 2])


@given(st.lists(st.tuples(st.floats(0.01, 1e6), st.floats(-1e6, 1e6)), min_size=1, max_size=300))
def test_histogram_counts_every_row(pairs):
    assert diagnostics.error_histogram(*np.transpose(pairs))["rows"].sum() == len(pairs)


def test_cumulative_frequency_of_normal_errors_is_half_normal():
    predicted = 100 + np.random.default_rng(0).normal(size=100_000)
    sizes = diagnostics.cumulative_frequency(np.full(100_000, 100), {"model": predicted})["model"]
    assert sizes[[50, 90]].tolist() == pytest.approx(stats.halfnorm.ppf([0.5, 0.9]), rel=0.02)


def test_taylor_statistics_obey_the_law_of_cosines():
    y, noise = np.random.default_rng(1).normal(size=(2, 200))
    measured, model, flat = diagnostics.taylor_statistics(y, {"a": 2 * y + noise + 5, "flat": 0 * y}).itertuples()
    assert model.correlation == pytest.approx(stats.pearsonr(y, 2 * y + noise).statistic)
    assert model.centred_rmse**2 == pytest.approx(
        measured.sd**2 + model.sd**2 - 2 * measured.sd * model.sd * model.correlation
    )
    assert (flat.sd, flat.correlation) == (0, 0)


def test_materials_are_listed_worst_first():
    table = diagnostics.material_errors(["a", "b", "a"], [100, 100, 200], {"model": [99, 80, 206]})
    assert table.index.tolist() == ["b", "a"]
    assert table.to_numpy() == pytest.approx(np.array([[1, 20], [2, 2]]))
