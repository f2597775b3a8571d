import pytest

from propcast.tables.columns import Role
from propcast.tables.lists import read_names
from propcast.tables.reader import read_table

NAMES = ["1,3-dimethylimidazolium", "[P6,6,6,14]", "[C₄mim]"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("top", [[], ["cation"], ["Cations"], ["My ion list"], ["Tried in May", "name"]])
@pytest.mark.parametrize("count", [1, 3])
def test_a_list_loses_no_name_and_gains_none(top, encoding, count):
    assert read_names("\r\n".join(top + NAMES[:count]).encode(encoding), ["cation"]) == NAMES[:count]


def test_a_column_of_numbers_is_no_list_of_names():
    assert read_table(b"Tm (K)\n285", roles=[Role("material", listed=True)]).headers[0].name == "Tm"


def test_a_list_in_a_table():
    assert read_names(b"id,name,cation\n1,x,[bmim]", ["cation", "name"]) == ["[bmim]"]
