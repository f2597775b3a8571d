"""Published heating-value formulas. Contents are in wt % of the dry fuel, and results in MJ/kg.

The constants of Channiwala–Parikh, Boie, Sheng–Azevedo, Dulong, Parikh, Mason–Gandhi and ISO 18125 are as
secondary sources quote them.
"""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from propcast.arrays import Floats

VAPORISATION = 0.02443  # MJ/kg that each wt % of moisture takes from the LHV, at 25 °C (ISO 18125)


def _sum(*terms: tuple[float, ArrayLike]) -> Floats:
    total: Any = 0.0
    for factor, content in terms:
        total = total + factor * (content if isinstance(content, np.float64) else np.asarray(content, dtype=float))
    return total  # type: ignore[no-any-return]


def channiwala_parikh(
    carbon: ArrayLike, hydrogen: ArrayLike, nitrogen: ArrayLike, sulfur: ArrayLike, oxygen: ArrayLike, ash: ArrayLike
) -> Floats:
    """Higher heating value of a solid, liquid or gaseous fuel.

    HHV = 0.3491 C + 1.1783 H + 0.1005 S − 0.1034 O − 0.0151 N − 0.0211 A (Channiwala and Parikh, 2002).

    >>> float(channiwala_parikh(74.87, 25.13, 0, 0, 0, 0).round(1))  # methane, measured 55.5
    55.7
    """
    return _sum(
        (0.3491, carbon), (1.1783, hydrogen), (0.1005, sulfur), (-0.1034, oxygen), (-0.0151, nitrogen), (-0.0211, ash)
    )


def boie(carbon: ArrayLike, hydrogen: ArrayLike, nitrogen: ArrayLike, sulfur: ArrayLike, oxygen: ArrayLike) -> Floats:
    """Higher heating value of a fossil fuel or biomass.

    HHV = 0.3516 C + 1.16225 H − 0.1109 O + 0.0628 N + 0.10465 S (Boie).

    >>> float(boie(44.45, 6.22, 0, 0, 49.34).round(1))  # cellulose
    17.4
    """
    return _sum((0.3516, carbon), (1.16225, hydrogen), (-0.1109, oxygen), (0.0628, nitrogen), (0.10465, sulfur))


def sheng_azevedo(carbon: ArrayLike, hydrogen: ArrayLike, ash: ArrayLike) -> Floats:
    """Higher heating value of biomass. It runs low for coal and plastics.

    HHV = −1.3675 + 0.3137 C + 0.7009 H + 0.0318 (100 − C − H − A) (Sheng and Azevedo, 2005).

    >>> float(sheng_azevedo(50, 6, 1).round(2))
    19.89
    """
    rest = 100 - _sum((1, carbon), (1, hydrogen), (1, ash))
    return _sum((0.3137, carbon), (0.7009, hydrogen), (0.0318, rest)) - 1.3675


def dulong(carbon: ArrayLike, hydrogen: ArrayLike, sulfur: ArrayLike, oxygen: ArrayLike) -> Floats:
    """Higher heating value of coal. It takes all oxygen for water, so it runs low for biomass.

    HHV = 0.3383 C + 1.443 (H − O/8) + 0.0942 S (Dulong).

    >>> float(dulong(80, 5, 1, 8).round(2))
    32.93
    """
    return _sum((0.3383, carbon), (1.443, hydrogen), (-1.443 / 8, oxygen), (0.0942, sulfur))


def parikh(fixed_carbon: ArrayLike, volatile_matter: ArrayLike, ash: ArrayLike) -> Floats:
    """Higher heating value from a proximate analysis. It runs low for bituminous coal and plastics.

    HHV = 0.3536 FC + 0.1559 VM − 0.0078 A (Parikh, Channiwala and Ghosal, 2005).

    >>> float(parikh(17, 82, 1).round(2))
    18.79
    """
    return _sum((0.3536, fixed_carbon), (0.1559, volatile_matter), (-0.0078, ash))


def tillman(carbon: ArrayLike) -> Floats:
    """Higher heating value of biomass. It ignores hydrogen, so it runs low for plastics and oils.

    HHV = 0.4373 C − 1.6701 (Tillman, 1978; Eq. 10 of the biomass paper).

    >>> float(tillman(50.0).round(2))
    20.19
    """
    return _sum((0.4373, carbon)) - 1.6701


def friedl(carbon: ArrayLike, hydrogen: ArrayLike, nitrogen: ArrayLike) -> Floats:
    """Higher heating value of biomass. Being quadratic, it drifts for anything else.

    HHV = 0.00355 C² − 0.232 C − 2.230 H + 0.0512 C H + 0.131 N + 20.600 (Friedl et al., 2005; Eq. 11 of the
    biomass paper).

    >>> float(friedl(50, 6, 0).round(3))
    19.855
    """
    per_carbon = _sum((0.00355, carbon), (0.0512, hydrogen)) - 0.232
    return per_carbon * np.asarray(carbon, dtype=float) + _sum((-2.230, hydrogen), (0.131, nitrogen)) + 20.600


def mason_gandhi(
    carbon: ArrayLike, hydrogen: ArrayLike, nitrogen: ArrayLike, sulfur: ArrayLike, oxygen: ArrayLike, ash: ArrayLike
) -> Floats:
    """Higher heating value of coal, by the formula of the Institute of Gas Technology.

    HHV = 0.341 C + 1.322 H − 0.12 (O + N) + 0.0686 S − 0.0153 A (Mason and Gandhi, 1983).

    >>> float(mason_gandhi(80, 5, 1, 1, 8, 5).round(2))
    32.8
    """
    return _sum(
        (0.341, carbon), (1.322, hydrogen), (-0.12, oxygen), (-0.12, nitrogen), (0.0686, sulfur), (-0.0153, ash)
    )


def gross_minus_net(hydrogen: ArrayLike, oxygen: ArrayLike, nitrogen: ArrayLike) -> Floats:
    """The HHV at constant volume less the LHV at constant pressure of a dry fuel (ISO 18125).

    It is 0.2122 H + 0.0008 (O + N): the heat that vaporises the water formed, less the work of the change in volume.

    >>> float(gross_minus_net(6.0, 43.0, 0.3).round(3))
    1.308
    """
    return _sum((0.2122, hydrogen), (0.0008, oxygen), (0.0008, nitrogen))


FORMULAS: dict[str, tuple[Callable[..., Floats], tuple[str, ...]]] = {
    "Channiwala–Parikh": (channiwala_parikh, ("C", "H", "N", "S", "O", "ash")),
    "Boie": (boie, ("C", "H", "N", "S", "O")),
    "Sheng–Azevedo": (sheng_azevedo, ("C", "H", "ash")),
    "Dulong": (dulong, ("C", "H", "S", "O")),
    "Tillman": (tillman, ("C",)),
    "Friedl": (friedl, ("C", "H", "N")),
    "Parikh": (parikh, ("FC", "VM", "ash")),
}


def by_formula(name: str, analysis: Mapping[str, ArrayLike]) -> Floats:
    """The higher heating value by one of `FORMULAS`, from a dry analysis with the keys that it lists.

    >>> float(by_formula("Tillman", {"C": 50.0}).round(2))
    20.19
    """
    formula, parts = FORMULAS[name]
    return formula(*(analysis[part] for part in parts))
