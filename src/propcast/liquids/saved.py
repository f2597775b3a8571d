"""A model of liquids as users hold it: fitted to their table or opened from a file."""

from dataclasses import fields
from typing import Any

from propcast.liquids.engine import storage
from propcast.liquids.engine.model import LiquidModel
from propcast.liquids.table import predict_table
from propcast.model_file import Arrays
from propcast.prediction import Prediction
from propcast.saving import FilePath


class SavedModel(LiquidModel):
    """A model that also reads tables and writes its file."""

    @classmethod
    def of(cls, model: LiquidModel) -> "SavedModel":
        return cls(*(getattr(model, field.name) for field in fields(model) if field.init))

    def predict(self, table: Any) -> Prediction:
        """This model's property for each row of a table with the columns material, T and P."""
        return predict_table(table, model=self)[0]

    def save(self, path: FilePath) -> None:
        """Write the model as one `.propcast` file."""
        storage.save(self, path)


def restore(header: dict[str, Any], arrays: Arrays) -> SavedModel:
    """The model that a file holds."""
    return SavedModel.of(storage.restore(header, arrays))
