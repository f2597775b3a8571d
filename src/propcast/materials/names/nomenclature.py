"""Substitutive names: prefixes with locants and multipliers on a parent, as in 1-(2-hydroxyethyl)-3-methylimidazolium.

Every letter must be accounted for, and a prefix with no locant is placed only where custom leaves no doubt.
Otherwise the name is not read at all.
"""

import re
from collections.abc import Iterator
from functools import cache, lru_cache

from rdkit import Chem, rdBase

from propcast import limits
from propcast.errors import MaterialError
from propcast.materials.forms import set_atom
from propcast.materials.names.chains import MULTIPLIERS, STEM, STEMS, any_of, chain
from propcast.materials.names.spelling import closing, squash, unwrap
from propcast.materials.names.vocabulary import Word, known, words
from propcast.materials.sites import pattern
from propcast.materials.structure import CACHED, parse_smiles, read_smiles

_LONGEST_NAME = 250
_SHORTEST_PARENT = 3
_LOCANT = r"(?:\d{1,2}|[NOPMS])'*"
_MULTIPLIER = any_of(MULTIPLIERS)
_ALKYL = rf"(?:(?:cyclo)?{STEM}(?:an\d|\d?[ey]n\d?)?yl)"
_PERFLUOROALKYL = (
    rf"(?:trifluorometh|pentafluoroeth|heptafluoroprop|nonafluorobut|perfluoro{STEM})(?:yl|ane?(?=sulfonyl))"
)
# A group that custom joins to the alkyl after it, without brackets: "hydroxyethyl", "methoxyethoxymethyl"
_END_GROUP = rf"(?:hydroxyl?|cyano|amino|carboxyl?|sulfo|mercapto|fluoro|chloro|bromo|iodo|phenoxy|{STEM}(?:yl)?oxy)"

Prefix = tuple[str, str]  # a locant or "", and a substituent's SMILES with "*" for its bond


class _UnreadableError(Exception):
    pass


@lru_cache(maxsize=CACHED)
def systematic(kind: str, key: str) -> str | None:
    """The SMILES for a squashed name of one of the vocabulary's kinds, or None.

    >>> systematic("cations", "1butyl3methylimidazolium")
    'CCCCn1cc[n+](C)c1'
    """
    built = numbered(key, kind)
    return str(Chem.MolToSmiles(built[0])) if built else None


def numbered(key: str, kind: str = "compounds") -> tuple[Chem.Mol, dict[str, int]] | None:
    """The structure for a squashed name, with the atom that each of its parent's locants stands for."""
    if len(key) > _LONGEST_NAME:
        return None
    for text, parent in _parents(kind, key):
        try:
            return _substitute(parent, _prefixes(text, parent)), _atoms(parent)
        except _UnreadableError:
            continue
    return None


def joined(frame: str, groups: str) -> str | None:
    """The SMILES of a frame with each "*" replaced by one of the groups that a text lists, or None."""
    try:
        smiles = [found for word in groups.split() for _, found in _prefixes(squash(word), Word("", "*"))]
    except _UnreadableError:
        return None
    if len(smiles) != frame.count("*"):
        return None
    for label, group in enumerate(smiles, 1):
        frame = re.sub(r"\*(?!:)", f"[*:{label}]", frame, count=1) + "." + group.replace("*", f"[*:{label}]")
    return str(Chem.MolToSmiles(Chem.molzip(read_smiles(frame))))


def _atoms(parent: Word) -> dict[str, int]:
    return {locant: i for i, names in enumerate(parent.locants.split()) for locant in names.split("/")}


def _parents(kind: str, key: str) -> Iterator[tuple[str, Word]]:
    """Each way to read the end of a name as a parent, with the text before it."""
    vocabulary = words(kind)
    for start in range(len(key) - _SHORTEST_PARENT + 1):
        parents = [word for word in vocabulary.get(key[start:].lower(), []) if word.locants]
        # Phosphate's two parents differ in their number of substituents, but "triazolium" is ambiguous.
        if len(parents) == 1 or all(word.sites.endswith("!") for word in parents):
            yield from ((key[:start], word) for word in parents)
    if found := chain(kind, key):
        yield found


def _substituent(text: str) -> str:
    text = re.sub(r"^\((\w+ane)\)(?=sulfonyl$)", r"\1", unwrap(text))  # (trifluoromethane)sulfonyl
    if telomer := re.fullmatch(rf"1h,1h,2h,2hperfluoro({any_of(STEMS[2:])})yl", text):
        return "*CC" + "C(F)(F)" * (STEMS.index(telomer[1]) - 1) + "F"
    named = known("substituents", text)
    smiles = named[0].smiles if named else systematic("substituents", text)
    if not smiles:
        raise _UnreadableError
    return smiles


