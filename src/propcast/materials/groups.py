"""Joback-type groups of a structure. Every heavy atom is in exactly one group; charged atoms count as neutral ones."""

from collections import Counter
from functools import cache, lru_cache

from rdkit import Chem
from rdkit.Chem import rdMolDescriptors

from propcast.materials.material import Material
from propcast.materials.sites import pattern
from propcast.materials.structure import CACHED, Species, read_smiles, recently_parsed

# By the number of attached atoms, hydrogen included, and then by the number of hydrogens
_CARBON = {
    4: {3: "-CH3", 2: "-CH2-", 1: ">CH-", 0: ">C<"},
    3: {2: "=CH2", 1: "=CH-", 0: "=C<"},
    2: {1: "≡CH", 0: "≡C-"},
}
_AMINE = {4: "-NH3", 3: "-NH3", 2: "-NH2", 1: ">NH", 0: ">N-"}
_BY_ELEMENT = {element: f"-{element}" for element in ("F", "Cl", "Br", "I", "B", "P", "Al", "Zn", "Cu")}
_BY_ELEMENT |= {"S": "-S-"}
_OXOHALOGEN = "[Cl,Br,I;$(*[O-])]"
# Groups of several atoms. An earlier one takes the atoms that it shares with a later one.
_COMPOSITE = [
    ("-COOH", "O=[C!R][OH]"),
    ("HCOO-", "O=[CH][OH0]"),
    ("-COO-", "O=[C!R][OH0]"),
    ("-CHO", "O=[C;H1,H2]"),
    ("ring >C=O", "O=[#6R]"),
    (">C=O", "O=[CX3]"),
    ("-CN", "N#C"),
    ("-NO2", "O=[N+][O-]"),
    ("-SO2-", "O=[SX4]=O"),
    ("=C=", "[CX2;$(C(=*)=*)]"),
    ("-OH (phenol)", "[OH;$(Oc)]"),
]
_BY_INVARIANT: dict[int, str] = {}


@lru_cache(maxsize=CACHED)
def groups(part: Species) -> dict[str, int]:
    """How often each group occurs in an ion or a molecule. An atom that fits none is listed by its formula, as "Si".

    >>> from propcast.materials.structure import species
    >>> groups(species("CC(O)C(=O)O"))
    {'-COOH': 1, '-CH3': 1, '>CH-': 1, '-OH': 1}
    """
    mol = recently_parsed(part.smiles) or read_smiles(part.smiles)
    counts: Counter[str] = Counter()
    taken: set[int] = set()
    for name, smarts in _possible(part.elements, "=" in part.smiles, "#" in part.smiles):
        for match in mol.GetSubstructMatches(pattern(smarts)):
            if taken.isdisjoint(match):
                taken.update(match)
                counts[name] += 1
    # An invariant holds the element, bonds, hydrogens, charge and ring membership, which is all that `_single` reads.
    for index, invariant in enumerate(rdMolDescriptors.GetConnectivityInvariants(mol)):
        if index not in taken:
            if invariant not in _BY_INVARIANT:
                _BY_INVARIANT[invariant] = _single(mol.GetAtomWithIdx(index))
            counts[_BY_INVARIANT[invariant]] += 1
    del counts[""]
    if "[O-]" in part.smiles:  # RDKit draws perchlorate's three double bonds as separated charges
        oxo = sum(mol.GetAtomWithIdx(i).GetFormalCharge() for (i,) in mol.GetSubstructMatches(pattern(_OXOHALOGEN)))
        counts.update({"=O": oxo, "-O-": -oxo})
    return {group: count for group, count in counts.items() if count}


@cache
def _possible(elements: frozenset[str], double: bool, triple: bool) -> list[tuple[str, str]]:
    """The groups of several atoms whose elements and bonds are present. Matching the others would only cost time."""
    absent = {*"NOS"} - elements | {bond for bond, present in (("=", double), ("#C", triple)) if not present}
    return [(name, smarts) for name, smarts in _COMPOSITE if not any(piece in smarts for piece in absent)]


def _single(atom: Chem.Atom) -> str:
    """The group of an atom that is in no group of several; none for deuterium, which counts as hydrogen."""
    element, hydrogens = atom.GetSymbol(), atom.GetTotalNumHs(True)
    if element == "H":
        return ""
    if element in _BY_ELEMENT:
        return _BY_ELEMENT[element]
    bonds = atom.GetTotalDegree()
    name = None
    if element == "C":
        name = _CARBON.get(bonds - min(0, atom.GetFormalCharge()), {}).get(hydrogens)
    elif element == "N":
        name = _AMINE[hydrogens] if bonds - atom.GetFormalCharge() == 3 else "-N="
    elif element == "O" and hydrogens < 2:
        name = "-OH" if hydrogens else "-O-" if bonds - atom.GetFormalCharge() == 2 else "=O"
    if name is None:
        return {"O": "H2O", "C": f"CH{hydrogens}"}.get(element, element)
    if atom.IsInRing():
        return "ring >NH" if name == "-NH2" else f"ring {name}"
    return name


def substructure_counts(material: Material) -> dict[str, float]:
    """Group counts per mole of any material, those of cations and anions apart. Groups that are absent are left out.

    >>> from propcast.materials.resolver import resolve
    >>> substructure_counts(resolve("ethylammonium nitrate"))
    {'cation -CH3': 1.0, 'cation -CH2-': 1.0, 'cation -NH3': 1.0, 'anion -NO2': 1.0, 'anion -O-': 1.0}
    """
    counts: dict[str, float] = {}
    for part, moles in material.species:
        role = "cation " if part.charge > 0 else "anion " if part.charge < 0 else ""
        for group, count in groups(part).items():
            counts[role + group] = counts.get(role + group, 0.0) + moles * count
    return counts
