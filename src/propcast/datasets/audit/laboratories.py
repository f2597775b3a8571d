"""Rules that compare one laboratory's series with the others'."""

import numpy as np
import pandas as pd

from propcast.datasets import tidy
from propcast.materials.resolver import read_material
from propcast.properties import Property

_GROSS = 15  # times the usual scatter between laboratories
_CONFIRMED = 0.3  # of a gross error
_SERIES = ["material", "lab"]


def sound(frame: pd.DataFrame) -> pd.DataFrame:
    """The rows that no rule has set aside yet."""
    return frame[frame["set_aside"] == ""]


def ambient(frame: pd.DataFrame) -> pd.DataFrame:
    """The rows under 1 MPa and between 240 and 400 K, where the rules' rough estimates hold."""
    return frame[(frame["P"] < 1) & ~(frame["T"] < 240) & ~(frame["T"] > 400)]


def step(frame: pd.DataFrame) -> pd.Series:
    """The nearest multiple of 5 °C, within which values can be compared as they are."""
    return ((frame["T"].fillna(0) - 273.15) / 5).round().rename("step")


def series_median(values: pd.Series, frame: pd.DataFrame) -> pd.Series:
    """For each row of `frame`, the median of those `values` that belong to its laboratory and material."""
    return values.reindex(frame.index).groupby([frame[column] for column in _SERIES]).transform("median")


def outvoted(frame: pd.DataFrame, property: Property) -> pd.Series:
    """A series that is grossly off from two or more others, most of which agree."""
    return _offsets(sound(frame), property)["from_majority"] > 1


def unreliable_paper(frame: pd.DataFrame, property: Property) -> pd.Series:
    """The unconfirmed curves of a paper that is wrong on three systems, and on half of those that can be checked."""
    offset = _offsets(frame, property)["from_others"]
    rows = frame.assign(
        wrong=(frame["set_aside"] != "") | (offset > 1), system=frame["material"].str.replace(r" \S+$", "", regex=True)
    )
    checked = rows[(rows["wrong"] | offset.notna()) & rows["T"].notna()].groupby(["lab", "system"])["wrong"].max()
    by_paper = checked.groupby("lab").agg(["sum", "mean"])
    unreliable = by_paper.index[(by_paper["sum"] >= 3) & (by_paper["mean"] >= 0.5)]
    return frame["lab"].isin(unreliable) & ~(offset < _CONFIRMED)


def attached_twice(frame: pd.DataFrame, property: Property) -> pd.Series:
    """A series of which four values or more, and three quarters of them, are another material's too.

    It stays if a second laboratory confirms it, or if it has a reference and its twin has none. Series that hardly
    vary can coincide by chance.
    """
    rows = sound(frame).dropna(subset="T")
    points = rows.assign(T=rows["T"].round(), P=rows["P"].round(), cited=~tidy.unreferenced(rows["sources"]))
    points = points.drop_duplicates([*_SERIES, "value"])[[*_SERIES, "T", "P", "value", "cited"]]
    series = points.groupby(_SERIES)["value"]
    varies = series.transform("max") > (1 + 10 * property.scatter.point) * series.transform("min")
    points = points.assign(length=series.transform("size"))[varies]
    pairs = points.merge(points, on=["T", "P", "value"], suffixes=("", "2"))
    pairs = pairs[(pairs["material"] != pairs["material2"]) & (pairs["cited"] <= pairs["cited2"])]
    shared = pairs.groupby([*_SERIES, "material2", "lab2"])[["length", "length2"]]
    count, shorter = shared.size(), shared.first().min(axis=1)
    repeated = count.index[(count >= 4) & (count >= 0.75 * shorter)]
    twins = [(one, lab) for one, lab, other, _ in repeated if _unlike(one, other)]
    confirmed = _offsets(rows, property)["from_others"] < _CONFIRMED
    return pd.MultiIndex.from_frame(rows[_SERIES]).isin(twins) & ~confirmed


def _unlike(one: str, other: str) -> bool:
    """Whether two materials differ by more than two readings of one composition could."""
    first, second = (dict(zip(m.components, m.mole_fractions, strict=True)) for m in map(read_material, (one, other)))
    return sum(min(x, second.get(part, 0)) for part, x in first.items()) < 0.95


def _offsets(frame: pd.DataFrame, property: Property) -> pd.DataFrame:
    """How far each row's series lies from the other labs', in units of a gross error; NaN where there are none."""
    rows = ambient(frame)
    level = (np.log(rows["value"]) / (_GROSS * property.scatter.lab)).groupby(
        [rows["material"], step(rows), rows["lab"]]
    )
    level = level.median()
    labs = level.groupby(level=[0, 1]).transform("size")
    offset = (level - level.groupby(level=[0, 1]).transform("median")).abs()
    agreed = (offset < 0.5).groupby(level=[0, 1]).transform("mean") > 0.5
    found = pd.DataFrame(
        {
            "from_others": offset.mask(labs == 2, 2 * offset).where(labs > 1),
            "from_majority": offset.where((labs > 2) & agreed),
        }
    )
    return frame[_SERIES].join(found.groupby(level=[0, 2]).median(), on=_SERIES)
