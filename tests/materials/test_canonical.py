from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rdkit import Chem

from propcast.materials.canonical import canonical
from propcast.materials.material import component
from propcast.materials.resolver import read_material, resolve_component
from propcast.materials.system import System

LIQUIDS = [
    ["[emim][AlCl4]", "EMIMCl:AlCl3 1:1"],
    ["[emim][Al2Cl7]", "AlCl3:EMIMCl 2:1", "[emim][AlCl4]:AlCl3 1:1"],
    ["[emim]Cl:[emim][AlCl4] 1:1", "EMIMCl:AlCl3 2:1", "[emim]Cl:[emim][Al2Cl7] 3:1"],
    ["[bmim][FeCl4]", "[bmim]Cl:FeCl3 1:1"],
    ["[P4444][FeCl3Br]", "TBPB:FeCl3 1:1"],
    ["[bmim]2[ZnCl4]", "[bmim]Cl:ZnCl2 2:1"],
    ["[bmim][ZnCl3]:ZnCl2 1:1", "[bmim]Cl:ZnCl2 1:2"],
    ["ChCl:CrCl3:water 1:2:12", "ChCl:CrCl3·6H2O 1:2"],
    ["ChCl:oxalic acid:water 1:1:2", "ChCl:oxalic acid dihydrate 1:1"],
    [
        "[emim][BF4]:[emim][NTf2]:[bmim][BF4]:[bmim][NTf2] 1:1:1:1",
        "[emim][BF4]:[bmim][NTf2] 1:1",
        "[emim][NTf2]:[bmim][BF4] 1:1",
    ],
]
NAMES = "[emim]Cl [bmim]Br [bmim][NTf2] [emim][Al2Cl7] [bmim]2[ZnCl4] AlCl3 FeCl3·6H2O ZnBr2 CrCl3 LiTFSI KI urea water"
SYSTEMS = st.lists(st.sampled_from(NAMES.split()), min_size=1, max_size=5, unique=True).map(
    lambda names: System(tuple(map(resolve_component, names)))
)


@pytest.mark.parametrize("texts", LIQUIDS, ids=lambda texts: texts[0])
def test_one_liquid_has_one_key(texts):
    assert {read_material(text).key for text in texts} == {read_material(texts[0]).smiles}


def atoms(system, moles):
    total = Counter()
    for part, amount in zip(system.components, moles, strict=True):
        for atom in Chem.MolFromSmiles(part.smiles).GetAtoms():
            total[atom.GetSymbol()] += amount
    return dict(total)


@settings(max_examples=80)
@given(SYSTEMS, st.integers(0, 10**6))
def test_no_atom_is_lost_and_the_result_is_continuous_and_final(system, seed):
    ends = np.random.default_rng(seed).dirichlet(np.ones(len(system.components)), 2)
    x = np.linspace(*ends, 2001)
    held, moles = canonical(system, x)
    assert moles.min() >= 0
    assert all(component(part.smiles) == part for part in held.components)
    assert atoms(held, moles[0]) == pytest.approx(atoms(system, x[0]))
    assert np.abs(np.diff(moles, axis=0)).max() < 0.02
    again, same = canonical(held, moles)
    assert again == held and np.allclose(same, moles, atol=1e-9)
