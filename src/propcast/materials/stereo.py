"""Which stereoisomer a drawing is. Diastereomers and cis/trans isomers differ; mirror images and racemates do not.

A drawing without stereo marks means the usual isomer, and so the usual isomer is written without them. A structure
that has no usual isomer is, without marks, the mixture of its isomers.
"""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import combinations, product

from rdkit import Chem
from rdkit.Chem import rdCIPLabeler, rdMolDescriptors

from propcast.materials.forms import usual_smiles
from propcast.materials.sites import pattern

# The natural or commercial diastereomers. Each also stands for its salts, esters and ethers.
USUAL = {
    "erythritol": "OC[C@@H](O)[C@@H](O)CO",
    "xylitol": "OC[C@@H](O)[C@H](O)[C@@H](O)CO",
    "sorbitol": "OC[C@@H](O)[C@@H](O)[C@H](O)[C@@H](O)CO",
    "glucamine": "NC[C@H](O)[C@@H](O)[C@H](O)[C@H](O)CO",
    "isosorbide": "O[C@@H]1CO[C@@H]2[C@@H](O)CO[C@H]12",
    "myo-inositol": "O[C@H]1[C@H](O)[C@@H](O)[C@H](O)[C@@H](O)[C@H]1O",
    "xylose": "OC1OC[C@@H](O)[C@H](O)[C@H]1O",
    "glucose": "OC[C@H]1OC(O)[C@H](O)[C@@H](O)[C@@H]1O",
    "fructose": "OCC1(O)OC[C@@H](O)[C@@H](O)[C@@H]1O",
    "sucrose": "OC[C@H]1O[C@@](CO)(O[C@H]2O[C@H](CO)[C@@H](O)[C@H](O)[C@H]2O)[C@@H](O)[C@@H]1O",
    "maltose": "OC[C@H]1O[C@H](O[C@H]2[C@H](O)[C@@H](O)C(O)O[C@@H]2CO)[C@H](O)[C@@H](O)[C@@H]1O",
    "trehalose": "OC[C@H]1O[C@H](O[C@H]2O[C@H](CO)[C@@H](O)[C@H](O)[C@H]2O)[C@H](O)[C@@H](O)[C@@H]1O",
    "tartaric acid": "O=C(O)[C@H](O)[C@@H](O)C(=O)O",
    "gluconic acid": "O=C(O)[C@H](O)[C@@H](O)[C@H](O)[C@H](O)CO",
    "ascorbic acid": "O=C1O[C@H]([C@@H](O)CO)C(O)=C1O",
    "quinic acid": "O=C(O)[C@]1(O)C[C@@H](O)[C@@H](O)[C@H](O)C1",
    "threonine": "C[C@@H](O)[C@H](N)C(=O)O",
    "isoleucine": "CC[C@H](C)[C@H](N)C(=O)O",
    "4-hydroxyproline": "O=C(O)[C@@H]1C[C@@H](O)CN1",
    "cystine": "N[C@@H](CSSC[C@H](N)C(=O)O)C(=O)O",
    "menthol": "CC(C)[C@@H]1CC[C@@H](C)C[C@H]1O",
    "borneol": "CC1(C)[C@@H]2CC[C@@]1(C)[C@@H](O)C2",
    "fenchol": "CC1(C)[C@@H]2CC[C@@](C)(C2)[C@@H]1O",
    "3-carene": "CC1=CC[C@@H]2[C@H](C1)C2(C)C",
    "ephedrine": "N[C@@H](C)[C@H](O)c1ccccc1",
    "tropine": "N1[C@@H]2CC[C@H]1C[C@@H](O)C2",
    "matrine": "O=C1CCC[C@@H]2[C@H]3CCCN4CCC[C@@H](CN12)[C@@H]34",
    "cholic acid": "C[C@H](CCC(=O)O)[C@H]1CC[C@H]2[C@@H]3[C@H](O)C[C@@H]4C[C@H](O)CC[C@]4(C)[C@H]3C[C@H](O)[C@]12C",
    "deoxycholic acid": "C[C@H](CCC(=O)O)[C@H]1CC[C@H]2[C@@H]3CC[C@@H]4C[C@H](O)CC[C@]4(C)[C@H]3C[C@H](O)[C@]12C",
}
# Double bonds are usually trans, except in rings, in maleic acid and in the fatty chains of 14 carbons or more.
_USUALLY_CIS = "[$([C;R]=;@C),$([CH](C(=O)[O,N])=[CH]C(=O)[O,N])]"
_IN_A_CHAIN, _SHORTEST_FAT = "[$([CH]([CH2])=[CH][CH2])]", 14
# What inverts in the liquid: atoms other than carbon, a sugar's anomeric carbon, and the carbons of an enol or enamine
_INVERTING = "[!#6,$([CX4]([OH])[O;R]),$([CX3][OH,O-,NH,NH2])]"
_NO_CENTRE, _NO_GEOMETRY = Chem.ChiralType.CHI_UNSPECIFIED, Chem.BondStereo.STEREONONE
_TURNS = (Chem.ChiralType.CHI_TETRAHEDRAL_CW, Chem.ChiralType.CHI_TETRAHEDRAL_CCW)
_MOST_ENUMERATED = 6
_TRANS = (Chem.BondStereo.STEREOE, Chem.BondStereo.STEREOTRANS)


