"""Sections on how trained models behave: along T and P, with more rows or neurons, and during a search."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from propcast.arrays import Floats, Indices, Texts
from propcast.errors import InputError
from propcast.learn import diagnostics
from propcast.report import plots
from propcast.report.document import Figure, Section, Table
from propcast.report.palette import labelled, spans_decades
from propcast.report.rounding import setting
from propcast.report.sections import Parts
from propcast.training.problem import Problem
from propcast.training.results import Training, Tuning

MOST_CONDITIONS = 4
# The refits for a report take about as long as the training itself.
REFIT_FOLDS = 3
WIDTHS = (1 / 8, 1 / 4, 1 / 2, 1, 1.5)


def input_frame(problem: Problem) -> pd.DataFrame:
    """The inputs under their names and units."""
    return pd.DataFrame(problem.X, columns=list(map(labelled, problem.input_names, problem.input_units)))


def trend_section(trainings: Sequence[Training]) -> Section:
    """Every model along the longest series of rows in T, and likewise in P."""
    problem, parts = trainings[0].problem, list[str | Table | Figure]()
    X, labels = problem.X, input_frame(problem).columns
    materials = np.zeros(len(X)) if problem.names is None else pd.factorize(problem.names)[0]
    for name, column in (("temperature", problem.temperature), ("pressure", problem.pressure)):
        if column is None:
            continue
        x, others = X[:, column], np.column_stack([materials, np.delete(X, column, axis=1)])
        rows = _longest(x, np.unique(others, axis=0, return_inverse=True)[1].ravel())
        if rows.size:
            span = np.linspace(x[rows].min(), x[rows].max())
            curves = pd.DataFrame({t.label: t.along(rows[0], column, span) for t in trainings}, span)
        else:  # another input, such as a density, changes along with it, so only the measured states can be predicted
            rows = rows if problem.groups is None else _longest(x, problem.groups)
            if not rows.size or np.unique(x[rows]).size < rows.size:
                continue
            curves = pd.DataFrame({t.label: t.fitted[rows] for t in trainings}, x[rows]).sort_index()
        title = _series_title(problem, rows)
        draw = partial(
            plots.trend, curves=curves, x_measured=x[rows], y_measured=problem.y[rows], x_label=labels[column],
            label=labelled(problem.target, problem.unit), title=title,
        )  # fmt: skip
        caption = f"Trend in {name} along the longest series, by the final model: {title}."
        parts.append(Figure(f"trend-{name}", caption, draw))
    return Section("Trends", parts)


def _series_title(problem: Problem, rows: Indices) -> str:
    """The material of some rows, and the conditions that they share: those that its name does not settle."""
    row, columns = rows[0], problem.design.columns
    values = problem.values[:, : len(columns)]
    shown = np.ptp(values[rows], axis=0) == 0
    named = problem.names if problem.names is not None else problem.groups if problem.grouping.named else None
    if named is not None:
        shown &= (np.ptp(values[named == named[row]], axis=0) > 0) | [bool(entry.condition) for entry in columns]
    shared = [f"{columns[i].name} = {values[row, i]:g} {columns[i].unit}".strip() for i in np.flatnonzero(shown)]
    whose = f"The series from row {problem.lines[row]}" if named is None else named[row]
    return whose + f" at {', '.join(shared[:MOST_CONDITIONS])}" * bool(shared)


def fitting_section(trainings: Sequence[Training], refit: bool) -> Section:
    """Loss by iteration and, with `refit`, the first model's error against its rows and its size."""
    losses = diagnostics.loss_curves({training.label: training.estimator for training in trainings})
    parts: Parts = []
    if not losses.empty:
        draw = partial(plots.lines, frame=losses, x_label="Iteration", label="Loss", log_y=spans_decades(losses, 10))
        parts.append(Figure("loss", "Loss by iteration up to the final model, on the scaled target.", draw))
    if refit:
        for figure in (_learning_curve, _size_sweep):
            try:
                parts += figure(trainings[0])
            except InputError as error:  # too few rows or too many weights for a refit must not cost the report
                parts.append(f"A figure is left out, as its refit was refused: {error}")
    return Section("Fitting", parts)


