import math

import numpy as np
import pytest
from sklearn import metrics

from propcast.learn.metrics import scores


def test_relative_statistics_by_hand():
    found = scores([100, 200, 50], [90, 240, 50])  # relative errors of +0.1, −0.2 and 0
    assert [found["ARD %"], found["AARD %"], found["SD"]] == pytest.approx([-10 / 3, 10, math.sqrt(0.05 / 2)])


def test_agrees_with_scikit_learn():
    y, predicted = np.random.default_rng(0).uniform(1, 9, (2, 50))
    peers = {"MAE": metrics.mean_absolute_error, "RMSE": metrics.root_mean_squared_error, "R2": metrics.r2_score}
    assert all(scores(y, predicted)[name] == pytest.approx(peer(y, predicted)) for name, peer in peers.items())


@pytest.mark.filterwarnings("error")
def test_undefined_statistics_are_nan_and_wild_errors_do_not_overflow():
    assert [name for name, value in scores([0, 1], [1, 1]).items() if math.isnan(value)] == ["ARD %", "AARD %", "SD"]
    assert math.isnan(scores([2, 2], [1, 3])["R2"])
    assert scores([1, 2], [1e300, 2])["RMSE"] == pytest.approx(1e300 / 2**0.5)
