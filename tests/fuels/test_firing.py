import numpy as np
import pytest

from propcast import InputError, lhv
from propcast.fuels.firing import FIGURES
from propcast.fuels.predict import combustion
from propcast.fuels.table import predict_fuel_table

COAL = {"C": 72.0, "H": 4.6, "N": 1.4, "S": 0.9, "O": 9.1, "ash": 12.0, "moisture": 10, "basis": "dry"}
# Cantera's stoichiometric ratio, and its equilibrium at 500 K with 20 % excess air; its argon is added to N2.
CANTERA = {
    "stoichiometric_air_kg_per_kg": 8.558,
    "wet_flue_gas_m3_per_kg": 8.3706,
    "CO2_wet_percent": 14.446,
    "H2O_wet_percent": 6.985,
    "O2_wet_percent": 3.3156,
    "N2_wet_percent": 75.185,
    "SO2_dry_ppm": 727.3,
}


def test_a_coal_against_cantera():
    figures = combustion(**COAL, excess_air=20)
    assert list(figures) == list(FIGURES)
    assert {name: float(figures[name]) for name in CANTERA} == pytest.approx(CANTERA, rel=1e-3)


def test_emission_factors():
    figures = combustion(**COAL)
    assert figures["CO2_kg_per_kg"] == pytest.approx(0.648 * 44.01 / 12.011, rel=1e-3)
    assert figures["SO2_g_per_GJ"] == pytest.approx(16.18e3 / lhv(**COAL, to_basis="ar").value, rel=1e-3)
    assert figures["CO2_kg_per_GJ"] == pytest.approx(94.6, rel=0.03)  # the IPCC's default for bituminous coal


def test_excess_air_broadcasts_and_is_checked():
    oxygen = combustion("wood", moisture=30, excess_air=[0, 50, 100])["O2_dry_percent"]
    assert oxygen == pytest.approx(20.95 * np.array([0, 1 / 3, 1 / 2]), abs=0.05)
    with pytest.raises(InputError, match="excess air"):
        combustion("wood", excess_air=-5)


def test_in_a_table():
    _, extra = predict_fuel_table({name: [value] for name, value in COAL.items()}, excess_air=20)
    assert extra["wet_flue_gas_m3_per_kg"] == pytest.approx([8.3706], rel=1e-3)
