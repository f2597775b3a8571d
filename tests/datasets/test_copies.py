import pytest

from propcast.datasets import copies, tidy
from propcast.liquids.sources.citations import UNREFERENCED
from propcast.properties import HEAT_CAPACITY, VISCOSITY


def test_cleaning_counts_each_row_under_one_rule():
    dropped = {}
    frame = tidy.table(["O", "O", "", "O"], [1.0, 1.0, 1.0, 900.0], "a", "thermoml", T=300.0)
    assert copies.clean(frame, (0.1, 10), dropped)["value"].tolist() == [1.0]
    assert dropped == {tidy.UNREAD: 1, "duplicate row": 1, "value outside 0.1 to 10": 1}


def test_a_rounded_copy_counts_once_and_another_labs_value_stays():
    first = tidy.table(["OCCO"], [16.84], "a", "ilthermo", T=298.15)
    later = tidy.table(["OCCO", "OCCO", "CCCCCCO"], [16.8, 17.3, 16.84], "b", "ilbert", T=298.2, P=0.1)
    dropped = {}
    assert copies.join([first, later], VISCOSITY, dropped)["value"].tolist() == [16.84, 17.3, 16.84]
    assert dropped == {"repeats another source": 1}


def test_a_copy_leaves_its_citation_and_its_doubt_with_the_first():
    first = tidy.table(["OCCO"], [16.84], "a", "ilthermo", lab="Zec et al. (2015)", T=298.15)
    paper = tidy.table(["OCCO"], [16.84], "b", "thermoml", lab="10.1000/1", T=298.15)
    compiled = tidy.table(["OCCO"], [16.8], "c", "ilbert", reference=UNREFERENCED + "X", T=298.2, doubtful=True)
    [row] = copies.join([first, paper, compiled], VISCOSITY, {}).itertuples()
    assert (row.sources, row.doubtful) == (("10.1000/1", "Zec et al. (2015)"), True)


def test_the_rest_of_a_copied_series_is_from_the_same_paper():
    T, values = [298.15, 308.15, 318.15, 328.15], [16.8, 11.3, 7.9, 5.8]
    paper = tidy.table(["OCCO"] * 3, values[:3], "a", "thermoml", lab="10.1000/1", T=T[:3])
    compiled = tidy.table(["OCCO"] * 4, values, "b", "ilbert", reference=UNREFERENCED + "X", T=T)
    assert copies.join([paper, compiled], VISCOSITY, {})["sources"].tolist() == [("10.1000/1",)] * 4


@pytest.mark.parametrize(
    ("values", "lab"),
    [
        ([249.0, 269.0, 289.0, 309.0, 330.0], "10.1000/1"),  # rounded
        ([247.6, 267.9, 288.2, 308.6, 329.0], "10.1000/1"),  # converted with a rough molar mass
        ([254.0, 275.0, 296.0, 317.0, 337.0], "b"),
        ([248.0, 257.0, 267.0, 277.0, 287.0], "b"),  # crosses it
    ],
)
def test_a_loose_copy_without_a_reference_is_no_second_lab(values, lab):
    T = [293.15, 303.15, 313.15, 323.15, 333.15]
    paper = tidy.table(["OCCO"] * 5, [246.6, 266.8, 287.1, 307.4, 327.7], "a", "thermoml", lab="10.1000/1", T=T)
    compiled = tidy.table(["OCCO"] * 5, values, "b", "ilbert", reference=UNREFERENCED + "X", T=T)
    rows = copies.join([paper, compiled], HEAT_CAPACITY, {})[5:]
    assert rows["value"].tolist() == values
    assert set(rows["lab"]) == {lab}
    assert set(rows["sources"]) == {(UNREFERENCED + "X",)}


def test_two_papers_that_agree_are_two_labs():
    first = tidy.table(["OCCO"], [149.5], "a", "ilthermo", lab="10.1000/1", T=298.15)
    second = tidy.table(["OCCO"], [150.1], "b", "thermoml", lab="10.1000/2", T=298.15)
    compiled = tidy.table(["CCCCCCO"], [149.5], "c", "ilbert", reference=UNREFERENCED + "X", T=298.15)
    assert copies.join([first, second, compiled], HEAT_CAPACITY, {})["lab"].tolist() == ["10.1000/1", "10.1000/2", "c"]
