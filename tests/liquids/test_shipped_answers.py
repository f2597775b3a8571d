from pathlib import Path

import pandas as pd
import pytest

from propcast import sheet

ANSWERS = pd.read_csv(Path(__file__).with_name("shipped_answers.csv")).fillna({"status": ""})


@pytest.mark.parametrize("material", ANSWERS.material.unique())
def test_the_shipped_models_answer_as_they_did(material):
    pinned = ANSWERS[ANSWERS.material == material]
    found = sheet(material, pinned["T"][:3], pinned["P"][:3])
    for name, rows in pinned.groupby("property"):
        assert found[name].status.tolist() == rows.status.tolist()
        for part in ("value", "low", "high"):
            assert getattr(found[name], part) == pytest.approx(rows[part].to_numpy(), rel=1e-6, nan_ok=True)
