import numpy as np
import pytest

from propcast.datasets import solutes
from propcast.errors import ModelFileError
from propcast.liquids.solutes import estimates, kernel_fit, storage
from propcast.liquids.solutes.kernel import Comparison, Known, liquid_weights
from propcast.liquids.solutes.pairs import Noise, Points, posterior
from propcast.liquids.solutes.solvents import Solvents
from propcast.materials.system import Mixtures
from propcast.model_file import read_model, write_model
from propcast.physics.isotherm import NO_SITES, Exposure, uptake
from propcast.properties import ACTIVITY_COEFFICIENT, GAS_SOLUBILITY, HENRY_CONSTANT

ROWS = np.arange(30)
PAPERS = np.full(len(ROWS), -1)


@pytest.fixture
def toy():
    random = np.random.default_rng(0)
    index = np.column_stack(np.divmod(np.arange(12), 3))
    solvents = Solvents((random.normal(size=(4, 3)), random.normal(size=(3, 3))), index, random.normal(size=(12, 2)))
    known = Known(solvents, random.normal(size=(5, 3)), *np.divmod(random.permutation(60)[: len(ROWS)], 5))
    settings = {
        name: first + 1 + random.normal(size=first.shape) / 3
        for name, first in kernel_fit.first_settings(known).items()
    }
    return known, settings, random.normal(size=len(ROWS)), np.full(len(ROWS), 0.1)


def test_the_likelihoods_gradient_is_that_of_finite_differences(toy):
    known, settings, y, noise = toy

    def loss(moved):
        inverse = kernel_fit.Covariance(known, moved).solved(ROWS, noise, y, PAPERS)[1]
        return (y @ inverse @ y - np.linalg.slogdet(inverse)[1]) / 2

    covariance = kernel_fit.Covariance(known, settings)
    inverse = covariance.solved(ROWS, noise, y, PAPERS)[1]
    gradient = covariance.gradient(ROWS, (inverse - np.outer(inverse @ y, inverse @ y)) / 2)
    for name, value in settings.items():
        step = 1e-5 * np.random.default_rng(1).normal(size=value.shape)
        difference = (loss(settings | {name: value + step}) - loss(settings | {name: value - step})) / 2
        assert np.sum(gradient[name] * step) == pytest.approx(difference, rel=1e-4)


def test_leaving_a_liquid_out_in_closed_form_is_a_refit_without_it(toy):
    known, settings, y, noise = toy
    covariance, out = kernel_fit.Covariance(known, settings), known.liquid == known.liquid[0]
    inverse, alpha = covariance.solved(ROWS, noise, y, PAPERS)[1], np.zeros(len(y))
    alpha[~out] = covariance.solved(ROWS[~out], noise[~out], y[~out], PAPERS[~out])[0]
    liquids = Comparison(known.solvents, known.solvents, covariance.scales)
    weights = liquid_weights(known, covariance.solutes.kernels[:, known.solute[0]], covariance.amplitudes, alpha)
    miss = kernel_fit.left_out(inverse @ y, inverse, known.liquid)[0]
    assert liquids.mean(weights)[known.liquid[0]] == pytest.approx(y[0] - miss)


def test_two_laboratories_outvote_a_third_with_ten_times_their_points():
    true = np.array([[0.5, 1.0, -0.1, 0.5, NO_SITES, 0, 18, 0]])
    series, random = np.repeat([0, 1, 2], [20, 20, 400]), np.random.default_rng(0)
    exposure = Exposure(
        random.uniform(290, 350, len(series)), random.uniform(0, 0.7, len(series)), np.zeros(len(series))
    )
    exact = uptake(true[0 * series], exposure)[0]
    points = Points(exposure, exact + 0.02 * random.normal(size=len(series)) + (series == 2), series, np.zeros(3, int))
    found = posterior(points, true * [0, 0, 0, 1, 1, 1, 1, 1], np.eye(8)[None], Noise())
    assert np.abs(uptake(found.parameters[0 * series], exposure)[0] - exact).max() < 0.06


def test_a_file_whose_parts_do_not_fit_is_refused(tmp_path):
    header, arrays = read_model(storage.SHIPPED / storage.FILE_NAME, lambda *parts: parts)
    write_model(tmp_path / "cut.propcast", storage.KIND, header, arrays | {"salts/alpha": arrays["salts/alpha"][:, 1:]})
    with pytest.raises(ModelFileError, match="damaged"):
        read_model(tmp_path / "cut.propcast", storage.restore)


@pytest.mark.parametrize(
    ("property", "typical"), [(GAS_SOLUBILITY, 0.05), (HENRY_CONSTANT, 0.06), (ACTIVITY_COEFFICIENT, 0.03)]
)
def test_the_shipped_model_follows_its_measurements(data, property, typical):
    measured = solutes.measurements(property)
    measured = measured[np.array([len(system.components) == 1 for system in measured.systems])[measured.system]]
    measured = measured[np.random.default_rng(0).permutation(len(measured))[:600]]
    used, which = np.unique(measured.system, return_inverse=True)
    held, state = Mixtures.of([measured.systems[j] for j in used], which, measured.state.x), measured.state
    found = estimates.estimate(property, held, state.T, state.P, state.solute, {})
    miss = np.abs(found.log_value - np.log(measured.value))
    assert np.nanmedian(miss) < typical
    assert np.mean(miss <= found.half_width) > 0.85
