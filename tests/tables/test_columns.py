import pytest

from propcast.errors import TableError
from propcast.tables.columns import Role, Suspect, ask_about_unused, candidates, check_overrides, find_columns
from propcast.tables.reader import read_table

T = Role("T", ["temperature"], "K")


def kelvin(content, **chosen):
    table = read_table(content, columns=chosen)
    values = find_columns(table, [T])["T"].numbers().values.tolist()
    check_overrides(table)
    return values


def test_a_column_is_found_converted_and_described():
    table = read_table(b"id,TEMPERATURE (F)\na,77")
    assert find_columns(table, [T])["T"].numbers().values == pytest.approx([298.15])
    assert "'TEMPERATURE (F)'  ->  T, in °F" in table.describe()


@pytest.mark.parametrize(("choice", "expected"), [("bath", 25), ("#2", 25), ("Bath (C)", 298.15)])
def test_the_user_chooses(choice, expected):
    assert kelvin(b"T,bath\n300,25", t=choice) == [pytest.approx(expected)]


@pytest.mark.parametrize(
    ("content", "chosen", "message"),
    [
        (b"T,temperature\n300,310", {}, r"'T' \(#1\) and 'temperature' \(#2\).*columns="),
        (b"a,b\n1,2", {}, "no column for T. Its columns are 'a', 'b'"),
        (b"T,b\n1,2", {"T": "c"}, "no column 'c'"),
        (b"T,b\n1,2", {"Temp": "b"}, "role 'Temp'"),
        (b"T (bar),b\n1,2", {}, "unit of pressure"),
    ],
)
def test_doubt_gets_a_message(content, chosen, message):
    with pytest.raises(TableError, match=message):
        kelvin(content, **chosen)


def test_a_column_that_may_matter_is_asked_about_until_it_is_dismissed():
    wet = [Suspect("a water content", "water (wt %)", lambda table, index: "KF" in table.headers[index].text)]
    content = b"T,KF1,KF2\n300,,5"
    with pytest.raises(TableError, match=r"'KF2'.*a water content.*ignore='KF2'"):
        ask_about_unused(read_table(content), wet)
    table = read_table(content, ignore=["KF2", "T"])
    ask_about_unused(table, wet)
    assert not candidates(table, T) and list(table.frame) == ["T", "KF1", "KF2"]


def test_a_plain_column_is_preferred_to_its_logarithm_and_a_descriptor_is_no_pressure():
    table = read_table("ln T,T,logP,N°\n5.7,300,2,1".encode())
    assert [candidates(table, role) for role in (T, Role("P", unit="MPa"), Role("N"))] == [[1], [], []]