def isomer_smiles(drawing: Chem.Mol) -> str:
    """The SMILES that a stereoisomer shares with its mirror image, or "" if it is the usual one.

    >>> [isomer_smiles(Chem.MolFromSmiles(s)) for s in ("C[C@H](O)C(=O)O", "OC(=O)/C=C/C(=O)O")]
    ['', 'O=C(O)/C=C/C(=O)O']
    """
    mol = Chem.MolFromSmiles(usual_smiles(drawing))
    inverting = _atoms(mol, _INVERTING)
    centres = {atom.GetIdx() for atom in mol.GetAtoms() if atom.GetChiralTag() != _NO_CENTRE} - inverting
    if _has_usual_centres(mol, centres):
        centres = set()
    for atom in mol.GetAtoms():
        if atom.GetIdx() not in centres:
            atom.SetChiralTag(_NO_CENTRE)
    marked = [bond for bond in mol.GetBonds() if bond.GetStereo() != _NO_GEOMETRY]
    fixed = [bond for bond in marked if inverting.isdisjoint((bond.GetBeginAtomIdx(), bond.GetEndAtomIdx()))]
    kept = [] if all(map(_has_usual_geometry, fixed)) else [bond.GetIdx() for bond in fixed]
    if not centres and not kept:
        return ""
    for bond in mol.GetBonds():
        bond.SetBondDir(Chem.BondDir.NONE)
        if bond.GetIdx() not in kept:
            bond.SetStereo(_NO_GEOMETRY)
    Chem.SetDoubleBondNeighborDirections(mol)
    return min(usual_smiles(Chem.MolFromSmiles(Chem.MolToSmiles(image))) for image in (mol, mirrored(mol)))


def mirrored(mol: Chem.Mol) -> Chem.Mol:
    image = Chem.Mol(mol)
    for atom in image.GetAtoms():
        atom.InvertChirality()
    return image


def every_isomer(mol: Chem.Mol) -> Iterator[Chem.Mol]:
    """The molecule with each setting of its centres and double bonds; nothing if it has too many."""
    elements = list(Chem.FindPotentialStereo(mol))
    if len(elements) > _MOST_ENUMERATED:
        return
    for settings in product((0, 1), repeat=len(elements)):
        isomer = Chem.Mol(mol)
        Chem.RemoveStereochemistry(isomer)
        for element, setting in zip(elements, settings, strict=True):
            if element.type == Chem.StereoType.Atom_Tetrahedral:
                isomer.GetAtomWithIdx(element.centeredOn).SetChiralTag(_TURNS[setting])
            elif element.type == Chem.StereoType.Bond_Double:
                bond = isomer.GetBondWithIdx(element.centeredOn)
                bond.SetStereoAtoms(element.controllingAtoms[0], element.controllingAtoms[2])
                bond.SetStereo((Chem.BondStereo.STEREOCIS, Chem.BondStereo.STEREOTRANS)[setting])
        Chem.SetDoubleBondNeighborDirections(isomer)
        yield isomer


