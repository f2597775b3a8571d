import pickle

import numpy as np
import pytest

from propcast import InputError, curve, predict, resolve, sheet


def test_derived_properties_follow_their_definitions():
    found, molar_mass = sheet("[C2mim][NTf2]", T=[299.5, 300, 300.5]), 0.39131
    value = {name: result.value[1] for name, result in found.items()}
    viscosity, density = value["viscosity"] / 1000, value["density"]
    assert value["kinematic_viscosity"] == pytest.approx(1e6 * viscosity / density)
    assert value["molar_volume"] == pytest.approx(1e6 * molar_mass / density, rel=1e-4)
    assert value["isentropic_compressibility"] == pytest.approx(1e9 / density / value["speed_of_sound"] ** 2)
    prandtl = value["heat_capacity"] / molar_mass * viscosity / value["thermal_conductivity"]
    assert value["prandtl_number"] == pytest.approx(prandtl, rel=1e-4)
    assert value["thermal_expansion"] == pytest.approx(-np.diff(found["density"].value[::2])[0] / density, rel=1e-4)


def test_a_neutral_mixture_has_no_conductivity():
    found = sheet("menthol:decanoic acid 1:1")
    assert np.isnan(found["electrical_conductivity"].value)
    assert 850 < found["density"].value < 950


def test_measurements_reach_the_derived_properties_and_the_remark_on_solids():
    mine = {"density": {"T": [298.15], "value": [1100]}, "melting_point": {"value": [330]}}
    found = sheet("[C9mim][DCA]", measured=mine)
    assert found["molar_volume"].value == pytest.approx(resolve("[C9mim][DCA]").molar_mass / 1.1, rel=1e-3)
    assert "melting point is 330 K" in found["viscosity"].note.item()


@pytest.mark.filterwarnings("error")
def test_the_corners_of_the_accepted_conditions_give_finite_values():
    found = sheet("[P66614][Cl]", T=[150, 700, 150, 700], P=[0, 0, 1000, 1000])
    assert all(np.isfinite(result.high).all() for result in found.values() if result.status.all())


def test_an_impossible_temperature_is_refused():
    with pytest.raises(InputError, match="25 K"):
        sheet("reline", T=25)


@pytest.mark.parametrize("material", ["[C7mim][DCA]", "reline + 5 wt% water"])
@pytest.mark.parametrize("name", ["viscosity", "density", "heat_capacity"])
def test_the_function_of_floats_gives_what_predict_gives(material, name):
    function = curve(material, name)
    assert function(333.0, 20.0) == pytest.approx(predict(material, name, 333.0, 20.0).value, rel=1e-12)
    with pytest.raises(InputError, match="25 K"):
        function(25.0)


def test_the_function_takes_arrays_and_survives_pickling():
    function = pickle.loads(pickle.dumps(curve("[C9mim][DCA]", measured={"T": [298.15], "value": [102.0]})))
    assert function(298.15) == pytest.approx(102, rel=0.01)
    assert function(np.array([[300.0], [320.0]]), [0.1, 50])[1, 1] == pytest.approx(function(320, 50))


def test_a_result_keeps_its_conditions_and_survives_pickling():
    T = np.array([300.0, 310.0])
    found = sheet("[C4mim][BF4]", T)
    T += 50
    assert pickle.loads(pickle.dumps(found))["density"].to_frame()["T"].tolist() == [300, 310]


def test_a_property_that_fails_leaves_the_others_answered():
    found = sheet("menthol:thymol 1:1", properties=["electrical conductivity", "Density", "molar-volume"])
    assert [bool(result.status) for result in found.values()] == [False, True, True]
    with pytest.raises(InputError, match="no ions"):
        sheet("menthol:thymol 1:1", properties=["electrical_conductivity"])
