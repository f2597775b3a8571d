import pytest
from hypothesis import given
from hypothesis import strategies as st
from rdkit import Chem
from rdkit.Chem import Descriptors, rdMolDescriptors

from propcast.errors import MaterialError
from propcast.materials.material import component
from propcast.materials.structure import species

# The usual drawing first, then others of the same ion or molecule
DRAWINGS = {
    "imidazolium": "CCCC[n+]1ccn(C)c1 CCCCn1cc[n+](C)c1 CCCCN1C=C[N+](=C1)C CCCCN1C=CN(C)[CH+]1",
    "protic imidazolium": "Cn1cc[nH+]c1 C[n+]1cc[nH]c1 C[NH+]1C=CN=C1",
    "guanidinium": "CN(C)C(=[NH2+])N(C)C CN(C)C(N)=[N+](C)C CN(C)[C+](N)N(C)C C[NH+](C)C(=N)N(C)C",
    "amidinium": "C1CCC2=[NH+]CCCN2CC1 C1CCC2=NCCC[NH+]2CC1 C1CCC2=[N+](CC1)CCCN2",
    "aminopyridinium": "CC[n+]1ccc(N(C)C)cc1 CCN1C=CC(=[N+](C)C)C=C1",
    "sulfonylimide": "FS(=O)(=O)[N-]S(=O)(=O)F FS(=O)(=O)N=S(=O)([O-])F F[S+2]([O-])([O-])[N-]S(=O)(=O)F",
    "dicyanamide": "N#C[N-]C#N N#CN=C=[N-]",
    "tricyanomethanide": "N#C[C-](C#N)C#N N#CC(=C=[N-])C#N",
    "thiocyanate": "N#C[S-] [N-]=C=S",
    "triazolide": "c1nc[n-]n1 c1nnc[n-]1",
    "saccharinate": "O=C1[N-]S(=O)(=O)c2ccccc21 O=S1(=O)N=C([O-])c2ccccc21",
    "diketonate": "CC(=O)C=C(C)[O-] CC(=O)[CH-]C(C)=O",
    "salicylate": "O=C([O-])c1ccccc1O O=C(O)c1ccccc1[O-] O=C1C=CC=CC1=C([O-])O",
    "nitrate": "O=[N+]([O-])[O-] O=N(=O)[O-]",
    "organic azide": "CCN=[N+]=[N-] CC[N-][N+]#N",
    "urea": "NC(N)=O N=C(N)O",
    "amide": "CNC(C)=O CN=C(C)O",
    "pyridone": "O=c1cccc[nH]1 Oc1ccccn1",
    "methylimidazole": "Cc1c[nH]cn1 Cc1cnc[nH]1",
    "diketone": "CC(=O)CC(C)=O CC(O)=CC(C)=O",
    "amino acid": "CC(N)C(=O)O C[C@H]([NH3+])C(=O)[O-]",
    "sulfoxide": "CS(C)=O C[S+](C)[O-]",
    "glucose": "OCC1OC(O)C(O)C(O)C1O OC[C@@H](O)[C@@H](O)[C@H](O)[C@@H](O)C=O OCC(O)C1OC(O)C(O)C1O",
    "fructose": "OCC1(O)OCC(O)C(O)C1O OCC(=O)C(O)C(O)C(O)CO OCC1OC(O)(CO)C(O)C1O",
}
ALL = [smiles for drawings in DRAWINGS.values() for smiles in drawings.split()]


@pytest.mark.parametrize("kind", DRAWINGS)
def test_all_drawings_give_the_usual_one(kind):
    usual, *others = DRAWINGS[kind].split()
    assert {species(smiles).smiles for smiles in [usual, *others]} == {Chem.CanonSmiles(usual)}


