"""Every data set by name."""

from collections.abc import Callable
from difflib import get_close_matches
from functools import partial
from typing import NamedTuple

import pandas as pd

from propcast.datasets import eutectics, fuels, ionic_liquids, molecules, tidy
from propcast.datasets.dataset import Dataset
from propcast.errors import DataError
from propcast.properties import find_property


class _Kind(NamedTuple):
    noun: str
    load: Callable[[str], Dataset]
    unmeasured: tuple[str, ...] = ()


_LIQUIDS = {
    "il": _Kind("ionic liquids", ionic_liquids.load),
    "des": _Kind("deep eutectic solvents", eutectics.load, ("thermal_conductivity",)),
    "molecule": _Kind("pure compounds", molecules.load, ("thermal_conductivity", "electrical_conductivity")),
}

SETS: dict[str, Callable[[], Dataset]] = {
    f"{prefix}-{property.replace('_', '-')}": partial(kind.load, property)
    for prefix, kind in _LIQUIDS.items()
    for property in tidy.RANGES
    if property not in kind.unmeasured
} | fuels.SETS


def load(name: str) -> Dataset:
    """A public data set, tidied: "il-viscosity", "des-speed-of-sound" or another that `propcast data` lists.

    A table of liquids has the columns material, T (K), P (MPa), value (in propcast's unit), series (one data
    set), lab (its paper, where known), source, and doubtful (the source or a comparison of labs casts doubt on it).
    """
    if name not in SETS:
        close = " or ".join(get_close_matches(name, SETS, n=2))
        raise DataError(f"There is no data set {name!r}. {close and f'Did you mean {close}? '}Run: propcast data")
    return SETS[name]()


def describe(name: str) -> str:
    """What a set holds, in a few words."""
    if name in fuels.SETS:
        return (fuels.SETS[name].__doc__ or "").partition(".")[0]
    kind, _, property = name.partition("-")
    return f"{find_property(property).label.capitalize()} of {_LIQUIDS[kind].noun}"


def with_units(name: str, frame: pd.DataFrame) -> pd.DataFrame:
    """A set's table under headers that carry their units, as `train` and `--measured` read them."""
    if name in fuels.SETS:
        return frame
    property = find_property(name.partition("-")[2])
    header = property.name if property.unit == "1" else f"{property.name} ({property.unit})"
    return frame.dropna(axis=1, how="all").rename(columns={"T": "T (K)", "P": "P (MPa)", "value": header})
