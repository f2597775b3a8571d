import numpy as np
import pytest

from propcast.learn.bat import bat_search


def branin(points):
    x, y = points.T
    return (y - 5.1 * x**2 / (4 * np.pi**2) + 5 * x / np.pi - 6) ** 2 + 10 * (1 - 1 / (8 * np.pi)) * np.cos(x) + 10


@pytest.mark.parametrize("seed", range(4))
def test_finds_the_known_minimum_of_branins_function(seed):
    best, history = bat_search(branin, [-5, 0], [10, 15], bats=20, generations=40, seed=seed)
    assert history[-1] == pytest.approx(0.397887, abs=0.03)  # the function spans 0.4 to 308
    assert branin(best[None]) == pytest.approx(history[-1])
    assert (np.diff(history) <= 0).all()


def test_stays_in_the_box_and_shuns_undefined_losses():
    best, _ = bat_search(lambda x: np.where(x[:, 0] < 2, np.nan, -x[:, 0]), [1], [3])
    assert best == [3]
