import pytest

from propcast.physics import sound
from propcast.studies.sound_correlations import refit


def test_the_default_constants_are_those_of_the_refit(data):
    found = refit()
    assert found.haghbakhsh == pytest.approx(sound.HAGHBAKHSH_REFIT, rel=1e-3)
    liquids = ([30, 45, 55], [1450, 1200, 1100])
    assert sound.hekayati_refit(*liquids) == pytest.approx(sound.hekayati_refit(*liquids, found.hekayati), rel=0.01)
