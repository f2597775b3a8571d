import pytest

from propcast.physics import sound
from propcast.studies.sound_correlations import refit


def test_the_default_constants_are_those_of_the_refit(data):
    found = refit()
    assert found.haghbakhsh == pytest.approx(sound.HAGHBAKHSH_REFIT, rel=1e-3)
    assert found.hekayati == pytest.approx(sound.HEKAYATI_REFIT, rel=1e-3)
