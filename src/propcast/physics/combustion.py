"""Complete combustion of a fuel in dry air: C to CO2, H to H2O, S to SO2, N to N2 and Cl to HCl."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from propcast.arrays import Floats

MOLAR_MASS = {"C": 12.011, "H": 1.008, "N": 14.007, "S": 32.06, "O": 15.999, "Cl": 35.45, "moisture": 18.015}
GAS_MOLAR_MASS = {"CO2": 44.009, "SO2": 64.058, "air": 28.965}
OXYGEN_IN_AIR = 0.2095  # mole fraction; the rest, with its argon, counts as N2
MOLAR_VOLUME = 22.414  # m³/kmol of an ideal gas at 0 °C and 101.325 kPa


class Burnt(NamedTuple):
    """The `air` that is supplied and each gas of the `flue`, in kmol per kg of fuel."""

    air: Floats
    flue: dict[str, Floats]


def burn(contents: Mapping[str, ArrayLike], excess_air: ArrayLike = 0.0) -> Burnt:
    """Burn a fuel whose elements and moisture are given in wt %, with `excess_air` % more air than it needs.

    It needs n(C) + n(S) + (n(H) − n(Cl))/4 − n(O)/2 of O2. H and O exclude the moisture; a part left out is 0.

    >>> methane = burn({"C": 74.87, "H": 25.13})
    >>> round(float(methane.air * GAS_MOLAR_MASS["air"]), 1)  # kg of air per kg
    17.2
    """
    moles = {part: np.asarray(contents.get(part, 0), dtype=float) / (100 * mass) for part, mass in MOLAR_MASS.items()}
    water = np.maximum(moles["H"] - moles["Cl"], 0) / 2
    oxygen = moles["C"] + moles["S"] + water / 2 - moles["O"] / 2
    spare = oxygen * np.asarray(excess_air, dtype=float) / 100
    air = (oxygen + spare) / OXYGEN_IN_AIR
    flue = {
        "CO2": moles["C"],
        "H2O": water + moles["moisture"],
        "O2": spare,
        "N2": moles["N"] / 2 + air * (1 - OXYGEN_IN_AIR),
        "SO2": moles["S"],
        "HCl": moles["Cl"],
    }
    return Burnt(air, flue)
