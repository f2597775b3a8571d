import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from propcast import InputError, predict

NEW_SALT = "CCCCC[n+]1ccn(CCOC)c1.N#C[N-]C#N"
ODD_SALT = "C[Si](C)(C)C#CC[n+]1ccc(cc1)[N+](=O)[O-].[O-]S(=O)(=O)c1ccc2ccccc2c1"
NEW_DES = "tetrapropylammonium bromide:1,4-butanediol 1:3"


@pytest.mark.parametrize(
    ("material", "name", "T", "P", "published", "within"),
    [
        ("[C6mim][NTf2]", "viscosity", 298.15, 0.1, 69.4, 0.03),  # the IUPAC reference liquid
        ("[C6mim][NTf2]", "density", 298.15, 0.1, 1372.0, 0.002),
        ("[C6mim][NTf2]", "speed_of_sound", 298.15, 0.1, 1227.0, 0.005),
        ("[C6mim][NTf2]", "heat_capacity", 298.15, 0.1, 631.0, 0.04),
        ("[C6mim][NTf2]", "electrical_conductivity", 298.15, 0.1, 0.217, 0.04),
        ("[C4mim][PF6]", "viscosity", 298.15, 50, 520.0, 0.08),
        ("[C4mim][PF6]", "melting_point", 298.15, 0.1, 283.5, 0.01),
        ("[C4mim][BF4]", "refractive_index", 298.15, 0.1, 1.4218, 0.001),
        ("ethaline", "density", 298.15, 0.1, 1117.0, 0.003),
        ("glyceline", "speed_of_sound", 313.15, 0.1, 1968.8, 0.005),
    ],
)
def test_well_studied_liquids_have_their_published_values(material, name, T, P, published, within):
    result = predict(material, name, T, P)
    assert result.value == pytest.approx(published, rel=within)
    assert result.low < published < result.high
    assert result.status == "measured"


def test_status_and_width_follow_what_is_known():
    result = predict(["[C4mim][NTf2]", NEW_SALT, ODD_SALT], T=330)
    assert result.status.tolist() == ["measured", "predicted", "extrapolated"]
    assert (np.diff(result.high / result.value) > 0).all()
    assert "cation" in result.note[2] or "anion" in result.note[2]


def test_conditions_beyond_the_data_widen_the_interval_and_are_named():
    result = predict(NEW_SALT, T=[400, 560, 400], P=[0.1, 0.1, 600])
    assert result.status.tolist() == ["predicted", "extrapolated", "extrapolated"]
    assert ((result.high / result.value)[1:] > (result.high / result.value)[0]).all()
    assert result.note[1].startswith("T is beyond")
    assert result.note[2].startswith("P is beyond")


@given(st.integers(1, 16), st.sampled_from(["Cl", "NTf2", "OAc", "BF4", "HSO4"]), st.sampled_from(["C{}mim", "Pyr1{}"]))
def test_viscosity_falls_with_temperature_and_rises_with_pressure(length, anion, family):
    name = f"[{family.format(length if 'mim' in family else length % 9 + 1)}][{anion}]"
    result = predict(name, T=np.linspace(150, 700, 56)[:, None], P=[0.1, 50, 300], errors="note")
    liquid = (result.status != "").all(axis=1)
    assert liquid[15:24].all() and not liquid[0]
    value, low, high = (column[liquid] for column in (result.value, result.low, result.high))
    assert (np.diff(value, axis=0) < 0).all()
    assert (np.diff(value, axis=1) > 0).all()
    assert ((low < value) & (value < high) & np.isfinite(high)).all()


@pytest.mark.parametrize("dry", ["reline", "ethaline", "ChCl:glucose 2:1", "betaine:lactic acid 1:2", NEW_DES])
def test_water_thins_a_des(dry):
    names = [[dry], *([f"{dry} + {share} wt% water"] for share in (0.5, 2, 5, 10, 30, 60))]
    assert (np.diff(predict(names, T=[285, 300, 350]).value, axis=0) < 0).all()


