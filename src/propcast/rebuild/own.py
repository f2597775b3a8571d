"""Fit the shipped kind of liquid model to a user's measurements, alone or with the public data."""

import hashlib
from typing import Any

import numpy as np
import pandas as pd

from propcast.learn.base import check_number
from propcast.liquids.engine.fit import fit_and_test
from propcast.properties import find_property
from propcast.rebuild.liquids import training_data
from propcast.training.measurements import Measured, PropertyTraining, read_measurements

# Each fold's intervals are calibrated on the others, so the work grows with the square of the folds.
MOST_FOLDS = 20


def train_property(
    table: Any, property: str, *, target: str | None = None, with_public: bool = False, folds: int = 5
) -> PropertyTraining:
    """Learn a physical curve for each liquid across structures, and test it on liquids that were held out.

    `table` is a file, DataFrame or dictionary with a material, T and the property; `target` names the property's
    column if its header does not. Without `with_public` it needs ten ILs, or ten sets of DES components.
    """
    check_number("folds", folds, 2, MOST_FOLDS, whole=True)
    name = find_property(property).name
    own = table if isinstance(table, Measured) else read_measurements(table, name, target)
    frame, credits = own.frame.assign(lab=own.source, doubtful=False), []
    numbers = frame[["material", "T", "P", "value"]].to_csv(index=False, lineterminator="\n")
    hashes = {own.source: hashlib.sha256(numbers.encode()).hexdigest()}
    if with_public:
        public = training_data(own.kind, name)
        frame = pd.concat([frame, public.frame], ignore_index=True)
        hashes, credits = public.hashes | hashes, public.credits
    model, tested = fit_and_test(name, frame, credits, hashes, folds)
    tested = tested.loc[own.frame.index]
    rows = own.frame.assign(
        held_out=own.frame["value"] * np.exp(tested["error"]), inside=tested["error"].abs() <= tested["half_width"]
    )
    return PropertyTraining(model, own.source, rows, with_public)
