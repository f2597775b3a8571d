"""Molecules named by their class: esters, ethers, ketones and sulfides, and the polyglycols by their mean mass."""

import re

from rdkit import Chem

from propcast.errors import MaterialError
from propcast.materials.names.ions import ions
from propcast.materials.names.nomenclature import joined
from propcast.materials.sites import pattern
from propcast.materials.structure import read_smiles

_CLASSES = {"ether": "*O*", "ketone": "*C(=O)*", "sulfide": "*S*", "sulfoxide": "*S(=O)*", "sulfone": "*S(=O)(=O)*"}
_GLYCOLS = {"PEG": ("OCC", 44.053), "PPG": ("OC(C)C", 58.080)}  # the repeating unit and its molar mass
_WATER_MASS, _HEAVIEST_GLYCOL = 18.015, 6000
_POLYGLYCOL = re.compile(
    r"(?i)(?:P(?P<short>[EP])G|poly[ -]?\(?(?P<long>[ep])(?:thyl|ropyl)ene ?glycol\)?)[ ,(-]*(?:M[nw]? ?=? ?)?"
    r"(?P<mass>\d{3,5})\)?(?: \(taken as the \d+-mer\))?"
)


def by_class(name: str) -> str | None:
    """The SMILES for a name such as "butyl acetate", "diethyl carbonate" or "methyl tert-butyl ether".

    >>> by_class("methyl propanoate"), by_class("diisopropyl ether")
    ('CCC(=O)OC', 'CC(C)OC(C)C')
    """
    groups, _, last = name.lower().rpartition(" ")
    if not groups.rstrip(")").endswith("yl"):
        return None
    if last in _CLASSES:
        return joined(_CLASSES[last], groups)
    anions = ions(last, -1) if last.endswith("ate") else ()
    if len(anions) != 1:
        return None
    ester = Chem.RWMol(read_smiles(anions[0].species.isomeric_smiles))
    for (oxygen,) in ester.GetSubstructMatches(pattern("[$([O-][C,P,S]=O)]")):
        ester.GetAtomWithIdx(oxygen).SetFormalCharge(0)
        ester.AddBond(oxygen, ester.AddAtom(Chem.Atom(0)), Chem.BondType.SINGLE)
    return None if Chem.GetFormalCharge(ester) else joined(Chem.MolToSmiles(ester), groups)


def polyglycol(name: str) -> tuple[str, str] | None:
    """The SMILES of the oligomer nearest to a polyglycol's mean molar mass, and a name that says so.

    >>> polyglycol("PEG200")
    ('OCCOCCOCCOCCO', 'PEG-200 (taken as the 4-mer)')
    """
    match = _POLYGLYCOL.fullmatch(name)
    if not match:
        return None
    family, mass = f"P{match['short'] or match['long']}G".upper(), int(match["mass"])
    if not 100 <= mass <= _HEAVIEST_GLYCOL:
        raise MaterialError(f"{name!r} is outside the polyglycols that are read: 100 to {_HEAVIEST_GLYCOL} g/mol.")
    unit, unit_mass = _GLYCOLS[family]
    count = round((mass - _WATER_MASS) / unit_mass)
    return unit * count + "O", f"{family}-{mass} (taken as the {count}-mer)"
