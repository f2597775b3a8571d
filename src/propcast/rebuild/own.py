"""Fit the shipped kind of liquid model to a user's measurements, alone or with the public data."""

import hashlib
from typing import Any

import numpy as np
import pandas as pd

from propcast.errors import TableError
from propcast.limits import check_number
from propcast.liquids.engine.fit import fit_measurements
from propcast.liquids.measurements import Measurements
from propcast.liquids.property_training import PropertyTraining
from propcast.liquids.reading.measurements import read_measurements
from propcast.liquids.saved import SavedModel
from propcast.materials.resolver import resolve
from propcast.rebuild import own_mixtures
from propcast.rebuild.liquids import training_data

# Each fold's intervals are calibrated on the others, so the work grows with the square of the folds.
MOST_FOLDS = 20


def train_property(
    table: Any, property: str, *, target: str | None = None, with_public: bool = False, folds: int = 5
) -> PropertyTraining:
    """Learn a physical curve for each liquid across structures, and test it on liquids that were held out.

    `table` is a file, DataFrame or dictionary with a material, T and the property; `target` names the property's
    column if its header does not. Without `with_public` it needs ten ILs. For mixtures, any number will do: the shipped
    model of composition, which rests on the public data, is moved to them.
    """
    check_number("folds", folds, 2, MOST_FOLDS, whole=True)
    own = table if isinstance(table, Measurements) else own_measurements(table, property, target)
    source, rows = own.sources[0][0], _as_frame(own)
    numbers = rows[["material", "T", "P", "value"]].to_csv(index=False, lineterminator="\n")
    hashes = {source: hashlib.sha256(numbers.encode()).hexdigest()}
    if own_mixtures.takes_mixture_model(own):
        model, public = own_mixtures.fit_mixtures(own, hashes), own_mixtures.in_public_data(own)
        rows = _scored(rows, own_mixtures.held_out(own, folds)).assign(public=public)
        return PropertyTraining(model, source, rows, True, own_mixtures.remark_on_public(own, public))
    kind, measurements, credits = _kind(own), own, []
    if with_public:
        data = training_data(kind, own.property.name)
        measurements = Measurements.joined([own, Measurements.from_frame(own.property, data.frame)])
        credits, hashes = data.credits, data.hashes | hashes
    fitted, tested = fit_measurements(measurements, credits, hashes, folds)
    return PropertyTraining(SavedModel.of(fitted), source, _scored(rows, tested.loc[rows.index]), with_public)


def _scored(rows: pd.DataFrame, tested: pd.DataFrame) -> pd.DataFrame:
    error = tested["error"]
    return rows.assign(held_out=rows["value"] * np.exp(error), inside=error.abs() <= tested["half_width"])


def own_measurements(table: Any, property: str, target: str | None = None) -> Measurements:
    """The rows of a table that hold one property."""
    [measurements] = read_measurements(table, property, target=target).values()
    return measurements


def _kind(own: Measurements) -> str:
    """A model is of pure salts or of mixtures, and of liquids that `resolve` accepts."""
    examples = {resolve(material).kind: material.name for material in dict.fromkeys(own.materials[::-1])}
    if len(examples) > 1 or "molecule" in examples:
        raise TableError(
            f"{own.sources[0][0]} must hold either ionic liquids or deep eutectic solvents and other mixtures, and no "
            f"pure molecules. It has {' and '.join(examples.values())}. Split it, or train another kind of model."
        )
    return next(iter(examples))


def _as_frame(own: Measurements) -> pd.DataFrame:
    names = {"name": [m.name for m in own.materials], "material": [m.smiles for m in own.materials]}
    return pd.DataFrame(names | {"T": own.state.T, "P": own.state.P, "value": own.value})
