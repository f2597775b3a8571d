"""A table's materials as numbers: counts of substructures, or critical properties."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from propcast.arrays import Floats
from propcast.errors import InputError, TableError
from propcast.liquids.reading.materials import first_reason, row_materials
from propcast.materials.critical import critical_properties
from propcast.materials.groups import substructure_counts
from propcast.materials.material import Material
from propcast.materials.resolver import resolve
from propcast.tables.headers import Header, fold
from propcast.tables.table import Table

# Per row: a text that `resolve` reads, and the reason where there is none.
Named = tuple[NDArray[Any], NDArray[Any]]

FEATURES = {"groups": "substructure counts", "critical": "critical properties"}
CRITICAL_UNITS = {"M": "g/mol", "Tb": "K", "Tc": "K", "Pc": "bar", "Vc": "cm3/mol", "omega": ""}


@dataclass(frozen=True, eq=False)
class Structures:
    """Per row: the structure understood, its features by name, and the reason if it has none."""

    smiles: NDArray[Any]
    features: pd.DataFrame
    reasons: NDArray[Any]

    def matrix(self, names: list[str]) -> Floats:
        return self.features.reindex(columns=names, fill_value=0.0).to_numpy(dtype=float)


def named_materials(table: Table, column: str | None, apart: Collection[str]) -> Named | None:
    """The materials in `column`, or in the usual columns. Headers whose keys are in `apart` play no part in them."""
    chosen = {"material": column} if column and "material" not in map(fold, table.overrides) else {}
    headers = [Header(header.text, "") if header.key in apart else header for header in table.headers]
    overrides = {role: text for role, text in table.overrides.items() if fold(role) not in apart}
    return row_materials(replace(table, headers=headers, overrides=overrides | chosen))


def training_materials(table: Table, column: str | None, apart: Collection[str], asked: bool) -> Named | None:
    """The materials of a training table. Unless they were `asked` for, a column of mere labels will do."""
    before, remarks = dict(table.understood), list(table.remarks)
    try:
        named = named_materials(table, column, apart)
    except TableError:
        if asked:
            raise
        named = None
    if asked or (named and names_structures(named[0])):
        return named
    labels = table.understood.get("material")
    table.understood, table.remarks = before, remarks
    if labels is None or (table.is_numeric(labels[0]) and (table.numbers(labels[0]).values % 1 > 0).any()):
        return None
    table.explain("material", labels[0])
    return table.texts(labels[0]), np.full(len(table), "", dtype=object)


def names_structures(texts: NDArray[Any]) -> bool:
    """Whether a column holds names of materials, not just labels, going by its first few."""
    return any(_identity(text) for text in pd.unique(texts)[:5])


def one_spelling(texts: NDArray[Any]) -> NDArray[Any]:
    """The texts, with every name of one material replaced by the first, so that they are held out together."""
    codes, distinct = pd.factorize(texts)
    first: dict[str, str] = {}
    return np.array([first.setdefault(_identity(text) or text, text) for text in distinct], dtype=object)[codes]


def _identity(text: str) -> str:
    try:
        return resolve(text).smiles
    except InputError:
        return ""


def structures(table: Table, named: Named | None, features: str) -> Structures:
    """Resolve and describe each distinct material once."""
    if named is None:
        raise TableError(
            f"{table.name} has no column for the material. Its columns are {table.listing()}. "
            'Name one "material", or choose it with --column "material=HEADER".'
        )
    codes, texts = pd.factorize(named[0])
    smiles, reasons = np.full((2, len(texts)), "", dtype=object)
    described: list[Mapping[str, float]] = [{} for _ in texts]
    for place, text in enumerate(texts):
        try:
            material = resolve(text)
            smiles[place], described[place] = material.smiles, _describe(material, features)
        except InputError as error:
            reasons[place] = str(error)
    frame = pd.DataFrame(described, dtype=float).fillna(0.0)
    return Structures(smiles[codes], frame.iloc[codes], first_reason(named[1], reasons[codes]))


def _describe(material: Material, features: str) -> Mapping[str, float]:
    if features == "groups":
        return substructure_counts(material)
    critical = critical_properties(material)
    return {name: material.molar_mass if name == "M" else getattr(critical, name) for name in CRITICAL_UNITS}
