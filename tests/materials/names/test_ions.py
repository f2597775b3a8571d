import pytest
from hypothesis import given
from hypothesis import strategies as st

from propcast.materials.names import opsin
from propcast.materials.names.chains import STEMS
from propcast.materials.names.compounds import compounds
from propcast.materials.names.ions import ions
from propcast.materials.names.vocabulary import words
from propcast.materials.structure import species

CATIONS = {
    "CCCCn1cc[n+](C)c1": "[BMIM]|[bmim]|[BMIm]+|[C4mim]|[C4C1im]|[C1C4Im]|BMI|1-butyl-3-methyl-1H-imidazol-3-ium"
    "|3-n-Butyl-1-methyl imidazolium|butylmethylimidazolium|N-butyl-N'-methylimidazolium",
    "CCn1cc[n+](C)c1": "[emim]|EMI",
    "CCCCCCCCn1cc[n+](C)c1": "[omim]|[moim]",
    "CCCCCCCCCCCCn1cc[n+](C)c1": "[C12MIM]|1-lauryl-3-methylimidazolium",
    "C=CCn1cc[n+](C)c1": "[Amim]|1-(2-propenyl)-3-methylimidazolium|1-(prop-2-en-1-yl)-3-methylimidazolium",
    "CCCCn1cc[n+](C)c1C": "[C4C1C1im]|[bmmim]|[BDmim]|1-butyl-2,3-dimethylimidazolium",
    "OCCn1cc[n+](C)c1": "[C2OHmim]|[HOEtMIm]|1-hydroxyethyl-3-methylimidazolium|1-ethanol-3-methylimidazolium",
    "COCCOCCn1cc[n+](C)c1": "1-[2-(2-methoxyethoxy)ethyl]-3-methylimidazolium",
    "c1ccccc1Cn1cc[n+](C)c1": "[Bzmim]|1-benzyl-3-methylimidazolium|1-methyl-3-(phenylmethyl)imidazolium",
    "CCCC[N+]1(C)CCCC1": "[C4MPyr]|[C4mpyrr]|[BMPyr]|Pyr14|Pyr1,4|[BMPL]|N-butyl-N-methylpyrrolidinium",
    "CCCC[n+]1ccccc1": "[BPy]|[C4Py]|N-butylpyridinium",
    "CCCC[n+]1cccc(C)c1": "[C4-3mpy]|N-butyl-3-methylpyridinium|1-butyl-3-picolinium",
    "CCCC[N+]1(C)CCCCC1": "[Pip14]|PP14",
    "CC[N+]1(C)CCOCC1": "[Mor12]|4-ethyl-4-methylmorpholin-4-ium",
    "CCCCCC[P+](CCCCCC)(CCCCCC)CCCCCCCCCCCCCC": "[P6,6,6,14]|P66614|[P14666]|trihexyltetradecylphosphonium",
    "CCCC[N+](C)(C)C": "[N1114]|butyl(trimethyl)azanium|N,N,N-trimethylbutan-1-aminium",
    "CCCCCCCCCCCC[N+](C)(C)C": "[N11112]",
    "CCCC[N+](CCCC)(CCCC)CCCC": "[N4444]|[Bu4N]|TBA|tetra-n-butylammonium",
    "CC[NH+](CC)CC": "[N2220]|[N222H]|[Et3NH]|triethylamine",
    "CC[S+](CC)CC": "[S222]",
    "C[N+](C)(C)CCO": "[Ch]|cholinium|[N111(2OH)]|2-hydroxyethyltrimethylammonium",
    "CC[N+](C)(CC)CCOC": "DEME|[N122(2O1)]|N,N-diethyl-N-methyl-N-(2-methoxyethyl)ammonium",
    "Cn1cc[n+](c1)CCCC[n+]1ccn(C)c1": "[C4(MIm)2]|1,1'-(1,4-butanediyl)bis[3-methyl-1H-imidazolium]",
}
ANIONS = {
    "FC(F)(F)S(=O)(=O)[N-]S(=O)(=O)C(F)(F)F": "Tf2N|NTf2|TFSI|TFSA|N(SO2CF3)2|bis((trifluoromethyl)sulfonyl)amide"
    "|bis[(trifluoromethyl)sulfonyl] imide|bis(trifluoromethanesulphonyl)imide|bis((trifluoromethane)sulfonyl)imide",
    "FC(F)(F)S(=O)(=O)[O-]": "TfO|OTf|CF3SO3|trifluoromethylsulfonate",
    "N#C[N-]C#N": "DCA|N(CN)2",
    "FS(=O)(=O)[N-]S(=O)(=O)F": "FSI|bis(fluorosulfonyl)amide",
    "CCOS(=O)(=O)[O-]": "EtSO4|C2SO4|C2H5OSO3|ethylsulphate",
    "CS(=O)(=O)[O-]": "OMs|MeSO3|CH3SO3",
    "CC(=O)[O-]": "OAc|CH3COO|ethanoate",
    "F[P-](F)(F)(C(F)(F)C(F)(F)F)(C(F)(F)C(F)(F)F)C(F)(F)C(F)(F)F": "FAP|trifluorotris(perfluoroethyl)phosphate",
    "N#C[C-](C#N)C#N": "TCM|tricyanomethide",
    "N#C[B-](C#N)(C#N)C#N": "TCB",
    "CCCCCCCC(=O)[O-]": "octanoate|caprylate|C7H15COO",
    "CCOP(=O)([O-])OCC": "DEP|diethylphosphate",
    "NCC(=O)[O-]": "[Gly]|glycinate|aminoacetate",
    "NC(CCC(=O)O)C(=O)[O-]": "L-glutamate|(S)-2-amino-4-carboxybutanoate",
    "OC(=O)CC(=O)[O-]": "hydrogen malonate",
    "N#Cc1ccc[n-]1": "2-cyanopyrrolide",
}
CASES = [
    (name, sign, smiles)
    for sign, table in ((+1, CATIONS), (-1, ANIONS))
    for smiles, names in table.items()
    for name in names.split("|")
]


