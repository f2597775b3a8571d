import numpy as np
import pytest

import propcast
from propcast.training.reading import read_problem


def read_with(header, values=None):
    table = propcast.example_table()
    table[header] = np.random.default_rng(0).random(len(table)) if values is None else values(table.iloc[:, -1])
    return read_problem(table, "viscosity (mPa s)")


@pytest.mark.parametrize(
    "header",
    [
        "u(η) (cP)", "U_r(viscosity)", "u(T)/K", "± (mPa s)", "Uncertainty of viscosity", "St. dev.", "viscosity SD",
        "viscosity_err", "η (Pa s)", "ln η", "ln(η)", "log10 viscosity", "1/η", "η calc (cP)", "Predicted viscosity",
        "viscosity (fitted)", "Kinematic viscosity (mm2/s)", "fluidity",
    ],
)  # fmt: skip
def test_a_column_about_the_target_is_not_an_input(header):
    problem = read_with(header)
    assert problem.input_names == ["molar mass", "polarity", "T"]
    assert repr(header) in problem.notes[0]


@pytest.mark.parametrize(
    "header", ["u (m/s)", "u(m s-1)", "U (kV)", "solvent viscosity (cP)", "log P", "uncoated area", "function", "1/T"]
)
def test_other_quantities_stay_inputs(header):
    problem = read_with(header)
    assert problem.X.shape[1] == 4 and not problem.notes


def test_an_input_that_mirrors_the_target_is_pointed_out():
    assert "'flow rate' follows the target" in read_with("flow rate", lambda viscosity: 1 / viscosity).warnings[0]


@pytest.mark.parametrize("inputs", ["copy", "T,copy", "T,ln η"])
def test_a_copy_that_was_chosen_by_hand_gets_a_warning(inputs):
    table = propcast.example_table()
    table = table.assign(**{"copy": 2 * table.iloc[:, -1], "ln η": np.log(table.iloc[:, -1]).round(0)})
    with pytest.warns(UserWarning, match="the scores mean nothing"):
        assert "the scores mean nothing" in repr(propcast.train(table, "viscosity (mPa s)", "tree", inputs=inputs))
