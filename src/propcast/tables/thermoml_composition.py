"""Mole fractions from whichever measures of composition a ThermoML file uses."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from rdkit import Chem, rdBase

from propcast.arrays import Floats

MOLARITY = "Amount concentration (molarity), mol/dm3"

# Each measure of composition is a quotient: moles or kg of one compound, over moles or kg of a set of compounds.
# That set is "all" of them, the "solvent", or the "others" in the solvent.
MEASURES = {
    "Mole fraction": ("mol", "mol", "all"),
    "Mass fraction": ("kg", "kg", "all"),
    "Ratio of amount of solute to mass of solution, mol/kg": ("mol", "kg", "all"),
    "Molality, mol/kg": ("mol", "kg", "others"),
    "Amount ratio of solute to solvent": ("mol", "mol", "others"),
    "Mass ratio of solute to solvent": ("kg", "kg", "others"),
    "Solvent: Mole fraction": ("mol", "mol", "solvent"),
    "Solvent: Mass fraction": ("kg", "kg", "solvent"),
    "Solvent: Ratio of amount of component to mass of solvent, mol/kg": ("mol", "kg", "solvent"),
    "Solvent: Molality, mol/kg": ("mol", "kg", "others"),
    "Solvent: Amount ratio of component to other component of binary solvent": ("mol", "mol", "others"),
    "Solvent: Mass ratio of component to other component of binary solvent": ("kg", "kg", "others"),
}


class Quantity(NamedTuple):
    """A variable, constraint or property of a table, with its value at each point.

    `compound` (−1 for none) and `solvent` are places among the table's components.
    """

    name: str
    phase: str
    compound: int
    solvent: tuple[int, ...]
    values: Floats


def mole_fractions(structures: Sequence[str], amounts: Sequence[Quantity], density: Floats) -> Floats:
    """A row of mole fractions for each point, NaN where the `amounts` leave them open or make them impossible.

    Each amount is one linear equation in the mole fractions, and their sum is another. A molarity needs the point's
    `density` in kg/m³.
    """
    size = len(structures)
    if size == 1:
        return np.ones((len(density), 1))
    weights = {"mol": np.ones(size), "kg": np.array([_molar_mass(text) for text in structures]) / 1000}
    equations = [np.ones((len(density), size))]
    for amount in amounts:
        if amount.name == MOLARITY:
            measure, values = ("mol", "kg", "all"), 1000 * amount.values / density
        elif amount.name in MEASURES:
            measure, values = MEASURES[amount.name], amount.values
        else:
            continue
        above, below, among = measure
        itself = np.arange(size) == amount.compound
        solvent = np.array([not amount.solvent or place in amount.solvent for place in range(size)])
        counted = {"all": True, "solvent": solvent, "others": solvent & ~itself}[among]
        equations.append(itself * weights[above] - values[:, None] * (counted * weights[below]))
    if len(equations) < size:
        return np.full((len(density), size), np.nan)
    matrices = np.stack(equations[:size], axis=1)
    solvable = np.abs(np.linalg.det(matrices)) > 1e-12
    matrices[~solvable] = np.eye(size)
    fractions = np.linalg.inv(matrices)[:, :, 0]
    fractions[~solvable | (fractions.min(axis=1) < -1e-3)] = np.nan
    return fractions.round(14).clip(0, 1)


@lru_cache(maxsize=20_000)
def _molar_mass(structure: str) -> float:
    """Of an InChI or SMILES just as it is drawn, whether or not propcast takes it for a material."""
    with rdBase.BlockLogs():
        if structure.startswith("InChI="):
            mol = Chem.MolFromInchi(structure, sanitize=False, removeHs=False, logLevel=None)
        else:
            mol = Chem.MolFromSmiles(structure) if structure else None
    if mol is None:
        return np.nan
    mol.UpdatePropertyCache(strict=False)
    return sum(atom.GetMass() + 1.008 * atom.GetTotalNumHs() for atom in mol.GetAtoms())
