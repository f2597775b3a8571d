"""A model trained on a user's table. Predicting from it needs no scikit-learn."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from propcast.learn.predictors import LARGEST_LOG, Scaled
from propcast.model_file import Arrays, write_model
from propcast.prediction import REFUSED, Prediction
from propcast.saving import FilePath
from propcast.tables.columns import Role
from propcast.tables.reader import read_table
from propcast.training import storage
from propcast.training.design import Design
from propcast.training.domain import Domain


@dataclass(frozen=True, eq=False, repr=False)
class TrainedModel:
    """`header` describes the model for people: its target, method, settings, domain, scores and data."""

    header: Mapping[str, Any]
    design: Design
    predictor: Scaled
    domain: Domain

    @property
    def roles(self) -> list[Role]:
        return self.design.roles

    def predict(self, table: Any) -> Prediction:
        """A value, interval and status for each row of a file, DataFrame or dictionary of columns.

        Columns are found by name and converted to the units of training. A bad row gets NaN and its reason in the note.
        """
        rows = self.design.read(read_table(table, roles=self.roles))
        usable = rows.reasons == ""
        rows.values[~usable] = [entry.low for entry in self.design.inputs]
        with np.errstate(all="ignore"):
            value = self.predictor(rows.values[:, self.design.fitted])
            width, status, note = self.domain.assess(self.design, rows)
            if self.predictor.log:
                factor = np.exp(np.minimum(width, LARGEST_LOG))
                low, high = value / factor, value * factor
            else:
                low, high = value - width, value + width
        note = np.where(usable, note, rows.reasons)
        overflowed = usable & ~(np.isfinite(low) & np.isfinite(high))
        note[overflowed] = "The inputs lie too far outside the training range to give a value. Check their units."
        refused = ~usable | overflowed
        value[refused] = low[refused] = high[refused] = np.nan
        status[refused] = REFUSED
        inputs = {
            column.text: np.where(usable, rows.values[:, i], np.nan) for i, column in enumerate(self.design.columns)
        }
        inputs |= {} if rows.smiles is None else {"resolved_smiles": rows.smiles}
        return Prediction(self.header["property"], self.header["unit"], value, low, high, status, note, inputs)

    def save(self, path: FilePath) -> None:
        """Write one `.propcast` file, which `propcast.load` opens."""
        arrays: storage.Arrays = {}
        header = {
            **self.header,
            "design": self.design.describe(),
            "predictor": storage.pack(self.predictor, "predictor", arrays),
            "intervals": storage.pack(self.domain, "intervals", arrays),
        }
        write_model(path, "table", header | {"checksum": storage.checksum(header, arrays)}, arrays)

    def export(self, path: FilePath) -> None:
        """Write a network as a Python function (.py), a MATLAB function (.m) or a table of weights (.csv, .xlsx)."""
        from propcast.training.network_export import export_network

        export_network(self, path)

    def __repr__(self) -> str:
        return f"<{self.header['method']} model of {self.header['property']}, {len(self.design.fitted)} inputs>"


def restore(header: Mapping[str, Any], arrays: Arrays) -> TrainedModel:
    """Rebuild a saved model. `load` turns the ValueError of a damaged one into a ModelFileError."""
    if header["checksum"] != storage.checksum(header, arrays):
        raise ValueError("its contents do not match its checksum")
    design = storage.checked_design(header["design"])
    predictor, domain = (storage.unpack(header[name], name, arrays) for name in ("predictor", "intervals"))
    if not isinstance(predictor, Scaled) or not isinstance(domain, Domain):
        raise ValueError("its parts are of the wrong kind")
    storage.check_predictor(predictor, len(design.fitted))
    storage.check_domain(domain, design)
    return TrainedModel(header, design, predictor, domain)
