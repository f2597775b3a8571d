"""The whole recipe, on mixtures whose true excess is known."""

from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest

from propcast.liquids.measurements import Measurements
from propcast.liquids.mixtures.assembly import assembled
from propcast.liquids.mixtures.conditioning import expected
from propcast.liquids.mixtures.covariance import Covariance, first_settings
from propcast.liquids.mixtures.evidence import Corpus
from propcast.liquids.mixtures.excess_fit import fit_excess, learned_settings
from propcast.liquids.mixtures.fit import fit
from propcast.liquids.mixtures.knots import knots_of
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


@pytest.fixture(scope="module")
def corpus():
    return Corpus.of([table([0, 0.2, 0.4, 0.6, 0.8, 1], [290.0, 310.0, 330.0])])


@pytest.fixture(scope="module")
def problem(corpus):
    """The components' profiles, some of them made uncertain, and the knots."""
    rule = assembled(corpus, corpus.evidence["viscosity"], None, (), None)
    described, random = rule.describe(corpus.placed), np.random.default_rng(0)
    shapes = {name: getattr(described.profiles, name).shape for name in ("leeway", "kinds", "doubts")}
    drawn = {name: random.random(shape, np.float32) for name, shape in shapes.items()}
    return replace(described.profiles, **drawn), knots_of(corpus, rule, described)


def test_held_out_pairs_are_predicted_and_measured_ones_followed(corpus):
    model = fit(corpus)["viscosity"].model
    assert model.header["scores"]["MAE of ln"] < 0.03  # the rule alone has about 0.15
    between = table([0.5], [300.0])
    assert np.exp(expected(model, between)[0]) == pytest.approx(between.value, rel=0.02)


def test_a_slip_of_unit_in_one_series_spares_its_neighbours(problem):
    profiles, knots = problem
    slipped = replace(knots, departure=knots.departure + np.outer(knots.series == 7, [np.log(1000), 0]))
    host, guest = np.divmod(knots.codes, len(profiles.row))

    def excess(knots):
        found = fit_excess(learned_settings(profiles, knots, 0.5, seed=0), profiles, knots, 0.5)
        return departures(found, profiles, knots, host, guest)

    assert np.abs(excess(slipped) - excess(knots))[:, 0].max() < 0.15


def departures(excess, profiles, knots, host, guest):
    shift, kernel = excess.compared(profiles, (profiles.inputs * excess.scales)[excess.support])
    by_shape = excess.of_pairs(profiles, kernel, host, guest).swapaxes(0, 1)
    return knots.shares @ shift + sum(design @ found for design, found in zip(knots.design, by_shape, strict=True))


def test_the_stored_sums_are_the_covariance_times_the_weights(problem):
    profiles, knots = problem
    settings = first_settings(profiles.inputs.shape[1])
    settings["pair"][1] = -30  # a pair's own part is not stored: its measured terms take that place
    covariance = Covariance(settings, profiles, knots)
    alpha = np.random.default_rng(0).normal(size=(len(knots), 2)).astype(np.float32)
    found = departures(covariance.excess(settings, alpha), profiles, knots, *np.divmod(knots.codes, len(profiles.row)))
    assert found == pytest.approx(covariance.matrix @ alpha, abs=1e-3 * float(np.abs(found).max()))


def test_the_gradient_is_that_of_finite_differences(problem):
    profiles, knots = problem
    random, settings = np.random.default_rng(0), first_settings(profiles.inputs.shape[1])
    column = random.normal(size=len(knots)).astype(np.float32)
    for name, gradient in Covariance(settings, profiles, knots).gradient(np.outer(column, column)).items():
        step = 0.01 * random.uniform(0.5, 1, gradient.shape).astype(np.float32)
        up, down = (Covariance(settings | {name: settings[name] + s}, profiles, knots).matrix for s in (step, -step))
        assert np.vdot(gradient, step) == pytest.approx(column @ (up - down) @ column / 2, rel=0.01), name
