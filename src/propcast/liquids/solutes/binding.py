"""Where a liquid binds a gas chemically, and about how strongly, from its structure.

Few such salts are in the public data, so these rules carry textbook chemistry: an amine takes up CO2 as a carbamate,
and a basic anion binds the more strongly, the higher the pKa of its acid.
They give the prior of each isotherm's binding term, which measurements then correct.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from rdkit import Chem

from propcast.arrays import Floats
from propcast.materials.sites import pattern
from propcast.materials.structure import CACHED
from propcast.physics.solubility import CO2

# ln K of each acid gas, less that of CO2.
ACID_GASES = {CO2: 0.0, "S": 1.0, "O=C=S": -1.0, "O=S=O": 4.0, "Cl": 7.0}
AMMONIA = "N"
_WITH_HALIDES = ("O=S=O", "Cl")  # these form complexes with halide ions too

_AMINE = "[NX3;H1,H2;+0;!$(N[#6,#16,#15]=,#[!#6]);!$(Na);!$(NC=C);!$(N[#7,#8])]"
_PULLS = "$(C#N),$([N+](=O)[O-]),$(C(F)(F)F),$([#6,#16]=O)"
# The pKa in water of a base's acid, and what each match of a pattern adds to it.
_CARBOXYLATE = (
    ("[O-]C(=O)C[F,Cl,Br]", -1.6), ("[O-]C(=O)C[O,S,N+,n]", -0.9), ("[O-]C(=O)[c,$([CX3]),$([CX2])]", -0.6),
    ("[O-][CH]=O", -1.0), ("[O-]C(=O)*~[$(*C(=O)[OH]),$(C(=O)[OH])]", -1.2),
)  # fmt: skip
_AZOLIDE = (("[nX2;+0;r5]", -3.4), ("[n;r5]:[n;r5]:[n;r5]", -0.8), ("[x3;r5]:[x3;r5]", -1.2), (f"a[{_PULLS}]", -3.2),
            ("a[F,Cl,Br,I]", -1.0))  # fmt: skip
_PHENOLATE = ((f"a[{_PULLS}]", -2.0), ("a[F,Cl,Br,I]", -0.9), ("n", -0.3))


class Sites(NamedTuple):
    """What one ion or molecule offers. `pKa` is that of its `bases`' acid; `protons` can quench them or bind NH3."""

    amines: float = 0
    carboxylates: float = 0
    bases: float = 0
    pKa: float = 0
    protons: float = 0
    proton_pKa: float = 20
    acids: float = 0
    halides: float = 0


@lru_cache(maxsize=CACHED)
def sites_of(smiles: str) -> Sites:
    """The sites of an ion or a molecule.

    >>> [round(sites_of(ion).pKa) for ion in ("CC(=O)[O-]", "O=C([O-])C(F)(F)F", "c1c[n-]cn1", "c1nnn[n-]1")]
    [5, 0, 14, 6]
    """
    molecule = Chem.MolFromSmiles(smiles)

    def count(smarts: str) -> int:
        return len(molecule.GetSubstructMatches(pattern(smarts)))

    def shifted(pKa: float, shifts: tuple[tuple[str, float], ...], groups: int = 1) -> float:
        return pKa + sum(shift * count(smarts) for smarts, shift in shifts) / groups

    charge = Chem.GetFormalCharge(molecule)
    carboxylates, bases, pKa = min(count("[O-]C(=O)[!O]") + count("[O-][CH]=O"), max(-charge, 0)), 0, 0.0
    if charge < 0 and (bases := count("[n-;r5]")):
        pKa = shifted(17.4, _AZOLIDE)
    elif charge < 0 and (bases := count("[$([O-]c),$([n-;r6]c=O)]")):
        pKa = shifted(10.0, _PHENOLATE)
    elif charge < 0 and (bases := count("[$([O-][CX4]),$([OH-]),$([O-]C(=O)[O-])]")):
        pKa = shifted(15.0, (("C(F)(F)F", -2.8),))
    elif charge < 0 and (bases := count("[$([N-](C=O)[#6]),$([O-]C=C)]") * (not count("[F,#16]"))):
        pKa = 9.5  # imides and diketonates
    elif carboxylates:
        pKa = shifted(4.8, _CARBOXYLATE, carboxylates)
    elif not charge and (bases := count("[NX2]=C([#6,#7])[NX3]")):
        pKa = 9.0  # amidines and guanidines, which need a proton from the liquid

    protons = count("[#7;+;!H0]") * (charge > 0)
    is_superbase = count("[NX3]~[CX3]~[NX3]") and not count("C=O")
    proton_pKa = 20.0 if not protons else 13.5 if is_superbase else 7.0 if count("[n+]") else 10.0
    acids = count("[OH][#6,#16,#15]=O")
    return Sites(count(_AMINE), carboxylates, bases, pKa, protons, proton_pKa, acids, count("[Cl-,Br-,I-;X0]"))


def binding(parts: Floats, amounts: Floats, solute: str) -> tuple[Floats, Floats, Floats]:
    """Sites per mole, ln K in 1/MPa, and Tóth's −ln t, for compounds that have `amounts[i, j]` of `parts[i, j]`.

    The last axis of `parts` holds the fields of `Sites`. A compound with several kinds of site is given their mean.
    """
    amines, carboxylates, bases, pKa, protons, proton_pKa, acids, halides = np.moveaxis(parts, -1, 0)
    amines, carboxylates, bases, protons, acids, halides = (
        np.vecdot(count, amounts) for count in (amines, carboxylates, bases, protons, acids, halides)
    )
    if solute == AMMONIA:
        return protons + acids, np.where(acids > 0, 4.0, 2.0), np.full(len(amounts), 0.3)
    pKa, proton_pKa = pKa.max(axis=1), proton_pKa.min(axis=1)
    # A protic cation holds the anion by a hydrogen bond, and one that is the stronger acid gives it its proton.
    quenched = np.where(acids > 0, 8.0, np.clip(1.2 * (14 - proton_pKa), 0, 5))
    # Two amines bind one CO2, unless an amino acid's own carboxylate takes the proton.
    is_amino_acid = (carboxylates > 0) & (protons == 0)
    carbamates = np.minimum(amines, 1) * np.where(is_amino_acid, 0.8, 0.5) + 0.4 * np.maximum(amines - 1, 0)
    of_amines = np.where(is_amino_acid, 7.0, 4.5) - 8.0 * (acids > 0)
    kinds = (
        (carbamates, of_amines, 0.3),
        (1.5 * halides * (solute in _WITH_HALIDES), -0.5, 0.7),
        (0.9 * bases, np.minimum(2.7 + 1.6 * (pKa - 10), 5.5) - quenched, 0.1),
        (
            0.45 * carboxylates * (amines == 0) * (pKa > 2),
            4.3 + 2.5 * (pKa - 4.8) - quenched - 3.0 * (protons > 0),
            0.7,
        ),
    )
    sites = np.sum([count for count, _, _ in kinds], axis=0)
    affinity, heterogeneity = (
        np.sum([kind[0] * kind[column] for kind in kinds], axis=0) / np.maximum(sites, 1e-9) for column in (1, 2)
    )
    return sites * (solute in ACID_GASES), affinity + ACID_GASES.get(solute, 0.0), heterogeneity


def quenching(smiles: str) -> float:
    """By how much a molecule would lower ln K of a salt's sites, if it filled the whole volume."""
    if sites_of(smiles).acids:
        return 20.0
    return 3.0 * Chem.MolFromSmiles(smiles).HasSubstructMatch(pattern("[O;!H0]"))
