"""The shipped models, over every salt that they were fitted to and along series of homologues."""

import numpy as np
import pytest

from propcast import sources
from propcast.liquids.engine.curves import Verdict
from propcast.liquids.engine.inputs import Compositions
from propcast.liquids.engine.storage import has_shipped, shipped
from propcast.liquids.estimates import Z
from propcast.materials.resolver import read_material
from propcast.properties import PROPERTIES

NAMES = [name for name in PROPERTIES if has_shipped("il", name)]
HEADS = ["[n+]1ccn(C)c1", "[n+]1ccccc1", "[N+]1(C)CCCC1", "[N+](C)(C)C", "[P+](CCCC)(CCCC)CCCC", "[NH3+]"]
ANIONS = [
    "[Cl-]", "[Br-]", "F[B-](F)(F)F", "F[P-](F)(F)(F)(F)F", "O=S(=O)([N-]S(=O)(=O)C(F)(F)F)C(F)(F)F", "N#C[N-]C#N",
    "O=S(=O)([O-])C(F)(F)F", "CC(=O)[O-]", "N#C[S-]", "O=[N+]([O-])[O-]",
]  # fmt: skip
LENGTHS = range(2, 19)
SALTS = [f"{'C' * length}{head}.{anion}" for head in HEADS for anion in ANIONS for length in LENGTHS]


@pytest.fixture(scope="module")
def homologues():
    return Compositions.of(list(map(read_material, SALTS)))


@pytest.mark.parametrize("name", NAMES)
def test_every_training_liquid_is_plausible_from_room_temperature_up(name):
    model = shipped("il", name)
    lowest, highest = model.property.plausible
    for T in (298.15, 373.15):
        value = np.exp(model.form.function(model.fitted.parameters.T)(T, 0.101325))
        assert lowest <= value.min() and value.max() <= highest


@pytest.mark.parametrize("name", NAMES)
def test_no_homologue_stands_out_twofold_unless_corroborated_or_within_its_interval(name, homologues):
    model = shipped("il", name)
    curves = model.curves_of(homologues)
    level = curves.parameters[:, 0].reshape(-1, len(LENGTHS))
    lowest, highest = np.log(model.property.plausible)
    assert lowest < level.min() and level.max() < highest
    up, down = level[:, 1:-1] - level[:, :-2], level[:, 1:-1] - level[:, 2:]
    spike = np.pad((up * down > 0) * np.minimum(np.abs(up), np.abs(down)), [(0, 0), (1, 1)]).ravel()
    for i in np.flatnonzero(spike > np.log(2)):
        corroborated = len(sources(SALTS[i], name)) > 1
        assert corroborated or spike[i] < Z * curves.level_spread[i], SALTS[i]
    assert (spike > np.log(2)).sum() <= 2


@pytest.mark.parametrize("name", NAMES)
def test_measurements_are_seldom_overruled(name):
    verdict = shipped("il", name).fitted.verdict
    assert (verdict == Verdict.OVERRULED).mean() < 0.08


@pytest.mark.parametrize("name", [name for name in NAMES if not PROPERTIES[name].scalar])
def test_no_curve_that_rests_on_accepted_measurements_is_a_thousandfold_uncertain(name):
    fitted = shipped("il", name).fitted
    half_width = Z * np.sqrt(fitted.lab_variance[fitted.verdict == Verdict.ACCEPTED])
    assert 2 * half_width.max() < np.log(1000)
