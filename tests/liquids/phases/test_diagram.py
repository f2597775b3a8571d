import numpy as np
import pytest

from propcast.errors import InputError
from propcast.liquids.phases.diagram import eutectic
from propcast.physics.phases import ideal_liquidus

NEW = "CC(C)(C)c1ccc(C(N)=O)cc1F"


def test_two_fatty_acids_have_their_measured_eutectic():
    point = eutectic("lauric acid", "decanoic acid")
    assert point.x == pytest.approx(0.3, abs=0.08)
    assert float(point.T.value) == pytest.approx(294, abs=3)
    assert point.T.low < point.T.value == point.liquidus.value.min() < point.T.high
    assert point.liquidus.value[[0, -1]] == pytest.approx([305, 317], abs=1)
    assert point.w > point.x


def test_swapping_the_parts_mirrors_the_diagram():
    one, other = eutectic("thymol", "menthol"), eutectic("menthol", "thymol")
    assert one.x == pytest.approx(1 - other.x, abs=1e-4)
    assert one.liquidus.value == pytest.approx(other.liquidus.value[::-1], abs=0.01)


def test_the_liquid_range_is_where_the_liquidus_lies_below_T():
    point = eutectic("thymol", "menthol")
    found = point.liquid_range(298.15)
    [ends], [likely] = found.ranges, found.likely
    assert np.interp(ends, point.fractions, point.liquidus.value) == pytest.approx(298.15, abs=0.1)
    assert ends[0] < likely[0] < point.x < likely[1] < ends[1] and found.probability > 0.99
    assert point.liquid_range(400).ranges == [(0, 1)] and point.liquid_range(180).ranges == []
    assert point.probability(float(point.T.high))[point.fractions == point.x] == pytest.approx(0.95, abs=0.001)


def test_ratios_that_split_are_not_counted_as_liquid():
    point = eutectic("[C4mim][NTf2]", "water")
    assert "two liquids" in str(point.T.note)
    assert not any(low < 0.1 < high for low, high in point.liquid_range(298.15).ranges)


def test_a_part_may_be_a_mixture_or_react_with_the_other():
    assert eutectic("reline", "water").liquidus.value[0] == pytest.approx(273.15, abs=0.2)
    assert np.isfinite(eutectic("EMIMCl", "AlCl3").liquidus.value).all()


def test_a_few_points_give_the_whole_of_an_ideal_diagram():
    def truth(x):
        return np.maximum(ideal_liquidus(x, 400, 25_000), ideal_liquidus(1 - x, 323, 19_600))

    x = np.array([0.05, 0.3, 0.6, 0.9])
    before = eutectic(NEW, "thymol")
    after = eutectic(NEW, "thymol", {"x": np.column_stack([x, 1 - x]), "value": truth(x)})
    assert np.abs(after.liquidus.value - truth(after.fractions.clip(1e-9, 1 - 1e-9))).mean() < 3
    assert np.interp(x, after.fractions, after.liquidus.value) == pytest.approx(truth(x), abs=1)
    assert after.T.high - after.T.low < before.T.high - before.T.low
    assert after.points == pytest.approx(np.array([x, truth(x)]))
    assert "fitted to your 4 points" in str(after.T.note)


def test_a_glass_among_the_points_is_set_aside():
    x = np.linspace(0.3, 0.9, 7)
    T = np.where(np.arange(7) == 3, 220, ideal_liquidus(x, 400, 25_000))
    point = eutectic(NEW, "thymol", {"x": np.column_stack([x, 1 - x]), "value": T})
    assert "set aside: 220 K" in str(point.T.note)
    assert np.interp(0.6, point.fractions, point.liquidus.value) == pytest.approx(374.5, abs=2)


def test_a_solidus_is_set_aside_even_where_it_is_most_of_the_points():
    x = np.array([0.3, 0.6, 0.9, 0.35, 0.4, 0.45, 0.5])
    T = np.r_[ideal_liquidus(x[:3], 400, 25_000), 309, 310, 309, 308]
    point = eutectic(NEW, "thymol", {"x": np.column_stack([x, 1 - x]), "value": T})
    assert "fitted to 3 of your 7" in str(point.T.note)
    assert np.interp(0.45, point.fractions, point.liquidus.value) == pytest.approx(361.6, abs=5)


def test_a_lone_point_far_below_the_prediction_is_followed():
    point = eutectic("choline chloride", "butanamide", {"x": [[1, 2]], "value": [260]})
    assert np.interp(1 / 3, point.fractions, point.liquidus.value) == pytest.approx(260, abs=3)


def test_rough_points_are_all_kept():
    x = np.linspace(0.3, 0.9, 13)
    T = ideal_liquidus(x, 400, 25_000) + 3 * (-1) ** np.arange(13)
    point = eutectic(NEW, "thymol", {"x": np.column_stack([x, 1 - x]), "value": T})
    assert "fitted to your 13 points" in str(point.T.note)
    assert np.interp(0.6, point.fractions, point.liquidus.value) == pytest.approx(374.5, abs=2)


def test_bad_questions_are_refused():
    with pytest.raises(InputError, match="two different compounds"):
        eutectic("urea", "NC(N)=O")
    with pytest.raises(InputError, match="25 K"):
        eutectic("thymol", "menthol").liquid_range(25)
    with pytest.raises(InputError, match="no melting point"):
        eutectic("thymol", "menthol", {"viscosity": {"T": [300], "value": [50], "x": [[1, 1]]}})