@cache
def _named_substituent() -> str:
    return any_of(key for key in words("substituents") if known("substituents", key))


@cache
def _prefix() -> re.Pattern[str]:
    word = (
        rf"{_PERFLUOROALKYL}(?:sulfonyl)?|{STEM}ane?sulfonyl|(?:di)?{_ALKYL}amino|{_ALKYL}(?:thio|sulfanyl|sulfonyl)"
        rf"|{STEM}oxycarbonyl"
        rf"|(?P<joined>{_END_GROUP}+)?(?:{_ALKYL}(?:oxy)?|{STEM}oxy|{STEM}anoyl)|{_named_substituent()}"
    )
    return re.compile(
        rf"(?P<locants>{_LOCANT}(?:,{_LOCANT})*)?(?P<times>{_MULTIPLIER}|per)??N?(?:(?P<bracket>\()|(?P<word>{word}))"
    )


@cache
def _numbered_alkyl() -> re.Pattern[str]:
    inner = rf"{_END_GROUP}|{_ALKYL}|{_named_substituent()}|\((?:[^()]|\([^()]*\))*\)"
    return re.compile(rf"(?<![\d,])\d+(?:,\d+)*{_MULTIPLIER}??(?:{inner})?(?:{_ALKYL}|benzyl|phenyl)")


def _prefixes(text: str, parent: Word) -> list[Prefix]:
    """The substituents that the text before a parent lists."""
    # A parent of one atom has no numbers, so those of "2-hydroxyethylammonium" belong to the substituent.
    has_numbers = "2" in parent.locants
    found: list[Prefix] = []
    position = 0
    while position < len(text):
        inner = None if has_numbers or not text[position].isdigit() else _numbered_alkyl().match(text, position)
        if inner and not re.match(r"1(,1)*\D", inner[0]):
            found.append(("", _substituent(inner[0])))
            position = inner.end()
            continue
        match = _prefix().match(text, position)
        if not match:
            raise _UnreadableError
        position = closing(text, match.end() - 1) + 1 if match["bracket"] else match.end()
        if not position or _is_doubtful(match):
            raise _UnreadableError
        _check_owner_of_locant(match, parent)
        name = match["word"] or unwrap(text[match.end() - 1 : position])
        if not (match["locants"] or match["times"]) and _is_multiple(name):  # PubChem's "butyl(trimethyl)azanium"
            found += _prefixes(name, parent)
            continue
        smiles = _substituent(name)
        if match["times"] == "per":
            found.append(("per", smiles))
            continue
        times = MULTIPLIERS.get(match["times"], 1)
        locants = match["locants"].split(",") if match["locants"] else [""] * times
        if locants == ["N"]:
            locants *= times
        if len(locants) != times:
            raise _UnreadableError
        found += [(locant, smiles) for locant in locants]
    return found


def _check_owner_of_locant(match: re.Match[str], parent: Word) -> None:
    """In "2-hydroxyethylpyridinium" the 2 may count along the ethyl chain or round the ring."""
    locant = match["locants"] or ""
    is_carbon_of_cation = "+" in parent.smiles and "*" not in parent.smiles and locant not in parent.sites.split()
    if match["joined"] and locant in ("2", "3", "4") and is_carbon_of_cation:
        stem = STEMS[int(locant) - 1]
        if match["word"].removeprefix(match["joined"]) == f"{stem}yl":
            raise MaterialError(
                f"'{locant}-{match['word']}' can be a group on nitrogen or on carbon {locant}. "
                f"Add brackets and its place, as in '1-({locant}-{match['word']})'."
            )


def _is_multiple(name: str) -> bool:
    if not name.startswith(("di", "tri")) or re.fullmatch(_ALKYL, name):
        return False
    return bool(re.fullmatch(rf"(?:di|tri)(?:{_ALKYL}|phenyl|benzyl)", name))


def _is_doubtful(match: re.Match[str]) -> bool:
    """Whether brackets are needed to tell the meaning: dichloroethyl, hydroxypropyl, dimethylaminoethyl."""
    word = match["word"] or ""
    if match["joined"] and match["times"] and not word.endswith(("oxyethyl", "oxymethyl")):
        return True
    if re.match(r"(?:fluoro|chloro|bromo|iodo).*oxy$", word):
        return True
    return word.endswith("ylamino") and bool(re.match(_ALKYL, match.string[match.end() :]))


