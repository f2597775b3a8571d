"""Substitutive names from structures: the largest parent that the grammar knows, with the rest as prefixes.

These names are regular, not always the ones that IUPAC prefers. The caller checks that they read back.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache, lru_cache

from rdkit import Chem

from propcast.materials.names.chains import STEM, STEMS, TIMES, chain
from propcast.materials.names.spelling import squash
from propcast.materials.names.vocabulary import Word, words
from propcast.materials.structure import CACHED, is_smiles, read_smiles

_TIMES_OF_COMPOUND_PREFIXES = {1: "", 2: "bis", 3: "tris", 4: "tetrakis"}
# Chains by their stem and one locant, the most telling first
_CHAINS = {
    "substituents": ["{}anoyl", "{}yl", "{}-{}-enyl", "{}-{}-ynyl", "{}oxy", "cyclo{}yl"],
    "compounds": [
        *("{}anedioic acid", "{}anoic acid", "{1}-{0}enoic acid", "{}anesulfonic acid", "{}anamide", "{}anenitrile"),
        *("{}anal", "{1}-{0}anone", "cyclo{}anone", "1,{1}-{0}anediol", "{1}-{0}anol", "cyclo{}anol"),
        *("{}anamine", "{1}-{0}ene", "{1}-{0}yne", "cyclo{}ene", "cyclo{}ane", "{}ane"),
    ],
}
# Words that are read but are no longer written
_READ_ONLY = re.compile(r"picolin|amyl|lauryl|myristyl|cetyl|stearyl|crotyl|anenitrile|beta-hydroxy|triflyl")
_ESTER = Chem.MolFromSmarts("[CX3](=O)-!@[OX2][#6]")
_MOST_ATOMS, _MOST_PARENTS, _LAST_LOCANT = 120, 6, 12

Prefixes = dict[str, list[str]]  # the locants of each substituent


@lru_cache(maxsize=CACHED)
def composed(kind: str, smiles: str) -> tuple[str, ...]:
    """Names for one of the vocabulary's "cations", "anions", "compounds" or "substituents", the best first.

    >>> composed("cations", "N#CCCC[n+]1ccn(CCOC)c1")[0]
    '1-(3-cyanopropyl)-3-(2-methoxyethyl)imidazolium'
    """
    mol = read_smiles(smiles)
    if mol.GetNumAtoms() > _MOST_ATOMS:
        return ()
    names = list(_as_ester(mol)) if kind == "compounds" else []
    carbons = min(sum(atom.GetAtomicNum() == 6 for atom in mol.GetAtoms()), len(STEMS))
    for parent, skeleton in _parents(kind, carbons):
        readings = [
            prefixes
            for match in mol.GetSubstructMatches(skeleton, uniquify=False, maxMatches=48)
            if (prefixes := _prefixes(mol, match, parent)) is not None
        ]
        if readings:
            names.append(_worded(min(readings, key=_numbering), parent))
        if len(names) == (1 if kind == "substituents" else _MOST_PARENTS):
            break
    return tuple(names)


def _as_ester(mol: Chem.Mol) -> Iterator[str]:
    """The alkyl group, then the acid's anion, for a molecule with one ester group outside its rings."""
    matches = mol.GetSubstructMatches(_ESTER)
    for _, _, oxygen, alkyl in matches if len(matches) == 1 else ():
        bond = mol.GetBondBetweenAtoms(oxygen, alkyl)
        acid = Chem.CanonSmiles(_branch(mol, bond, alkyl).replace("*", "[H]"))
        for group in composed("substituents", _branch(mol, bond, oxygen)):
            yield from (f"{group} {name[:-7]}ate" for name in composed("compounds", acid) if name.endswith("ic acid"))


@cache
def _parents(kind: str, carbons: int) -> list[tuple[Word, Chem.Mol]]:
    """The words and chains of a kind, largest first, each with a pattern that ignores where its charges sit."""
    listed = dict.fromkeys(word for meanings in words(kind).values() for word in meanings if word.smiles)
    named = [word for word in listed if (word.locants or kind == "substituents")]
    parents = [word for word in named if not _READ_ONLY.search(word.name)]
    for template in _CHAINS.get(kind, ()):
        parents += [word for length in range(1, carbons + 1) for word in _chains(kind, template, length)]
    return sorted(((word, _skeleton(word.smiles)) for word in parents), key=lambda pair: -pair[1].GetNumAtoms())