def handedness(centre: Chem.Atom, neighbours: Sequence[int]) -> int:
    """+1 or -1, as a centre's neighbours wind when taken in this order; 0 if it is not marked."""
    stored = [bond.GetOtherAtomIdx(centre.GetIdx()) for bond in centre.GetBonds()]
    swaps = sum(a > b for a, b in combinations(map(stored.index, neighbours), 2))
    return dict(zip(_TURNS, (1, -1), strict=True)).get(centre.GetChiralTag(), 0) * (-1 if swaps % 2 else 1)


def cip_labels(mol: Chem.Mol) -> dict[int, str]:
    """R or S of each marked centre, and E or Z of each marked double bond under the first of its atoms."""
    mol = Chem.Mol(mol)
    rdCIPLabeler.AssignCIPLabels(mol)
    places = [(atom.GetIdx(), atom) for atom in mol.GetAtoms()]
    places += [(min(bond.GetBeginAtomIdx(), bond.GetEndAtomIdx()), bond) for bond in mol.GetBonds()]
    return {index: part.GetProp("_CIPCode").upper() for index, part in places if part.HasProp("_CIPCode")}


def _atoms(mol: Chem.Mol, smarts: str) -> set[int]:
    return {index for (index,) in mol.GetSubstructMatches(pattern(smarts))}


def _has_usual_geometry(bond: Chem.Bond) -> bool:
    mol, atom = bond.GetOwningMol(), bond.GetBeginAtomIdx()
    is_fat = len(_atoms(mol, "[#6]")) >= _SHORTEST_FAT and atom in _atoms(mol, _IN_A_CHAIN)
    return (bond.GetStereo() in _TRANS) != (is_fat or atom in _atoms(mol, _USUALLY_CIS))


def _has_usual_centres(mol: Chem.Mol, centres: set[int]) -> bool:
    """Whether the centres tell no more than which mirror image was drawn, or that it is the usual diastereomer."""
    bridgeheads: list[int] = []
    rdMolDescriptors.CalcNumBridgeheadAtoms(mol, bridgeheads)
    if len(centres) < 2 or (len(centres) == 2 and centres <= set(bridgeheads)):  # as in camphor, one fixes the other
        return True
    return any(
        _agrees(usual, mol, match, centres)
        for usual in _usual_isomers()
        for match in mol.GetSubstructMatches(usual, uniquify=False)
    )


def _agrees(usual: Chem.Mol, mol: Chem.Mol, match: tuple[int, ...], centres: set[int]) -> bool:
    """Whether a match covers all the centres, with the same hand at each or the opposite hand at each."""
    pairs = [(atom, mol.GetAtomWithIdx(match[atom.GetIdx()])) for atom in usual.GetAtoms()]
    if not centres <= set(match) or any(a.GetAtomicNum() == 6 and a.GetDegree() != b.GetDegree() for a, b in pairs):
        return False
    hands = set()
    for atom, twin in pairs:
        if twin.GetIdx() in centres:
            around = [neighbour.GetIdx() for neighbour in atom.GetNeighbors()]
            hands.add(handedness(atom, around) * handedness(twin, [match[i] for i in around]))
    return hands in ({1}, {-1})


@cache
def _usual_isomers() -> list[Chem.Mol]:
    """Patterns that any tautomer or ion of each matches."""
    any_bonds = Chem.AdjustQueryParameters.NoAdjustments()
    any_bonds.makeBondsGeneric = True
    return [Chem.AdjustQueryProperties(Chem.MolFromSmiles(smiles), any_bonds) for smiles in USUAL.values()]
