"""A model trained on a user's table, as the user holds it. Predicting from it needs no scikit-learn."""

from typing import Any

import numpy as np

from propcast.learn.predictors import LARGEST_LOG
from propcast.model_file import Arrays
from propcast.prediction import EXTRAPOLATED, REFUSED, Prediction
from propcast.saving import FilePath
from propcast.tables.columns import Role
from propcast.tables.reader import read_table
from propcast.training import storage
from propcast.training.fitted import FittedModel
from propcast.training.structures import written_as


class TrainedModel(FittedModel):
    """A fitted model that reads tables and writes files."""

    @property
    def roles(self) -> list[Role]:
        return self.design.roles

    def predict(self, table: Any) -> Prediction:
        """A value, interval and status for each row of a file, DataFrame or dictionary of columns.

        Columns are found by name and converted to the units of training. A bad row gets NaN and its reason in the note.
        """
        rows = self.design.read(read_table(table, roles=self.roles))
        usable, log, bounds = rows.reasons == "", self.predictor.log, self.predictor.bounds
        rows.values[~usable] = [entry.low for entry in self.design.inputs]
        with np.errstate(all="ignore"):
            value = self.predictor(rows.values[:, self.design.fitted])
            width, status, note = self.domain.assess(self.design, rows)
            factor = np.exp(np.minimum(width, LARGEST_LOG))
            low, high = (value / factor, value * factor) if log else (value - width, value + width)
            held = np.isin(value, (np.exp if log else np.asarray)([bounds.y_low, bounds.y_high]))
        status[held] = EXTRAPOLATED
        note[held] = [f"{text} The value is held at a bound near the measured ones.".strip() for text in note[held]]
        note = np.where(usable, note, rows.reasons)
        overflowed = usable & ~(np.isfinite(low) & np.isfinite(high))
        note[overflowed] = "The inputs lie too far outside the training range to give a value. Check their units."
        refused = ~usable | overflowed
        value[refused] = low[refused] = high[refused] = np.nan
        status[refused] = REFUSED
        inputs = {
            column.text: np.where(usable, rows.values[:, i], np.nan) for i, column in enumerate(self.design.columns)
        }
        inputs |= {} if rows.materials is None else {"resolved_smiles": written_as(rows.materials, "smiles")}
        return Prediction(self.header["property"], self.header["unit"], value, low, high, status, note, inputs)

    def save(self, path: FilePath) -> None:
        """Write one `.propcast` file, which `propcast.load` opens."""
        storage.save(self, path)

    def export(self, path: FilePath) -> None:
        """Write the model as a function (.py, .m), equations (.tex), live formulas (.xlsx) or weights (.csv)."""
        from propcast.training.export.formats import export_model

        export_model(self, path)


def restore(header: dict[str, Any], arrays: Arrays) -> TrainedModel:
    """Rebuild a saved model. `load` turns the ValueError of a damaged one into a ModelFileError."""
    return TrainedModel(**vars(storage.restore(header, arrays)))
