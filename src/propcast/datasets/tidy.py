"""The one shape of a table of liquids, and the cleaning rules that all such tables share."""

from collections.abc import Hashable, Iterable
from fractions import Fraction
from functools import cache
from itertools import pairwise

import numpy as np
import pandas as pd
from scipy.spatial import KDTree

from propcast.datasets.dataset import drop
from propcast.errors import InputError
from propcast.materials.material import Component, Material, component, mixture
from propcast.materials.resolver import read_material
from propcast.physics.curves import P_AMBIENT

COLUMNS = ["material", "T", "P", "value", "series", "lab", "source", "doubtful"]
UNREAD = "structure unknown, unreadable or charged"

# Values outside these ranges are slips of unit or typing, or belong to a glass or a gas.
RANGES = {
    "viscosity": (0.9, 1e5),
    "density": (500.0, 3500.0),
    "speed_of_sound": (400.0, 3500.0),
    "surface_tension": (5.0, 150.0),
    "melting_point": (120.0, 700.0),
    "heat_capacity": (30.0, 3000.0),
    "electrical_conductivity": (1e-6, 15.0),
    "thermal_conductivity": (0.03, 1.0),
    "refractive_index": (1.2, 2.0),
}
# Compilers round what they copy: this is how far two copies of one value can differ, as a share of it.
_ROUNDING = {"viscosity": 5e-3, "electrical_conductivity": 5e-3, "surface_tension": 2e-3, "melting_point": 1e-3}


def table(material: object, value: object, series: object, source: str, **others: object) -> pd.DataFrame:
    """A table in the shared shape. `others` are T, P, lab and doubtful, where the source has them."""
    columns = {"material": material, "value": value, "series": series, "lab": series, "source": source}
    return pd.DataFrame({"T": np.nan, "P": P_AMBIENT, "doubtful": False} | columns | others)[COLUMNS]


@cache
def compound(structure: str) -> Component | None:
    """The compound that a source's SMILES stands for, if it can be read and has no net charge."""
    try:
        return component(structure)
    except InputError:
        return None


def materials(frame: pd.DataFrame) -> list[Material]:
    """The material of each row."""
    distinct = {smiles: read_material(smiles) for smiles in frame["material"].unique()}
    return [distinct[smiles] for smiles in frame["material"]]


def unrounded(material: Material) -> Material:
    """A binary mixture printed as 0.33:0.67 or 0.17:0.83 as the small ratio that was meant."""
    x = material.mole_fractions[0]
    meant = float(Fraction(x).limit_denominator(6))
    if len(material.components) == 2 and 0 < meant < 1 and abs(x - meant) < 0.0035:
        return mixture(material.components, [meant, 1 - meant])
    return material


def clean(frame: pd.DataFrame, limits: tuple[float, float], dropped: dict[str, int]) -> pd.DataFrame:
    """The rows that name a material and have a value within `limits`, each of them once."""
    frame = drop(frame, frame["material"] == "", UNREAD, dropped)
    frame = drop(frame, frame.duplicated(["material", "T", "P", "value"]), "duplicate row", dropped)
    return drop(frame, ~frame["value"].between(*limits), "value outside {:g} to {:g}".format(*limits), dropped)


def join(frames: Iterable[pd.DataFrame], property: str, dropped: dict[str, int]) -> pd.DataFrame:
    """Several sources as one table. A measurement that an earlier source has too is left out of the later one."""
    frames = [frame for frame in frames if len(frame)]
    joined = pd.concat(frames, ignore_index=True)
    found = materials(joined)
    # Scaled so that two copies of a measurement differ by less than 1 in every column.
    reading = [joined["T"].fillna(0) / 0.2, joined["P"] / 0.1, np.log(joined["value"]) / _ROUNDING.get(property, 1e-4)]
    same_material = [_codes([m.components for m in found]), [m.mole_fractions[0] / 0.01 for m in found]]
    same_paper = [_codes(joined["lab"])]  # two compilers can read one paper's compositions differently
    repeated = np.zeros(len(joined), dtype=bool)
    for identity in (same_material, same_paper):
        points = np.column_stack([*identity, *reading])
        for start, end in pairwise(np.cumsum([len(frame) for frame in frames])):
            repeated[start:end] |= nearest(points[start:end], points[:start]) >= 0
    return drop(joined, repeated, "repeats another source", dropped)


def _codes(labels: Iterable[Hashable]) -> list[int]:
    """A number for each label; different labels are at least 2 apart."""
    codes: dict[Hashable, int] = {}
    return [codes.setdefault(label, 2 * len(codes)) for label in labels]


def nearest(points: np.ndarray, among: np.ndarray) -> np.ndarray:
    """For each point, the index of one `among` the others that is within 1 in every column, or −1."""
    distance, index = KDTree(among).query(points, p=np.inf, distance_upper_bound=1.0)
    return np.where(np.isfinite(distance), index, -1)