def test_each_spelling_gives_its_ion():
    found = {name: [ion.species for ion in ions(name, sign)] for name, sign, _ in CASES}
    assert found == {name: [species(smiles)] for name, _, smiles in CASES}


@given(st.integers(1, 22), st.integers(1, 22))
def test_families_take_any_chain_length(first, second):
    (short,) = ions(f"[C{first}C{second}im]", +1)
    (spelt,) = ions(f"1-{STEMS[first - 1]}yl-3-{STEMS[second - 1]}ylimidazolium", +1)
    assert short.species == spelt.species == species(f"{'C' * first}n1cc[n+]({'C' * second})c1")


@pytest.mark.parametrize(
    "name", ["[Hmim]", "[dmim]", "[pmim]", "[BMPy]", "[HPy]", "tetradecylammonium", "1-butyl-3-methylpyrrolidinium"]
)
def test_an_ambiguous_cation_has_several_meanings(name):
    assert len(ions(name, +1)) > 1


@pytest.mark.parametrize(
    "name",
    [
        "butylmethylpyridinium",
        "1-butyl-1-methylimidazolium",
        "1,3-methylimidazolium",
        "1-butyl-7-methylimidazolium",
        "1-hydroxypropyl-3-methylimidazolium",
        "1-butyl-4-methyltriazolium",
        "dichloroethylammonium",
        "pentamethylammonium",
        "diethylsulfonium",
        "1-buthyl-3-methylimidazolium",
    ],
)
def test_a_name_that_needs_a_guess_is_not_read(name):
    assert ions(name, +1) == ()


def flat(meaning):
    return getattr(meaning, "flat_smiles", meaning.smiles)


@pytest.mark.parametrize(("kind", "sign"), [("cations", +1), ("anions", -1), ("compounds", 0)])
def test_every_listed_name_has_one_structure_and_opsin_agrees(kind, sign, require):
    names = {word.name for meanings in words(kind).values() for word in meanings if not word.sites.endswith("!")}
    found = {name: [ion.species for ion in ions(name, sign)] if sign else compounds(name) for name in names}
    assert [name for name, meanings in found.items() if len(meanings) != 1] == []
    require(opsin.is_installed(), "needs the opsin extra and Java")
    theirs = {name: smiles for name in names if (smiles := opsin.look_up(name, sign))}
    differing = {name for name, smiles in theirs.items() if species(smiles).smiles != flat(found[name][0])}
    assert len(theirs) > len(names) / 3
    # In ionic liquids these have one charge, not two, and azolides have theirs on nitrogen.
    assert all(name.endswith(("aspartate", "glutamate", "phosphite", "azolide")) for name in differing)
