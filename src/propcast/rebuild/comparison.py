"""`compare`: the learners side by side and, for a property of known liquids, propcast's own kind of model with them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, RegressorMixin

from propcast.arrays import Floats
from propcast.errors import InputError
from propcast.liquids.engine.fit import fit_measurements
from propcast.liquids.engine.training import TrainingSet, train
from propcast.liquids.measurements import Measurements
from propcast.liquids.predict import predict
from propcast.liquids.saved import SavedMixtureModel, SavedModel
from propcast.properties import find_property
from propcast.rebuild.own_mixtures import fit_mixtures, in_public_data, remark_on_public, takes_mixture_model
from propcast.training.job import Job
from propcast.training.liquid_rows import OWN_LABEL, OWN_METHOD, LiquidRows, liquid_rows
from propcast.training.results import Comparison, Training
from propcast.training.workflow import contestants, trained
from propcast.units import convert


def compare(table: Any, target: str, methods: Sequence[str] | None = None, **options: Any) -> Comparison:
    """Train several methods on the same folds, and rank them by their held-out RMSE (of ln y for a log target).

    By default every method takes part that is installed and can take the table. For a liquid property of known
    materials that includes "propcast", the shipped kind of model, fitted to these rows alone; for mixtures, the
    shipped model moved to them. Options are `train`'s.
    """
    job, listed = Job(table, target, **options), [methods] if isinstance(methods, str) else list(methods or ())
    estimators, skipped = contestants(job, [name for name in listed if name != OWN_METHOD] if listed else None)
    trainings: list[Training] = []
    with job.workers:
        if OWN_METHOD in listed or (not listed and job.problem.measured.property and job.problem.chemical):
            try:
                trainings.append(_own_training(job))
            except InputError as error:
                if listed:
                    raise
                skipped[OWN_METHOD] = error.remark
        trainings += [trained(job, method, estimator) for method, estimator in estimators.items()]
    return Comparison(sorted(trainings, key=lambda training: np.nan_to_num(training.error, nan=np.inf)), skipped)


class CurveRegressor(RegressorMixin, BaseEstimator):
    """The shipped kind of model as an estimator. X holds a place in `materials`, T in K and P in MPa; y is in `unit`.

    `log_target` only says how it is scored. A liquid that it refuses, for a new element, gets the training median.
    """

    def __init__(self, property: str, unit: str, materials: tuple[str, ...], log_target: bool) -> None:
        self.property = property
        self.unit = unit
        self.materials = materials
        self.log_target = log_target

    def measurements(self, X: Floats, y: Floats) -> Measurements:
        declared = find_property(self.property)
        values = convert(y, self.unit, declared.unit)
        return Measurements.of(declared, self._materials(X), values, T=X[:, 1], P=X[:, 2])

    def fit(self, X: Floats, y: Floats) -> Self:
        self.measurements_ = self.measurements(X, y)
        mixed, self.median_ = takes_mixture_model(self.measurements_), float(np.median(y))
        self.model_ = fit_mixtures(self.measurements_, {}) if mixed else train(TrainingSet.of(self.measurements_))
        return self

    def predict(self, X: Floats) -> Floats:
        conditions = {} if find_property(self.property).scalar else {"T": X[:, 1], "P": X[:, 2]}
        found = predict(self._materials(X), self.property, **conditions, errors="note", model=self.model_)
        return np.nan_to_num(found.to(self.unit).value, nan=self.median_)

    def _materials(self, X: Floats) -> Any:
        return np.array(self.materials, dtype=object)[X[:, 0].astype(int)]


@dataclass(frozen=True, eq=False, repr=False)
class OwnTraining(Training):
    """Its model is one of liquids, as `train_property` makes: it reads a material, T and P."""

    rows: LiquidRows

    @property
    def label(self) -> str:
        return OWN_LABEL

    @property
    def details(self) -> dict[str, float]:
        return {}

    @property
    def settings(self) -> dict[str, Any]:
        return {"property": self.estimator.property}

    @property
    def interval_widths(self) -> None:
        return None

    def along(self, row: int, column: int, values: Floats) -> Floats:
        X, entry = np.tile(_inputs(self.rows)[1][row], (len(values), 1)), self.problem.design.fitted_inputs[column]
        place, unit = (1, "K") if column == self.problem.temperature else (2, "MPa")
        X[:, place] = convert(values, entry.known_unit, unit)
        return self.estimator.predict(X)

    @cached_property
    def model(self) -> SavedModel | SavedMixtureModel:
        own, hashes = self.estimator.measurements_, {self.problem.source: self.problem.digest}
        if takes_mixture_model(own):
            return fit_mixtures(own, hashes)
        return SavedModel.of(fit_measurements(own, (), hashes, len(self.folds))[0])


def _own_training(job: Job) -> OwnTraining:
    rows = liquid_rows(job.problem)
    materials, X = _inputs(rows)
    estimator = CurveRegressor(job.problem.measured.property, rows.unit, materials, job.log_target)
    fits, own = job.fit(OWN_LABEL, estimator, X=X), estimator.measurements(X, job.problem.y)
    if takes_mixture_model(own) and (caveat := remark_on_public(own, in_public_data(own))):
        job.problem.warnings.append(f"The method {OWN_METHOD} has an advantage here. {caveat}")
    return OwnTraining(**vars(fits), method=OWN_METHOD, rows=rows)


def _inputs(rows: LiquidRows) -> tuple[tuple[str, ...], Floats]:
    codes, materials = pd.factorize(rows.smiles)
    return tuple(materials), np.column_stack([codes, rows.T, rows.P])
