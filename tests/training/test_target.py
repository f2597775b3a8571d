import numpy as np
import pytest

from propcast.training.reading import read_problem

X = np.linspace(0.01, 1, 50)


@pytest.mark.parametrize(
    ("header", "values", "logarithmic"),
    [
        ("y", np.exp(5 * X), True),
        ("η (cP)", 20 + 30 * X, True),
        ("yield (%)", 100 * X, False),
        ("density (kg/m3)", 1000 + 400 * X, False),
        ("ln(η/cP)", 2 + 5 * X, False),
        ("viscosity (cP)", np.exp(5 * X) - 2, False),
    ],
)
def test_the_logarithm_is_fitted_where_the_target_spans_decades(header, values, logarithmic):
    assert read_problem({"x": np.sin(9 * X), header: values}, header).measured.logarithmic is logarithmic
