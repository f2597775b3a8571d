"""The one shape of a table of liquids."""

from collections.abc import Iterable
from fractions import Fraction
from functools import cache

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from propcast.arrays import Mask
from propcast.errors import InputError
from propcast.liquids.sources.citations import is_unreferenced
from propcast.materials.material import Component, Material, component, mixture
from propcast.materials.resolver import identify, read_material
from propcast.physics.curves import P_AMBIENT

CODE = ("datasets/tidy.py", "materials/names/*")
COLUMNS = ["material", "T", "P", "value", "series", "lab", "source", "doubtful", "sources", "set_aside"]
UNREAD = "structure unknown, unreadable or charged"


def table(material: object, value: object, series: object, source: str, **others: object) -> pd.DataFrame:
    """A table in the shared shape. `others` are T, P, lab, doubtful and a `reference` other than the lab."""
    columns = {"material": material, "value": value, "series": series, "lab": series, "source": source}
    frame = pd.DataFrame({"T": np.nan, "P": P_AMBIENT, "doubtful": False, "set_aside": ""} | columns | others)
    return frame.assign(sources=cited(frame.get("reference", frame["lab"])))[COLUMNS]


def cited(references: Iterable[str]) -> NDArray[np.object_]:
    """A column of `sources`, with one in each row."""
    return np.fromiter(map(cache(lambda reference: (reference,)), references), object)


def unreferenced(sources: Iterable[tuple[str, ...]]) -> Mask:
    """Which rows of such a column cite no paper."""
    return np.array([is_unreferenced(row[0]) for row in sources], bool)


@cache
def compound(structure: str, name: str = "") -> Component | None:
    """The compound that a source's SMILES stands for, if it can be read and has no net charge.

    Where the structure has no stereo marks, the source's `name` for it may tell which isomer it is.
    """
    try:
        return identify(structure, name) if name else component(structure)
    except InputError:
        return None


def materials(frame: pd.DataFrame) -> list[Material]:
    """The material of each row."""
    return list(map(_material, frame["material"].tolist()))


_material = cache(read_material)


def unrounded(material: Material) -> Material:
    """A binary mixture printed as 0.33:0.67 or 0.17:0.83 as the small ratio that was meant."""
    x = material.mole_fractions[0]
    meant = float(Fraction(x).limit_denominator(6))
    if len(material.components) == 2 and 0 < meant < 1 and abs(x - meant) < 0.0035:
        return mixture(material.components, [meant, 1 - meant])
    return material
