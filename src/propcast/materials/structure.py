"""Ions and molecules, each in one form however it was drawn."""

import re
from dataclasses import dataclass, field
from functools import lru_cache

from rdkit import Chem, rdBase

from propcast.errors import MaterialError
from propcast.materials.drawings import conventional, pattern
from propcast.materials.forms import usual_smiles

CACHED = 200_000
_SMILES = re.compile(
    r"(?:Cl|Br|[BCNOPSFIbcnops*\d%()=#:./\\<>-]|\[\d*[A-Za-z*][a-z]?@*(?:[A-Z]{2}\d+)?(?:H\d?)?[+-]*\d?(?::\d+)?])+"
)


@dataclass(frozen=True, order=True)
class Species:
    """One ion or neutral molecule, with one SMILES for all its resonance forms, tautomers and stereoisomers."""

    smiles: str
    charge: int = field(compare=False)
    molar_mass: float = field(compare=False)
    elements: frozenset[str] = field(compare=False, repr=False)


@lru_cache(maxsize=CACHED)
def species(smiles: str) -> Species:
    """The ion or molecule that a SMILES without dots draws.

    >>> species("CCCCN1C=C[N+](=C1)C") == species("CCCC[n+]1ccn(C)c1")
    True
    """
    mol = read_smiles(smiles)
    if "." in smiles:
        raise MaterialError(f"{smiles!r} holds several ions or molecules; one was expected.")
    atoms = [mol.GetAtomWithIdx(i) for i in range(mol.GetNumAtoms())]
    if any(atom.GetAtomicNum() == 0 for atom in atoms):
        raise MaterialError(f"{smiles!r} has a wildcard atom. Draw the whole structure.")
    if any(atom.GetNumRadicalElectrons() and _cannot_be_radical(atom) for atom in atoms):
        raise MaterialError(f"{smiles!r} is a radical: an atom lacks a charge or a hydrogen. Check the structure.")
    Chem.RemoveStereochemistry(mol)
    for atom in atoms:
        atom.SetAtomMapNum(0)
    hydrogens = sum(atom.GetTotalNumHs() for atom in atoms)
    mass = sum(atom.GetMass() for atom in atoms) + 1.008 * hydrogens
    elements = frozenset([atom.GetSymbol() for atom in atoms] + ["H"] * bool(hydrogens))
    try:
        with rdBase.BlockLogs():
            usual = usual_smiles(conventional(mol))
    except Chem.MolSanitizeException as error:
        raise MaterialError(f"{smiles!r} has no ordinary Lewis structure: {error}") from error
    return Species(usual, Chem.GetFormalCharge(mol), round(mass, 6), elements)


def _cannot_be_radical(atom: Chem.Atom) -> bool:
    """Metals and nitroxides have unpaired electrons; on any other atom they are a slip of drawing."""
    nitroxide = (atom.GetIdx(),) in atom.GetOwningMol().GetSubstructMatches(pattern("[$([OX1]-[NX3])]"))
    return atom.GetSymbol() in {"B", "C", "N", "O", "F", "P", "S", "Cl", "Br", "I", "H"} and not nitroxide


def parse_smiles(smiles: str) -> Chem.Mol | None:
    """RDKit's molecule, or None. Unlike RDKit, this never reads the text after a space as a title."""
    if not smiles or not smiles.isascii() or not smiles.isprintable() or " " in smiles:
        return None
    with rdBase.BlockLogs():
        return Chem.MolFromSmiles(smiles)


def read_smiles(smiles: str) -> Chem.Mol:
    """RDKit's molecule, or an error."""
    mol = parse_smiles(smiles)
    if mol is None:
        raise MaterialError(f"{smiles!r} is not a valid SMILES. Check its brackets, ring numbers and charges.")
    return mol


def is_smiles(text: str) -> bool:
    """Whether a text is a valid SMILES. Most names are told apart without RDKit."""
    if not _SMILES.fullmatch(text):
        return False
    return all(map(_is_whole, text.split("."))) or _is_whole(text)


def fragments(smiles: str) -> list[str]:
    """The SMILES of each ion or molecule in a SMILES."""
    pieces = smiles.split(".")
    if all(map(_is_whole, pieces)):
        return pieces
    return str(Chem.MolToSmiles(read_smiles(smiles))).split(".")  # a ring bond or a branch may span a dot


@lru_cache(maxsize=CACHED)
def _is_whole(smiles: str) -> bool:
    return parse_smiles(smiles) is not None
