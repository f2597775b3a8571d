import pytest

from propcast.materials.names.naming import named
from propcast.materials.resolver import resolve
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
