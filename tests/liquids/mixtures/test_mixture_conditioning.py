import pickle

import numpy as np
import pytest

from propcast import mixture, predict
from propcast.errors import InputError, ModelFileError
from propcast.liquids.measurements import Measurements
from propcast.liquids.mixtures import storage
from propcast.liquids.mixtures.conditioning import expected, surface_with, with_measurements
from propcast.liquids.mixtures.storage import shipped
from propcast.materials.resolver import resolve
from propcast.materials.system import System
from propcast.model_file import read_model
from propcast.properties import ELECTRICAL_CONDUCTIVITY, VISCOSITY

PARTS = ["[C6mim][DCA]", "1,3-propanediol"]
SYSTEM = System(resolve(":".join(PARTS) + " 1:1").components)


def own(name, factor, T=(300.0, 330.0), property=VISCOSITY):
    """Measurements that are so many times the predicted values."""
    return Measurements.of(property, resolve(name), factor * predict(name, property.name, T).value, T=T)


def change(measured, x, system=SYSTEM):
    """How many times the measurements move the viscosity at 300 K, for each row of amounts."""
    state = np.array(x, float), np.full(len(x), 300.0), np.full(len(x), 0.1)
    before, after = (surface_with(shipped(VISCOSITY), system, given).evaluate(*state)[0] for given in (None, measured))
    return np.exp(after - before)


def test_measurements_move_the_whole_curve_but_not_its_ends():
    moved = change(own(":".join(PARTS) + " 1:1", 1.4), [[1, 0], [0.8, 0.2], [0.501, 0.499], [1, 1], [0.2, 0.8], [0, 1]])
    assert moved[[0, -1]] == pytest.approx(1)
    assert moved[2:4] == pytest.approx(1.4, rel=0.01)
    assert (moved[[1, 4]] > 1.1).all()


def test_a_nearly_pure_sample_moves_its_end():
    moved = change(own(":".join(PARTS) + " 199:1", 1.2), [[199, 1], [1, 0], [0, 1]])
    assert moved == pytest.approx([1.2, 1.2, 1], rel=0.015)


@pytest.mark.parametrize("sample", ["ChCl:xylitol 1:1", "ChCl:xylitol:water 1:1:0.05"])
def test_a_wet_des_and_the_dry_one_move_together(sample):
    wet = System(resolve("ChCl:xylitol:water 1:1:1").components)
    assert change(own(sample, 1.5), [[1, 1, 0], [1, 1, 0.1]], wet) == pytest.approx(1.5, rel=0.05)


def test_a_stray_point_is_named_and_a_slip_of_unit_refused():
    name, T = ":".join(PARTS) + " 1:1", np.linspace(290, 350, 7)
    stray = own(name, np.where(T == 320, 2, 1.1), T)
    assert change(stray, [[1, 1]]) == pytest.approx(1.1, rel=0.01)
    assert "set aside" in surface_with(shipped(VISCOSITY), SYSTEM, stray).remark
    with pytest.raises(InputError, match="unit slip"):
        surface_with(shipped(VISCOSITY), SYSTEM, own(name, 1000))


def test_measurements_narrow_the_interval_and_make_the_status():
    blend = mixture(PARTS, x=[0.5, 0.5])
    before, after = predict(blend, T=310), predict(blend, T=310, measured=own(":".join(PARTS) + " 1:1", 1.0))
    assert (before.status, after.status) == ("predicted", "measured")
    assert after.high - after.low < (before.high - before.low) / 2


@pytest.mark.parametrize(("name", "value"), [("ethaline + 3 wt% water", 40.0), ("[C4mim][BF4] + 0.1 wt% water", 90.0)])
def test_the_interval_at_ones_own_point_is_a_few_per_cent(name, value):
    found = predict(name, T=298.15, measured={"T": [298.15], "value": [value]})
    assert found.value == pytest.approx(value, rel=0.01)
    assert found.high < 1.08 * value


def test_a_users_model_survives_its_file_and_pickling(tmp_path):
    measured = own(":".join(PARTS) + " 1:2", 1.3, property=ELECTRICAL_CONDUCTIVITY)
    model, path = with_measurements(shipped(ELECTRICAL_CONDUCTIVITY), measured), tmp_path / "own.propcast"
    storage.save(model, path)
    for copy in (read_model(path, storage.restore), pickle.loads(pickle.dumps(model))):
        assert np.exp(expected(copy, measured)[0]) == pytest.approx(measured.value, rel=0.01)
    with pytest.raises(ModelFileError, match="damaged"):
        read_model(path, lambda header, arrays: storage.restore(header, arrays | {"learned/seen": np.zeros(3, "i2")}))


def test_a_users_file_does_not_rest_on_the_shipped_models_of_salts(tmp_path, monkeypatch):
    name = "[C7mim][SCN]:ethanol 1:2"
    measured, path = own(name, 1.0, property=ELECTRICAL_CONDUCTIVITY), tmp_path / "own.propcast"
    storage.save(shipped(ELECTRICAL_CONDUCTIVITY), path)
    monkeypatch.setattr("propcast.liquids.mixtures.pure.has_shipped", lambda *_: False)
    assert np.exp(expected(read_model(path, storage.restore), measured)[0]) == pytest.approx(measured.value)


@pytest.mark.parametrize("ratio", [1.001, 1.1, 1.3])
def test_contradictory_samples_of_nearly_one_ratio_do_not_swing_the_curve(ratio):
    samples = own(":".join(PARTS) + " 1:1", 1.0), own(":".join(PARTS) + f" 1:{ratio}", 1.5)
    share = np.linspace(0, 1, 41)
    moved = change(Measurements.joined(samples), np.column_stack([share, 1 - share]))
    assert moved.min() > 1 / 3 and moved.max() < 3
