"""The shipped catalogue of who measured what. It holds citations, counts and ranges, but no measurements."""

import gzip
import json
from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from propcast.liquids.sources.papers import Paper
from propcast.materials.material import Component
from propcast.model_file import SHIPPED
from propcast.properties import Property
from propcast.saving import whole_file

FOLDER = SHIPPED / "sources"
PLUS = " + "
_PAPERS = "papers"


class Entry(NamedTuple):
    """What one source gives of one property, for one set of components and one solute.

    `T` (K) and `P` (MPa) are ranges, and `x` has one for each component of a mixture. `deviation` is the median by
    which the points exceed our values, in per cent. `used` counts the points that the model learnt from, and `note`
    says why the others were not.
    """

    source: str
    solute: str
    points: int
    T: tuple[float, float] | None
    P: tuple[float, float]
    x: list[tuple[float, float]]
    deviation: float | None
    used: int
    note: str


def system_key(components: Iterable[Component]) -> str:
    """The name of a set of components in the catalogue. Their order in it is that of `Entry.x`."""
    return PLUS.join(sorted(part.smiles for part in components))


def entries(property: Property, system: str) -> list[Entry]:
    return [Entry(*fields) for fields in _read(FOLDER, property.name).get(system, [])]


def systems(property: Property, solute: str = "") -> list[str]:
    """The systems that have measurements in use, with this solute if one is given."""
    return [
        system
        for system in _read(FOLDER, property.name)
        if any(entry.used and solute in ("", entry.solute) for entry in entries(property, system))
    ]


def paper(source: str) -> Paper:
    """The full record of a source, or as much as its name tells."""
    if fields := _read(FOLDER, _PAPERS).get(source):
        return Paper(source, tuple(fields[0]), *fields[1:])
    return Paper.named(source)


def save_entries(folder: Path, property: Property, by_system: Mapping[str, list[Entry]]) -> None:
    _write(folder, property.name, by_system)


def save_papers(folder: Path, papers: Iterable[Paper]) -> None:
    _write(folder, _PAPERS, {each.doi: each[1:] for each in papers})


@cache
def _read(folder: Path, name: str) -> dict[str, Any]:
    path = folder / f"{name}.json.gz"
    return json.loads(gzip.decompress(path.read_bytes())) if path.exists() else {}


def _write(folder: Path, name: str, content: Mapping[str, Any]) -> None:
    folder.mkdir(exist_ok=True)
    with whole_file(folder / f"{name}.json.gz") as scratch:
        scratch.write_bytes(gzip.compress(json.dumps(content, sort_keys=True, separators=(",", ":")).encode(), mtime=0))
    _read.cache_clear()
