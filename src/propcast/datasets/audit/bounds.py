"""Rules that hold a series to what any liquid of its structure could show."""

import numpy as np
import pandas as pd

from propcast.datasets.audit.laboratories import ambient, series_median
from propcast.datasets.audit.size import sizes

_WATER_MASS = 18.015
_EXPANSION, _WARMING = 7e-4, 1.2e-3  # usual rise per kelvin of volume and of heat capacity


def too_thin(viscosity: pd.DataFrame) -> pd.Series:
    """A liquid with a fifth or more of salt is over 8 times as viscous as water, unless it is mostly water.

    A protic salt may be little ionised, and need only be thicker than a neutral molecule of its mass. A pure
    aprotic carboxylate, whose anion binds strongly, is over 14 times as viscous: a thinner one is wet, or is a protic
    salt drawn wrongly.
    """
    rows = ambient(viscosity)
    size = sizes(rows)
    neutral = (size["molar_mass"] / 70).clip(1.5, 8)
    protic, carboxylate = (size[kind] * size["pure"] > 0 for kind in ("protic", "carboxylate"))
    floor = np.select([protic, carboxylate, (size["ionic"] > 0.19) & (size["water"] < 0.5)], [neutral, 14, 8])
    floor = np.maximum(floor, np.where(size["pure"], 0, 0.5))
    return series_median(_over_water(rows) / floor, viscosity) < 1


def too_thick(viscosity: pd.DataFrame) -> pd.Series:
    """A solution with a mass fraction w of water stays under ln(η / η_water) = 0.3 + 3 (1 − w) / w, as syrups do.

    Metal ions bind their water, so their salts are exempt.
    """
    rows = ambient(viscosity).sort_values("T").drop_duplicates(["material", "lab"])
    size = sizes(rows)
    w = (1 - size["metal"]) * size["water"] * _WATER_MASS / size["molar_mass"]
    return series_median(np.log(_over_water(rows)) - 3 * (1 - w) / w, viscosity) > 0.3


def _over_water(viscosity: pd.DataFrame) -> pd.Series:
    """As a multiple of water's viscosity, which is from Vogel's equation."""
    return viscosity["value"] / (0.02939 * np.exp(507.88 / (viscosity["T"] - 149.3)))


def thickens_on_heating(viscosity: pd.DataFrame) -> pd.Series:
    """A series that mostly thickens on heating; or, where it jumps up threefold, the point further from the rest."""
    rows = ambient(viscosity).sort_values("T")
    series = [rows["material"], rows["series"]]
    level = np.log(rows["value"])
    rise = level.groupby(series).diff().where(rows["T"].groupby(series).diff() > 2)
    offset = (level - level.groupby(series).transform("median")).abs()
    jumps_to = (rise > np.log(3)) & (offset > offset.groupby(series).shift(1))
    jumps_from = (rise.groupby(series).shift(-1) > np.log(3)) & (offset >= offset.groupby(series).shift(-1))
    return jumps_to | jumps_from | (rise.groupby(series).transform("median") > 0)


def wrong_volume(density: pd.DataFrame) -> pd.Series:
    """A liquid takes 0.88 to 1.33 times its McGowan volume. Metal salts pack tighter, and neutral liquids looser."""
    rows = ambient(density)
    size = sizes(rows)
    expected = size["volume"] * (1 + _EXPANSION * (rows["T"] - 298))
    ratio = 1000 * size["molar_mass"] / rows["value"] / expected
    tight = series_median(ratio / np.where(size["metal"], 0.7, 0.88), density) < 1
    return tight | (series_median(ratio / np.where(size["ionic"] > 0.19, 1.33, 2), density) > 1)


def wrong_heat_capacity(heat_capacity: pd.DataFrame) -> pd.Series:
    """A liquid has 0.55 to 1.7 times the heat capacity that its atoms add up to."""
    expected = sizes(heat_capacity)["heat_capacity"] * (1 + _WARMING * (heat_capacity["T"] - 298))
    ratio = series_median(heat_capacity["value"] / expected, heat_capacity)
    return (ratio < 0.55) | (ratio > 1.7)
