"""Numbers that describe one ion or molecule to the liquid models.

They come from the bond graph alone, not from RDKit's descriptors, which change between its releases.
A model file records `VERSION`; raise it with any change to what is computed here.
"""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from rdkit import Chem

from propcast.materials.sites import pattern

VERSION = 1
FRAGMENT_BINS = 512

# Each pattern is counted once per atom that its first position matches.
GROUPS = {
    "carbon": "[#6]",
    "nitrogen": "[#7]",
    "oxygen": "[#8]",
    "fluorine": "F",
    "sulfur": "[#16]",
    "phosphorus": "[#15]",
    "boron": "[#5]",
    "silicon": "[#14]",
    "chlorine": "Cl",
    "bromine": "Br",
    "iodine": "I",
    "metal": "[!#1;!#5;!#6;!#7;!#8;!#9;!#14;!#15;!#16;!#17;!#34;!#35;!#53]",
    "methyl": "[CH3]",
    "chain methylene": "[CH2X4;!R]",
    "ring methylene": "[CH2X4;R]",
    "alkyl tail": "[CH2;!R]([CX4;H2,H3])[CH2][CH2]",
    "branch": "[CX4;D3,D4;!$(CF)]",
    "fluorinated carbon": "[#6]F",
    "trifluoromethyl": "C(F)(F)F",
    "alkene": "C=C",
    "alkyne": "C#C",
    "aromatic CH": "[cH]",
    "substituted aromatic carbon": "[cH0]",
    "benzene carbon": "c1ccccc1",
    "aromatic nitrogen": "n",
    "bare aromatic nitrogen": "[nX2]",
    "azole C2-H": "[cH](n)n",
    "azole C2-R": "[cH0](n)n",
    "five-ring atom": "[r5]",
    "six-ring atom": "[r6]",
    "other ring atom": "[R;!r5;!r6]",
    "fused atom": "[x3,x4]",
    "quaternary nitrogen": "[NX4H0]",
    "protonated nitrogen": "[$([#7+;!H0]),$([#7;!H0]~[#6]~[#7+;X3])]",
    "NH2 or NH3": "[#7;H2,H3,H4]",
    "NH": "[#7H1]",
    "amine": "[NX3;+0;!$(N[#6,#16,#15]=*)]",
    "amidine carbon": "[CX3](~[#7])~[#7]",
    "nitrile": "N#*",
    "nitro": "[#7](~[OX1])~[OX1]",
    "alcohol": "[OH][CX4]",
    "phenol": "[OX1,OH]c",
    "carboxylic acid": "[OH]C=O",
    "oxoacid OH": "[OH][#15,#16]",
    "water": "[OH2]",
    "ether": "[#8X2H0]([#6;!$(C=O)])[#6;!$(C=O)]",
    "ester": "[OX2H0]C=O",
    "amide": "[#7][#6]=[O,S]",
    "carbonyl": "[#6]=O",
    "carboxylate": "[O-]C=O",
    "sulfonate": "[O-]S(~O)~O",
    "oxoacid ester": "[OX2H0][#15,#16,#5]",
    "sulfonyl": "[SX4](~[OX1])~[OX1]",
    "sulfonylimide": "[#7,#6;-]S(~O)~O",
    "phosphoryl": "P~[OX1]",
    "sulfide": "[#16X2]",
    "halide": "[F,Cl,Br,I;X0]",
    "inorganic fluorine": "F[!#6]",
    "donor": "[#7,#8;!H0]",
    "terminal oxygen": "[OX1]",
}
# Groups whose effect depends on how near the charge they sit, and groups whose share of the atoms matters.
NEAR_CHARGE = ["carbon", "fluorine", "methyl", "branch", "benzene carbon", "ether", "donor", "carbonyl", "nitrile"]
SHARES = ["carbon", "fluorine", "oxygen", "alkyl tail", "donor", "aromatic CH"]

# Atoms that bear the charge in some resonance form. Charges that cancel on neighbours, as in nitro, do not count.
CHARGED = (
    "[$([+,+2,+3;!$(*~[-])]),$([-,-2;!$(*~[+,+2,+3])]),$([#7X3]~[#6X3]~[#7+;X3]),$(n:[n+]),$([nX2]:a:[n-]),"
    "$([nX2]:[n-]),$(O=*[O-]),$([OX1]~[N+;!$(N[#6])]),$([O-][Cl+3])]"
)
ROTATABLE = "[!D1;!$(*#*)]-&!@[!D1;!$(*#*)]"

# McGowan's atomic volumes in cm3/mol (Abraham and McGowan, 1987); each bond takes 6.56 away.
ATOM_VOLUMES = {1: 8.71, 5: 18.32, 6: 16.35, 7: 14.39, 8: 12.43, 9: 10.48, 14: 26.83, 15: 24.87, 16: 22.91, 17: 20.95,
                34: 27.81, 35: 26.21, 53: 34.53}  # fmt: skip