@cache
def _chains(kind: str, template: str, length: int) -> list[Word]:
    """The chains of one length that a template names, one for each locant."""
    names = dict.fromkeys(template.format(STEMS[length - 1], n) for n in range(1, min(length, _LAST_LOCANT) + 1))
    readings = ((name, chain(kind, squash(name))) for name in names)
    return [found[1]._replace(name=name) for name, found in readings if found and is_smiles(found[1].smiles)]


@cache
def _skeleton(smiles: str) -> Chem.Mol:
    mol = read_smiles(smiles)
    for atom in mol.GetAtoms():
        atom.SetFormalCharge(0)
    return mol


def _prefixes(mol: Chem.Mol, match: tuple[int, ...], parent: Word) -> Prefixes | None:
    """What hangs on a match of a parent, or None if any of it has no locant or no name."""
    charge = sum(mol.GetAtomWithIdx(index).GetFormalCharge() for index in match)
    if charge != parent.smiles.count("+") - parent.smiles.count("-"):
        return None
    locants = dict(zip(match, parent.locants.split(), strict=False))
    prefixes: Prefixes = defaultdict(list)
    inside = 0
    for index in match:
        for bond in mol.GetAtomWithIdx(index).GetBonds():
            if bond.GetOtherAtomIdx(index) in match:
                inside += 1
                continue
            if locants.get(index, "-") == "-" or bond.IsInRing():
                return None
            if not (names := composed("substituents", _branch(mol, bond, index))):
                return None
            prefixes[names[0]].append(locants[index].split("/")[0])
    is_filled = not parent.sites.endswith("!") or sum(map(len, prefixes.values())) == len(parent.sites.split())
    return prefixes if is_filled and inside == 2 * _skeleton(parent.smiles).GetNumBonds() else None


def _branch(mol: Chem.Mol, bond: Chem.Bond, start: int) -> str:
    """The SMILES of what lies beyond a bond, with "*" in place of the atom `start`."""
    cut = Chem.FragmentOnBonds(mol, [bond.GetIdx()], dummyLabels=[(0, 0)])
    atoms = next(piece for piece in Chem.GetMolFrags(cut) if bond.GetOtherAtomIdx(start) in piece)
    return str(Chem.MolFragmentToSmiles(cut, atoms))


def _numbering(prefixes: Prefixes) -> tuple[int, list[str], list[str]]:
    """The most substituents, so that each is simple; then the lowest locants, first to the first in the alphabet."""
    locants = [locant.zfill(2) for name in sorted(prefixes, key=_initials) for locant in prefixes[name]]
    return -len(locants), sorted(locants), locants


def _initials(name: str) -> str:
    return re.sub("[^a-z]", "", name)


def _worded(prefixes: Prefixes, parent: Word) -> str:
    needs_locants = len({locant.rstrip("'") for locant in parent.locants.split()} - {"-"}) > 1
    text = ""
    for name in sorted(prefixes, key=_initials):
        locants = sorted(prefixes[name], key=lambda locant: locant.zfill(2))
        is_plain = name in words("substituents") or re.fullmatch(f"{STEM}(?:yl|oxy)", name)
        if is_plain and (needs_locants or "*" in parent.smiles or not name.endswith(("decyl", "oxy"))):
            prefix = TIMES.get(len(locants), "") + name
        else:
            prefix = f"{_TIMES_OF_COMPOUND_PREFIXES.get(len(locants), '')}({name})"
        text += f"-{','.join(locants)}-{prefix}" if needs_locants else prefix
    name = parent.name.rpartition(" ")[2] if parent.name.endswith(("ate", "ite")) else parent.name
    is_two_words = parent.locants.startswith("O") and name.endswith(("ate", "ite", "ol"))
    joint = "-" if name[0].isdigit() else " " * is_two_words
    return (text + joint + name).lstrip("- ")
