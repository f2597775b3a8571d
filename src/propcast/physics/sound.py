"""Correlations for the speed of sound in a liquid, in m/s.

Surface tension σ is given in mN/m and density ρ in kg/m³; in the formulas σ is in N/m. The published constants
were read from secondary sources, not from the articles. Two correlations are refits: their published constants
could not be found, so each is a model of the same kind, fitted here to ionic liquids.
"""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import ArrayLike

from propcast.arrays import Floats
from propcast.errors import InputError
from propcast.physics.fitting import least_squares, positive_columns

# Refits to the set "il-speed-of-sound"; `propcast reproduce des-speed-of-sound` repeats them and prints them.
HEKAYATI_REFIT = (9.5675, 0.4689, -0.5615)
HAGHBAKHSH_REFIT = {
    "C": 7.1993, "N": 8.804, "O": 8.3987, "S": 6.5188, "F": 5.7573, "H": 7.1742, "P": 12.733,
    "Cl": 12.656, "B": 16.28, "Br": 10.055, "Sb": 11.808, "I": 7.2888, "T": -0.002118,
}  # fmt: skip


def peyrovedin(T: ArrayLike, molar_mass: ArrayLike, Vc: ArrayLike, omega: ArrayLike) -> Floats:
    """Speed of sound of a DES: u = ω (7.378 M − 2.012 T) − 2.911 Vc + 2514.2 (Peyrovedin et al., 2020).

    T is in K, M in g/mol and Vc in cm³/mol, the last two with ω by Lee–Kesler mixing. It fails for DESs of large,
    oily components.

    >>> float(peyrovedin(298.15, 87.92, 259.67, 0.952).round())
    1805.0
    """
    bracket = 7.378 * np.asarray(molar_mass, dtype=float) - 2.012 * np.asarray(T)
    return np.asarray(omega) * bracket - 2.911 * np.asarray(Vc) + 2514.2


def auerbach(surface_tension: ArrayLike, density: ArrayLike, exponent: float = 2 / 3) -> Floats:
    """Auerbach's relation for any liquid: u = (σ / (6.33e-10 ρ))^(2/3). Its constant is unconfirmed.

    >>> float(auerbach(63.3, 1000.0).round())
    2154.0
    """
    return (_ratio(surface_tension, density) / 6.33e-10) ** exponent


def gardas_coutinho(surface_tension: ArrayLike, density: ArrayLike) -> Floats:
    """Auerbach's relation with the exponent 0.6714, which Gardas and Coutinho fitted to imidazolium salts.

    It was made for 278 to 343 K. Its constants are unconfirmed.

    >>> float(gardas_coutinho(63.3, 1000.0).round())
    2275.0
    """
    return auerbach(surface_tension, density, 0.6714)


def singh_singh(surface_tension: ArrayLike, density: ArrayLike) -> Floats:
    """Singh and Singh's relation for ionic liquids: log10 u = 0.6199 log10(σ/ρ) + 5.9447. It is unconfirmed.

    >>> float(singh_singh(100.0, 1000.0).round())
    2918.0
    """
    return 10 ** (0.6199 * np.log10(_ratio(surface_tension, density)) + 5.9447)


def hekayati_refit(
    surface_tension: ArrayLike, density: ArrayLike, constants: Sequence[float] = HEKAYATI_REFIT
) -> Floats:
    """A refit in the manner of Hekayati and Esmaeilzadeh, not their equation: ln u = a + b ln σ + c ln ρ.

    Here σ is in mN/m.

    >>> float(hekayati_refit(40.0, 1000.0, (0.0, 1.0, 0.5)).round())
    1265.0
    """
    a, b, c = constants
    return np.exp(a + b * np.log(surface_tension) + c * np.log(density))


def fit_hekayati(surface_tension: ArrayLike, density: ArrayLike, speed: ArrayLike) -> list[float]:
    """The constants of `hekayati_refit`."""
    *logs, target = np.log(positive_columns(surface_tension=surface_tension, density=density, speed=speed))
    return least_squares([np.ones_like(target), *logs], target, "three liquids")


def haghbakhsh_refit(
    T: ArrayLike, atoms: Mapping[str, ArrayLike], constants: Mapping[str, float] = HAGHBAKHSH_REFIT
) -> Floats:
    """A refit in the manner of Haghbakhsh et al. (2020), not their equation: ln u = Σ yᵢ aᵢ + b (T − 298.15).

    `atoms` counts each element, hydrogen too; for a mixture, weight the counts by mole fraction. yᵢ is an element's
    share of the atoms. `constants` has aᵢ under the element's symbol, and b under "T". T is in K.

    >>> float(haghbakhsh_refit(298.15, {"C": 1, "H": 3}, {"C": 10.0, "H": 6.0, "T": -0.0015}).round())
    1097.0
    """
    terms = _atomic_terms(T, atoms)
    if unknown := [element for element, share in terms.items() if element not in constants and share.any()]:
        raise InputError(f"The refit has no contribution for {', '.join(unknown)}. Fit one with fit_haghbakhsh.")
    return np.exp(sum(constants.get(name, 0.0) * term for name, term in terms.items()))


def fit_haghbakhsh(T: ArrayLike, atoms: Mapping[str, ArrayLike], speed: ArrayLike) -> dict[str, float]:
    """The constants of `haghbakhsh_refit`."""
    T, speed = positive_columns(T=T, speed=speed)
    terms = _atomic_terms(T, atoms)
    fitted = least_squares(list(terms.values()), np.log(speed), "two temperatures, and as many liquids as elements")
    return dict(zip(terms, fitted, strict=True))


def _ratio(surface_tension: ArrayLike, density: ArrayLike) -> Floats:
    return np.asarray(surface_tension, dtype=float) / 1000 / np.asarray(density)


def _atomic_terms(T: ArrayLike, atoms: Mapping[str, ArrayLike]) -> dict[str, Floats]:
    warmer, *counts = np.broadcast_arrays(np.asarray(T, dtype=float) - 298.15, *(atoms[name] for name in atoms))
    return dict(zip(atoms, counts / np.sum(counts, axis=0), strict=True)) | {"T": warmer}
