"""What the audit's rules need to know of a structure. Each number is per mole of the material."""

from functools import cache
from typing import NamedTuple

import pandas as pd
from rdkit import Chem

from propcast.datasets import tidy
from propcast.materials.material import Material
from propcast.materials.salts import NON_METALS, WATER, strongest_acid, strongest_base
from propcast.materials.sites import pattern
from propcast.materials.structure import Species, read_smiles

# Abraham and McGowan's atomic volumes in cm³/mol, less 6.56 for each bond. Fluorine's is raised from 10.48, since
# fluorinated chains pack loosely.
_VOLUMES = {"H": 8.71, "B": 18.32, "C": 16.35, "N": 14.39, "O": 12.43, "F": 12.5, "Cl": 20.95, "Br": 26.21, "I": 34.53}
_OTHER_ATOM, _BOND = 24.0, 6.56
# Round figures for liquids at 298 K, in J/(mol·K).
_HEAVY_ATOM, _HYDROGEN, _DONOR = 18.0, 6.5, 12.0
_ACID, _BASE = 6.0, 8.0  # pKa: such an acid gives its proton to such a base


class Size(NamedTuple):
    """`ionic` is the mole fraction of salts and zwitterions. A `protic` salt can turn back into acid and base."""

    molar_mass: float
    volume: float
    heat_capacity: float
    ionic: float
    water: float
    protic: bool
    carboxylate: bool
    metal: bool
    pure: bool


def sizes(frame: pd.DataFrame) -> pd.DataFrame:
    """The `Size` of each row's material."""
    return pd.DataFrame(map(_size, tidy.materials(frame)), frame.index, Size._fields).astype(float)


@cache
def _size(material: Material) -> Size:
    shares = list(zip(material.components, material.mole_fractions, strict=True))
    return Size(
        material.molar_mass,
        volume=sum(moles * _additive(part)[0] for part, moles in material.species),
        heat_capacity=sum(moles * _additive(part)[1] for part, moles in material.species),
        ionic=sum(x for each, x in shares if each.is_salt or _is_zwitterion(each.species[0][0])),
        water=sum(x for each, x in shares if each.smiles == WATER),
        protic=any(part.charge > 0 and "H" in part.smiles.replace("@H", "") for part, _ in material.species),
        carboxylate=any(part.charge < 0 and _is_carboxylate(part) for part, _ in material.species),
        metal=any(part.elements - NON_METALS for part, _ in material.species),
        pure=len(shares) == 1,
    )


@cache
def _additive(part: Species) -> tuple[float, float]:
    mol = read_smiles(part.smiles)
    donors = sum(atom.GetTotalNumHs() for atom in mol.GetAtoms() if atom.GetSymbol() in "NO")
    mol = Chem.AddHs(mol)
    atoms = [atom.GetSymbol() for atom in mol.GetAtoms()]
    volume = sum(_VOLUMES.get(atom, _OTHER_ATOM) for atom in atoms) - _BOND * mol.GetNumBonds()
    return volume, sum(_HYDROGEN if atom == "H" else _HEAVY_ATOM for atom in atoms) + _DONOR * donors


@cache
def _is_carboxylate(ion: Species) -> bool:
    return read_smiles(ion.smiles).HasSubstructMatch(pattern("[O-]C=O"))


@cache
def _is_zwitterion(molecule: Species) -> bool:
    return "[N+](C)" in molecule.smiles or (strongest_acid(molecule)[0] < _ACID and strongest_base(molecule)[0] > _BASE)
