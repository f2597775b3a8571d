"""propcast's own method and its shipped model, to stand beside a paper's."""

import numpy as np
import pandas as pd

from propcast.arrays import Floats
from propcast.learn.predictors import Integers
from propcast.liquids.engine.fit import fit_liquid_model
from propcast.liquids.engine.model import shipped
from propcast.liquids.predict import predict
from propcast.prediction import REFUSED

METHOD, SHIPPED = "propcast's method", "propcast's shipped model"


def own_predictions(property: str, frame: pd.DataFrame, train: Integers) -> Floats:
    """Every row, predicted by the shipped kind of model fitted to the `train` rows alone."""
    model = fit_liquid_model(property, frame.iloc[train][["material", "T", "P", "value", "lab"]], folds=2)
    found = predict(frame["material"].to_numpy(), property, frame["T"], frame["P"], errors="note", model=model)
    return np.where(found.status == REFUSED, frame["value"].iloc[train].median(), found.value)


def shipped_score(kind: str, property: str) -> tuple[float, str]:
    """The shipped model's held-out AARD in %, and a remark on how it differs from a study's scores."""
    header = shipped(kind, property).header
    scores = header["scores"]
    return scores["AARD %"], (
        f"{METHOD} is fitted to the same rows as the paper's models; a liquid that it refuses, for an element it has "
        "not seen, is scored at the training median. The shipped model has more, and more varied, data "
        f"({header['domain']['liquids']}). It is scored on all of them, in {scores['split']}; its median error is "
        f"{scores['median error %']:g} %."
    )
