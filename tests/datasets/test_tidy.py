import pytest

from propcast.datasets import tidy
from propcast.materials.material import component, mixture


@pytest.mark.parametrize(("printed", "meant"), [(0.33, 1 / 3), (0.83, 5 / 6), (0.35, 0.35), (0.002, 0.002)])
def test_two_decimals_stand_for_a_small_ratio(printed, meant):
    material = mixture([component("C[N+](C)(C)CCO.[Cl-]"), component("OCCO")], [printed, 1 - printed])
    assert tidy.unrounded(material).mole_fractions[0] == pytest.approx(meant)
