"""What `train`, `compare` and `tune` return."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from propcast.arrays import Floats, Mask
from propcast.learn.folds import Fold
from propcast.learn.metrics import fit_error, r2, scores
from propcast.learn.registry import METHODS
from propcast.learn.search import Search
from propcast.saving import FilePath
from propcast.training.design import Design
from propcast.training.domain import calibrate
from propcast.training.inputs import Input
from propcast.training.model import TrainedModel
from propcast.training.plan import Plan
from propcast.training.problem import Problem


@dataclass(frozen=True, eq=False, repr=False)
class Fits:
    """The final `estimator`, and three predictions of each row: by that model (`fitted`), by a model that never saw the
    row's group (`held_out`), and by one of the folds of `random_rows`.
    """

    problem: Problem
    plan: Plan
    estimator: Any
    training_scores: dict[str, float]
    fitted: Floats
    held_out: Floats
    random_rows: Floats | None


@dataclass(frozen=True, eq=False, repr=False)
class Training(Fits):
    """One method, validated and then fitted."""

    method: str

    @property
    def label(self) -> str:
        return METHODS[self.method].label

    @property
    def folds(self) -> list[Fold]:
        return self.plan.folds

    @property
    def test_rows(self) -> Mask:
        """All rows; or those that a search or a split set aside."""
        return self.plan.test

    @property
    def log_target(self) -> bool:
        return self.estimator.log_target

    @property
    def details(self) -> dict[str, float]:
        anchors = {"anchors": self.estimator.n_anchors_, "guidance": self.estimator.guidance_}
        return self.estimator.details() | (anchors if self.estimator.n_anchors_ else {})

    @property
    def settings(self) -> dict[str, Any]:
        return self.estimator.get_params()

    @property
    def interval_widths(self) -> tuple[float, float | None] | None:
        """Half the 90 % interval in the fitted scale, for a new material and a measured one, if it is constant."""
        domain = self.model.domain
        return domain.widths.predicted, domain.widths.measured if len(domain.known.keys) else None

    @property
    def error(self) -> float:
        """The held-out RMSE that ranks methods, of ln y for a log target."""
        rows = self.plan.choosing
        return fit_error(self.problem.y[rows], self.held_out[rows], self.log_target)

    @property
    def explained(self) -> float:
        """The test R², of ln y for a log target."""
        return r2(self._as_fitted(self.problem.y[self.test_rows]), self._as_fitted(self.held_out[self.test_rows]))

    def _as_fitted(self, y: Floats) -> Floats:
        return np.log(y) if self.log_target else y

    @cached_property
    def scores(self) -> dict[str, dict[str, float]]:
        """By the rows that they are of, from the training rows to the final model on all rows."""
        y, plan = self.problem.y, self.plan
        folded = "cross-validation" if plan.shares else "test"
        parts = {"validation": (plan.validation, self.fitted), "test": (plan.test, self.held_out)}
        parts[folded] = (plan.fitted if plan.shares else plan.test, self.held_out)
        if self.random_rows is not None:
            parts[f"{folded}, random rows"] = (parts[folded][0], self.random_rows)
        found = {name: scores(y[rows], predicted[rows]) for name, (rows, predicted) in parts.items() if rows.any()}
        return {"training": self.training_scores, **found, "all rows": scores(y, self.fitted)}

    def along(self, row: int, column: int, values: Floats) -> Floats:
        """The final model as one column of X runs through `values`, and the others stay as in `row`."""
        X = np.tile(self.problem.X[row], (len(values), 1))
        X[:, column] = values
        return self.estimator.predict(X)

    @cached_property
    def model(self) -> Any:
        """The final model, with its intervals and domain."""
        problem, scale, design = self.problem, self._as_fitted, self._fitted_design()
        random_rows = None if self.random_rows is None else scale(self.random_rows)
        domain = calibrate(problem, self.plan, scale(problem.y), scale(self.held_out), random_rows)
        figures = {f"{rows}: {name}": value for rows, row in self.scores.items() for name, value in row.items()}
        ranges = {e.text: f"{e.low:g} to {e.high:g}" for e in design.inputs}
        header = {
            "property": problem.measured.output,
            "unit": problem.unit,
            "method": self.method,
            "settings": {name: repr(value) for name, value in self.settings.items()},
            "domain": {"training rows": f"{self.plan.fitted.sum():,}", **ranges},
            "scores": {"held out": problem.held_out_by} | {k: v for k, v in figures.items() if math.isfinite(v)},
            "data": {problem.source: problem.digest},
            "credits": [],
        }
        return TrainedModel(header, design, self.estimator.predictor_, domain)

    def _fitted_design(self) -> Design:
        """With the ranges of the rows that were fitted."""
        design, values = self.problem.design, self.problem.values[self.plan.fitted]
        inputs: list[Input] = [
            replace(entry, low=float(column.min()), high=float(column.max()))
            for entry, column in zip(design.inputs, values.T, strict=True)
        ]
        return replace(design, columns=inputs[: len(design.columns)], structure=inputs[len(design.columns) :])

    @property
    def best(self) -> "Training":
        return self

    @property
    def trainings(self) -> list["Training"]:
        return [self]

    def save(self, path: FilePath) -> None:
        """Write the model as one `.propcast` file."""
        self.model.save(path)

    def __repr__(self) -> str:
        table = pd.DataFrame(self.scores).T.to_string(float_format="{:.4g}".format)
        target = f"ln {self.problem.target}" if self.log_target else self.problem.target
        title = f"{self.label} for {target}, holding out {self.problem.held_out_by}"
        return "\n".join([title, table, *self.problem.notes, *self.problem.warnings])


@dataclass(frozen=True, eq=False, repr=False)
class _Outcome:
    trainings: list[Training]

    @property
    def best(self) -> Training:
        return self.trainings[0]

    @property
    def problem(self) -> Problem:
        return self.best.problem

    @property
    def model(self) -> Any:
        return self.best.model

    def save(self, path: FilePath) -> None:
        """Write the best model as one `.propcast` file."""
        self.best.save(path)


@dataclass(frozen=True, eq=False, repr=False)
class Comparison(_Outcome):
    """Several methods on the same folds, best first, and the reason for each that was left out."""

    skipped: dict[str, str]

    @property
    def table(self) -> pd.DataFrame:
        """For each method the error that ranks it, then its test scores, then its other errors."""
        best, plan = self.best, self.best.plan
        ranked_on = "validation " if plan.validation.any() else "cross-validation " if plan.shares else ""
        ranked_by = f"{ranked_on}RMSE{' of ln' * best.log_target}"
        beside = "AARD %" if best.log_target else "RMSE"
        others = {"test, random rows": "random rows", "training": "training"}
        rows = {
            training.method: {ranked_by: training.error}
            | training.scores["test"]
            | {f"{label} {beside}": training.scores[key][beside] for key, label in others.items() if key in best.scores}
            for training in self.trainings
        }
        return pd.DataFrame(rows).T.rename_axis("method")

    def __repr__(self) -> str:
        table = self.table.to_string(float_format="{:.4g}".format)
        title = f"Test scores, holding out {self.problem.held_out_by}"
        return "\n".join([title, table, *self.problem.notes, *self.problem.warnings])


@dataclass(frozen=True, eq=False, repr=False)
class Tuning(_Outcome):
    """A search, and the training of its best settings."""

    strategy: str
    search: Search

    def __repr__(self) -> str:
        return f"Best of {len(self.search.trials)} trials: {self.search.best}\n{self.best!r}"


Result = Training | Comparison | Tuning
