"""What polarity alone says of where mixtures split at room temperature. Few of these have a measured binodal.

Water's uptake by oils follows the binodals that there are: 0.1 to 0.45 mol/mol in fatty alcohols, and up to 17 wt% in
salts with three or four long tails.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from itertools import cycle

import numpy as np
import pandas as pd
from rdkit.Chem import MolFromSmarts
from rdkit.Chem.rdMolDescriptors import CalcCrippenDescriptors, CalcNumLipinskiHBA

from propcast.arrays import Mask
from propcast.datasets.conversions import COMPONENTS, FRACTIONS
from propcast.materials.material import component
from propcast.materials.salts import WATER
from propcast.materials.structure import read_smiles
from propcast.materials.system import Mixtures
from propcast.physics.curves import T_ROOM

# A state's components as SMILES, their masses, and where it lies: in one liquid, near the binodal, or in the gap.
Inferred = tuple[list[str], list[float], int]
OUTSIDE, NEAR, INSIDE = range(3)

# A molecule above this log P, with few polar atoms, is no surfactant and takes up under this mass fraction of water.
OILY_LOG_P, MOST_POLAR_ATOMS, MOST_WATER = 2.2, 3, 0.12
# An alcohol, phenol or acid with no other polar group is an oil from the first log P on. Moles of water that it takes.
HYDROXY_LOG_P, HYDROXY_WATER = (1.5, 2.5), (0.6, 0.25)
# A sample of such oils with this many times as much water was no solution, up to this mole fraction of water.
EMULSION, MOSTLY_WATER = 2.0, 0.95
# A salt with so many tails is an oil too, and with fewer a surfactant. Mass fractions of water at which it splits.
OILY_TAILS, OILY_SALT_WATER = 3, (0.25, 0.995)
# If its ions are hydrated, it takes these moles of water; and with one tail, it dissolves at this mass fraction.
HYDRATION, MICELLAR_WATER = 4.0, 0.95
# The mass fraction of water that splits a salt with two moles of an oil: a salt with no tail, and an oily one.
EUTECTIC_WATER = {0: 0.18, OILY_TAILS: 0.1}
# Polar are the salts of up to so many carbons, and molecules below this log P or rich in polar atoms, per carbon.
MOST_CARBONS, POLAR_LOG_P, POLAR_ATOMS, POLAR_SHARE = 20, -0.5, 3, 0.6
# Mass fractions of an alkane: one that splits polar molecules and DESs, one that splits salts too, one in an oily DES.
SOME_ALKANE, NEARLY_ALL_ALKANE, DILUENT = 0.04, 0.997, 0.9
ALKANES = ("CCCCCC", "CCCCCCC", "CCCCCCCC", "C1CCCCC1", "CCCCCCCCCC", "CCCCCCCCCCCC", "CCCCCCCCCCCCCCCC")
_TAIL, _HYDROXYL, _CARBOXYL = map(MolFromSmarts, ("[CH3][CH2][CH2][CH2][CH2][CH2]", "[OX2H][#6]", "C(=O)[OX2H]"))
_SHIELD = MolFromSmarts("[F,Cl,Br,I,$(N#*)]~*")


@dataclass(frozen=True)
class Polarity:
    """`tails` counts the chains of six carbons or more, up to `OILY_TAILS`.

    A salt `is_hydrated` unless bound halogens or nitriles shield its charge from water.
    `uptake` is the water that a hydroxy oil dissolves, in mol/mol, and NaN for any other compound.
    """

    log_P: float
    is_salt: bool
    is_hydrated: bool
    is_oil: bool
    uptake: float
    is_polar: bool
    tails: int


def inferred_states(measured: pd.DataFrame) -> pd.DataFrame:
    """For the compounds of the `measured` rows. The column `place` is `OUTSIDE`, `NEAR` or `INSIDE`."""
    compounds = sorted(set(measured[COMPONENTS].to_numpy().flat) - {""})
    binaries = measured.loc[measured["c3"] == "", ["c1", "c2"]].drop_duplicates().to_numpy()
    pairs = sorted({(a, b) for pair in binaries for a, b in (pair, pair[::-1]) if a and b})
    rows = []
    for parts, masses, place in (*_with_water(compounds), *_eutectics(pairs), *_with_alkanes(compounds)):
        moles, spare = np.divide(masses, [component(part).molar_mass for part in parts]), len(COMPONENTS) - len(parts)
        rows.append([*parts, *[""] * spare, *np.pad(moles / moles.sum(), (0, spare)), place])
    return pd.DataFrame(rows, columns=[*COMPONENTS, *FRACTIONS, "place"]).assign(T=T_ROOM, doi="")


@cache
def polarity(smiles: str) -> Polarity:
    molecule, is_salt = read_smiles(smiles), component(smiles).is_salt
    log_P, polar_atoms = CalcCrippenDescriptors(molecule)[0], CalcNumLipinskiHBA(molecule)
    tails, hydroxyls, carboxyls = (len(molecule.GetSubstructMatches(each)) for each in (_TAIL, _HYDROXYL, _CARBOXYL))
    is_hydroxy = hydroxyls == 1 and polar_atoms == 1 + carboxyls
    least_log_P = HYDROXY_LOG_P[0] if is_hydroxy else OILY_LOG_P
    is_oil = not is_salt and polar_atoms <= MOST_POLAR_ATOMS and log_P > least_log_P
    carbons = sum(atom.GetSymbol() == "C" for atom in molecule.GetAtoms())
    is_rich = hydroxyls > 0 and polar_atoms >= max(POLAR_ATOMS, POLAR_SHARE * carbons)
    is_polar = carbons <= MOST_CARBONS if is_salt else log_P < POLAR_LOG_P or is_rich
    uptake = float(np.interp(log_P, HYDROXY_LOG_P, HYDROXY_WATER)) if is_oil and is_hydroxy else np.nan
    is_hydrated = is_salt and not molecule.HasSubstructMatch(_SHIELD)
    return Polarity(log_P, is_salt, is_hydrated, is_oil, uptake, is_polar, min(tails, OILY_TAILS))


def emulsions(mixtures: Mixtures) -> Mask:
    """The points of hydroxy oils with far more water than they take up."""
    slots, parts = mixtures.slots[mixtures.which], mixtures.components
    is_water = np.array([part.smiles == WATER for part in parts])
    uptake = np.where(is_water, 0, [polarity(part.smiles).uptake for part in parts])
    water = np.vecdot(mixtures.x, is_water[slots])
    return (water > EMULSION * np.vecdot(mixtures.x, uptake[slots])) & (water < MOSTLY_WATER)


def _with_water(compounds: Iterable[str]) -> Iterator[Inferred]:
    """An oil's molality S in water follows log₁₀ S = 0.978 − 1.339 log P (Hansch, Quinlan and Lawrence, 1968)."""
    water = component(WATER).molar_mass
    for smiles in compounds:
        its, mass, wet = polarity(smiles), component(smiles).molar_mass, [smiles, WATER]
        if its.is_oil:
            yield wet, [mass * 10 ** (0.978 - 1.339 * min(its.log_P, 4)), 1000], NEAR
            yield wet, [1 - MOST_WATER, MOST_WATER], INSIDE
            if np.isfinite(its.uptake):
                yield wet, [mass, its.uptake * water], NEAR
        elif its.is_salt and its.tails == OILY_TAILS:
            yield from ((wet, [1 - share, share], INSIDE) for share in OILY_SALT_WATER)
            if its.is_hydrated:
                yield wet, [mass, HYDRATION * water], NEAR
        elif its.is_hydrated and its.tails == 1:
            yield wet, [1 - MICELLAR_WATER, MICELLAR_WATER], OUTSIDE


