import numpy as np
import pandas as pd
import pytest

from propcast.datasets import phases


def test_rows_in_any_order_of_components_are_of_one_system():
    rows = pd.DataFrame(
        [["O", "CCO", "", 0.2, 0.8, 0.0], ["CCO", "CO", "O", 0.3, 0.0, 0.7]], columns=phases.COLUMNS[:6]
    )
    [system], number, x = phases.systems_in(rows)
    assert system.smiles == "CCO + O" and number.tolist() == [0, 0]
    assert x == pytest.approx(np.array([[0.8, 0.2, 0], [0.3, 0.7, 0]]))


def test_ice_has_its_melting_point_and_naphthalene_its_enthalpy_of_fusion(data):
    table = phases.fusion()
    assert table["T"]["O"] == pytest.approx(273.15, abs=0.2)
    assert table["H"]["c1ccc2ccccc2c1"] == pytest.approx(19_060, rel=0.02)
