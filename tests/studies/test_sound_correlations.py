import pytest

from propcast.physics import sound
from propcast.studies.sound_correlations import refit


def test_the_default_constants_give_the_speeds_of_a_refit_to_the_present_data(data):
    found, bmim_bf4 = refit(), {"C": 8, "H": 15, "N": 2, "B": 1, "F": 4}
    assert sound.haghbakhsh_refit(320, bmim_bf4, found.haghbakhsh) == pytest.approx(
        sound.haghbakhsh_refit(320, bmim_bf4), rel=0.005
    )
    sigma, rho = [32, 44, 55], [1430, 1200, 1117]
    assert sound.hekayati_refit(sigma, rho, found.hekayati) == pytest.approx(sound.hekayati_refit(sigma, rho), rel=0.01)
