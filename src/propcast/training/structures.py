"""A table's materials as numbers: counts of substructures, or critical properties."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from propcast.arrays import Floats, Texts
from propcast.errors import Hint, InputError, TableError
from propcast.materials.critical import critical_properties
from propcast.materials.groups import substructure_counts
from propcast.materials.material import Material
from propcast.materials.resolver import resolve
from propcast.tables.reasons import first_reason, no_reasons
from propcast.tables.table import Table
from propcast.training.naming import Named

FEATURES = {"groups": "substructure counts", "critical": "critical properties"}
CRITICAL_UNITS = {"M": "g/mol", "Tb": "K", "Tc": "K", "Pc": "bar", "Vc": "cm3/mol", "omega": ""}


@dataclass(frozen=True, eq=False)
class Structures:
    """Per row: the material, or None if its name is not understood; its features by name; the reason if it has none."""

    materials: Texts
    features: pd.DataFrame
    reasons: Texts

    def matrix(self, names: list[str]) -> Floats:
        return self.features.reindex(columns=names, fill_value=0.0).to_numpy(dtype=float)


def structures(table: Table, named: Named | None, features: str) -> Structures:
    """Resolve and describe each distinct material once."""
    if named is None:
        raise TableError(
            f"{table.name} has no column for the material. Its columns are {table.listing()}.",
            Hint('Name one "material", or choose it', "columns", "material=HEADER"),
        )
    codes, texts = pd.factorize(named[0])
    materials, reasons = np.full(len(texts), None), no_reasons(len(texts))
    described: list[Mapping[str, float]] = [{} for _ in texts]
    for place, text in enumerate(texts):
        try:
            materials[place] = resolve(text)
            described[place] = _describe(materials[place], features)
        except InputError as error:
            reasons[place] = error.remark
    frame = pd.DataFrame(described, dtype=float).fillna(0.0)
    return Structures(materials[codes], frame.iloc[codes], first_reason(named[1], reasons[codes]))


def written_as(materials: Texts, attribute: str) -> Texts:
    """One kind of SMILES for each row's material, or "" where there is none."""
    _, first, codes = np.unique(np.fromiter(map(id, materials), np.intp), return_index=True, return_inverse=True)
    return np.array([getattr(material, attribute, "") for material in materials[first]], dtype=object)[codes]


def _describe(material: Material, features: str) -> Mapping[str, float]:
    if features == "groups":
        return substructure_counts(material)
    critical = critical_properties(material)
    return {name: material.molar_mass if name == "M" else getattr(critical, name) for name in CRITICAL_UNITS}
