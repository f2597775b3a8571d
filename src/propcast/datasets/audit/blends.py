"""Rules that hold a mixture to its pure components."""

from collections.abc import Callable
from functools import cache

import numpy as np
import pandas as pd

from propcast.datasets import tidy
from propcast.datasets.audit.laboratories import ambient, series_median

_NEAR = 40.0  # K


def thinner_than_components(viscosity: pd.DataFrame, pure: pd.DataFrame) -> pd.Series:
    """A mixture six times thinner than the thinnest of its molecular components. A salt alone is thicker still."""
    rows, value = _coldest_mixtures(viscosity), _pure_values(pure, reach=5)
    thinnest = [
        np.min([value(part.smiles, T) for part in material.components if not part.is_salt] or np.nan)
        for material, T in zip(tidy.materials(rows), rows["T"], strict=True)
    ]
    return series_median(rows["value"] / thinnest, viscosity) < 1 / 6


def excess_volume(density: pd.DataFrame, pure: pd.DataFrame) -> pd.Series:
    """A mixture of molecules whose volume is 4 % more, or 8 % less, than its components take apart."""
    rows, value = _coldest_mixtures(density), _pure_values(pure, reach=_NEAR)
    ideal = [
        m.molar_mass / np.dot(m.mole_fractions, [part.molar_mass / value(part.smiles, T) for part in m.components])
        for m, T in zip(tidy.materials(rows), rows["T"], strict=True)
    ]
    ratio = series_median(ideal / rows["value"], density)
    return (ratio > 1.04) | (ratio < 0.92)


def _coldest_mixtures(frame: pd.DataFrame) -> pd.DataFrame:
    rows = ambient(frame).sort_values("T").drop_duplicates(["material", "lab"])
    return rows.loc[[len(material.components) > 1 for material in tidy.materials(rows)]]


def _pure_values(pure: pd.DataFrame, reach: float) -> Callable[[str, float], float]:
    """A compound's value at T from a local line of ln y against 1/T; NaN if it has no point within `reach` kelvins."""
    pure = ambient(pure)
    points, rows = pure[["T", "value"]].to_numpy(), pure.groupby("material").indices

    @cache
    def value(smiles: str, T: float) -> float:
        measured_T, measured = points[rows.get(smiles, [])].T
        distance = np.abs(measured_T - T)
        near = distance <= distance.min(initial=np.inf) + _NEAR / 2
        if not (distance <= reach).any() or np.ptp(measured_T[near]) < 10:
            return np.nan
        return float(np.exp(np.polyval(np.polyfit(1 / measured_T[near], np.log(measured[near]), 1), 1 / T)))

    return value
