"""A table's materials as numbers: counts of substructures, or critical properties."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from propcast.errors import InputError, TableError
from propcast.learn.predictors import Floats
from propcast.materials.critical import critical_properties
from propcast.materials.groups import substructure_counts
from propcast.materials.material import Material
from propcast.materials.resolver import resolve
from propcast.models.liquids.table_materials import first_reason, row_materials
from propcast.tables.table import Table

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


def named_materials(table: Table, column: str | None) -> tuple[NDArray[Any], NDArray[Any]] | None:
    """The text of each row's material and the reason where it has none, from `column` or the usual columns."""
    if column and "material" not in map(str.casefold, table.overrides):
        table = replace(table, overrides={**table.overrides, "material": column})
    return row_materials(table)


def structures(table: Table, named: tuple[NDArray[Any], NDArray[Any]] | None, features: str) -> Structures:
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
