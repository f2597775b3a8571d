"""The part of NIST's ThermoML archive that concerns us: pure liquids, and the mixtures in papers on DESs."""

import re
from functools import lru_cache
from pathlib import Path

import pandas as pd

from propcast.datasets import tidy
from propcast.datasets.dataset import drop
from propcast.datasets.fetch import fetch
from propcast.physics.curves import P_AMBIENT
from propcast.tables.thermoml import read_documents
from propcast.tables.thermoml_files import documents

FILE = "thermoml/ThermoML.v2020-09-30.tgz"

# The slopes in T of the first are up to five times those of other labs. The compositions of the second look wrong.
SUSPECT = ("10.1016/j.fluid.2014.08.017", "10.1021/acs.jced.9b00313")

_ON_EUTECTICS = re.compile(
    rb"deep\W?eutectic|eutectic (solvent|mixture)|transition.temperature mixture|liquids? analog|choline chloride/urea",
    re.IGNORECASE,
)
_BLOCK = b"<PureOrMixtureData>"
_BLOCK_END = b"</PureOrMixtureData>"


def measurements(kind: str, property: str, dropped: dict[str, int]) -> pd.DataFrame:
    """The archive's rows for one property and kind of material ("il", "des", "molecule"), not yet cleaned."""
    found = _read(fetch(FILE))
    found = found[(found["kind"] == kind) & (found["property"] == property)]
    # A series of dilutions starts from the neat liquid, for which the paper usually has a table of its own.
    has_own_table = ~found.groupby(["doi", "material"])["end_point"].transform("all")
    found = drop(found, found["end_point"] & has_own_table, "duplicate row", dropped)
    if property == "melting_point":
        found = found[~(found["P"] > 0.2)].assign(T=float("nan"))
    else:
        found = found[found["T"].notna()]
    return tidy.table(
        found["material"],
        found["value"],
        found["series"],
        "thermoml",
        lab=found["doi"],
        T=found["T"],
        P=found["P"].fillna(P_AMBIENT),
        doubtful=found["doi"].isin(SUSPECT) & (kind == "des"),
    )


@lru_cache(maxsize=1)
def _read(archive: Path) -> pd.DataFrame:
    frame = read_documents((name, _trimmed(content)) for name, content in documents(archive))
    frame = frame[frame["material"] != ""]
    meant = {material: tidy.unrounded(material) for material in set(tidy.materials(frame))}
    found = [meant[material] for material in tidy.materials(frame)]
    return frame.assign(
        material=[material.smiles for material in found],
        kind=[material.kind for material in found],
        end_point=frame["name"].str.count(r" \+ ") >= [len(material.components) for material in found],
    )


def _trimmed(content: bytes) -> bytes:
    """A paper without its mixtures, unless it is on DESs. They are most of the archive, and parsing is the cost."""
    if _ON_EUTECTICS.search(content, 0, content.find(b"</Citation>")):
        return content
    kept, position = [], 0
    while 0 <= (start := content.find(_BLOCK, position)) < (end := content.find(_BLOCK_END, start)):
        end += len(_BLOCK_END)
        is_pure = content.count(b"<Component>", start, content.find(b"<Property>", start)) == 1
        kept.append(content[position : end if is_pure else start])
        position = end
    return b"".join([*kept, content[position:]])
