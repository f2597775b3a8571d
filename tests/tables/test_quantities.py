import pytest

from propcast.errors import TableError
from propcast.tables.reader import read_table


def numbers(header, cells, unit):
    return read_table({header: cells}).numbers(0, unit).values.tolist()


@pytest.mark.parametrize(
    ("header", "cell"),
    [
        ("viscosity (ln mPa s)", 4.605170186),
        ("ln(η/(mPa·s))", 4.605170186),
        ("ln_viscosity", 4.605170186),
        ("log₁₀(η / Pa·s)", -1),
        ("lg η (cP)", 2),
        ("10^3 η/Pa s", 100),
        ("(η×10³)/Pa s", 100),
        ("η·10⁻² (mPa s)", 1),
        ("1000 η, Pa s", 100),
        ("η (10⁻³ Pa s)ᵃ", 100),
    ],
)
def test_logarithms_and_factors_are_undone_only_when_a_unit_is_asked_for(header, cell):
    assert numbers(header, [cell], "mPa·s") == [pytest.approx(100)]
    assert numbers(header, [cell], None) == [cell]


@pytest.mark.parametrize("header", ["η (Pa s × 10³)", "η (Pa s) x 1000", "η×10³", "ln η×10³ (Pa s)"])
def test_a_power_of_ten_that_leaves_the_unit_open_gets_a_question(header):
    with pytest.raises(TableError, match="power of ten"):
        numbers(header, [1], "mPa·s")


@pytest.mark.parametrize(
    ("header", "cells", "unit", "expected"),
    [
        ("x", ["30%", 0.3], "1", [0.3, 0.3]),
        ("x (mol %)", ["30%", 30], "mole fraction", [0.3, 0.3]),
        ("100 w", [30], "1", [0.3]),
        ("water (ppm)", [500, "0.05%"], "wt %", [0.05, 0.05]),
        ("EC50 (mM)", [2], "µmol/L", [2000]),
        ("C (%)", ["49.4c", "49.4 ± 0.2f", "49.4C"], "%", [49.4] * 3),
        ("T", ["25c", "77F"], "K", [298.15] * 2),
        ("T (K)", ["298.15c", "25C"], "K", [298.15] * 2),
    ],
)
def test_shares_and_footnotes(header, cells, unit, expected):
    assert numbers(header, cells, unit) == expected


def test_a_share_by_moles_is_not_one_by_mass():
    with pytest.raises(TableError, match="mole percentage"):
        numbers("water (mol %)", [30], "wt %")


@pytest.mark.parametrize("cell", ["6.1 db", "6.1 ad", "2h", "10²"])
def test_a_basis_or_an_unknown_unit_is_no_footnote(cell):
    assert "not a number" in read_table({"C": [cell]}).numbers(0, "%").reasons()[0]


def test_labels_with_letters_are_no_numbers():
    table = read_table({"id": ["1a", "1b", "2a"], "C": ["49.4a", "50b", "51"]})
    assert [table.is_numeric(0), table.is_numeric(1)] == [False, True]
