"""A tidy table of public measurements, with where it came from and what cleaning took out."""

import warnings
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from propcast.datasets.fetch import fetch, file_hash
from propcast.datasets.sources import SOURCES
from propcast.liquids.measurements import Measurements
from propcast.properties import find_property


@dataclass(frozen=True, eq=False)
class Dataset:
    """`hashes` gives the SHA-256 of each file that was read, and `dropped` the rows that each rule removed."""

    frame: pd.DataFrame
    credits: list[str]
    hashes: dict[str, str]
    dropped: dict[str, int]
    property_name: str = ""

    @property
    def set_aside(self) -> dict[str, int]:
        """How many rows each rule of the audit keeps out of training. They are still in the table."""
        reasons = self.frame.get("set_aside", pd.Series())
        return dict(reasons[reasons != ""].value_counts().items())

    @property
    def measurements(self) -> Measurements:
        """A set of liquids in the form that the models take."""
        return Measurements.from_frame(find_property(self.property_name), self.frame)

    @classmethod
    def from_files(cls, frame: pd.DataFrame, files: Iterable[str], dropped: dict[str, int]) -> "Dataset":
        """A data set with the credits and hashes of the public files that it was made from."""
        hashes = {name: file_hash(name) for name in files}
        credits = list(dict.fromkeys(SOURCES[name].credit for name in hashes))
        return cls(frame.reset_index(drop=True), credits, hashes, dropped)


def read_sheet(file: str, sheet: str | int = 0, **options: Any) -> pd.DataFrame:
    """One sheet of a public workbook."""
    with warnings.catch_warnings():
        # pandas leaves this to calamine's default, which is changing, and makes no use of merged cells either way.
        warnings.filterwarnings("ignore", "The default load_merged_cells", DeprecationWarning)
        return pd.read_excel(fetch(file), sheet, engine="calamine", **options)


def drop(frame: pd.DataFrame, unwanted: ArrayLike, rule: str, dropped: dict[str, int]) -> pd.DataFrame:
    """The frame without the `unwanted` rows, which are counted in `dropped` under the rule's name."""
    unwanted = np.asarray(unwanted, dtype=bool)
    if unwanted.any():
        dropped[rule] = dropped.get(rule, 0) + int(unwanted.sum())
    return frame[~unwanted]
