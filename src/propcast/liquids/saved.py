"""A model of liquids as users hold it: fitted to their table or opened from a file."""

from dataclasses import fields
from typing import Any, Self

from propcast.liquids.engine import storage
from propcast.liquids.engine.model import LiquidModel
from propcast.liquids.mixtures import storage as mixture_storage
from propcast.liquids.mixtures.model import MixtureModel
from propcast.liquids.table import predict_table
from propcast.model_file import Arrays
from propcast.prediction import Prediction
from propcast.saving import FilePath


class _ReadsTables:
    @classmethod
    def of(cls, model: LiquidModel | MixtureModel) -> Self:
        return cls(*(getattr(model, field.name) for field in fields(model) if field.init))

    def predict(self, table: Any) -> Prediction:
        """This model's property for each row of a table with the columns material, T and P."""
        return predict_table(table, model=self)[0]


class SavedModel(_ReadsTables, LiquidModel):
    """A curve for each liquid."""

    def save(self, path: FilePath) -> None:
        """Write the model as one `.propcast` file."""
        storage.save(self, path)


class SavedMixtureModel(_ReadsTables, MixtureModel):
    """A surface over composition for each set of components."""

    def save(self, path: FilePath) -> None:
        """Write the model as one `.propcast` file."""
        mixture_storage.save(self, path)


def restore(header: dict[str, Any], arrays: Arrays) -> SavedModel | SavedMixtureModel:
    """The model that a file holds."""
    if header["kind"] == mixture_storage.KIND:
        return SavedMixtureModel.of(mixture_storage.restore(header, arrays))
    return SavedModel.of(storage.restore(header, arrays))
