import pickle
import subprocess
import sys

import numpy as np
import pytest

import propcast
from propcast import hhv, lhv
from propcast.fuels import estimator, predict
from propcast.model_file import SHIPPED
from propcast.physics.heating_value import channiwala_parikh

FUELS = {
    "wood": {"C": 49.4, "H": 6.0, "N": 0.3, "S": 0.02, "O": 42.78, "ash": 1.5, "VM": 81.5, "FC": 17.0},
    "sludge": {"C": 31.0, "H": 4.5, "N": 4.0, "S": 1.2, "O": 18.3, "ash": 41.0, "VM": 52.0, "FC": 7.0},
    "char": {"C": 82.0, "H": 2.5, "N": 0.5, "S": 0.0, "O": 10.0, "ash": 5.0, "VM": 17.0, "FC": 78.0},
    "coal": {"C": 73.7, "H": 4.7, "N": 1.4, "S": 0.8, "O": 9.4, "ash": 10.0, "VM": 33.0, "FC": 57.0},
}


def only(fuel, *parts):
    return {part: fuel[part] for part in parts}


@pytest.mark.parametrize(
    ("analysis", "measured"),
    [
        pytest.param({"C": 44.45, "H": 6.22, "O": 49.33}, 17.4, id="cellulose"),
        pytest.param({"C": 85.63, "H": 14.37}, 46.4, id="polyethylene"),
        pytest.param({"C": 92.26, "H": 7.74}, 41.7, id="polystyrene"),
        pytest.param({"C": 62.5, "H": 4.2, "O": 33.3}, 22.9, id="PET"),
        pytest.param({"C": 68.85, "H": 4.95, "O": 26.2}, 26.45, id="benzoic acid"),
        pytest.param({"C": 38.44, "H": 4.84, "Cl": 56.72}, 18.0, id="PVC"),
    ],
)
def test_known_heats_of_combustion(analysis, measured):
    result = hhv(**analysis)
    assert result.value == pytest.approx(measured, abs=1.0)
    assert result.low < measured < result.high


def test_coal_stays_on_channiwala_parikh():
    coal = FUELS["coal"]
    assert hhv(**coal).value == pytest.approx(channiwala_parikh(*only(coal, "C", "H", "N", "S", "O", "ash").values()))


@pytest.mark.parametrize("name", FUELS)
def test_less_input_gives_a_wider_interval(name):
    fuel = FUELS[name]
    inputs = [fuel, only(fuel, "C", "H", "N", "S", "O", "ash"), only(fuel, "C", "H"), only(fuel, "VM", "FC", "ash")]
    both, ultimate, two, proximate = (float(r.high - r.low) for r in (hhv(**given) for given in inputs))
    assert both < ultimate < two
    assert both < proximate


def test_the_interval_is_narrow_for_coal_and_raw_wood_and_wide_for_torrefied_wood_and_char():
    torrefied = {"C": 56, "H": 5.6, "N": 0.2, "ash": 1}
    results = (hhv(**fuel) for fuel in (FUELS["coal"], FUELS["wood"], torrefied, FUELS["char"]))
    coal, wood, torrefied, char = (float(result.high - result.value) for result in results)
    assert max(coal, wood) < 1.5 < 2.5 < min(torrefied, char)


def test_more_carbon_or_hydrogen_gives_more_heat():
    assert np.all(np.diff(hhv(C=np.arange(40, 88), H=6, N=0.3, ash=1.5).value) > 0)
    assert np.all(np.diff(hhv(C=49.4, H=np.arange(4, 10, 0.5), N=0.3, ash=1.5).value) > 0)


def test_a_proximate_analysis_allows_for_a_plastic():
    result = hhv(VM=99.8, ash=0.1)
    assert result.status == "extrapolated"
    assert result.low < 17.4 < 46.4 < result.high


def test_beyond_the_data_is_said():
    assert hhv(C=[49.4, 8], H=[6, 1], ash=[1.5, 85]).status.tolist() == ["predicted", "extrapolated"]


def test_lhv_from_a_proximate_analysis_estimates_the_hydrogen():
    analysis = only(FUELS["wood"], "VM", "FC", "ash")
    assert hhv(**analysis).value - lhv(**analysis).value == pytest.approx(0.2122 * 6.0 + 0.0008 * 43, abs=0.1)


def test_arrays_broadcast_across_blocks_and_match_scalars(monkeypatch):
    monkeypatch.setattr(predict, "BLOCK_ROWS", 4)
    carbon, ash = [45.0, 50.0, 75.0], [1.0, np.nan]
    result = hhv(C=np.c_[carbon], H=5.5, ash=ash)
    assert result.value == pytest.approx(np.array([[hhv(C=c, H=5.5, ash=a).value for a in ash] for c in carbon]))
    assert result.to_frame()["C"].tolist() == [45, 45, 50, 50, 75, 75]
    assert hhv(C=[], H=[]).value.shape == (0,)


def test_a_bad_analysis_in_an_array_is_named_or_noted():
    with pytest.raises(propcast.InputError, match="index 1"):
        hhv(C=[49.4, 149], H=6)
    assert hhv(C=[49.4, 149], H=6, errors="note").status.tolist() == ["predicted", ""]


def test_results_and_the_loaded_model_pickle():
    model, result = propcast.load(SHIPPED / "hhv.propcast"), hhv(C=34.6, H=4.2, ash=1, moisture=30, basis="ar")
    table = {"C": [34.6], "H": [4.2], "Ash": [1], "Moisture": [30], "Basis": ["ar"]}
    assert model.predict(table).value == pytest.approx([float(result.value)])
    model, copy = pickle.loads(pickle.dumps((model, result)))
    assert model.predict(table).value == pytest.approx([float(copy.value)])
    assert copy.to_records() == result.to_records()


def test_a_result_does_not_change_with_the_callers_arrays():
    carbon = np.array([45.0, 50.0])
    result = hhv(C=carbon, H=6)
    carbon += 10
    assert result.to_frame()["C"].tolist() == [45, 50]


def test_one_prediction_imports_nothing_heavy():
    code = (
        "import sys; from propcast.cli import main; main(['hhv', 'C=49.4', 'H=6'], standalone_mode=False); "
        "assert not {'pandas', 'scipy', 'sklearn', 'rdkit'} & set(sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True).returncode == 0


def test_the_model_gives_the_same_in_blocks(monkeypatch):
    fuels = {"fuel": ["pine", None, None, "coal", None], "C": [np.nan, 50, 8, 72, 45], "H": [np.nan, 6, 1, 4.6, np.nan]}
    whole = lhv(**fuels, ash=[1, np.nan, 85, 12, 6])
    monkeypatch.setattr(estimator, "BLOCK_ROWS", 2)
    in_blocks = lhv(**fuels, ash=[1, np.nan, 85, 12, 6])
    assert in_blocks.low == pytest.approx(whole.low)
    assert (in_blocks.note.tolist(), in_blocks.status.tolist()) == (whole.note.tolist(), whole.status.tolist())
