from dataclasses import replace

import numpy as np
import pytest

from propcast import resolve
from propcast.learn.gaussian_process import Comparison
from propcast.learn.gaussian_process_fit import fit_process
from propcast.learn.gaussian_process_kernel import Kernel, starting_settings
from propcast.liquids.engine.inputs import Compositions, inputs_of

SALTS = [f"[C{n}mim][{anion}]" for n in range(1, 13) for anion in ("BF4", "PF6", "NTf2", "DCA", "OTf", "Cl")]


@pytest.fixture(scope="module")
def inputs():
    return inputs_of(Compositions.of(list(map(resolve, SALTS))), "il")


def test_kernel_gradient_matches_finite_differences(inputs):
    random = np.random.default_rng(0)
    kernel, outer = (
        Kernel(replace(inputs, linear=inputs.linear / 10), np.float64),
        random.normal(size=(len(SALTS), len(SALTS))),
    )
    outer += outer.T
    settings = starting_settings(inputs)
    kernel.matrix(settings)
    for name, gradient in kernel.gradient(outer).items():
        step = 1e-5 * random.normal(size=gradient.shape)
        up, down = (np.vdot(outer, kernel.matrix(settings | {name: settings[name] + s})) / 2 for s in (step, -step))
        assert np.vdot(gradient, step) == pytest.approx((up - down) / 2, rel=1e-4)


def test_learns_effects_of_both_ions_despite_an_outlier(inputs):
    truth = (np.sin(np.arange(12) / 4)[:, None] + np.array([0.3, 1.0, -0.2, -0.6, 0.1, 1.5])).ravel()
    y, known = truth + 5 * (np.arange(len(truth)) == 31), np.arange(len(truth)) % 7 != 3
    process, _ = fit_process(inputs[known], y[known], np.full(known.sum(), 1e-3))
    predicted = process.predict(Comparison(inputs, inputs[known].blocks))
    assert np.abs(predicted - truth)[~known].mean() < 0.1


def test_the_grid_of_ions_gives_what_single_salts_give(inputs):
    process, _ = fit_process(inputs, np.cos(np.arange(len(SALTS))), np.full(len(SALTS), 0.01))
    process = replace(process, alpha=np.sin(np.arange(len(SALTS))))
    alone = [inputs_of(Compositions.of([resolve(name)]), "il") for name in SALTS[::9]]
    expected = [process.predict(Comparison(one, inputs.blocks))[0] for one in alone]
    assert process.predict(Comparison(inputs, inputs.blocks))[::9] == pytest.approx(expected)
