import numpy as np
import pytest

import propcast
from propcast.learn.metrics import aard
from propcast.learn.registry import make


@pytest.fixture
def table():
    return propcast.example_table()


def test_a_split_by_groups_saves_the_model_of_its_training_rows(table):
    training = propcast.train(table, "viscosity", "tree", split="70/15/15")
    sets, X, y = training.plan.sets, table.iloc[:, 1:4].to_numpy(), table.iloc[:, 4].to_numpy()
    assert table.groupby(sets)["material"].nunique().to_dict() == {"test": 6, "training": 28, "validation": 6}
    expected = make("tree", log_target=True).fit(X[sets == "training"], y[sets == "training"]).predict(X)
    result = training.model.predict(table)
    np.testing.assert_allclose(result.value, expected)
    assert list(result.status == "measured") == list(sets == "training")
    for name in ("training", "validation", "test"):
        assert training.scores[name]["AARD %"] == pytest.approx(aard(y[sets == name], expected[sets == name]))


@pytest.mark.parametrize("split", ["80/20", "70/15/15"])
def test_the_test_rows_of_a_split_decide_nothing(table, split):
    def outcome():
        options = {"split": split, "folds": 2, "group": "none"}
        tuning = propcast.tune(table, "viscosity", "lm", space={"hidden_layer_sizes": [1, 3]}, **options)
        ranked = propcast.compare(table, "viscosity", ["tree", "lm"], **options)
        return tuning.best.test_rows, (tuning.search, list(tuning.best.fitted), [t.error for t in ranked.trainings])

    tested, before = outcome()
    assert tested.sum() == 280 * int(split[-2:]) / 100
    table.loc[tested, "viscosity (mPa s)"] *= 3
    assert outcome()[1] == before


def test_trainlm_stops_on_the_validation_set_after_six_failures(table):
    training = propcast.train(table, "viscosity", preset="trainlm", split="70/15/15", group="none", folds=2)
    network, rows = training.estimator, training.plan.validation
    assert len(network.validation_curve_) == network.best_epoch_ + 6 == network.n_iter_ + 6
    errors = np.log(training.fitted / training.problem.y)[rows] / network.predictor_.y_scale
    assert np.mean(errors**2) == pytest.approx(min(network.validation_curve_))


@pytest.mark.parametrize("split", ["80", "80/30", "100/0", "a/b", "25/25/25/25", ""])
def test_a_split_that_is_none_is_refused(table, split):
    with pytest.raises(propcast.InputError, match="percentages"):
        propcast.train(table, "viscosity", split=split)
