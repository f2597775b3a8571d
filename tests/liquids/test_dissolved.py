import io
import json

import pandas as pd
import pytest

from propcast import InputError, predict, screen, sheet

SALT = "[C6mim][NTf2]"


def test_a_solute_has_its_own_sheet_with_the_amount_per_mass():
    found = sheet(SALT, 313.15, 1.0, solute="CO2")
    assert list(found) == ["gas_solubility", "henry_constant", "activity_coefficient", "gas_molality"]
    x = found["gas_solubility"].value
    assert found["gas_molality"].value == pytest.approx(x / (1 - x) / 0.44742, rel=1e-3)


def test_solutes_broadcast_and_a_pair_gives_the_ratio():
    carbon_dioxide, nitrogen = predict(SALT, "henry_constant", solute=["CO2", "N#N"]).value
    assert predict(SALT, "selectivity", solute="CO2/N2").value == pytest.approx(nitrogen / carbon_dioxide)


def test_co_is_methanol_in_a_table_of_activity_coefficients(run):
    table = f"material,solute,T\n{SALT},CO,313\n{SALT},methanol,313"
    out = pd.read_csv(
        io.StringIO(run("predict", "--table", "-", "--property", "activity_coefficient", input=table).stdout)
    )
    assert out["activity_coefficient_pred"].nunique() == 1


def test_measurements_on_the_command_line_are_of_the_solute_asked(run, tmp_path):
    (tmp_path / "mine.csv").write_text("T (°C),P (bar),solubility (mol/mol)\n40,10,0.25\n")
    words = ["--solute", "CO2", "-T", "40C", "-P", "10bar", "--property", "gas_solubility", "--json"]
    [record] = json.loads(run("predict", "[C9mim][DCA]", *words, "--measured", tmp_path / "mine.csv").stdout)
    assert record["value"] == pytest.approx(0.25, rel=0.03)


@pytest.mark.parametrize(
    "condition", ["gas_molality(CO2)>0.5@40C,1bar", "CO2 capacity > 0.5 mol/kg at 1 bar and 40 °C"]
)
def test_a_screen_for_capacity_finds_the_salt_that_binds_carbon_dioxide(condition):
    ranking = screen([condition, "CO2/N2 selectivity>5"], cations=["C2mim"], anions=["NTf2", "OAc", "BF4"])
    assert ranking.material[0] == "[C2mim][OAc]"
    alone = predict("[C2mim][OAc]", "gas_molality", 313.15, 0.1, solute="CO2")
    assert ranking["gas_molality_CO2_pred"][0] == pytest.approx(alone.value, rel=1e-4)


@pytest.mark.parametrize(
    ("name", "solute", "cause"),
    [
        ("gas_solubility", None, "is of a solute"),
        ("viscosity", "CO2", "takes no solute"),
        ("selectivity", "CO2", "two solutes"),
        ("henry_constant", "CO2/N2", "one solute"),
        ("selectivity", "CO2/nitrogene gas", "nitrogene"),
        ("henry_constant", "NaCl", "a salt"),
    ],
)
def test_a_solute_that_cannot_be_meant_is_refused(name, solute, cause):
    with pytest.raises(InputError, match=cause):
        predict(SALT, name, solute=solute)


@pytest.mark.parametrize("name", ["CO2 solubility", "solubility of CO2", "gas_solubility(CO2)", "gas solubility CO2"])
def test_a_property_can_name_its_solute(name):
    expected = predict("[C4mim][BF4]", "gas_solubility", 313.15, 1.0, solute="CO2").value
    assert predict("[C4mim][BF4]", name, "40C", "10 bar").value == expected
    with pytest.raises(InputError, match="two solutes"):
        predict("[C4mim][BF4]", name, solute="N2")
