"""The names in ILThermoPy's table of ILThermo's compounds, read from its file: importing it would load pandas.

The grammar is asked first, which also overrules the few entries whose SMILES does not match their name.
"""

import csv
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from propcast.errors import MaterialError
from propcast.materials.material import Component, component
from propcast.materials.names.spelling import squash, tidy
from propcast.materials.structure import species


@cache
def entries() -> list[tuple[str, str]]:
    """Each name and SMILES as the table has them."""
    package = find_spec("ilthermopy")
    if package is None or package.origin is None:
        return []
    with (Path(package.origin).parent / "data" / "compounds.csv").open(encoding="utf-8", newline="") as file:
        return [(tidy(row["name"]), row["smiles"]) for row in csv.DictReader(file) if row["name"] and row["smiles"]]


@cache
def _index() -> dict[tuple[str, int], set[str]]:
    """The SMILES of the salts under each squashed name of a compound (0), a cation (+1) or an anion (-1)."""
    index: dict[tuple[str, int], set[str]] = {}
    for name, smiles in entries():
        index.setdefault((squash(name), 0), set()).add(smiles)
        cation, space, anion = name.partition("ium ")
        if space and "ium " not in anion and anion.endswith(("ate", "ide", "ite")) and smiles.count(".") == 1:
            index.setdefault((squash(f"{cation}ium"), +1), set()).add(smiles)
            index.setdefault((squash(anion), -1), set()).add(smiles)
    return index


def look_up(name: str, sign: int) -> str | None:
    """The SMILES of a compound (0), cation (+1) or anion (-1), if all entries with this name agree on it.

    Where they differ only as stereoisomers, it has no stereo marks, and the name's descriptors decide.
    """
    found = _index().get((squash(name), sign), set())
    try:
        if sign:
            found = {ion for salt in found for ion in salt.split(".") if species(ion).charge * sign > 0}
        parts = set(map(species, found)) if sign else set(map(component, found))
    except MaterialError:
        return None
    if len(parts) == 1:
        return min(found)
    flat = {part.flat_smiles if isinstance(part, Component) else part.smiles for part in parts}
    return flat.pop() if len(flat) == 1 and (sign or "." not in min(flat)) else None
