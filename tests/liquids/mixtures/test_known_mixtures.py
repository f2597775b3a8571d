"""Values from handbooks and papers, through the public functions."""

import numpy as np
import pytest

from propcast import curve, mixture, predict
from propcast.liquids.mixtures.storage import shipped
from propcast.materials.resolver import resolve
from propcast.materials.system import System
from propcast.properties import VISCOSITY


@pytest.mark.parametrize(
    ("material", "name", "T", "published", "within"),
    [
        ("ChCl:urea 0.33:0.67", "viscosity", 298.15, 1000, 0.3),
        ("ChCl:urea 1:1.99", "viscosity", 298.15, 1000, 0.3),
        ("reline + 99.9 wt% water", "electrical_conductivity", 298.15, 0.04, 0.25),
        ("reline + 99.9 wt% water", "heat_capacity", 298.15, 75.3, 0.005),
        ("reline + 99.9 wt% water", "speed_of_sound", 298.15, 1497, 0.002),
        ("reline + 99.9 wt% water", "surface_tension", 298.15, 72.0, 0.02),
        ("[C4mim][NTf2]:hexanol 999:1", "viscosity", 298.15, 50.5, 0.03),
        ("[C4mim][NTf2]:pentanol 999:1", "viscosity", 298.15, 50.5, 0.03),
        ("Pyr14TFSI:LiTFSI 99:1", "viscosity", 298.15, 80, 0.06),
        ("EMIMCl:AlCl3 1:1", "viscosity", 298.15, 17.9, 0.1),
        ("ChCl:CrCl3·6H2O 1:2", "viscosity", 293.15, 4671, 0.3),
        ("glycerol:water 70:30 w/w", "viscosity", 293.15, 22.5, 0.05),
        ("ethanol:water 40:60 w/w", "viscosity", 293.15, 2.87, 0.04),
        ("ethanol:water 50:50 w/w", "density", 293.15, 913.8, 0.002),
        ("NaCl:water 5:95 w/w", "electrical_conductivity", 293.15, 7.01, 0.1),
    ],
)
def test_published_values(material, name, T, published, within):
    assert predict(material, name, T).value == pytest.approx(published, rel=within)


def test_a_property_that_no_des_has_data_on_is_borrowed():
    found = predict("reline", "thermal_conductivity")
    assert found.value == pytest.approx(0.245, rel=0.25)
    assert found.low < 0.245 < found.high


def test_water_keeps_its_anomalies():
    water, T = mixture(["[C2mim][OAc]", "water"], x=[0, 1]), np.arange(274.0, 370.0)
    density, sound = (predict(water, name, T).value for name in ("density", "speed_of_sound"))
    assert T[density.argmax()] == pytest.approx(277.1, abs=2)
    assert T[sound.argmax()] == pytest.approx(347.3, abs=6)
    assert predict(water, "viscosity", 298.15).value == pytest.approx(0.890, rel=0.005)
    assert predict(water, "density", 298.15).value == pytest.approx(997.05, rel=1e-4)


def test_an_ionic_liquid_conducts_best_with_much_water():
    water = np.linspace(0, 0.999, 200)
    found = predict(mixture(["[C4mim][BF4]", "water"], w=np.c_[1 - water, water]), "electrical_conductivity").value
    assert 0.3 < water[found.argmax()] < 0.7
    assert found.max() > 8 * found[0]


def test_a_chloroaluminate_is_continuous_through_its_salt():
    found = predict([f"EMIMCl:AlCl3 {ratio}" for ratio in ("1.001:1", "1:1", "1:1.001")]).value
    assert found == pytest.approx(float(predict("[emim][AlCl4]").value), rel=0.02)


@pytest.mark.parametrize("name", ["viscosity", "speed_of_sound", "electrical_conductivity"])
def test_the_fast_curves_are_the_predicted_ones(name):
    swept = curve("[C2mim][OAc] + water", name)
    for water in (0.0, 1e-4, 0.37, 0.98):
        expected = predict(mixture(["[C2mim][OAc]", "water"], x=[1 - water, water]), name, 320.0).value
        assert swept(320.0, x=water) == pytest.approx(expected, rel=1e-5)
    assert curve("[C2mim][OAc]:water 1:49", name)(320.0) == pytest.approx(expected, rel=1e-9)


def test_a_measured_system_is_nearest_to_itself():
    components = resolve("reline").components
    assert set(shipped(VISCOSITY).nearest(System(components))[0].components) == set(components)
