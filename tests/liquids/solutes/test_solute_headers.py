import pytest

import propcast
from propcast.errors import TableError
from propcast.liquids.reading.measurements import read_measurements
from propcast.materials.resolver import resolve

SALT = "[C4mim][PF6]"


def read(text, property=None, solute=None):
    return read_measurements(text.encode(), property, resolve(SALT), solute=solute)


@pytest.mark.parametrize(
    ("header", "cell"),
    [
        *((name, 0.15) for name in ("x_CO2", "x CO2", "xCO2", "x(CO₂)", "CO2 solubility", "CO2 mole fraction")),
        ("solubility of carbon dioxide (mol/mol)", 0.15),
        ("100 x_CO2", 15),
        ("x_CO2 (%)", 15),
    ],
)
@pytest.mark.parametrize("pressure", ["P (bar)", "p_CO2 (bar)"])
def test_a_header_gives_the_solubility_and_its_solute(header, cell, pressure):
    [found] = read(f"T (K),{pressure},{header}\n300,10,{cell}\n").values()
    assert (found.property.name, found.state.solute[0]) == ("gas_solubility", "O=C=O")
    assert (found.value[0], found.state.P[0]) == pytest.approx((0.15, 1))


def test_each_column_is_of_its_own_solute():
    table = b"T (K),H_CO2 (bar),Henry constant of N2 (MPa)\n300,50,200\n"
    found = propcast.predict(SALT, "selectivity", T=300, solute="CO2/N2", measured=table)
    assert float(found.value) == pytest.approx(40, rel=0.1)


def test_water_beside_the_solute_is_part_of_the_liquid():
    found = read_measurements(b"IL,x_water,T (K),P (bar),x_CO2\n[bmim][BF4],0.25,300,10,0.1\n")["gas_solubility"]
    assert found.value.tolist() == [0.1] and sorted(found.state.x[0]) == [0.25, 0.75]


@pytest.mark.parametrize(("columns", "solute"), [("T (K),density (g/mL),x_CO2", None), ("T (K),P (bar),x_N2", "CO2")])
def test_an_amount_that_may_be_no_solubility_is_not_taken_for_one(columns, solute):
    with pytest.raises(TableError):
        read(f"{columns}\n300,1.2,0.1\n", solute=solute)
