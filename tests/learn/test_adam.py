import numpy as np
import pytest

from propcast.learn.adam import Adam


def test_the_first_step_has_the_size_of_the_rate_and_the_last_ends_at_the_minimum():
    adam, scale = Adam({"x": np.zeros(2)}), np.array([1e-3, 1e3])
    for step in range(500):
        adam.step({"x": scale * (adam.parameters["x"] - [1, -2])}, 0.1)
        if step == 0:
            assert adam.parameters["x"] == pytest.approx([0.1, -0.1], rel=1e-3)
    assert adam.parameters["x"] == pytest.approx([1, -2], abs=1e-4)
