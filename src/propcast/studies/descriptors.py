"""The inputs that the two papers on liquids give their models."""

from collections import defaultdict
from collections.abc import Callable, Mapping

import pandas as pd
from rdkit import Chem

from propcast.materials.critical import critical_properties
from propcast.materials.material import Material
from propcast.materials.resolver import read_material

UNITS = {"T": "K", "P": "MPa", "M": "g/mol", "Vc": "cm³/mol", "Tb": "K", "Tc": "K", "Pc": "bar"}


def per_row(frame: pd.DataFrame, describe: Callable[[Material], Mapping[str, float]]) -> pd.DataFrame:
    """The numbers that `describe` gives for each row's material, found once per material. An absent count is 0."""
    described = {smiles: dict(describe(read_material(smiles))) for smiles in frame["material"].unique()}
    return pd.DataFrame(described, dtype=float).T.fillna(0).loc[frame["material"]].set_axis(frame.index)


def critical(material: Material) -> dict[str, float]:
    """The molar mass, and the critical properties by group contribution."""
    found = critical_properties(material)
    return {"M": material.molar_mass} | {name: getattr(found, name) for name in ("Vc", "Tb", "Tc", "Pc", "omega")}


def atoms(material: Material) -> dict[str, float]:
    """The atoms of each element, hydrogen too, weighted by mole fraction."""
    counts: dict[str, float] = defaultdict(float)
    for part, fraction in zip(material.components, material.mole_fractions, strict=True):
        for atom in Chem.AddHs(Chem.MolFromSmiles(part.smiles)).GetAtoms():
            counts[atom.GetSymbol()] += fraction
    return counts


def with_units(frame: pd.DataFrame) -> pd.DataFrame:
    """The same columns under headers for a reader."""
    return frame.rename(columns={name: f"{name} ({unit})" for name, unit in UNITS.items()} | {"omega": "ω"})
