import numpy as np
import pandas as pd

from propcast.prediction import Prediction
from propcast.tables.reader import read_table
from propcast.tables.results import first_refusal, result_table, summary


def prediction(name, status, note):
    value = np.where(np.array(status) == "", np.nan, 2.0)
    return Prediction(name, "m", value, value - 1, value + 1, np.array(status), np.array(note, dtype=object))


def test_results_never_replace_the_user_s_columns():
    mine = pd.DataFrame({"y_pred": [7, 8], "note": ["a", "b"]}, index=[5, 5])
    frame = result_table(read_table(mine), [prediction("y", ["predicted", ""], ["", "Too hot."])])
    assert list(frame) == ["y_pred", "note", "y_pred_2", "y_low", "y_high", "y_unit", "y_status", "note_2"]
    assert frame.iloc[0].tolist() == [7, "a", 2, 1, 3, "m", "predicted", ""]
    assert frame.iloc[1].dropna().tolist() == [8, "b", "", "", "Too hot."]
    assert list(mine) == ["y_pred", "note"]


def test_a_row_is_refused_only_if_it_has_no_value_at_all():
    table = read_table(b"id,x\na,1\nb,2")
    both = [
        prediction("y", ["extrapolated", ""], ["", "Unknown."]),
        prediction("z", ["", ""], ["No model.", "Unknown."]),
    ]
    assert result_table(table, both)["note"].tolist() == ["z: No model.", "Unknown."]
    assert summary(table, both) == "1 of 2 rows predicted (1 extrapolated); 1 refused."
    assert first_refusal(table, both) == "Row 3: Unknown."
