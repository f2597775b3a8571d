import pytest

from propcast.errors import TableError
from propcast.liquids.reading.measured import read_measured
from propcast.liquids.table import liquid_rows
from propcast.tables.reader import read_table

SALT = "[C4mim][BF4]"


def reason(material, column, cell):
    return liquid_rows(read_table([{"material": material, column: cell, "T": 300}])).reasons[0]


@pytest.mark.parametrize(
    ("column", "pure", "mixed"),
    [
        ("x1", 1, 0.5),
        ("x2", 0, 1),
        ("x_IL", 1, 0),
        ("w(EtOH)", 0, 0.2),
        ("mole fraction", 1, 0.5),
        ("IL (wt %)", 100, 80),
        ("ethanol (mol %)", 0, 10),
        ("molality (mol/kg)", 0, 2),
        ("cosolvent", "none", "ethanol"),
        ("solvent", "-", "DMSO"),
    ],
)
def test_a_diluted_salt_is_not_answered_for_as_the_pure_one(column, pure, mixed):
    assert reason(SALT, column, pure) == ""
    assert f"{column!r} makes this a mixture" in reason(SALT, column, mixed)


@pytest.mark.parametrize(
    ("column", "cell"), [("x", 12), ("purity (mass fraction)", 0.99), ("yield (%)", 80), ("Cl (%)", 1)]
)
def test_other_columns_are_left_alone(column, cell):
    assert reason(SALT, column, cell) == ""


def test_a_fraction_may_repeat_the_ratio_of_a_eutectic_solvent():
    assert reason("reline", "x1", 0.333) == "" != reason("reline", "x1", 0.5)


@pytest.mark.parametrize(("column", "cells"), [("x1", [0.5, 1]), ("water (wt %)", [20, 0])])
def test_measurements_of_mixtures_are_left_out(column, cells):
    table = {"T": [298.15, 298.15], column: cells, "viscosity (cP)": [9, 104]}
    assert read_measured(table, SALT)["viscosity"]["value"].tolist() == [104]
    with pytest.raises(TableError, match="mixture"):
        read_measured({name: values[:1] for name, values in table.items()}, SALT)
