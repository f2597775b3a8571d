"""What `train`, `compare` and `tune` return."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from propcast.arrays import Floats
from propcast.learn.metrics import fit_error, r2, scores
from propcast.learn.registry import METHODS
from propcast.learn.search import Search
from propcast.learn.validation import Fold
from propcast.saving import FilePath
from propcast.training.domain import calibrate
from propcast.training.model import TrainedModel
from propcast.training.problem import Problem


@dataclass(frozen=True, eq=False, repr=False)
class Training:
    """One method, validated and then fitted to all rows.

    `held_out` has each row as predicted by a model that never saw its group, and `random_rows` the same for folds of
    random rows. Only `test_rows` count in the test scores: all rows, or after a search those that it never saw.
    """

    method: str
    problem: Problem
    estimator: Any
    folds: list[Fold]
    training_scores: dict[str, float]
    held_out: Floats
    random_rows: Floats | None
    test_rows: NDArray[np.bool_]

    @property
    def label(self) -> str:
        return METHODS[self.method].label

    @property
    def log_target(self) -> bool:
        return self.estimator.log_target

    @property
    def details(self) -> dict[str, float]:
        return self.estimator.details()

    @property
    def error(self) -> float:
        """The test RMSE, of ln y for a log target."""
        return fit_error(self.problem.y[self.test_rows], self.held_out[self.test_rows], self.log_target)

    @property
    def explained(self) -> float:
        """The test R², of ln y for a log target."""
        scale = np.log if self.log_target else np.asarray
        return r2(scale(self.problem.y[self.test_rows]), scale(self.held_out[self.test_rows]))

    @cached_property
    def fitted(self) -> Floats:
        """Each row as the final model predicts it."""
        return self.estimator.predict(self.problem.X)

    @cached_property
    def scores(self) -> dict[str, dict[str, float]]:
        """The folds' models on their training rows and on their test rows, then the final model on all rows."""
        y, tested = self.problem.y, {"test": self.held_out, "test, random rows": self.random_rows}
        return {
            "training": self.training_scores,
            **{name: scores(y[self.test_rows], p[self.test_rows]) for name, p in tested.items() if p is not None},
            "all rows": scores(y, self.fitted),
        }

    @cached_property
    def model(self) -> TrainedModel:
        """The final model, with its intervals and domain."""
        problem, scale = self.problem, np.log if self.log_target else np.asarray
        random_rows = None if self.random_rows is None else scale(self.random_rows)
        domain = calibrate(problem, scale(problem.y), scale(self.held_out), random_rows, self.folds)
        figures = {f"{rows}: {name}": value for rows, row in self.scores.items() for name, value in row.items()}
        ranges = {e.text: f"{e.low:g} to {e.high:g}" for e in problem.design.inputs}
        header = {
            "property": problem.output,
            "unit": problem.unit,
            "method": self.method,
            "settings": {name: repr(value) for name, value in self.estimator.get_params().items()},
            "domain": {"training rows": f"{len(problem.y):,}", **ranges},
            "scores": {"held out": problem.held_out_by} | {k: v for k, v in figures.items() if math.isfinite(v)},
            "data": {problem.source: problem.digest},
            "credits": [],
        }
        return TrainedModel(header, problem.design, self.estimator.predictor_, domain)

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
        return f"{self.label} for {self.problem.target}, holding out {self.problem.held_out_by}\n{table}"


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
    def model(self) -> TrainedModel:
        return self.best.model

    def save(self, path: FilePath) -> None:
        """Write the best model as one `.propcast` file."""
        self.best.save(path)


@dataclass(frozen=True, eq=False, repr=False)
class Comparison(_Outcome):
    """Several methods on the same folds, best first, and the reason for each that was left out."""

    skipped: dict[str, str]

    def __repr__(self) -> str:
        table = pd.DataFrame({training.method: training.scores["test"] for training in self.trainings}).T
        return f"Test scores, holding out {self.problem.held_out_by}\n{table.to_string(float_format='{:.4g}'.format)}"


@dataclass(frozen=True, eq=False, repr=False)
class Tuning(_Outcome):
    """A search, and the training of its best settings."""

    strategy: str
    search: Search

    def __repr__(self) -> str:
        return f"Best of {len(self.search.trials)} trials: {self.search.best}\n{self.best!r}"