def _substitute(parent: Word, prefixes: list[Prefix]) -> Chem.Mol:
    skeleton = parse_smiles(parent.smiles)
    if skeleton is None:
        raise _UnreadableError
    mol = Chem.RWMol(skeleton)
    Chem.Kekulize(mol, clearAromaticFlags=True)
    for atom in mol.GetAtoms():
        set_atom(atom, atom.GetFormalCharge(), atom.GetTotalNumHs())
    stubs = [_attach(mol, index, smiles) for index, smiles in _places(mol, parent, prefixes)]
    for stub in reversed(stubs):
        mol.RemoveAtom(stub)
    with rdBase.BlockLogs():
        failed = Chem.SanitizeMol(mol, catchErrors=True)
    if failed or mol.GetNumAtoms() > limits.NAME_CHARACTERS:
        raise _UnreadableError
    return mol.GetMol()


def _places(mol: Chem.Mol, parent: Word, prefixes: list[Prefix]) -> list[tuple[int, str]]:
    """The atom of the parent that each substituent goes on."""
    atoms = _atoms(parent)
    carbons = [mol.GetAtomWithIdx(i) for i in sorted({i for locant, i in atoms.items() if locant.isdigit()})]
    hydrogens = [atom.GetIdx() for atom in carbons if atom.GetSymbol() == "C" for _ in range(atom.GetTotalNumHs())]
    if prefixes and len(set(prefixes)) == 1 and prefixes[0][1] in ("*F", "*Cl"):
        locant, smiles = prefixes[0]
        if locant == "per" or (not locant and len(prefixes) == len(hydrogens)):
            return [(index, smiles) for index in hydrogens]
    places = [(atoms[locant], smiles) for locant, smiles in prefixes if locant in atoms]
    free = [atoms[site] for site in parent.sites.strip("~!").split()]
    for index, _ in places:
        if index in free:
            free.remove(index)
    for locant, smiles in prefixes:
        if locant not in atoms:
            if not free or not _may_go_unnumbered(locant, smiles, mol.GetAtomWithIdx(free[0]), parent):
                raise _UnreadableError
            places.append((free.pop(0), smiles))
    if free and parent.sites.endswith("!"):
        raise _UnreadableError
    return places


def _may_go_unnumbered(locant: str, smiles: str, site: Chem.Atom, parent: Word) -> bool:
    if locant.rstrip("'") not in ("", "N", site.GetSymbol()):
        return False
    substituent = read_smiles(smiles)  # RDKit's atoms must not outlive their molecule
    root = _root(substituent)[1]
    is_alkyl = root.GetSymbol() == "C" and root.GetTotalDegree() == 4
    if parent.sites.startswith("~"):
        # Hydroxypropyl is as often 2- as 3-.
        return not is_alkyl and (smiles, parent.sites) != ("*O", "~3")
    if is_alkyl and not root.IsInRing() and site.GetSymbol() == "C" and not (site.GetFormalCharge() or site.IsInRing()):
        # "Ethyl acetate" is an ester and "ethylacetamide" has its ethyl on nitrogen: neither lengthens the chain.
        return "*" in parent.smiles or parent.smiles == "C"
    bonds_to_anything = site.GetSymbol() == "C" or site.GetFormalCharge() < 0 or "*" in parent.smiles
    return bool(root.GetSymbol() == "C" or bonds_to_anything)


def _root(substituent: Chem.Mol) -> tuple[Chem.Atom, Chem.Atom]:
    """A substituent's "*" and the atom that it is bonded to."""
    stub = substituent.GetAtomWithIdx(substituent.GetSubstructMatch(pattern("[#0]"))[0])
    return stub, stub.GetNeighbors()[0]


def _attach(mol: Chem.RWMol, index: int, smiles: str) -> int:
    """Bond a substituent in place of hydrogen. Returns the index of its "*", which is still to be removed."""
    substituent, offset, atom = read_smiles(smiles), mol.GetNumAtoms(), mol.GetAtomWithIdx(index)
    stub, root = _root(substituent)
    bond = stub.GetBonds()[0]
    hydrogens = atom.GetNumExplicitHs() - int(bond.GetBondTypeAsDouble())
    if hydrogens < 0:
        raise _UnreadableError
    atom.SetNumExplicitHs(hydrogens)
    mol.InsertMol(substituent)
    mol.AddBond(index, offset + root.GetIdx(), bond.GetBondType())
    return int(offset + stub.GetIdx())
