import numpy as np

from propcast import resolve
from propcast.liquids.measurements import Measurements
from propcast.properties import DENSITY

NAMES = ["reline", "[C4mim][PF6]", "urea:ChCl 3:1", "ChCl:urea 1:2"]


def measurements(**columns):
    return Measurements.of(DENSITY, list(map(resolve, NAMES)), [1200, 1367, 1210, 1200], T=300, **columns)


def test_ratios_of_the_same_components_are_states_of_one_system():
    found = measurements()
    assert found.system.tolist() == [0, 1, 0, 0]
    assert np.allclose(found.state.x, [[1 / 3, 2 / 3], [1, 0], [1 / 4, 3 / 4], [1 / 3, 2 / 3]])
    assert found.materials.tolist() == list(map(resolve, NAMES))


def test_joined_tables_share_no_series():
    found = Measurements.joined([measurements(), measurements()[np.array([1])]])
    assert (found.series.tolist(), found.system[-1]) == ([0, 0, 0, 0, 1], 1)
