"""Poorly ionised protic salts keep their own values, and do not pass them on to aprotic salts."""

import numpy as np
import pytest

from propcast import resolve
from propcast.liquids.engine.inputs import Compositions
from propcast.liquids.engine.ionisation import poorly_ionised
from propcast.liquids.engine.storage import shipped

CARBOXYLATES = ["formate", "acetate", "propanoate", "hexanoate"]


def at_40_celsius(name, salts):
    model = shipped("il", name)
    curves, count = model.curves(list(map(resolve, salts))), len(salts)
    return np.exp(model.evaluate(curves, np.arange(count), np.full(count, 313.15), np.full(count, 0.1))[0])


def test_a_weak_base_with_a_carboxylic_acid_is_poorly_ionised():
    weak = ["c1cc[nH+]cc1", "[NH3+]c1ccccc1", "C[NH+]1CCCC1=O", "CC[NH+](CC)CC", "Cn1cc[nH+]c1"]
    others = ["CC[NH3+]", "C1CCC2=[NH+]CCCN2CC1", "CC[n+]1ccccc1", "C[N+](C)(C)CCO"]
    salts = [f"{cation}.{anion}" for anion in ("CC(=O)[O-]", "CS(=O)(=O)[O-]") for cation in weak + others]
    found = poorly_ionised(Compositions.of(list(map(resolve, salts))))
    assert found.tolist() == [True] * len(weak) + [False] * (len(salts) - len(weak))


@pytest.mark.parametrize("length", [2, 4])
@pytest.mark.parametrize("name", ["viscosity", "electrical_conductivity"])
def test_alkylpyridinium_carboxylates_are_like_their_imidazolium_analogues(name, length):
    """The bound is loose: the fit's random batches move these values by up to a fifth."""
    pyridinium, imidazolium = (
        at_40_celsius(name, [f"[C{length}{head}][{anion}]" for anion in CARBOXYLATES]) for head in ("Py", "mim")
    )
    assert np.abs(np.log(pyridinium / imidazolium)).max() < np.log(4)


def test_no_alkylpyridinium_carboxylate_is_as_thin_as_its_dicyanamide():
    *carboxylates, dicyanamide = at_40_celsius("viscosity", [f"[C2Py][{anion}]" for anion in [*CARBOXYLATES, "DCA"]])
    assert min(carboxylates) > 1.3 * dicyanamide


def test_poorly_ionised_salts_stay_thin_whether_measured_or_not():
    measured, unmeasured = at_40_celsius("viscosity", ["c1cc[nH+]cc1.CC(=O)[O-]", "Cc1cc[nH+]cc1.CCC(=O)[O-]"])
    assert measured < 2.2 and unmeasured < 5
