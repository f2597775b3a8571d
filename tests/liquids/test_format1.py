"""Files that release 0.1.0 fitted to made-up measurements and saved, and what it answered with them."""

import pickle
from pathlib import Path

import pandas as pd
import pytest

from propcast import load, predict

SAVED = Path(__file__).parent / "format1"
ANSWERS = pd.read_csv(SAVED / "answers.csv").fillna({"status": "", "measured_at_300K": 0})


@pytest.mark.parametrize("name", sorted(path.stem for path in SAVED.glob("*.propcast")))
@pytest.mark.parametrize("kept", ["as it was", "saved again", "pickled"])
def test_values_intervals_and_statuses_are_those_of_the_release(name, kept, tmp_path):
    model = load(SAVED / f"{name}.propcast")
    if kept == "saved again":
        model.save(tmp_path / "again.propcast")
        model = load(tmp_path / "again.propcast")
    if kept == "pickled":
        model.predict({"material": [model.header["materials"][0]], "T": [300]})
        model = pickle.loads(pickle.dumps(model))
    for (material, own), rows in ANSWERS[ANSWERS.file == name].groupby(["material", "measured_at_300K"]):
        measured = {"T": [300], "value": [own]} if own else None
        found = predict(material, model.header["property"], rows["T"], rows["P"], measured, errors="note", model=model)
        assert found.status.tolist() == rows.status.tolist(), material
        for part in ("value", "low", "high"):
            assert getattr(found, part) == pytest.approx(rows[part].to_numpy(), rel=1e-6, nan_ok=True), material
