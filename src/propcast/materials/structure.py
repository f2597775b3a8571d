"""Ions and molecules, each in one form however it was drawn."""

import re
from dataclasses import dataclass, field
from functools import lru_cache

from rdkit import Chem, rdBase
from rdkit.Chem import rdMolDescriptors

from propcast.errors import MaterialError
from propcast.materials.drawings import conventional
from propcast.materials.forms import usual_smiles
from propcast.materials.sites import pattern
from propcast.materials.stereo import isomer_smiles

CACHED = 200_000
_ELEMENT = re.compile("[A-Z][a-z]?")
_STEREO_MARK = re.compile(r"[@/\\]")
_SMILES = re.compile(
    r"(?:Cl|Br|[BCNOPSFIbcnops*\d%()=#:./\\<>-]|\[\d*[A-Za-z*][a-z]?@*(?:[A-Z]{2}\d+)?(?:H\d?)?[+-]*\d?(?::\d+)?])+"
)


@dataclass(frozen=True, order=True)
class Species:
    """One ion or neutral molecule, the same for all its resonance forms and tautomers and for its mirror image.

    `smiles` has no stereo marks, so isomers share it and the features that come from it. `isomeric_smiles` has them
    for any but the usual isomer.
    """

    smiles: str
    isomeric_smiles: str
    charge: int = field(compare=False)
    molar_mass: float = field(compare=False)
    elements: frozenset[str] = field(compare=False, repr=False)


@lru_cache(maxsize=CACHED)
def species(smiles: str) -> Species:
    """The ion or molecule that a SMILES without dots draws.

    >>> species("CCCCN1C=C[N+](=C1)C") == species("CCCC[n+]1ccn(C)c1")
    True
    """
    if smiles == "[H][H]":  # the one molecule that RDKit writes in two ways
        return species("[HH]")
    mol = Chem.Mol(recently_parsed(smiles) or read_smiles(smiles))
    if "." in smiles:
        raise MaterialError(f"{smiles!r} holds several ions or molecules; one was expected.")
    if "*" in smiles or "#0" in smiles:
        raise MaterialError(f"{smiles!r} has a wildcard atom. Draw the whole structure.")
    if "[" in smiles:  # only an atom in brackets can have a map number or an unpaired electron
        for index in range(mol.GetNumAtoms()):
            atom = mol.GetAtomWithIdx(index)
            atom.SetAtomMapNum(0)
            if atom.GetNumRadicalElectrons() and _cannot_be_radical(atom):
                raise MaterialError(f"{smiles!r} is a radical: an atom lacks a charge or a hydrogen. Check it.")
    try:
        isomer = isomer_smiles(conventional(mol)) if _STEREO_MARK.search(smiles) else ""
        Chem.RemoveStereochemistry(mol)
        usual = usual_smiles(conventional(mol))
    except Chem.MolSanitizeException as error:
        raise MaterialError(f"{smiles!r} has no ordinary Lewis structure: {error}") from error
    elements = frozenset(_ELEMENT.findall(rdMolDescriptors.CalcMolFormula(mol)))
    molar_mass = round(rdMolDescriptors._CalcMolWt(mol), 6)
    return Species(usual, isomer or usual, Chem.GetFormalCharge(mol), molar_mass, elements)


@lru_cache(maxsize=CACHED)
def has_isomers(part: Species) -> bool:
    """Whether it may have diastereomers or cis/trans isomers."""
    elements = Chem.FindPotentialStereo(read_smiles(part.smiles))
    return len(elements) > 1 or any(element.type == Chem.StereoType.Bond_Double for element in elements)


def _cannot_be_radical(atom: Chem.Atom) -> bool:
    """Metals, nitroxides and nitric oxide have unpaired electrons; on any other atom they are a slip of drawing."""
    nitroxide = (atom.GetIdx(),) in atom.GetOwningMol().GetSubstructMatches(pattern("[$([OX1]-[NX3]),$([NX1]=O)]"))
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
    return recently_parsed(smiles) is not None


# A SMILES is tested and then read at once, and parsing is most of the cost of either. Do not edit its result.
recently_parsed = lru_cache(maxsize=8)(parse_smiles)
