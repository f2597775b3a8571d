import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from propcast.errors import MaterialError
from propcast.materials.material import component, mixture
from propcast.materials.resolver import read_material

CHOLINE_CHLORIDE, UREA, WATER = map(component, ["C[N+](C)(C)CCO.[Cl-]", "NC(N)=O", "O"])
COMPONENTS = [CHOLINE_CHLORIDE, UREA, WATER, component("OCCO"), component("O.O.OC(=O)C(=O)O")]
recipes = st.lists(st.tuples(st.sampled_from(COMPONENTS), st.integers(1, 5000)), min_size=1, max_size=5)


@given(recipes, st.sampled_from([1e-3, 0.1, 7, 1e6]), st.randoms())
def test_order_and_scale_change_nothing(recipe, scale, random):
    first = mixture(*zip(*recipe, strict=True))
    random.shuffle(recipe)
    second = mixture([part for part, _ in recipe], [amount * scale for _, amount in recipe])
    assert (first.key, first.mole_fractions) == (second.key, second.mole_fractions)
    assert math.fsum(first.mole_fractions) == pytest.approx(1)


@given(recipes)
def test_a_material_is_read_back_from_its_smiles(recipe):
    material = mixture(*zip(*recipe, strict=True))
    again = read_material(material.smiles)
    assert (again, again.mole_fractions) == (material, material.mole_fractions)


def test_rounded_fractions_are_the_ratio_they_were_printed_for():
    assert mixture([CHOLINE_CHLORIDE, UREA], [0.333, 0.667]) == mixture([CHOLINE_CHLORIDE, UREA], [1, 2])
    assert mixture([CHOLINE_CHLORIDE, UREA], [0.34, 0.66]).mole_fractions == pytest.approx((0.34, 0.66))


def test_the_molar_mass_of_reline_is_the_published_one():
    assert mixture([CHOLINE_CHLORIDE, UREA], [1, 2]).molar_mass == pytest.approx(86.58, abs=0.01)


def test_repeats_merge_and_zeros_drop():
    assert mixture([UREA, WATER, UREA], [1, 0, 3]).kind == "molecule"


@pytest.mark.parametrize("amounts", [(1, -1), (0, 0), (1, math.nan), (1, math.inf)])
def test_impossible_amounts_are_refused(amounts):
    with pytest.raises(MaterialError):
        mixture([CHOLINE_CHLORIDE, UREA], amounts)
