"""Saving and opening trained models."""

import io
import json
import pickle
import subprocess
import sys
import zipfile
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.linear_model import LinearRegression

import propcast
from propcast.errors import ModelFileError
from propcast.learn.registry import METHODS
from propcast.model_file import write_model
from propcast.training.storage import checksum

SAVED = Path(__file__).parent / "saved"
TABLE = propcast.example_table()[:70]


def contents(name):
    with zipfile.ZipFile(SAVED / f"{name}-format1.propcast") as archive:
        arrays = {n[:-4]: np.load(io.BytesIO(archive.read(n))) for n in archive.namelist() if n.endswith(".npy")}
        return json.loads(archive.read("model.json")), arrays


@pytest.mark.parametrize("path", sorted(SAVED.glob("*.propcast")), ids=lambda path: path.stem)
def test_files_of_earlier_releases_give_the_same_answers(path, require):
    require("catboost" not in path.name or find_spec("catboost"), "needs the catboost extra")
    then = json.loads(path.with_suffix(".json").read_text())
    now = propcast.load(path).predict(then["table"])
    np.testing.assert_allclose([now.value, now.low, now.high], [then["value"], then["low"], then["high"]], rtol=1e-6)
    assert list(now.status) == then["status"]


@pytest.mark.parametrize("method", METHODS)
def test_a_saved_model_predicts_as_its_estimator(method, tmp_path, require):
    require(method != "catboost" or find_spec("catboost"), "needs the catboost extra")
    assert list(SAVED.glob(f"{method}-*.propcast"))
    settings = {"catboost": {"iterations": 10}, "committee": {"members": ("lssvm", "tree"), "folds": 2}}.get(method)
    training = propcast.train(TABLE, "viscosity", method, settings=settings, folds=2, group="none")
    training.save(tmp_path / "mine.propcast")
    result = propcast.load(tmp_path / "mine.propcast").predict(TABLE)
    np.testing.assert_allclose(result.value, training.estimator.predict(TABLE.iloc[:, 1:4].to_numpy()), rtol=1e-6)
    assert (result.property, result.unit) == ("viscosity", "mPa·s")


def test_predicting_imports_no_scikit_learn():
    script = (
        "import sys, propcast; propcast.load(sys.argv[1]).predict(propcast.example_table());"
        "sys.exit('sklearn' in sys.modules or 'scipy' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script, SAVED / "committee-format1.propcast"]).returncode == 0


def test_a_foreign_member_cannot_be_saved(tmp_path):
    training = propcast.train(TABLE, "viscosity", "committee", settings={"members": [LinearRegression()]}, folds=2)
    with pytest.raises(propcast.InputError, match="own estimators"):
        training.save(tmp_path / "mine.propcast")
    assert not list(tmp_path.iterdir())


def test_a_changed_weight_is_noticed(tmp_path):
    header, arrays = contents("lm")
    arrays["predictor.core.weights.0"][0, 0] += 0.01
    write_model(tmp_path / "bad.propcast", "table", header, arrays)
    with pytest.raises(ModelFileError, match="checksum"):
        propcast.load(tmp_path / "bad.propcast")


@pytest.mark.parametrize(
    ("name", "array", "damage"),
    [
        ("tree", "predictor.core.left", np.zeros_like),  # a loop at the root
        ("tree", "predictor.core.right", lambda a: a + 1000),
        ("tree", "predictor.core.feature", lambda a: a + 3),
        ("lm", "predictor.core.weights.1", np.transpose),
        ("lm", "predictor.core.biases.0", lambda a: a[:1]),  # this one would broadcast
        ("lm", "predictor.x_scale", np.zeros_like),
        ("lssvm", "predictor.core.multipliers", lambda a: a * np.nan),
        ("lssvm", "intervals.keys", np.flip),
        ("committee", "predictor.core.members.1.core.support", lambda a: a.astype(str)),
        ("catboost", "predictor.core.cbm", lambda a: a[:40]),
    ],
)
def test_impossible_arrays_are_refused_even_under_a_matching_checksum(name, array, damage, tmp_path, require):
    require(name != "catboost" or find_spec("catboost"), "needs the catboost extra")
    header, arrays = contents(name)
    arrays[array] = damage(arrays[array])
    write_model(tmp_path / "bad.propcast", "table", header | {"checksum": checksum(header, arrays)}, arrays)
    with pytest.raises(ModelFileError, match="damaged"):
        propcast.load(tmp_path / "bad.propcast")


@given(st.floats(0, 1, exclude_max=True), st.integers(1, 255))
def test_any_changed_byte_gives_the_right_answer_or_an_error(tmp_path, place, flip):
    original = SAVED / "committee-format1.propcast"
    content = bytearray(original.read_bytes())
    content[int(place * len(content))] ^= flip
    (tmp_path / "bad.propcast").write_bytes(content)
    try:
        model = propcast.load(tmp_path / "bad.propcast")
    except propcast.InputError:
        return
    np.testing.assert_array_equal(model.predict(TABLE).value, propcast.load(original).predict(TABLE).value)


def test_a_model_of_format_1_is_saved_again_without_a_change(tmp_path):
    then = json.loads((SAVED / "des-format1.json").read_text())
    propcast.load(SAVED / "des-format1.propcast").save(tmp_path / "again.propcast")
    now = propcast.load(tmp_path / "again.propcast").predict(then["table"])
    assert list(now.status) == then["status"] and list(now.high) == pytest.approx(then["high"])


def test_results_and_models_pickle_after_predicting():
    result = propcast.compare(TABLE, "viscosity", ["br", "tree"], folds=2)
    expected = result.model.predict(TABLE).value
    np.testing.assert_array_equal(pickle.loads(pickle.dumps(result)).model.predict(TABLE).value, expected)
