import pytest
from hypothesis import given
from hypothesis import strategies as st

from propcast.web.charts import Scale


def test_a_linear_axis():
    assert Scale(283, 373, 0, 90).ticks() == [(17, "300"), (37, "320"), (57, "340"), (77, "360")]


def test_a_logarithmic_axis_runs_upwards():
    assert Scale(1, 1000, 300, 0, logarithmic=True)([1, 10, 1000]) == pytest.approx([300, 200, 0])


@given(st.floats(1e-9, 1e9), st.floats(1.001, 1e12))
def test_any_range_gets_a_few_distinct_ticks(low, ratio):
    ticks = Scale(low, low * ratio, 0, 100, logarithmic=ratio > 8).ticks()
    assert 2 <= len({text for _, text in ticks}) == len(ticks) <= 9
    assert all(0 <= position <= 100 for position, _ in ticks)
