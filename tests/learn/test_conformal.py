import numpy as np
import pytest

from propcast.learn.conformal import conformal_quantile, coverage


def test_the_bound_holds_for_nine_new_scores_in_ten():
    scores = np.random.default_rng(0).exponential(size=(2000, 20))
    assert np.mean([new <= conformal_quantile(seen) for new, *seen in scores]) == pytest.approx(0.9, abs=0.02)


def test_a_long_series_has_one_vote():
    scores, groups = np.r_[np.ones(40), np.full(1000, 9.0)], np.r_[np.arange(40), np.full(1000, 40)]
    assert conformal_quantile(scores, groups) == 1
    assert coverage(scores <= 1, groups) == pytest.approx(100 * 40 / 41)
