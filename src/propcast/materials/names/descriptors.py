"""The stereoisomer that a name's descriptors pick out: cis, trans, meso, (9E), (2R,3S)."""

import re
from collections import Counter
from functools import lru_cache

from rdkit import Chem

from propcast.errors import MaterialError
from propcast.materials.names.nomenclature import numbered
from propcast.materials.names.spelling import DESCRIPTORS, squash
from propcast.materials.stereo import cip_labels, every_isomer, handedness, mirrored
from propcast.materials.structure import CACHED, Species, read_smiles, species

_LABEL = re.compile(r"(\d*)a?([rsez])")

Label = tuple[str, str]  # a locant or "", and one of R, S, E and Z


@lru_cache(maxsize=CACHED)
def configured(read: Species, name: str) -> Species:
    """The isomer that a name means, given what it means without its descriptors.

    >>> configured(species("CC=CC"), "cis-2-butene").isomeric_smiles
    'C/C=C\\\\C'
    """
    stated = DESCRIPTORS.findall(name.lower())
    words = {word.strip("- ") for word in stated} & {"cis", "trans", "meso"}
    labels = [(locant, letter.upper()) for text in stated if text[0] == "(" for locant, letter in _LABEL.findall(text)]
    if not words and len(labels) < 2 and not any(letter in "EZ" for _, letter in labels):
        return read
    mol, atoms = numbered(squash(name)) or (read_smiles(read.smiles), {})
    if species(Chem.MolToSmiles(mol)).smiles != read.smiles:
        mol, atoms = read_smiles(read.smiles), {}
    fitting = {
        species(Chem.MolToSmiles(isomer))
        for isomer in every_isomer(mol)
        if _has_labels(isomer, labels, atoms) and (not words or words & _relations(isomer))
    }
    if not fitting or read in fitting:
        return read
    if len(fitting) > 1:
        raise MaterialError(f"The stereodescriptors in {name!r} fit several isomers. Give a SMILES with stereo marks.")
    return fitting.pop()


def _has_labels(isomer: Chem.Mol, labels: list[Label], atoms: dict[str, int]) -> bool:
    """Labels whose locant is known must sit on that atom; the rest may sit anywhere."""
    found, unplaced = cip_labels(isomer), Counter[str]()
    for locant, letter in labels:
        if atoms.get(locant) not in found:
            unplaced[letter] += 1
        elif found.pop(atoms[locant]) != letter:
            return False
    return unplaced <= Counter(found.values())


def _relations(isomer: Chem.Mol) -> set[str]:
    """Those of "cis", "trans" and "meso" that describe an isomer."""
    labels = cip_labels(isomer)
    words = {{"Z": "cis", "E": "trans"}[letter] for letter in labels.values() if letter in "EZ"}
    if words:
        return words if len(words) == 1 else set()
    rings = [ring for ring in isomer.GetRingInfo().AtomRings() if len(labels) == 2 and labels.keys() <= set(ring)]
    if rings:
        first, second = (_face(isomer.GetAtomWithIdx(index), rings[0]) for index in labels)
        words.add("cis" if first == second else "trans")
    if labels and Chem.CanonSmiles(Chem.MolToSmiles(isomer)) == Chem.CanonSmiles(Chem.MolToSmiles(mirrored(isomer))):
        words.add("meso")
    return words


def _face(centre: Chem.Atom, ring: tuple[int, ...]) -> int:
    """The side of a ring, +1 or -1, on which a centre has its substituent, or the heavier of two."""
    place = ring.index(centre.GetIdx())
    along = [ring[place - 1], ring[(place + 1) % len(ring)]]
    outside = [atom for atom in centre.GetNeighbors() if atom.GetIdx() not in along]
    outside.sort(key=lambda atom: (-atom.GetAtomicNum(), -atom.GetDegree()))
    return handedness(centre, along + [atom.GetIdx() for atom in outside])
