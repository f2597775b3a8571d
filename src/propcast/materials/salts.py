"""One set of ions for a salt that can be drawn as several: acid plus base, or a metal with or without its halides."""

import math
import re
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache

from rdkit import Chem

from propcast.materials.forms import set_atom
from propcast.materials.sites import HALOGENS, MOBILE, Skeleton
from propcast.materials.structure import CACHED, Species, parse_smiles, read_smiles, species

NON_METALS = frozenset({"H", "B", "C", "Si", "P", "As", *MOBILE, "Te", *HALOGENS, "He", "Ne", "Ar", "Kr", "Xe"})
WATER = "O"
_ZWITTERION_BASICITY = 4.5  # so that a betaine and any oxoacid are a salt
NEVER_COMPLEXED = frozenset({"Li", "Na", "K", "Rb", "Cs", "Mg", "Ca", "Sr", "Ba"})
# Each free ligand, and how it is written when bound
_LIGANDS = {"[F-]": "F", "[Cl-]": "Cl", "[Br-]": "Br", "[I-]": "I", "N#C[S-]": "N=C=S", "[C-]#N": "C#N"}
_BOUND = {"F": "[F-]", "Cl": "[Cl-]", "Br": "[Br-]", "I": "[I-]", "CNS": "N#C[S-]", "CN": "[C-]#N"}
_FLUORIDE_ADDUCTS = {"FB(F)F": "F[B-](F)(F)F", "FP(F)(F)(F)F": "F[P-](F)(F)(F)(F)F"}


def usual_ions(drawn: list[Species]) -> Counter[Species]:
    """The ions and molecules of one compound, in lowest whole numbers.

    >>> [ion.smiles for ion in usual_ions([species("CCN"), species("CC(=O)O")])]
    ['CC(=O)[O-]', 'CC[NH3+]']
    """
    if any(not (part.elements <= NON_METALS) for part in drawn):
        drawn = bind_ligands(_lowest(Counter(ion for part in drawn for ion in free_ligands(part))).elements())
    if any(part.charge == 0 for part in drawn) and len(set(drawn)) > 1:
        drawn = _transfer_protons(_add_fluoride(drawn))
    return _lowest(Counter(drawn))


