"""Tables of mixtures and solutes as they are cut from papers and databases."""

import numpy as np
import pytest

import propcast
from propcast.errors import TableError
from propcast.liquids.reading.measurements import read_measurements
from propcast.liquids.reading.rows import liquid_rows
from propcast.liquids.table import predict_table
from propcast.properties import GAS_SOLUBILITY, VISCOSITY
from propcast.tables.reader import read_table

SALT = "[C4mim][BF4]"
X = [0, 0.2, 1]


def rows(columns, property=GAS_SOLUBILITY):
    return liquid_rows(read_table({"IL": [SALT]} | {header: [cell] for header, cell in columns.items()}), [property])


@pytest.mark.parametrize(
    ("names", "amount"),
    [
        ({"smiles1": SALT, "smiles2": "O"}, "x1"),
        ({"smiles_a": SALT, "smiles_b": "O"}, "x_a"),
        ({"material1": SALT, "material2": "water"}, "x1"),
        ({"component 1": "IL-7", "smiles 1": SALT, "component 2": "tap", "smiles 2": "O"}, "x1"),
        ({"name1": SALT, "name2": "water", "smiles1": SALT, "smiles2": "O"}, "x1"),
        ({"IL": SALT, "solvent": "water"}, "x_IL"),
        ({"IL": SALT, "solvent": "water", "solvent_smiles": "O"}, "x_IL"),
        ({"material": f"{SALT} + water"}, "x1"),
    ],
)
def test_a_series_of_compositions_is_answered_to_both_ends(names, amount):
    [found] = predict_table({header: [name] * 3 for header, name in names.items()} | {amount: X}, ["viscosity"])
    blend = propcast.mixture([SALT, "water"], x=[[x, 1 - x] for x in X])
    assert found.value == pytest.approx(propcast.predict(blend, "viscosity").value)
    assert found.value[0] == pytest.approx(0.890, rel=0.02)  # water at 25 °C


def test_a_solvent_that_is_no_end_of_a_mixture_is_refused():
    [found] = predict_table({"smiles1": ["O"], "smiles2": [""], "x1": [1]}, ["viscosity"])
    assert np.isnan(found.value[0]) and "single neutral" in found.note[0]


@pytest.mark.parametrize(
    "header", ["pCO₂ / bar", "p_CO2 (bar)", "CO2 pressure (bar)", "partial pressure (bar)", "P_gas (bar)"]
)
def test_a_partial_pressure_outranks_the_total(header):
    assert rows({"gas": "CO2", "P (bar)": 50, header: 10, "y_CO2": 0.2}).state.P[0] == pytest.approx(1)


@pytest.mark.parametrize(
    ("columns", "cause"),
    [
        ({"p_N2 (bar)": 10}, "a pressure"),
        ({"P": 1, "y_CO2": 0.15}, "diluted gas"),
        ({"P": 1, "CO2 (vol%)": 15}, "diluted gas"),
    ],
)
def test_the_pressure_of_another_gas_does_not_pass_for_the_solutes(columns, cause):
    with pytest.raises(TableError, match=cause):
        rows({"gas": "CO2"} | columns)


def test_columns_that_describe_the_solute_raise_no_question():
    found = rows({"solute_name": "gas 1", "solute_smiles": "O=C=O", "property": "gas_solubility", "kind": "gas"})
    assert found.state.solute.tolist() == ["O=C=O"] and found.reasons.tolist() == [""]


def test_measurements_name_their_own_solutes_whatever_is_asked_about():
    table = {"IL": [SALT] * 2, "solute": ["CO2", "N2"], "T": [300] * 2, "P": [1] * 2, "solubility": [0.15, 0.005]}
    assert read_measurements(table, solute="CO2")["gas_solubility"].state.solute.tolist() == ["O=C=O", "N#N"]


def test_a_temperature_in_two_units_is_asked_about_only_if_they_disagree():
    assert rows({"T (K)": 298.15, "t (°C)": 25}, VISCOSITY).state.T.tolist() == [298.15]
    with pytest.raises(TableError, match="T can be column"):
        rows({"T (K)": 298.15, "t (°C)": 26}, VISCOSITY)