def search_section(tuning: Tuning) -> Section:
    """Every trial of a search, and the error against each setting that was varied alone."""
    trials, label = tuning.search.trials, _error_label(tuning.best)
    settings = pd.DataFrame([{name: setting(value) for name, value in trial.settings.items()} for trial in trials])
    errors = pd.DataFrame([(trial.train_error, trial.test_error) for trial in trials], columns=["train", "test"])
    varied = np.array([trial.varied or (settings.columns[0] if settings.shape[1] == 1 else "") for trial in trials])
    chosen = ", ".join(f"{name} = {setting(value)}" for name, value in tuning.search.best.items())
    parts: Parts = [
        f"The {tuning.strategy} search chose {chosen}. Its test errors are cross-validated inside the search."
    ]
    for name in filter(None, dict.fromkeys(varied)):
        frame = errors.set_axis(settings[name].fillna("default"))[varied == name]
        x_label = "Neurons in each hidden layer" if name == "hidden_layer_sizes" else name
        draw = partial(plots.train_test, frame=frame, x_label=x_label, label=label)
        parts.append(Figure(f"search-{name}", f"Training and test error against {name}.", draw))
    progress = pd.DataFrame({"this trial": errors["test"], "best so far": errors["test"].cummin()})
    progress.index = pd.RangeIndex(1, len(trials) + 1, name="trial")
    draw = partial(plots.lines, frame=progress, x_label="Trial", label=label, log_y=spans_decades(progress))
    table = pd.concat([settings, errors], axis=1).set_axis(progress.index).sort_values("test", kind="stable")
    parts += [Figure("search", "The search, trial by trial.", draw), Table(table, f"Every trial, best first: {label}.")]
    return Section("The search", parts)


def _longest(x: Floats, series: NDArray[Any]) -> Indices:
    """The rows of the series with the most values of x; none if they are too few to show a trend."""
    counts = pd.Series(x).groupby(series).nunique()
    return np.flatnonzero((series == counts.idxmax()) & (counts.max() >= 3))


def _learning_curve(training: Training) -> Parts:
    X, y, groups = _fitted_rows(training)
    frame = diagnostics.learning_curve(training.estimator, X, y, groups, folds=REFIT_FOLDS)
    draw = partial(plots.train_test, frame=frame, x_label="Training rows", label=_error_label(training))
    return [
        Figure("learning-curve", "Learning curve. If the test error still falls, more data will help.", draw, frame)
    ]


def _size_sweep(training: Training) -> Parts:
    if not hasattr(training.estimator, "coefs_"):
        return []
    (X, y, groups), layers = _fitted_rows(training), [weights.shape[1] for weights in training.estimator.coefs_[:-1]]
    sizes = list(dict.fromkeys(tuple(max(1, round(width * neurons)) for neurons in layers) for width in WIDTHS))
    frame = diagnostics.size_sweep(training.estimator, X, y, sizes, groups, REFIT_FOLDS)
    draw = partial(plots.train_test, frame=frame, x_label="Neurons in each hidden layer", label=_error_label(training))
    return [
        Figure("network-size", "Error against network size. Where the lines part, the network overfits.", draw, frame)
    ]


def _fitted_rows(training: Training) -> tuple[Floats, Floats, Texts | None]:
    """A split's test rows must not help to choose a size."""
    problem, rows = training.problem, training.plan.fitted
    return problem.X[rows], problem.y[rows], None if problem.groups is None else problem.groups[rows]


def _error_label(training: Training) -> str:
    return f"RMSE of ln {training.problem.target}" if training.log_target else labelled("RMSE", training.problem.unit)
