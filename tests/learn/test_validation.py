import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import cross_val_predict

from propcast import InputError
from propcast.learn.folds import make_folds, split
from propcast.learn.validation import out_of_fold

labels = st.lists(st.sampled_from("abcdefghij"), max_size=60).filter(lambda items: len(set(items)) > 1).map(np.array)


@given(labels, st.integers(2, 8), st.integers(0, 99))
def test_folds_test_each_row_once_and_never_split_a_group(groups, count, seed):
    folds = make_folds(len(groups), groups, count, seed)
    assert len(folds) == min(count, len(set(groups)))
    assert sorted(np.concatenate([test for _, test in folds])) == list(range(len(groups)))
    for train, test in [*folds, split(len(groups), groups, 0.2, seed)]:
        assert len(train) and len(test) and len(train) + len(test) == len(groups)
        assert not set(groups[train]) & set(groups[test])


def test_a_large_group_gets_a_fold_to_itself():
    groups = np.r_[np.arange(1, 41), np.zeros(20)]
    assert [len(test) for _, test in make_folds(60, groups, 3)] == [20, 20, 20]


def test_out_of_fold_agrees_with_scikit_learn():
    X = np.random.default_rng(0).normal(size=(30, 3))
    y, folds = np.sin(X).sum(axis=1), make_folds(30, np.arange(30) // 3)
    peer = cross_val_predict(LinearRegression(), X, y, cv=folds)
    np.testing.assert_allclose(out_of_fold(LinearRegression(), X, y, folds, np.arange(30) // 3), peer)


def test_one_group_cannot_be_validated():
    with pytest.raises(InputError, match="at least 2 groups"):
        make_folds(3, ["a", "a", "a"])
