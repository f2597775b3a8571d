"""Walden's rule: a salt's molar conductivity times its viscosity is near 1 S·cm²·P/mol, or less if ions pair."""

import numpy as np
import pandas as pd

from propcast.datasets.audit.laboratories import ambient, series_median, step
from propcast.datasets.audit.size import sizes

_HIGHEST, _LOWEST_APROTIC = 8.0, 0.015
_PACKING = 1.13  # molar volume over McGowan's


def wrong_conductivity(conductivity: pd.DataFrame, viscosity: pd.DataFrame) -> pd.Series:
    """Conductivities that break the rule, unless `wrong_viscosity` blames the viscosity."""
    too_low, too_high = _breaks(conductivity, viscosity)
    return too_high | (too_low & (_labs(conductivity, conductivity) <= _labs(conductivity, viscosity)))


def wrong_viscosity(viscosity: pd.DataFrame, conductivity: pd.DataFrame) -> pd.Series:
    """Viscosities too low for the rule, where more laboratories measured the conductivity."""
    too_low, _ = _breaks(viscosity, conductivity)
    return too_low & (_labs(viscosity, viscosity) < _labs(viscosity, conductivity))


def _labs(frame: pd.DataFrame, measured: pd.DataFrame) -> pd.Series:
    return frame["material"].map(measured.groupby("material")["lab"].nunique())


def _breaks(frame: pd.DataFrame, partner: pd.DataFrame) -> tuple[pd.Series, pd.Series]:
    """The series whose product with the other property is too low, and those where it is too high."""
    rows, partner = ambient(frame), ambient(partner)
    known = partner.groupby(["material", step(partner)])["value"].median()
    other = known.reindex(pd.MultiIndex.from_arrays([rows["material"], step(rows)])).to_numpy()
    size = sizes(rows)
    product = (rows["value"] * other * _PACKING * size["volume"] * 1e-4).where(size["pure"] > 0)  # from S/m and mPa·s
    lowest = np.where(size["protic"], np.nan, _LOWEST_APROTIC)
    return series_median(product / lowest, frame) < 1, series_median(product, frame) > _HIGHEST
