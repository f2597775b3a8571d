import pytest

from propcast.errors import TableError
from propcast.training.measurements import read_measurements

ROWS = {"liquid": ["[bmim][BF4]", "[C4mim][BF4]", "[emim][NTf2]"], "T/°C": [25, 50, 25], "η (Pa s)": [0.1, None, 0.03]}


def test_measurements_come_in_our_units_under_one_structure():
    _, kind, frame = read_measurements(ROWS, "viscosity")
    assert kind == "il"
    assert frame[["T", "P", "value"]].to_numpy().tolist() == [[298.15, 0.101325, 100], [298.15, 0.101325, 30]]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"liquid": ["[bmim][BF4]", "", "reline"]}, "either ionic liquids or deep eutectic"),
        ({"liquid": ["[bmim][BF4]", "", "unobtainium"]}, r"Row \d: .*unobtainium"),
        ({"η (Pa s)": [0.1, "thick", 0.03]}, "'thick' is not a number"),
        ({"η (Pa s)": [0.1, 0.1, 3e-5]}, "Check the unit"),
    ],
)
def test_a_row_that_cannot_be_used_is_refused(change, message):
    with pytest.raises(TableError, match=message):
        read_measurements(ROWS | change, "viscosity")