def _lowest(counts: Counter[Species]) -> Counter[Species]:
    divisor = math.gcd(*counts.values())
    return counts if divisor == 1 else Counter({part: count // divisor for part, count in counts.items()})


def _add_fluoride(parts: list[Species]) -> list[Species]:
    """BF3 or PF5 beside a fluoride ion is BF4− or PF6−."""
    parts, fluoride = list(parts), species("[F-]")
    for part in [part for part in parts if part.smiles in _FLUORIDE_ADDUCTS]:
        if fluoride in parts:
            parts[parts.index(part)] = species(_FLUORIDE_ADDUCTS[part.smiles])
            parts.remove(fluoride)
    return parts


@lru_cache(maxsize=CACHED)
def free_ligands(part: Species) -> tuple[Species, ...]:
    """A metal halide, cyanide or thiocyanate as bare metal ions and free ligands. Anything else stays whole."""
    metals = part.elements - NON_METALS
    if len(metals) != 1 or "H" in part.elements:
        return (part,)
    (metal,) = metals
    mol = read_smiles(part.smiles)
    rest = Chem.DeleteSubstructs(mol, Chem.MolFromSmarts(f"[{metal}]"))
    pieces = ["".join(sorted(rest.GetAtomWithIdx(i).GetSymbol() for i in piece)) for piece in Chem.GetMolFrags(rest)]
    count = mol.GetNumAtoms() - rest.GetNumAtoms()
    oxidation, remainder = divmod(part.charge + len(pieces), count)
    if not pieces or remainder or oxidation < 1 or not set(pieces) <= set(_BOUND):
        return (part,)
    return (species(f"[{metal}+{oxidation}]"),) * count + tuple(species(_BOUND[piece]) for piece in pieces)


def is_bare_metal(part: Species) -> bool:
    return bool(re.fullmatch(r"\[[A-Z][a-z]?\+\d?]", part.smiles)) and not part.elements <= NON_METALS


def bind_ligands(ions: Iterable[Species]) -> list[Species]:
    """Beside another cation, a metal and its ligands are one complex anion, such as FeCl4− or Al2Cl7−."""
    parts = sorted(ions)
    metals = [p for p in parts if is_bare_metal(p) and not p.elements <= NEVER_COMPLEXED]
    ligands = [p for p in parts if p.smiles in _LIGANDS]
    if len(set(metals)) != 1 or sum(p.charge for p in metals + ligands) >= 0:
        return parts
    bound = [_LIGANDS[ligand.smiles] for ligand in ligands]
    bridges, ends = bound[: len(metals) - 1], bound[len(metals) - 1 :]
    smiles = ""
    for place, metal in enumerate(metals):
        own, bridge = ends[place :: len(metals)], bridges[place : place + 1]
        charge = metal.charge - len(own) - len(bridge) - (place > 0)
        smiles += f"[{min(metal.elements)}{charge:+d}]" + "".join(f"({end})" for end in own)
        smiles += "".join(f"[{halogen}+]" for halogen in bridge)
    if parse_smiles(smiles) is None:
        return parts
    return [p for p in parts if p not in metals + ligands] + [species(smiles)]


def _transfer_protons(parts: list[Species]) -> list[Species]:
    """Acid plus base is a salt where the base is the stronger. InChI writes every protic ionic liquid that way."""
    is_salt_already = any(part.charge for part in parts)
    parts = sorted(parts)
    while True:
        transfers = [
            (strongest_base(b)[0] - strongest_acid(a)[0], i, j)
            for i, a in enumerate(parts)
            for j, b in enumerate(parts)
            if _may_pass_proton(a, b, is_salt_already)
        ]
        gain, acid, base = max(transfers, default=(0.0, 0, 0))
        if gain <= 0:
            return parts
        parts[acid] = with_protons(parts[acid], strongest_acid(parts[acid])[1], -1)
        parts[base] = with_protons(parts[base], strongest_base(parts[base])[1], +1)


def _may_pass_proton(acid: Species, base: Species, is_salt_already: bool) -> bool:
    if is_salt_already:  # only to undo InChI's sulfate plus sulfuric acid for two hydrogen sulfates
        return acid.charge == 0 and base.charge < -1
    return acid != base and acid.charge <= 0 <= base.charge and 0 in (acid.charge, base.charge)


@lru_cache(maxsize=CACHED)
def strongest_acid(part: Species) -> tuple[float, int]:
    """The lowest pKa in a molecule, and its atom."""
    skeleton = Skeleton(read_smiles(part.isomeric_smiles))
    sites = [
        (skeleton.acidity(i), i)
        for i, element in enumerate(skeleton.element)
        if skeleton.hydrogens[i] and not skeleton.charges[i] and element in MOBILE + HALOGENS
    ]
    return min(sites, default=(math.inf, 0))


@lru_cache(maxsize=CACHED)
def strongest_base(part: Species) -> tuple[float, int]:
    """The highest pKa among a molecule's conjugate acids, and its atom."""
    skeleton = Skeleton(read_smiles(part.isomeric_smiles))
    sites = []
    for i, element in enumerate(skeleton.element):
        if element == "N" and not skeleton.charges[i]:
            sites.append((skeleton.basicity(i, skeleton.hydrogens[i] + 1), i))
        elif element in MOBILE and skeleton.charges[i] < 0 and not any(skeleton.charges[j] for j in skeleton.near[i]):
            sites.append((max(skeleton.acidity(i), _ZWITTERION_BASICITY), i))
    return max(sites, default=(-math.inf, 0))


def with_protons(part: Species, index: int, change: int) -> Species:
    mol = read_smiles(part.isomeric_smiles)
    Chem.Kekulize(mol, clearAromaticFlags=True)
    atom = mol.GetAtomWithIdx(index)
    set_atom(atom, atom.GetFormalCharge() + change, atom.GetTotalNumHs() + change)
    return species(Chem.MolToSmiles(mol))
