import numpy as np
import pytest

from propcast.errors import InputError
from propcast.physics import sound

# Ethaline at 298.15 K: σ in mN/m, ρ in kg/m³, and the speed of sound (doi:10.1016/j.fluid.2019.03.018).
ETHALINE, SPEED = (55.45, 1117.0), 1905.1


@pytest.mark.parametrize(
    ("correlation", "tolerance"),
    [(sound.auerbach, 0.04), (sound.gardas_coutinho, 0.06), (sound.singh_singh, 0.03), (sound.hekayati_refit, 0.06)],
)
def test_correlations_from_surface_tension_lie_near_ethaline(correlation, tolerance):
    assert correlation(*ETHALINE) == pytest.approx(SPEED, rel=tolerance)


def test_atomic_refit_lies_near_ethaline_and_ignores_the_scale_of_the_counts():
    atoms = {"C": 9, "H": 26, "N": 1, "O": 5, "Cl": 1}
    speed = sound.haghbakhsh_refit(298.15, atoms)
    assert speed == pytest.approx(SPEED, rel=0.06)
    assert sound.haghbakhsh_refit(298.15, {element: n / 3 for element, n in atoms.items()}) == pytest.approx(speed)


def test_peyrovedin_by_hand():
    assert sound.peyrovedin([300, 350], 100, 300, 1.0) == pytest.approx([1775.1, 1674.5])


def test_hekayati_fit_finds_auerbachs_exponents():
    sigma, rho = np.random.default_rng(0).uniform([25, 900], [60, 1500], (20, 2)).T
    assert sound.fit_hekayati(sigma, rho, sound.auerbach(sigma, rho))[1:] == pytest.approx([2 / 3, -2 / 3])


def test_atomic_fit_recovers_its_constants():
    T, carbon, fluorine = np.random.default_rng(0).uniform([280, 4, 0], [350, 20, 12], (20, 3)).T
    speed = np.exp((7.5 * carbon + 6.8 * fluorine) / (carbon + fluorine) - 0.002 * (T - 298.15))
    fitted = sound.fit_haghbakhsh(T, {"C": carbon, "F": fluorine}, speed)
    assert fitted == pytest.approx({"C": 7.5, "F": 6.8, "T": -0.002})


def test_an_element_without_a_contribution_is_named():
    with pytest.raises(InputError, match="no contribution for Zn"):
        sound.haghbakhsh_refit(300, {"C": 5, "Zn": 1})
