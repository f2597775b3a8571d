import pytest

from propcast.tables.blocks import labels
from propcast.tables.reader import read_table


@pytest.mark.parametrize(
    ("typed", "meant"),
    [("a..b..", "aaabbb"), ("a...bc", "aaaabc"), ("aa.bb.", "aa.bb."), ("ab.cde", "ab.cde"), (".a.b.", ".aabb")],
)
def test_a_block_is_filled_but_a_forgotten_name_is_not(typed, meant):
    table = read_table({"name": [cell.strip(".") for cell in typed], "T": range(len(typed))})
    assert [name or "." for name in labels(table, 0)[0]] == list(meant)


def test_a_block_ends_at_an_empty_row_but_not_at_a_mean():
    table = read_table("name,T\na,1\n,2\nMean,1.5\n,3\nb,1\n〃,2\n\n,3".encode())
    assert labels(table, 0)[0].tolist() == ["a", "a", "Mean", "a", "b", "b", ""]


def test_a_new_block_does_not_inherit_a_component():
    table = read_table(b"A,B,C,T\na,b,c,1\n,,,2\nd,e,,1\n,,,2\n,f,,1")
    assert ["".join(row) for row in zip(*labels(table, 0, 1, 2), strict=True)] == ["abc", "abc", "de", "de", "df"]
