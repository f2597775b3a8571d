"""Conventions of drawing that differ by more than a resonance form or a hydrogen on N, O or S."""

from typing import NamedTuple

from rdkit import Chem

from propcast.materials.forms import set_atom
from propcast.materials.sites import pattern


class Rule(NamedTuple):
    """A pattern, and the changes to its atoms, which are numbered in the order they are written."""

    smarts: str
    bonds: dict[tuple[int, int], int]  # the new order; 0 breaks the bond
    hydrogens: tuple[int, ...] = ()  # added to the first atoms
    charges: tuple[int, ...] = ()


_SUGAR_CARBON = "$([CH1]),$([CH0][CH2][OH])"
_RULES = (
    # Sulfoxides, sulfones and phosphates drawn with separated charges
    Rule("[#15,#16,#34;+1,+2]-[O-,S-;X1]", {(0, 1): 2}, charges=(-1, 1)),
    # Phosphorous acids are H-phosphonates
    Rule("[PX3;v3;+0]-[OH]", {(0, 1): 2}, hydrogens=(1, -1)),
    # The enol of a 1,3-dicarbonyl compound
    Rule("[OH]-[CX3;!R;$(C(O)(=C)[CX4,c])]=[CH1]-C=O", {(0, 1): 2, (1, 2): 1}, hydrogens=(-1, 0, 1)),
    # A sugar's five-membered ring opens, and any sugar that can then closes to a pyranose
    Rule("[OH]-[CX4;r5;$(CC[OH])]-@[O;r5]", {(0, 1): 2, (1, 2): 0}, hydrogens=(-1, 0, 1)),
    Rule(
        f"O=[C;{_SUGAR_CARBON};$(CC[OH]);!$(C(=O)[!#6])]-!@[CH1;$(C[O,N])]-!@[CH1;$(CO)]-!@[CH1;$(CO)]-!@[CX4]-[OH]",
        {(0, 1): 1, (1, 6): 1},
        hydrogens=(1, 0, 0, 0, 0, 0, -1),
    ),
)


def conventional(mol: Chem.Mol) -> Chem.Mol:
    """The molecule with double bonds to S and P, diketones as ketones and sugars as six-membered rings.

    >>> Chem.MolToSmiles(conventional(Chem.MolFromSmiles("OCC(O)C(O)C(O)C(O)C=O")))
    'OCC1OC(O)C(O)C(O)C1O'
    """
    if not mol.HasSubstructMatch(pattern("[OH,O-,S-]")):  # every rule needs one
        return mol
    changed = redrawn(mol, _RULES)
    if changed is not mol:
        Chem.SanitizeMol(changed)
    return changed


def redrawn(mol: Chem.Mol, rules: tuple[Rule, ...]) -> Chem.Mol:
    """The molecule after each rule in turn has been applied wherever it fits."""
    for rule in rules:
        while match := mol.GetSubstructMatch(pattern(rule.smarts)):
            mol = _apply(rule, mol, match)
    return mol


def _apply(rule: Rule, original: Chem.Mol, match: tuple[int, ...]) -> Chem.Mol:
    mol = Chem.RWMol(original)
    for index, change in zip(match, rule.hydrogens, strict=False):
        atom = mol.GetAtomWithIdx(index)
        set_atom(atom, atom.GetFormalCharge(), atom.GetTotalNumHs() + change)
    for index, change in zip(match, rule.charges, strict=False):
        atom = mol.GetAtomWithIdx(index)
        set_atom(atom, atom.GetFormalCharge() + change, atom.GetTotalNumHs())
    for (i, j), order in rule.bonds.items():
        mol.RemoveBond(match[i], match[j])
        if order:
            mol.AddBond(match[i], match[j], Chem.BondType.values[order])
    mol.UpdatePropertyCache(strict=False)
    Chem.GetSymmSSSR(mol)
    return mol.GetMol()
