import io
import pickle

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

import propcast
from propcast.cli import main
from propcast.errors import InputError
from propcast.report.training import training_report
from propcast.web.app import create_app

T = np.array([300.0, 320.0, 340.0])
NEW = ["ChCl:OCCCCCCCO", "ChCl:OCC(O)CCCCCO"]
COLUMNS = ["liquid", "T (K)", "viscosity (mPa s)"]


def truth(donor_moles, T):
    return np.exp(-3 + 1100 / (T - 160) + 2 / (1 + donor_moles))


def rows_of(pairs, ratios=(2, 3, 4)):
    return pd.DataFrame([(f"{p} 1:{n}", t, truth(n, t)) for p in pairs for n in ratios for t in T], columns=COLUMNS)


@pytest.fixture(scope="module")
def result():
    return propcast.train_property(rows_of([*NEW, "ChCl:glycerol"]), "viscosity", folds=3)


def test_the_model_follows_the_table_between_its_ratios(result):
    for ratio in (2, 2.002, 2.5, 3.5):
        found = propcast.predict(f"{NEW[0]} 1:{ratio}", T=T, model=result.model)
        assert found.value == pytest.approx(truth(ratio, T), rel=0.04) and set(found.status) == {"measured"}


def test_a_held_out_set_is_predicted_without_any_of_its_ratios(result):
    table = rows_of([*NEW, "ChCl:glycerol"])
    table.loc[:8, COLUMNS[2]] *= 3
    changed = propcast.train_property(table, "viscosity", folds=3)
    assert changed.rows["held_out"][:9].to_numpy() == pytest.approx(result.rows["held_out"][:9].to_numpy())


def test_sets_that_are_in_the_public_data_are_scored_apart(result):
    assert result.rows["public"].tolist() == [False] * 18 + [True] * 9
    assert list(result.scores_by_rows) == ["all", "new sets", "public sets"]
    assert "1 of your 3 sets of components is in the public data" in training_report(result).verdict


def test_a_public_set_is_known_at_any_ratio_and_wet():
    wet = pd.DataFrame([("ChCl:glycerol:water 1:37:2", 300.0, 500.0)], columns=COLUMNS)
    assert propcast.train_property(wet, "viscosity").caveat.startswith("Every set")


def test_a_saved_model_gives_the_same_in_every_front_end(result, tmp_path):
    path, table = tmp_path / "mine.propcast", pd.DataFrame({"material": [f"{NEW[0]} 1:2.5", "[C4mim][BF4]"], "T": 310})
    result.save(path)
    before, loaded = result.model.predict(table), propcast.load(path)
    for model in (loaded, pickle.loads(pickle.dumps(loaded))):
        after = model.predict(table)
        assert after.value == pytest.approx(before.value, rel=5e-3) and (after.status == before.status).all()
    assert before.value[1] == pytest.approx(propcast.predict("[C4mim][BF4]", T=310).value, rel=0.01)
    shown = f"{after.value[0]:.4g}"
    assert shown in CliRunner().invoke(main, ["predict", table.material[0], "-T", "310", "--model", str(path)]).output
    files = {"file": (io.BytesIO(table.to_csv().encode()), "new.csv"), "model": (path.open("rb"), path.name)}
    assert shown in create_app().test_client().post("/table", data=files, follow_redirects=True).text


def test_an_element_that_only_the_table_has_is_learnt():
    pair = "ChCl:C[Ge](C)(CCO)CCO"
    model = propcast.train_property(rows_of([pair]), "viscosity").model
    assert propcast.predict(f"{pair} 1:3", T=T, model=model).value == pytest.approx(truth(3, T), rel=0.04)


def test_a_derived_slope_is_the_users():
    table = pd.DataFrame({"liquid": f"{NEW[0]} 1:3", "T": T, "density (kg/m3)": 1040 * np.exp(-7.5e-4 * (T - 300))})
    model = propcast.train_property(table, "density").model
    found = propcast.predict(f"{NEW[0]} 1:3", "thermal_expansion", T=320, model=model)
    assert found.to("1/K").value == pytest.approx(7.5e-4, rel=0.05)


def test_two_liquids_are_refused_unless_the_user_measured_one(result):
    split = "[C4mim][PF6]:water 1:3"
    assert np.isnan(propcast.predict(split, T=300, errors="note", model=result.model).value)
    model = propcast.train_property(pd.DataFrame([(split, 300.0, 20.0)], columns=COLUMNS), "viscosity").model
    assert propcast.predict(split, T=300, model=model).value == pytest.approx(20, rel=0.05)


def test_a_row_that_is_not_followed_is_named(result):
    table = rows_of(NEW[:1])
    table.loc[4, COLUMNS[2]] = 1234
    assert len(result.remarks) == 1
    assert "1:3, 1234 mPa·s at 320 K" in propcast.train_property(table, "viscosity").remarks[0]


def test_a_slip_of_unit_is_refused():
    with pytest.raises(InputError, match="unit slip"):
        propcast.train_property(
            rows_of(["ChCl:glycerol"]).rename(columns={COLUMNS[2]: "viscosity (Pa s)"}), "viscosity"
        )


def test_a_liquid_that_has_no_such_property_is_named():
    table = {"liquid": ["menthol:thymol 1:1"], "T": [300], "electrical conductivity (S/m)": [1e-4]}
    with pytest.raises(InputError, match=r"thymol.*no ions"):
        propcast.train_property(table, "electrical_conductivity")


def test_compare_says_when_its_own_method_knew_the_held_out_sets(tmp_path):
    pairs = [f"ChCl:O{'C' * n}O" for n in range(2, 12)]
    result = propcast.compare(rows_of(pairs, (2, 3)), "viscosity", "propcast", folds=2)
    assert "in the public data too" in result.problem.warnings[0]
    assert result.model.predict({"material": [f"{pairs[7]} 1:2.002"], "T": [300]}).value == pytest.approx(
        truth(2, 300), rel=0.04
    )
