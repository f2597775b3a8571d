import json

import pytest

from propcast.errors import TableError
from propcast.tables.reader import read_table

DATA_SET = {
    "components": [{"name": "a salt"}],
    "dhead": [["Temperature, K", None], ["Viscosity, Pa&#8226;s", "Liquid"]],
    "data": [[["300"], ["0.05", "0.002"]]],
}


def test_a_data_set_becomes_a_table_with_units():
    table = read_table(json.dumps(DATA_SET).encode())
    assert table.frame.iloc[0].tolist() == ["a salt", "300", "0.05", "0.002", "Liquid"]
    assert table.numbers(table.locate("viscosity")[0], "cP").values == [50]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"components": [{"name": "a salt"}, {"name": "CO2"}]}, "mixture of a salt and CO2"),
        ({"data": [[]]}, "complete"),
    ],
)
def test_a_mixture_or_a_broken_data_set_is_refused(change, message):
    with pytest.raises(TableError, match=message):
        read_table(json.dumps(DATA_SET | change).encode())
