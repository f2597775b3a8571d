from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

import propcast
from propcast.tables.reader import read_table


def materials(count, seed):
    random = np.random.default_rng(seed)
    a, b, quirk = random.uniform(0, 1, (3, count)).repeat(6, axis=1)
    T = random.uniform(290, 350, 6 * count)
    return pd.DataFrame({"a": a, "b": b, "T": T, "y": np.exp(2 * a + b * b + 900 / T + 0.3 * quirk)})


@pytest.mark.parametrize("method", ["lm", "tree"])
def test_intervals_hold_nine_in_ten_of_new_and_of_measured_materials(method):
    table = materials(150, seed=0)
    model = propcast.train(table[table.index % 6 > 0], "y", method, log_target=True).model
    for rows, status in ((materials(400, seed=1), "predicted"), (table[table.index % 6 == 0], "measured")):
        result = model.predict(rows)
        covered = (result.low <= rows["y"]) & (rows["y"] <= result.high)
        assert np.mean(result.status == status) > 0.6
        assert 0.85 <= covered[result.status == status].mean() <= 0.97


def test_the_interval_widens_with_the_distance_outside():
    model = propcast.train(materials(40, seed=0), "y", "tree").model
    result = model.predict({"a": [0.5] * 3, "b": [0.5] * 3, "T": [320, 360, 450]})
    assert list(result.status) == ["predicted", "extrapolated", "extrapolated"]
    assert (np.diff(result.high - result.low) > 0).all()
    assert result.note[1].startswith("T is outside the training range")


def test_a_new_combination_of_usual_values_is_extrapolated():
    a = np.linspace(0, 1, 50)
    model = propcast.train({"a": a, "b": a + 0.02 * np.sin(50 * a), "y": (a - 0.3) ** 2}, "y", "tree").model
    assert list(model.predict({"a": [0.1, 0.1], "b": [0.1, 0.9]}).status) == ["predicted", "extrapolated"]


def test_a_setting_that_batches_share_does_not_make_a_row_measured():
    table = materials(20, seed=0).assign(a=np.arange(120) // 60, b=0, batch=np.arange(120) // 6)
    assert "measured" not in propcast.train(table, "y", "tree", group="batch").model.predict(table).status


def test_status_follows_the_structure():
    names = [f"[C{chain}mim][{anion}]" for chain in (2, 4, 6, 8) for anion in ("BF4", "NTf2")]
    table = {"material": np.repeat(names, 3), "T": [300, 320, 340] * 8, "y": np.arange(24.0)}
    asked = ["BMIM-BF4", "[C5mim][BF4]", "[C4mim][PF6]", "unobtainium"]
    result = propcast.train(table, "y", "tree").model.predict({"liquid": asked, "T": [310] * 4})
    assert list(result.status) == ["measured", "predicted", "extrapolated", ""]
    assert "substructure" in result.note[2] and "unobtainium" in result.note[3]
    assert result.inputs["resolved_smiles"][0] == propcast.resolve("[C4mim][BF4]").smiles


def test_a_measured_material_is_known_however_rdkit_writes_its_metal():
    names = [f"CC[n+]1ccn({'C' * chain})c1.Cl[Al-](Cl)(Cl)Cl" for chain in range(1, 6)]
    table = pd.DataFrame({"material": np.repeat(names, 3), "T": [300, 320, 340] * 5, "y": np.arange(15.0)})
    model = propcast.train(table, "y", "tree").model
    rows = model.design.read(read_table(table))
    for anion in ("Cl[Al-](Cl)(Cl)Cl", "[Cl][Al-]([Cl])([Cl])[Cl]"):
        written = [SimpleNamespace(smiles=f"{m.smiles.split('.')[0]}.{anion}") for m in rows.materials]
        assert set(model.domain.assess(model.design, rows._replace(materials=np.array(written)))[1]) == {"measured"}
