import numpy as np
import pandas as pd
import pytest

from propcast import InputError, load, predict
from propcast.liquids.engine.fit import fit_measurements
from propcast.liquids.engine.storage import save, shipped
from propcast.liquids.engine.training import train
from propcast.liquids.engine.training_set import TrainingSet
from propcast.liquids.engine.validation import assign_folds
from propcast.liquids.measurements import Measurements
from propcast.liquids.saved import SavedModel
from propcast.properties import DENSITY, VISCOSITY

ANIONS = {"BF4": 4.2, "PF6": 5.0, "NTf2": 3.6, "DCA": 3.0, "OTf": 4.0}


def truth(length, anion, T):
    return np.exp(-2 + (ANIONS[anion] + 0.12 * length + 2) * 128 / (T - 170))


def made_up_rows():
    random = np.random.default_rng(0)
    rows = [
        (f"[C{n}mim][{anion}]", T, 0.1, truth(n, anion, T) * random.lognormal(0, 0.01))
        for n in (2, 3, 4, 6, 7, 8, 10)
        for anion in ANIONS
        for T in (290, 305, 320, 335, 350)
    ]
    return pd.DataFrame(rows, columns=["material", "T", "P", "value"])


@pytest.fixture(scope="module")
def model():
    return SavedModel.of(fit_measurements(Measurements.from_frame(VISCOSITY, made_up_rows()))[0])


def test_an_unseen_salt_is_predicted(model):
    result = predict("[C5mim][PF6]", T=[300, 340], model=model)
    assert result.value == pytest.approx(truth(5, "PF6", np.array([300, 340])), rel=0.08)
    assert "measured" not in result.status


def test_a_saved_model_gives_the_same(model, tmp_path):
    model.save(tmp_path / "mine.propcast")
    table = {"material": ["[C5mim][DCA]", "[C4mim][BF4]", "reline"], "T": [300, 310, 320]}
    before, after = model.predict(table), load(tmp_path / "mine.propcast").predict(table)
    pd.testing.assert_frame_equal(before.to_frame(), after.to_frame())
    assert "is for ionic liquids" in after.note[2]


def test_folds_keep_every_ratio_and_water_content_of_a_pair_together():
    donors = [f"O{'C' * n}O" for n in range(2, 14)]
    names = [f"ChCl:{donor}{rest}" for donor in donors for rest in (" 1:2", " 1:3", ":water 1:2:1")] + ["CCO"]
    frame = pd.DataFrame({"material": names, "T": 300.0, "P": 0.1, "value": 1100.0})
    fold = assign_folds(TrainingSet.of(Measurements.from_frame(DENSITY, frame)), 5)
    assert (np.ptp(fold[:-1].reshape(-1, 3), axis=1) == 0).all()
    assert fold[-1] == -1


def test_too_few_liquids_are_refused():
    with pytest.raises(InputError, match="needs 10"):
        fit_measurements(Measurements.from_frame(VISCOSITY, made_up_rows().head(25)))


def test_a_salt_keeps_its_fold_whatever_else_is_measured():
    salts = [f"{'C' * n}[n+]1ccn({'C' * m})c1.[Cl-]" for n in range(1, 19) for m in range(1, n + 1)]
    every, some = (
        assign_folds(TrainingSet.of(Measurements.of(property, part, np.full(len(part), 1100), T=300)), 5)
        for property, part in ((DENSITY, salts), (VISCOSITY, salts[40:]))
    )
    assert (every[40:] == some).all()


def test_isomers_keep_their_own_measurements():
    maleate, fumarate = (f"CCCC[n+]1ccn(C)c1.OC(=O)/C=C{mark}C(=O)[O-]" for mark in "\\/")
    rows = made_up_rows().query("T == 305")
    rows = pd.concat([rows, rows.head(1).assign(material=fumarate, value=90.0)])
    model = train(TrainingSet.of(Measurements.from_frame(VISCOSITY, rows)))
    assert (predict([fumarate, maleate], T=305, model=model).status == "measured").tolist() == [True, False]


def test_a_guide_is_saved_with_its_model(tmp_path):
    model, salts = shipped("il", "electrical_conductivity"), ["[C5mim][OTf]", "[C13mim][DCA]"]
    save(model, tmp_path / "mine.propcast")
    again = predict(salts, "electrical_conductivity", model=load(tmp_path / "mine.propcast"))
    assert again.to_records() == predict(salts, "electrical_conductivity").to_records()


def test_a_small_table_is_followed_even_where_one_liquid_is_unlike_the_rest():
    rows = made_up_rows()
    odd = rows.material == "[C6mim][OTf]"
    rows.loc[odd, "value"] *= 4
    model = train(TrainingSet.of(Measurements.from_frame(VISCOSITY, rows)))
    found = predict("[C6mim][OTf]", T=rows["T"][odd].to_numpy(), model=model)
    assert found.value == pytest.approx(rows.value[odd].to_numpy(), rel=0.1) and set(found.status) == {"measured"}
