import pytest

from propcast.materials.groups import groups, substructure_counts
from propcast.materials.resolver import resolve
from propcast.materials.structure import species


@pytest.mark.parametrize(
    ("smiles", "expected"),
    [
        ("CCCCn1cc[n+](C)c1", {"-CH3": 2, "-CH2-": 3, "ring =CH-": 3, "ring >N-": 1, "ring -N=": 1}),
        ("CC[N+]1(C)CCCC1", {"-CH3": 2, "-CH2-": 1, "ring -CH2-": 4, "ring >N-": 1}),
        ("CC[NH2+]CC", {"-CH3": 2, "-CH2-": 2, "-NH2": 1}),
        ("FC(F)(F)S(=O)(=O)[N-]S(=O)(=O)C(F)(F)F", {"-F": 6, ">C<": 2, "-SO2-": 2, ">N-": 1}),
        ("N#C[C-](C#N)C#N", {"-CN": 3, ">C<": 1}),
        ("[O-]Cl(=O)(=O)=O", {"-Cl": 1, "=O": 3, "-O-": 1}),
        ("COP(=O)([O-])OC", {"-CH3": 2, "-O-": 3, "=O": 1, "-P": 1}),
        ("O=C[O-]", {"HCOO-": 1}),
        ("COC(=O)OC", {"-CH3": 2, "-COO-": 1, "-O-": 1}),
        ("O=C1CCCO1", {"ring >C=O": 1, "ring -CH2-": 3, "ring -O-": 1}),
        ("O=Cc1ccccc1O", {"-CHO": 1, "-OH (phenol)": 1, "ring =CH-": 4, "ring =C<": 2}),
        ("C=CC#C", {"=CH2": 1, "=CH-": 1, "≡C-": 1, "≡CH": 1}),
        ("C[Si](C)(C)C", {"-CH3": 4, "Si": 1}),
    ],
)
def test_groups_counted_on_paper(smiles, expected):
    assert groups(species(smiles)) == expected


def test_counts_of_a_mixture_are_per_mole_with_the_ions_apart():
    counts = substructure_counts(resolve("ChCl:ethylene glycol 1:3"))
    expected = {"cation -CH3": 0.75, "cation -CH2-": 0.5, "cation >N-": 0.25, "cation -OH": 0.25, "anion -Cl": 0.25}
    assert counts == pytest.approx(expected | {"-CH2-": 1.5, "-OH": 1.5})
