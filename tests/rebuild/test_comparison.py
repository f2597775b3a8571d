import numpy as np
import pandas as pd
import pytest

import propcast
from propcast.report.training import training_report


def viscosity(chain, anion, celsius):
    return np.exp(-2 + 0.1 * chain + 0.5 * (anion == "BF4") + 750 / (celsius + 108)) / 1000


@pytest.fixture(scope="module")
def table():
    rows = [(n, a, t) for n in (2, 3, 4, 6, 7, 8) for a in ("BF4", "NTf2") for t in (20, 40, 60, 80)]
    cells = [(f"[C{n}mim][{a}]", t, viscosity(n, a, t)) for n, a, t in rows]
    return pd.DataFrame(cells, columns=["what", "t (°C)", "η (Pa s)"])


def test_the_shipped_kind_of_model_takes_part_in_the_users_units(table, tmp_path):
    result = propcast.compare(table, "η", ["tree", "propcast"], folds=3)
    assert list(result.table.index) == ["propcast", "tree"] and result.best.scores["test"]["AARD %"] < 20
    assert result.table.columns[0] == "RMSE of ln"
    assert result.best.along(0, 0, np.array([30.0])) == pytest.approx(viscosity(2, "BF4", 30), rel=0.05)
    assert "Inputs that matter: Decision tree" in [section.title for section in training_report(result).sections]
    result.save(tmp_path / "best.propcast")
    found = propcast.load(tmp_path / "best.propcast").predict({"material": ["[C5mim][BF4]"], "T (°C)": [30]})
    assert found.to("Pa s").value == pytest.approx([viscosity(5, "BF4", 30)], rel=0.15)


def test_it_is_refused_a_table_with_a_further_condition(table):
    with pytest.raises(propcast.InputError, match="further condition"):
        propcast.compare(table.assign(**{"water (wt %)": table.index % 3}), "η", "propcast")
