import numpy as np
import pytest

from propcast.materials.features import GROUPS, describe


@pytest.mark.parametrize(("smiles", "published"), [("O", 16.73), ("c1ccccc1", 71.64), ("CCCCCC", 95.40)])
def test_volumes_are_mcgowans(smiles, published):
    assert describe(smiles).volume == pytest.approx(published, abs=0.01)


def test_groups_are_counted():
    counts = dict(zip(GROUPS, describe("OCC[n+]1ccn(C)c1").counts, strict=False))
    assert [counts[name] for name in ("carbon", "alcohol", "azole C2-H", "aromatic CH", "ether")] == [6, 1, 1, 3, 0]


def test_the_place_of_the_charge_and_the_order_of_atoms_change_nothing():
    one, other = describe("CCCC[n+]1ccn(C)c1"), describe("c1c[n+](C)cn1CCCC")
    assert one.identity == other.identity
    assert np.r_[one.counts, one.shape, one.fragments] == pytest.approx(
        np.r_[other.counts, other.shape, other.fragments]
    )


def test_isomers_of_long_chains_have_different_identities():
    isomers = [f"{'C' * n}[N+](C)(C){'C' * (30 - n)}" for n in range(1, 16)]
    assert len({describe(smiles).identity for smiles in isomers}) == 15


def test_features_are_those_that_saved_models_were_fitted_to():
    """A change here, or in RDKit, would silently spoil every saved model."""
    features = describe("O=S(=O)([N-]S(=O)(=O)C(F)(F)F)C(F)(F)F")
    sums = [part @ np.arange(len(part)) for part in (features.counts, features.shape, features.fragments)]
    assert (features.identity, sums) == (10835155355501711075, pytest.approx([1779.0, 503.52796, 16011.0]))