@pytest.mark.parametrize(
    "spellings",
    [
        ["CCCCC[n+]1ccn(CCOC)c1.N#C[N-]C#N", "[N-]=C=NC#N.COCC[n+]1ccn(CCCCC)c1"],
        ["ChCl:xylitol 2:3", "xylitol:ChCl 6:4", "ChCl/xylitol (1:1.5)"],
    ],
)
def test_drawing_order_and_scale_change_nothing(spellings):
    assert len({float(predict(text, "density").value) for text in spellings}) == 1


@pytest.mark.parametrize("species_at_once", [6, 2000])
def test_a_batch_gives_what_single_calls_give(monkeypatch, species_at_once):
    monkeypatch.setattr("propcast.liquids.engine.model.BATCH_SPECIES", species_at_once)
    names = [f"[C{n}mim][{anion}]" for n in range(9, 20) for anion in ("DCA", "lactate", "FSI")] + [NEW_DES, "reline"]
    together = predict(names, T=np.linspace(300, 350, len(names)))
    for name, T, value, high in list(zip(names, together.inputs["T"], together.value, together.high, strict=True))[::3]:
        alone = predict(name, T=T)
        assert (alone.value, alone.high) == pytest.approx((value, high), rel=1e-6)


def test_water_that_a_metal_binds_does_not_dilute():
    assert predict("ChCl:CrCl3:water 1:2:12").value > 500


def test_a_solid_is_remarked_on():
    cold, hot = predict("[C2mim]Cl", "density", T=[298.15, 380]).note
    assert "may be solid" in cold
    assert "solid" not in hot


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"material": "[C4mim][PF6]", "T": 25}, "25 °C"),
        ({"material": "[C4mim][PF6]", "P": 101325}, "101325 MPa"),
        ({"material": "[C4mim][PF6]", "T": np.nan}, "missing"),
        ({"material": "[C4mim][PF6]", "T": "warm"}, "as a number"),
        ({"material": "[C4mim][PF6]", "property": "colour"}, "Choose from"),
        ({"material": ["reline", "ethaline"], "T": [300, 310, 320]}, "do not broadcast"),
        ({"material": "sodium chloride"}, "not an ionic liquid"),
        ({"material": "glycerol"}, "single neutral compound"),
        ({"material": "CCCC[n+]1ccn(C)c1"}, "net charge"),
        ({"material": "CCCC[n+]1ccn(C)c1.C[Te-]"}, "contains Te"),
        ({"material": "reline", "property": "glass_transition"}, "no glass transition model"),
        ({"material": "menthol:thymol 1:1", "property": "electrical_conductivity"}, "no ions"),
        ({"material": "menthol:decanoic acid 1:1 + 40 wt% water"}, "two liquids"),
        ({"material": None}, "in place of a material"),
    ],
)
def test_input_that_cannot_be_meant_is_refused(arguments, cause):
    with pytest.raises(InputError, match=cause):
        predict(**arguments)


def test_refused_points_leave_the_others_answered():
    result = predict(["reline", "unobtainium", "reline", "[C4mim][BF4]"], T=[310, 310, 25, 310], errors="note")
    assert np.isnan(result.value).tolist() == [False, True, True, False]
    assert "unobtainium" in result.note[1]
    assert "25 K" in result.note[2]


def test_no_points_give_an_empty_result():
    assert predict([], T=300).value.shape == (0,)


def test_predicting_imports_no_heavy_library():
    code = "import sys, propcast; propcast.sheet('reline'); propcast.predict('[emim][BF4]'); print(*sys.modules)"
    imported = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert not {"pandas", "scipy", "sklearn", "matplotlib"} & set(imported)


def test_a_mixture_written_at_its_solvents_end_is_that_solvent():
    assert predict("[C4mim][BF4]:water 0:1").value == pytest.approx(0.890, rel=0.01)
