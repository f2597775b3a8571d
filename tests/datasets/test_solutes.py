import pytest

from propcast.datasets import solutes, tidy


def test_every_eutectic_in_mohans_table_is_read(data):
    assert tidy.UNREAD not in solutes.load().dropped


@pytest.mark.parametrize(
    ("start", "source", "expected"),
    [
        ("CCCC[n+]1ccn(C)c1.O=S(=O)([N-]", "thermoml", 4.5),
        ("CCCC[n+]1ccn(C)c1.O=S(=O)([N-]", "chen", 4.5),
        ("C[N+](C)(C)CCO.[Cl-] + ", "thermoml", 28),
        ("C[N+](C)(C)CCO.[Cl-] + ", "mohan", 28),
    ],
)
def test_each_source_is_in_our_units(data, start, source, expected):
    """CO2's Henry constant near 313 K is about 4 MPa in [C4mim][NTf2], and 15 to 45 MPa in choline chloride's DESs."""
    frame = solutes.load().frame.query("solute == 'O=C=O' and law == 'ISOTHERM' and 305 < T < 320 and P < 1.5")
    rows = frame[frame["material"].str.startswith(start) & (frame["source"] == source)]
    assert (rows["P"] / rows["value"]).median() == pytest.approx(expected, rel=0.4)


def test_a_chromatographs_values_are_read_where_the_archive_dilutes_the_gas(data):
    rows = solutes.load().frame.query("lab == '10.1016/j.jct.2012.01.004' and law == 'ACTIVITY'")
    assert len(rows.query("solute == 'CCCCCC'")) == 8
