import pytest

from propcast.datasets import copies, tidy
from propcast.materials.material import component, mixture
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


@pytest.mark.parametrize(("printed", "meant"), [(0.33, 1 / 3), (0.83, 5 / 6), (0.35, 0.35), (0.002, 0.002)])
def test_two_decimals_stand_for_a_small_ratio(printed, meant):
    material = mixture([component("C[N+](C)(C)CCO.[Cl-]"), component("OCCO")], [printed, 1 - printed])
    assert tidy.unrounded(material).mole_fractions[0] == pytest.approx(meant)
