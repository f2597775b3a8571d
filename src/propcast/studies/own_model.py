"""propcast's own method and its shipped model, to stand beside a paper's."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from propcast.arrays import Floats, Indices
from propcast.liquids.engine.fit import fit_measurements
from propcast.liquids.measurements import Measurements
from propcast.liquids.predict import predict
from propcast.prediction import REFUSED
from propcast.properties import Property

METHOD, SHIPPED = "propcast's method", "propcast's shipped model"


def own_predictions(property: Property, frame: pd.DataFrame, train: Indices) -> Floats:
    """Every row, predicted by the shipped kind of model fitted to the `train` rows alone."""
    rows = frame.iloc[train][["material", "T", "P", "value", "lab"]]
    model, _ = fit_measurements(Measurements.from_frame(property, rows), folds=2)
    found = predict(frame["material"].to_numpy(), property.name, frame["T"], frame["P"], errors="note", model=model)
    return np.where(found.status == REFUSED, frame["value"].iloc[train].median(), found.value)


def shipped_score(header: Mapping[str, Any]) -> tuple[float, str]:
    """The shipped model's held-out AARD in %, and a remark on how it differs from a study's scores."""
    scores = header["scores"]
    return scores["AARD %"], (
        f"{METHOD} is fitted to the same rows as the paper's models; a liquid that it refuses, for an element it has "
        "not seen, is scored at the training median. The shipped model has more, and more varied, data "
        f"({header['domain']['liquids']}). It is scored on all of them, in {scores['split']}; its median error is "
        f"{scores['median error %']:g} %."
    )
