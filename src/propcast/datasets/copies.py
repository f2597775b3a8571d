"""Records that repeat each other. The first stays, and takes the citations and the doubts of its copies."""

from collections.abc import Hashable, Iterable
from functools import cache
from itertools import pairwise

import numpy as np
import pandas as pd
from scipy.spatial import KDTree

from propcast.arrays import Floats, Indices, Mask
from propcast.datasets import tidy
from propcast.datasets.dataset import drop
from propcast.liquids.sources.citations import best_first
from propcast.materials.material import Material
from propcast.properties import Property

_SAME_T, _SAME_P, _SAME_X = 0.2, 0.1, 0.01  # K, MPa, mole fraction
_MOSTLY = 0.6
_CLOSE, _FEWEST_CLOSE = 0.5, 3  # of the usual scatter between laboratories; and points, since fewer agree by chance


def clean(frame: pd.DataFrame, limits: tuple[float, float], dropped: dict[str, int]) -> pd.DataFrame:
    """The rows that name a material and have a value within `limits`, each of them once."""
    frame = drop(frame, frame["material"] == "", tidy.UNREAD, dropped)
    group = frame.groupby(["material", "T", "P", "value"], dropna=False, sort=False).ngroup().to_numpy()
    frame = _merged(frame, np.unique(group, return_index=True)[1][group], "duplicate row", dropped)
    return drop(frame, ~frame["value"].between(*limits), "value outside {:g} to {:g}".format(*limits), dropped)


def join(frames: Iterable[pd.DataFrame], property: Property, dropped: dict[str, int]) -> pd.DataFrame:
    """Several sources as one table. A measurement that an earlier source has too is left out of the later one."""
    frames = list(frames)
    joined = pd.concat([frame for frame in frames if len(frame)] or frames, ignore_index=True)
    original = np.arange(len(joined))
    same_paper = codes(joined["lab"])[:, None]  # two compilers can read one paper's compositions differently
    for identity in (same_paper, _material(joined)):
        points = np.column_stack([identity, reading(joined, property.rounding)]).astype(float)
        for start, end in pairwise(np.cumsum([len(frame) for frame in frames])):
            twin = nearest(points[start:end], points[:start])
            original[start:end] = np.where(twin >= 0, original[twin], original[start:end])
    while (original != original[original]).any():
        original = original[original]
    merged = _merged(_attributed(joined, original), original, "repeats another source", dropped)
    return _with_probable_labs(merged, property)


def repeats(frame: pd.DataFrame, others: pd.DataFrame, property: Property) -> Mask:
    """Which rows of `frame` are among the `others`, to within rounding."""
    both = pd.concat([frame, others])
    points = np.column_stack([_material(both), reading(both, property.rounding)])
    return nearest(points[: len(frame)], points[len(frame) :]) >= 0


def reading(frame: pd.DataFrame, rounding: float) -> Floats:
    """T, P and value, scaled so that two copies of a measurement differ by less than 1 in each."""
    value = np.log(frame["value"].clip(lower=1e-300)) / rounding
    return np.column_stack([frame["T"].fillna(0) / _SAME_T, frame["P"] / _SAME_P, value])


def nearest(points: Floats, among: Floats) -> Indices:
    """For each point, the index of one `among` the others that is within 1 in every column, or −1."""
    distance, index = KDTree(among).query(points, p=np.inf, distance_upper_bound=1.0)
    return np.where(np.isfinite(distance), index, -1)


def _material(frame: pd.DataFrame) -> Floats:
    found = list(map(cache(Material.canonical), tidy.materials(frame)))
    return np.column_stack([codes(m.components for m in found), [m.mole_fractions[0] / _SAME_X for m in found]])


def codes(labels: Iterable[Hashable]) -> Indices:
    """A number for each label; different labels are at least 2 apart."""
    codes: dict[Hashable, int] = {}
    return np.array([codes.setdefault(label, 2 * len(codes)) for label in labels], np.intp)


def _attributed(frame: pd.DataFrame, original: Indices) -> pd.DataFrame:
    """Where a series without a reference mostly repeats one paper, the rest of it is from that paper too."""
    lab, sources = frame["lab"].to_numpy(object, copy=True), frame["sources"].to_numpy(copy=True)
    unreferenced = tidy.unreferenced(sources)
    for rows in frame.groupby("series").indices.values():
        twins = original[rows][~unreferenced[original[rows]]]
        if unreferenced[rows[0]] and len(twins):
            papers, counts = np.unique(lab[twins], return_counts=True)
            if counts.max() >= _MOSTLY * len(rows):
                rest = rows[original[rows] == rows]
                lab[rest] = papers[counts.argmax()]
                sources[rest] = tidy.cited([papers[counts.argmax()]] * len(rest))
    return frame.assign(lab=lab, sources=sources)


def _with_probable_labs(frame: pd.DataFrame, property: Property) -> pd.DataFrame:
    """A series without a reference is no second laboratory if it follows one paper's more closely than labs do.

    Compilers round, smooth and convert what they copy. Such rows stay, with their own citation, under that paper's lab.
    """
    unreferenced = tidy.unreferenced(frame["sources"])
    if unreferenced.all() or not unreferenced.any():
        return frame
    points = np.column_stack([_material(frame), reading(frame, _CLOSE * property.scatter.lab)])
    own, cited = (KDTree(points[rows]) for rows in (unreferenced, ~unreferenced))
    pairs = own.sparse_distance_matrix(cited, 1.0, p=np.inf, output_type="ndarray")
    series, papers = frame["series"].to_numpy()[unreferenced], frame["lab"].to_numpy()[~unreferenced]
    close = pd.DataFrame({"row": pairs["i"], "series": series[pairs["i"]], "paper": papers[pairs["j"]]})
    best = close.groupby(["series", "paper"], as_index=False)["row"].nunique().sort_values("row", kind="stable")
    best = best[best["row"] >= (_MOSTLY * best["series"].map(pd.Series(series).value_counts())).clip(_FEWEST_CLOSE)]
    probable = frame["series"].map(dict(zip(best["series"], best["paper"], strict=True)))
    return frame.assign(lab=frame["lab"].mask(unreferenced & probable.notna(), probable))


def _merged(frame: pd.DataFrame, original: Indices, rule: str, dropped: dict[str, int]) -> pd.DataFrame:
    """The rows that are their own `original`."""
    sources, doubtful = frame["sources"].to_numpy(copy=True), frame["doubtful"].to_numpy(bool, copy=True)
    is_copy = original != np.arange(len(frame))
    for row, first in zip(np.flatnonzero(is_copy).tolist(), original[is_copy].tolist(), strict=True):
        sources[first] = best_first(sources[first] + sources[row])
        doubtful[first] |= doubtful[row]
    return drop(frame.assign(sources=sources, doubtful=doubtful), is_copy, rule, dropped)