def _eutectics(pairs: Iterable[tuple[str, str]]) -> Iterator[Inferred]:
    """A salt with two moles of an oil or of a polar molecule mixes much as that does, unless it is a surfactant."""
    for (salt, molecule), alkane in zip(pairs, cycle(ALKANES)):
        first, second = polarity(salt), polarity(molecule)
        if not first.is_salt or second.is_salt:
            continue
        if second.is_oil and first.tails in EUTECTIC_WATER:
            yield _diluted(salt, molecule, WATER, EUTECTIC_WATER[first.tails], INSIDE)
        if np.isfinite(second.uptake) and first.tails == OILY_TAILS:
            yield _diluted(salt, molecule, alkane, DILUENT, OUTSIDE)
        if second.is_polar and first.is_polar and not first.tails:
            yield _diluted(salt, molecule, alkane, SOME_ALKANE, INSIDE)


def _diluted(salt: str, molecule: str, diluent: str, share: float, place: int) -> Inferred:
    masses = [component(salt).molar_mass, 2 * component(molecule).molar_mass]
    return [salt, molecule, diluent], [*masses, sum(masses) * share / (1 - share)], place


def _with_alkanes(compounds: Iterable[str]) -> Iterator[Inferred]:
    """Activity coefficients tell how much alkane a salt takes up, but nothing of the other side of the gap."""
    for smiles, alkane in zip(compounds, cycle(ALKANES)):
        if (its := polarity(smiles)).is_polar:
            shares = [NEARLY_ALL_ALKANE] if its.is_salt else [SOME_ALKANE, NEARLY_ALL_ALKANE]
            yield from (([smiles, alkane], [1 - share, share], INSIDE) for share in shares)
