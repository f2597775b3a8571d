import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.linear_model import LinearRegression

from propcast.learn import diagnostics

X = pd.DataFrame(np.random.default_rng(0).normal(size=(1500, 3)), columns=["a", "b", "idle"], index=range(7, 1507))
Y = (3 * X["a"] - 4 * X["b"]).to_numpy()


def test_summary_skips_text_and_counts_missing_values():
    summary = diagnostics.data_summary(pd.DataFrame({"name": list("wxyz"), "T": [1.0, 2.0, 6.0, None]}))
    assert summary.index.tolist() == ["T"]
    assert summary.loc["T", ["rows", "min", "median", "mean", "max"]].tolist() == [3, 1, 2, 3, 6]


def test_pearson_matches_scipy():
    assert diagnostics.pearson_matrix(X.assign(y=Y)).loc["a", "y"] == pytest.approx(stats.pearsonr(X["a"], Y)[0])


def test_relevancy_of_a_linear_model_is_its_normalised_slope():
    assert diagnostics.relevancy_factors(X.assign(idle=1), Y).tolist() == pytest.approx([0.6, -0.8, 0], abs=0.04)


def test_garson_matches_the_papers_sums():
    random = np.random.default_rng(0)
    hidden, output = random.normal(size=(4, 16)), random.normal(size=(16, 1))
    sums = [sum(abs(hidden[j, m]) / abs(hidden[:, m]).sum() * abs(output[m, 0]) for m in range(16)) for j in range(4)]
    assert diagnostics.garson_importance([hidden, output]).tolist() == pytest.approx(100 * np.array(sums) / sum(sums))


def test_garson_follows_paths_through_a_deep_network():
    swap = np.array([[0, 5.0], [0.1, 0]])
    shares = diagnostics.garson_importance([np.eye(2), swap, [[-3.0], [1.0]]], ["first", "second"])
    assert shares.to_dict() == pytest.approx({"first": 25, "second": 75})


@pytest.mark.parametrize("inputs", [X, X.to_numpy()])
def test_shuffling_an_input_costs_root_two_times_its_slope(inputs):
    rise = diagnostics.permutation_importance(LinearRegression().fit(inputs, Y), inputs, Y)["mean"]
    assert rise.tolist() == pytest.approx([3 * 2**0.5, 4 * 2**0.5, 0], rel=0.06, abs=1e-9)
