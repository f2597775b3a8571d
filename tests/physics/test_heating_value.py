import numpy as np
import pytest

from propcast.physics.heating_value import FORMULAS, by_formula, gross_minus_net

# A dry poplar wood, whose HHV is about 19.4 MJ/kg.
WOOD = {"C": 48.5, "H": 5.9, "N": 0.5, "S": 0.0, "O": 43.7, "ash": 1.4, "VM": 82.3, "FC": 16.3}


@pytest.mark.parametrize("name", sorted(set(FORMULAS) - {"Dulong"}))
def test_formulas_for_biomass_come_near_a_measured_wood(name):
    assert by_formula(name, WOOD) == pytest.approx(19.4, rel=0.05)


def test_dulong_gives_the_heats_of_combustion_of_the_elements():
    nothing = dict.fromkeys("CHSO", 0)
    heats = [by_formula("Dulong", nothing | {element: 100}) for element in "CHS"]
    assert heats == pytest.approx([32.8, 141.8, 9.3], rel=0.035)


def test_lower_heating_value_of_methane():
    assert 55.5 - gross_minus_net(25.13, 0, 0) == pytest.approx(50.0, abs=0.2)


def test_formulas_broadcast():
    assert by_formula("Friedl", {"C": np.full((2, 3), 50), "H": [5, 6, 7], "N": 0}).shape == (2, 3)
