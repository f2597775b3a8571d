import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from propcast import InputError, mixture, resolve


def test_a_mixture_as_a_part_keeps_its_ratio():
    blend = mixture(["water", "reline"], w=[0.1, 0.9])
    assert blend.mole_fractions == pytest.approx(resolve("reline + 10 wt% water").mole_fractions, abs=1e-6)


@given(st.lists(st.floats(0.01, 100), min_size=3, max_size=3), st.permutations(range(3)), st.floats(1e-3, 1e3))
def test_order_and_scale_change_nothing(amounts, order, scale):
    names = np.array(["[C4mim][BF4]", "ethanol", "water"], object)
    first, second = mixture(names, w=amounts), mixture(names[order], w=np.array(amounts)[order] * scale)
    assert first.system == second.system
    assert first.mole_fractions == pytest.approx(second.mole_fractions)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"x": [0.1, 0.5, 0.9]}, "last axis"),
        ({"x": 0.5}, "last axis"),
        ({"x": [1.2, -0.2]}, "zero or more"),
        ({"w": [0, 0]}, "not all of them zero"),
        ({"w": [np.nan, 1]}, "must be a number"),
        ({"x": [1, 1], "w": [1, 1]}, "either"),
        ({"x": ["a", "b"]}, "array of numbers"),
    ],
)
def test_amounts_that_cannot_be_meant_are_refused(arguments, cause):
    with pytest.raises(InputError, match=cause):
        mixture(["[C2mim][OAc]", "water"], **arguments)


def test_shares_convert_between_mole_and_mass_and_are_found_again_in_a_liquid():
    pair = mixture(["reline", "water"])
    x = pair.along("w", 0.1).shares("x")
    assert x[1] == pytest.approx((10 / 18.015) / (10 / 18.015 + 90 / 86.58), rel=1e-3)
    assert pair.at(x=x).shares("w") == pytest.approx([0.9, 0.1])
    liquids = map(resolve, ["reline + 10 wt% water", "ChCl:urea 1:1", "reline + 10 wt% DMSO"])
    assert pair.shares_in(liquids, "w")[:, 1] == pytest.approx([0.1, np.nan, np.nan], abs=1e-5, nan_ok=True)
