import pytest

from propcast.errors import TableError
from propcast.liquids.reading.conditions import row_pressures, row_solutes, row_temperatures
from propcast.properties import ACTIVITY_COEFFICIENT
from propcast.tables.reader import read_table


def test_units_are_converted_and_an_empty_pressure_is_one_atmosphere():
    table = read_table({"Temp (C)": [20, 80], "p / bar": [100, None]})
    assert row_temperatures(table)[0] == pytest.approx([293.15, 353.15])
    assert row_pressures(table)[0] == pytest.approx([10, 0.101325])


@pytest.mark.parametrize(
    ("read", "columns", "message"),
    [
        (row_temperatures, {"T": [20, 80]}, "Is it °C"),
        (row_temperatures, {"T (R)": [540]}, "not a known unit of temperature"),
        (row_pressures, {"P": [101.325, 500]}, "Is it kPa"),
        (row_pressures, {"P (barg)": [3]}, "not a known unit of pressure"),
        (row_pressures, {"P": [100, 100]}, "Is it kPa"),
        (row_pressures, {"P": [14.7]}, "Is it psi"),
        (row_pressures, {"P": [755, 762]}, "Is it mmHg"),
    ],
)
def test_no_default_hides_a_doubtful_column(read, columns, message):
    with pytest.raises(TableError, match=message):
        read(read_table(columns))


def test_one_cold_row_does_not_put_the_column_in_doubt():
    assert row_temperatures(read_table({"T": [25, 300]}))[0].tolist() == [25, 300]


def test_a_column_of_units_holds_row_by_row():
    table = read_table({"T": [25, 300], "unit": ["°C", "K"], "P": [10, 10], "note": "", "P_unit": ["bar", "MPa"]})
    assert row_temperatures(table).values == pytest.approx([298.15, 300])
    assert row_pressures(table).values == pytest.approx([1, 10])


def test_a_solute_is_read_by_name_or_structure():
    smiles, reasons = row_solutes(
        read_table({"solute": ["benzene", "C1=CC=CC=C1", "-", "benzeen"]}), [ACTIVITY_COEFFICIENT]
    )
    assert smiles.tolist() == ["c1ccccc1", "c1ccccc1", "", ""]
    assert [bool(reason) for reason in reasons] == [False, False, False, True]