@pytest.mark.parametrize(
    "pair",
    [
        "CC=O C=CO",
        "Cc1[nH+]ccn1C C[n+]1ccn(C)c1",
        "Cn1cncn1 Cn1cnnc1",
        "CP(=O)(O)[O-] CO[PH](=O)[O-]",
        "C[N+](C)(C)CC(=O)[O-] CN(C)CC(=O)OC",
        "OCC1OC(O)C(O)C(O)C1O OCC1(O)OCC(O)C(O)C1O",
        "CSC#N CN=C=S",
        "CCC=CC(=O)O CC=CCC(=O)O",
        "O [2H]O[2H]",
    ],
)
def test_different_compounds_stay_apart(pair):
    first, second = pair.split()
    assert species(first) != species(second)


@given(st.sampled_from(ALL), st.integers(1, 10**6))
def test_the_order_of_atoms_changes_nothing_and_no_atom_is_lost(smiles, seed):
    mol = Chem.MolFromSmiles(smiles)
    found = species(Chem.MolToRandomSmilesVect(mol, 1, randomSeed=seed)[0])
    assert found == species(smiles) == species(found.smiles)
    assert rdMolDescriptors.CalcMolFormula(Chem.MolFromSmiles(found.smiles)) == rdMolDescriptors.CalcMolFormula(mol)
    assert found.molar_mass == pytest.approx(Descriptors.MolWt(mol))


@pytest.mark.parametrize(
    "smiles",
    [
        "CCCC[n+]1ccn(C)c1.F[P-](F)(F)(F)(F)F",
        "CCCC[n+]1ccn(C)c1.Cl[Fe-](Cl)(Cl)Cl",
        "CC[n+]1ccn(C)c1.O=S(=O)([N-]S(=O)(=O)C(F)(F)F)C(F)(F)F",
        "CC[n+]1ccn(C)c1.O=C([O-])c1ccccc1O",
        "C[n+]1ccn(CCCCS(=O)(=O)O)c1.O=S(=O)([O-])O",
        "C[N+](C)(C)CCOS(=O)(=O)O.[Cl-]",
        "C[N+](C)(C)CC(=O)O.[Cl-]",
        "C[N+](C)(C)C.[N-]=[N+]=[N-]",
        "CC[NH3+].O=[N+]([O-])[O-]",
        "Cn1cc[nH+]c1.CC(=O)[O-]",
        "O=C1CCC[NH2+]1.O=C[O-]",
        "[Zn+2].[Cl-].[Cl-]",
        "NC(N)=O",
    ],
)
def test_an_inchi_gives_what_its_smiles_gives(smiles):
    assert component(Chem.MolToInchi(Chem.MolFromSmiles(smiles))) == component(smiles)


@pytest.mark.parametrize(
    "pair",
    [
        "CCN.CC(=O)O CC[NH3+].CC(=O)[O-]",
        "Cl[Zn]Cl [Cl-].[Zn+2].[Cl-]",
        "C[N+](C)(C)C.[F-].FB(F)F C[N+](C)(C)C.F[B-](F)(F)F",
        "C[N+](C)(C)C.Cl[Al-](Cl)(Cl)Cl.Cl[Al](Cl)Cl C[N+](C)(C)C.Cl[Al-](Cl)(Cl)[Cl+][Al-](Cl)(Cl)Cl",
        "C[N+](C)(C)C.C[N+](C)(C)C.[Cl-].[Cl-] C[N+](C)(C)C.[Cl-]",
    ],
)
def test_a_salt_has_one_set_of_ions(pair):
    first, second = pair.split()
    assert component(first) == component(second)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("C[N+](C)(C)C", r"net charge of \+1"),
        ("C[CH]C", "radical"),
        ("*CC", "wildcard"),
        ("C1CC", "not a valid SMILES"),
        ("CCO water", "not a valid SMILES"),
        ("InChI=1S/nonsense", "not a valid InChI"),
    ],
)
def test_a_broken_structure_is_refused(text, cause):
    with pytest.raises(MaterialError, match=cause):
        component(text)
