import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from propcast.materials.names.naming import named
from propcast.materials.resolver import read_material, resolve
from propcast.materials.structure import species


@pytest.mark.parametrize(
    ("smiles", "name"),
    [
        ("CCCCC[n+]1ccn(C)c1.F[P-](F)(F)(F)(F)F", "pentylimidazolium hexafluorophosphate"),
        ("CCCC[n+]1cccc(C)c1.[Br-]", "1-butyl-3-methylpyridinium bromide"),
        ("CCCC[n+]1ccc(C)cc1.[Br-]", "1-butyl-4-methylpyridinium bromide"),
    ],
)
def test_isomers_get_their_own_names(smiles, name):
    found = named(resolve(smiles))
    assert name in found.name and resolve(found.name) == found == resolve(smiles)


def test_an_ion_without_a_name_keeps_its_smiles():
    assert named(resolve("c1c[n+]2CCSCCn1c2.[Cl-]")).name == f"{species('c1c[n+]2CCSCCn1c2').smiles} chloride"


@pytest.mark.parametrize(
    ("smiles", "name"),
    [
        ("CC[NH+](CC)CC.CC(=O)[O-]", "triethylammonium acetate"),
        ("C=CC[n+]1ccccc1C.CCCCCOS(=O)(=O)[O-]", "1-allyl-2-methylpyridinium pentyl sulfate"),
        ("CCOC[P+](CC)(CC)CC.[O-]c1cccc(Cl)c1", "(ethoxymethyl)triethylphosphonium 3-chlorophenolate"),
        ("C[N+](C)(C)CCO.OC(=O)CC(=O)[O-]", "cholinium hydrogen malonate"),
        ("Cl[Mg]Cl.O.O.O.O.O.O", "magnesium chloride hexahydrate"),
        ("CCC(C)C(O)CC", "4-methyl-3-hexanol"),
    ],
)
def test_a_name_is_composed_from_the_structure(smiles, name):
    assert named(read_material(smiles)).name == name


CHAINS = st.sampled_from(["C", "CCCC", "CC(C)C", "C" * 14, "CCO", "CCOC", "CCCC#N", "CC=C", "Cc9ccccc9", "CCC(F)(F)F"])
CENTRES = st.sampled_from(
    ["[n+]1({})ccn({})c1", "[N+]1({})({})CCOCC1", "[P+]({0})({0})({0}){1}", "[n+]1({})cccc({})c1"]
)


@settings(max_examples=60)
@given(CENTRES, CHAINS, CHAINS, st.sampled_from(["{}C(=O)[O-]", "{}S(=O)(=O)[O-]"]), st.integers(1, 18))
def test_every_salt_of_the_usual_families_has_a_name_that_reads_back(centre, first, second, anion, length):
    salt = resolve(f"{centre.format(first, second)}.{anion.format('C' * length)}")
    name = named(salt).name
    assert "+" not in name and "=" not in name and resolve(name) == salt


def test_an_ester_and_a_bare_parent_have_their_usual_names():
    names = [named(resolve(smiles)).name for smiles in ("CCCCOC(=O)c1ccccc1", "CC(C)CCOC(=O)CCC", "N")]
    assert names == ["butyl benzoate", "isopentyl butyrate", "ammonia"]
