import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rdkit import Chem

from propcast.materials.material import component
from propcast.materials.resolver import identify, read_material, resolve_component

# The isomers of one structure. Each entry has the ways to write one of them, split by "|". Marked SMILES are PubChem's.
FAMILIES = [
    [
        "sorbitol|OCC(O)C(O)C(O)C(O)CO|C([C@H]([C@H]([C@@H]([C@H](CO)O)O)O)O)O|(2R,3R,4R,5S)-hexane-1,2,3,4,5,6-hexol",
        "D-mannitol|C([C@H]([C@H]([C@@H]([C@@H](CO)O)O)O)O)O|(2S,3S,4S,5S)-hexane-1,2,3,4,5,6-hexol",
        "dulcitol|C([C@H]([C@@H]([C@@H]([C@H](CO)O)O)O)O)O",
    ],
    [
        "D-glucose|C([C@@H]1[C@H]([C@@H]([C@H]([C@H](O1)O)O)O)O)O|C([C@H]([C@H]([C@@H]([C@H](C=O)O)O)O)O)O",
        "galactose|C([C@@H]1[C@@H]([C@@H]([C@H](C(O1)O)O)O)O)O"
        "|InChI=1S/C6H12O6/c7-1-3(9)5(11)6(12)4(10)2-8/h1,3-6,8-12H,2H2/t3-,4+,5+,6-/m0/s1",
        "mannose|(3S,4S,5S,6R)-6-(hydroxymethyl)oxane-2,3,4,5-tetrol",
    ],
    ["xylose|(3R,4S,5R)-oxane-2,3,4,5-tetrol", "L-arabinose|(3R,4S,5S)-oxane-2,3,4,5-tetrol", "ribose"],
    [
        r"maleic acid|OC(=O)C=CC(=O)O|C(=C\C(=O)O)\C(=O)O|(Z)-2-butenedioic acid",
        "fumaric acid|C(=C/C(=O)O)\\C(=O)O|trans-2-butenedioic acid|(2E)-but-2-enedioic acid",
    ],
    ["choline hydrogen maleate", "choline hydrogen fumarate|C[N+](C)(C)CCO.OC(=O)/C=C/C(=O)[O-]"],
    [
        r"ethylammonium oleate|CCN.CCCCCCCC/C=C\CCCCCCCC(=O)O|ethylammonium cis-9-octadecenoate",
        "ethylammonium elaidate|CCN.CCCCCCCC/C=C/CCCCCCCC(=O)O|ethylammonium (9E)-octadec-9-enoate",
    ],
    ["L-menthol|DL-menthol|(1S,2R,5S)-menthol|C[C@H]1CC[C@@H]([C@H](C1)O)C(C)C|CC1CCC(C(C)C)C(O)C1", "neomenthol"],
    ["tartaric acid|(2S,3S)-tartaric acid", "meso-tartaric acid|(2R,3S)-2,3-dihydroxybutanedioic acid"],
    ["cinnamic acid|trans-cinnamic acid|C1=CC=C(C=C1)/C=C/C(=O)O", "cis-cinnamic acid"],
    ["decalin", "cis-decalin|C1CC[C@H]2CCCC[C@H]2C1", "trans-decalin|C1CC[C@H]2CCCC[C@@H]2C1"],
    ["cis-1,2-cyclohexanediol|(1R,2S)-cyclohexane-1,2-diol", "trans-1,2-cyclohexanediol|(1S,2S)-cyclohexane-1,2-diol"],
    ["camphor|C[C@@]12CC[C@@H](C1(C)C)CC2=O"],
    ["choline L-lactate|choline lactate|C[N+](C)(C)CCO.C[C@@H](O)C(=O)[O-]|C[N+](C)(C)CCO.C[C@H](O)C(=O)[O-]"],
    ["choline ascorbate|C[N+](C)(C)CCO.O=C1O[C@H]([C@@H](O)CO)C([O-])=C1O"],
]
MARKED = [resolve_component(isomer.split("|")[0]).smiles for family in FAMILIES for isomer in family]


@pytest.mark.parametrize("family", FAMILIES, ids=lambda family: family[0].split("|")[0])
def test_each_isomer_has_one_key_of_its_own_and_all_share_a_flat_structure(family):
    isomers = [{resolve_component(text) for text in isomer.split("|")} for isomer in family]
    assert [len(found) for found in isomers] == [1] * len(family)
    assert len(set().union(*isomers)) == len(family)
    assert len({part.flat_smiles for (part,) in isomers}) == 1


@settings(max_examples=100)
@given(st.sampled_from(MARKED), st.integers(1, 10**6))
def test_neither_the_order_of_atoms_nor_a_mirror_changes_an_isomer(smiles, seed):
    shuffled = Chem.MolToRandomSmilesVect(Chem.MolFromSmiles(smiles), 1, randomSeed=seed)[0]
    mirror = shuffled.replace("@@", "!").replace("@", "@@").replace("!", "@")
    assert component(shuffled).smiles == component(mirror).smiles == smiles


def test_a_name_settles_a_drawing_only_where_that_has_no_marks():
    flat = "OCC(O)C(O)C(O)C(O)CO"
    assert identify(flat, "D-Mannitol") == resolve_component("mannitol")
    assert identify(flat, "xylitol") == identify(flat, "?") == resolve_component("sorbitol")
    assert identify(r"OC(=O)/C=C\C(=O)O", "fumaric acid") == resolve_component("maleic acid")


def test_a_mixture_keeps_its_isomer_through_its_smiles():
    mannitol, sorbitol = read_material("ChCl:mannitol 1:1"), read_material("ChCl:sorbitol 1:1")
    assert read_material(mannitol.smiles) == mannitol != sorbitol
    assert mannitol.flat_smiles == sorbitol.smiles == "C[N+](C)(C)CCO.[Cl-] + OCC(O)C(O)C(O)C(O)CO 1:1"
