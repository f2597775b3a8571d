import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from propcast import InputError, curve, mixture, predict

PARTS = ["[C2mim][OAc]", "water"]
WET = curve("[C2mim][OAc] + water")


@given(st.floats(280, 370), st.floats(0, 1), st.sampled_from("xw"))
def test_a_function_of_composition_gives_what_predict_gives(T, share, measure):
    expected = predict(mixture(PARTS, **{measure: [1 - share, share]}), T=T).value
    assert WET(T, **{measure: share}) == pytest.approx(expected, rel=1e-4)
    assert WET(T, **{measure: [1 - share, share]}) == pytest.approx(expected, rel=1e-4)


def test_it_takes_arrays_and_three_parts_and_survives_pickling():
    function = pickle.loads(pickle.dumps(curve(mixture([*PARTS, "ethanol"]), "density")))
    x = np.array([[0.2, 0.5, 0.3], [0.6, 0.4, 0.0]])
    assert function(300.0, x=x) == pytest.approx(predict(mixture([*PARTS, "ethanol"], x=x), "density", 300).value)


@pytest.mark.parametrize("amounts", [{}, {"x": 1.2}, {"w": -0.1}, {"x": 0.1, "w": 0.1}, {"x": [-1, -1]}])
def test_amounts_that_cannot_be_meant_are_refused(amounts):
    with pytest.raises(InputError):
        WET(300.0, **amounts)


@pytest.mark.parametrize("name", ["viscosity", "density", "electrical_conductivity"])
def test_one_composition_of_three_parts_gives_what_predict_gives(name):
    parts, rows = ["ChCl", "ethylene glycol", "water"], np.random.default_rng(0).dirichlet([0.5, 0.7, 0.5], 200)
    rows = np.vstack([rows + 1e-3, [[1, 2, 0], [0.1, 0, 3]]])
    expected = predict(mixture(parts, w=rows), name, 320.0, errors="note").value
    function, answered = curve(mixture(parts), name), ~np.isnan(expected)
    found = [function(320, w=row) for row in rows[answered].tolist()]
    assert found == pytest.approx(expected[answered], rel=2e-4 if name == "density" else 2e-3)