OTHER_ATOM_VOLUME, BOND_VOLUME = 25.0, 6.56


@dataclass(frozen=True, eq=False)
class Features:
    """`counts` add up over a mixture; `shape` does not. `fragments` counts hashed atom neighbourhoods.

    `identity` is a hash of the whole graph. Unlike a canonical SMILES, it is the same in every release of RDKit.
    """

    counts: NDArray[np.float64]
    shape: NDArray[np.float64]
    fragments: NDArray[np.float32]
    volume: float
    mass: float
    atoms: int
    identity: int


def _matches(molecule: Chem.Mol, smarts: str) -> tuple[tuple[int, ...], ...]:
    return molecule.GetSubstructMatches(pattern(smarts), False, False, False, 100_000)


@lru_cache(maxsize=20_000)
def describe(smiles: str) -> Features:
    """The features of one ion or molecule.

    >>> round(describe("CCO").volume, 2)  # McGowan's volume of ethanol
    44.91
    """
    molecule = Chem.MolFromSmiles(smiles)
    size = molecule.GetNumAtoms()
    atoms = [molecule.GetAtomWithIdx(i) for i in range(size)]
    number, hydrogens, ring = np.array([(a.GetAtomicNum(), a.GetTotalNumHs(), a.IsInRing()) for a in atoms]).T
    distance = Chem.GetDistanceMatrix(molecule)
    bonded = distance == 1
    member = np.zeros((len(GROUPS), size))
    for row, smarts in zip(member, GROUPS.values(), strict=True):
        for match in _matches(molecule, smarts):
            row[match[0]] = 1
    by_group = dict(zip(GROUPS, member, strict=True))

    charge = abs(Chem.GetFormalCharge(molecule))
    centre = [match[0] for match in _matches(molecule, CHARGED)] if charge else []
    centre = centre or np.flatnonzero(number != 6).tolist() or list(range(size))
    reach = distance[centre].min(axis=0)
    rotatable = len(_matches(molecule, ROTATABLE)) / 2
    labels = _neighbourhoods(number * 1000 + hydrogens * 100 + bonded.sum(axis=0) * 10 + ring, bonded)
    volume = sum(ATOM_VOLUMES.get(z, OTHER_ATOM_VOLUME) for z in number.tolist())
    volume += hydrogens.sum() * (ATOM_VOLUMES[1] - BOND_VOLUME) - molecule.GetNumBonds() * BOND_VOLUME
    mass = sum(atom.GetMass() for atom in atoms) + 1.008 * hydrogens.sum()

    counts = np.r_[member.sum(axis=1), size, hydrogens.sum(), hydrogens @ by_group["donor"], rotatable, charge, 1]
    shape = np.r_[
        np.log([volume, mass, mass / volume]),
        np.log1p([by_group[name] @ np.exp(1 - reach / 2) for name in NEAR_CHARGE]),
        [3 * by_group[name].mean() for name in SHARES],
        np.log1p(np.bincount(np.minimum(reach, 8).astype(int), minlength=9)),
        np.log1p(_arms(reach, bonded, ring)),
        np.log1p([distance.max(), distance.mean(), reach.mean()]),
        2 * len(set(labels[-1].tolist())) / size,  # low for symmetric ions, which crystallise well
        2 * rotatable / size,
    ]
    bins = (labels[:3].ravel() >> np.uint64(40)).astype(int) % FRAGMENT_BINS
    fragments = np.bincount(bins, minlength=FRAGMENT_BINS).astype(np.float32)
    seen_from_atom = scramble(labels[-1] + distance.astype(np.uint64)).sum(axis=1) + np.uint64(charge)
    identity = int(scramble(seen_from_atom).sum())
    return Features(counts, shape, fragments, float(volume), float(mass), int(size + hydrogens.sum()), identity)


def scramble(numbers: NDArray[np.uint64]) -> NDArray[np.uint64]:
    """Hash whole numbers, so that sums of the results can stand for sets of them."""
    for _ in range(2):
        numbers = (numbers ^ (numbers >> np.uint64(31))) * np.uint64(0x9E3779B97F4A7C15)
    return numbers


def _neighbourhoods(kinds: NDArray[np.int64], bonded: NDArray[np.bool_]) -> NDArray[np.uint64]:
    """A hash of each atom's surroundings out to 0, 1, … 5 bonds (Weisfeiler–Lehman labels)."""
    links, label, labels = bonded.astype(np.uint64), kinds.astype(np.uint64), []
    for _ in range(6):
        label = scramble(label)
        labels.append(label)
        label = label * np.uint64(31) + links @ label
    return np.array(labels)


def _arms(reach: NDArray[np.float64], bonded: NDArray[np.bool_], ring: NDArray[np.int64]) -> list[float]:
    """How far the four longest chains end from the charge, in bonds."""
    ends = (bonded.sum(axis=0) == 1) & (ring == 0)
    return [*sorted(reach[ends].tolist(), reverse=True), 0.0, 0.0, 0.0, 0.0][:4]
