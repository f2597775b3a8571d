from propcast.datasets import copies, tidy
from propcast.liquids.sources.citations import UNREFERENCED
from propcast.properties import VISCOSITY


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
