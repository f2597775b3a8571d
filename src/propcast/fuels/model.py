"""A heating-value model as `propcast.load` gives it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from propcast.fuels.estimate import Estimator
from propcast.fuels.estimator import FILE_NAME, restore_estimator
from propcast.fuels.table import predict_fuel_table
from propcast.model_file import SHIPPED, Arrays, read_model
from propcast.prediction import Prediction


@dataclass(frozen=True, eq=False)
class FuelModel:
    """`header` says what the model was fitted to, and how well it scores."""

    header: Mapping[str, Any]
    estimator: Estimator

    def predict(self, table: Any) -> Prediction:
        """The HHV of each row of a table of analyses."""
        return predict_fuel_table(table, model=self)[0][0]


def restore(header: Mapping[str, Any], arrays: Arrays) -> FuelModel:
    return FuelModel(header, restore_estimator(header, arrays))


def shipped() -> FuelModel:
    """The model that comes with propcast."""
    return read_model(SHIPPED / FILE_NAME, restore)
