"""Rules that hold melting points, glass transitions and onsets of decomposition to a liquid's other measurements."""

import numpy as np
import pandas as pd

from propcast.datasets import tidy
from propcast.datasets.audit.laboratories import ambient
from propcast.datasets.audit.size import sizes

_COLDEST_SALT = 200.0  # K
_COINCIDE = 1.1  # a melting point is about 1.45 times the glass transition
_WARMEST_GLASS = 250.0  # K; where the two coincide above this, it is the glass transition that is mislabelled
_HOTTEST = 500.0  # K; measurements above this are often extrapolations that were filed as data
_AGREE = 15.0  # K


def glassy(melting: pd.DataFrame, glass: pd.DataFrame, viscosity: pd.DataFrame) -> pd.Series:
    """Below 250 K, at the liquid's glass transition, measured or from its viscosity; or of a salt below 200 K."""
    measured = melting["material"].map(glass.groupby("material")["value"].median())
    transition = measured.fillna(melting["material"].map(glass_from_viscosity(viscosity)))
    coincides = (melting["value"] < _COINCIDE * transition) & (melting["value"] < _WARMEST_GLASS)
    return coincides | ((melting["value"] < _COLDEST_SALT) & (sizes(melting)["ionic"] > 0))


def not_glassy(glass: pd.DataFrame, melting: pd.DataFrame, viscosity: pd.DataFrame) -> pd.Series:
    """Above 250 K and at the melting point, or 60 K above where the liquid's viscosity puts it."""
    melts = glass["material"].map(melting.groupby("material")["value"].max())
    coincides = (melts < 1.02 * glass["value"]) & (glass["value"] >= _WARMEST_GLASS)
    return coincides | (glass["value"] > glass["material"].map(glass_from_viscosity(viscosity)) + 60)


def glass_from_viscosity(viscosity: pd.DataFrame) -> pd.Series:
    """Tg by material, from ln(η / mPa·s) = −2 + 800 K / (T − T0) through each lab's coldest point, and T0 + 12 K."""
    coldest = ambient(viscosity).query("value > 5").sort_values("T").drop_duplicates(["material", "lab"])
    return (coldest["T"] - 800 / (np.log(coldest["value"]) + 2) + 12).groupby(coldest["material"]).median()


def liquid_below(melting: pd.DataFrame, *liquids: pd.DataFrame) -> pd.Series:
    """For each record of it, three papers measured the pure liquid 40 K below it, or eight did 10 K below.

    Salts supercool, so a few such papers prove nothing against a melting point. Mixtures supercool even more.
    """
    lowest = _by_paper(liquids).min().rename("lowest").reset_index()
    pairs = melting.reset_index().merge(lowest, on="material")
    gap = pairs["value"] - pairs["lowest"]
    far, near = ((gap > least).groupby(pairs["index"]).sum().reindex(melting.index) for least in (40, 10))
    return (np.maximum(far / 3, near / 8) >= _support(melting)) & (sizes(melting)["pure"] > 0)


def liquid_above(onsets: pd.DataFrame, *liquids: pd.DataFrame) -> pd.Series:
    """A paper measured the liquid 30 K above its onset of decomposition, and not above 500 K."""
    highest = _by_paper(liquids).max()
    return onsets["material"].map(highest[highest <= _HOTTEST].groupby("material").max()) > onsets["value"] + 30


def decomposed(liquid: pd.DataFrame, onsets: pd.DataFrame) -> pd.Series:
    """A point above 500 K, and above the liquid's onset of decomposition."""
    return liquid["T"] > liquid["material"].map(onsets.groupby("material")["value"].max()).clip(lower=_HOTTEST)


def below_liquidus(melting: pd.DataFrame) -> pd.Series:
    """A mixture 25 K below the lowest point of a paper that follows both branches through eight compositions."""
    found = tidy.materials(melting)
    rows = melting.assign(pair=[m.components for m in found], x=[m.mole_fractions[0] for m in found]).sort_values("x")
    diagrams = rows.groupby(["pair", "lab"], sort=False).agg(
        size=("x", "nunique"), lowest=("value", "min"), left=("value", "first"), right=("value", "last")
    )
    whole = diagrams[(diagrams["size"] >= 8) & (diagrams["lowest"] < diagrams[["left", "right"]].min(axis=1))]
    eutectic = whole.groupby("pair", sort=False)["lowest"].min().to_dict()
    return rows["value"] < [eutectic.get(pair, np.nan) - 25 for pair in rows["pair"]]


def _by_paper(liquids: tuple[pd.DataFrame, ...]) -> "pd.api.typing.SeriesGroupBy":
    """The temperatures at which each material was measured, by its best source. A compilation counts as one."""
    rows = pd.concat(liquids)
    return rows.groupby(["material", rows["sources"].map(lambda cited: cited[0]).rename("paper")])["T"]


def _support(melting: pd.DataFrame) -> pd.Series:
    """How many records give each melting point to within 15 K, itself included."""
    rows = melting[["material", "value"]].assign(papers=melting["sources"].map(len))
    pairs = rows.reset_index().merge(rows, on="material", suffixes=("", "_other"))
    agreeing = pairs["papers_other"].where((pairs["value"] - pairs["value_other"]).abs() <= _AGREE, 0)
    return agreeing.groupby(pairs["index"]).sum().reindex(melting.index)
