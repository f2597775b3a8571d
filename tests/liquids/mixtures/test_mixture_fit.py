"""The whole recipe, on mixtures whose true excess is known."""

from importlib.util import find_spec
from itertools import combinations

import numpy as np
import pytest

from propcast.liquids.measurements import Measurements
from propcast.liquids.mixtures.conditioning import expected
from propcast.liquids.mixtures.evidence import Corpus
from propcast.liquids.mixtures.fit import fit
from propcast.materials.material import component, mixture
from propcast.properties import VISCOSITY

SOLVENTS = ["C" * n + group for group in ("O", "") for n in range(5, 10)]


def truth(first, second, x, T):
    """Grunberg and Nissan's rule, with an interaction between an alcohol and an alkane only."""
    pure = [
        0.2 * smiles.count("C") - 2.2 + 2 * ("O" in smiles) + 1500 * (1 / T - 1 / 313) for smiles in (first, second)
    ]
    return np.exp(x * pure[0] + (1 - x) * pure[1] - 1.5 * x * (1 - x) * (("O" in first) != ("O" in second)))


def table(shares, temperatures):
    rows = [(*pair, x, T) for pair in combinations(SOLVENTS, 2) for x in shares for T in temperatures]
    materials = [mixture([component(first), component(second)], [x, 1 - x]) for first, second, x, _ in rows]
    return Measurements.of(VISCOSITY, materials, [truth(*row) for row in rows], T=[row[3] for row in rows])


def test_held_out_pairs_are_predicted_and_measured_ones_followed(require):
    require(find_spec("torch"), "needs PyTorch")
    from propcast.liquids.mixtures.training import Recipe, train_networks

    corpus = Corpus.of([table([0, 0.2, 0.4, 0.6, 0.8, 1], [290.0, 310.0, 330.0])])
    model = fit(corpus, train_networks(corpus, Recipe(steps=120, systems=16, points=4))).models["viscosity"]
    assert model.header["scores"]["MAE of ln"] < 0.05  # the rule alone has about 0.15
    between = table([0.5], [300.0])
    assert np.exp(expected(model, between)[0]) == pytest.approx(between.value, rel=0.02)
