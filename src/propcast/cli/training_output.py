"""The results of `train`, `compare` and `tune` as text."""

import math
from typing import TYPE_CHECKING, Any

from propcast.cli import layout

if TYPE_CHECKING:
    from propcast.models.trained.problem import Problem
    from propcast.models.trained.results import Comparison, Training, Tuning

SHOWN_TRIALS = 10


def training_text(training: "Training") -> str:
    """The scores of one method, what the fit found, and the width of its intervals."""
    scores, domain, problem = training.scores, training.model.domain, training.problem
    details = ", ".join(f"{name} {_shown(value)}" for name, value in training.details.items())

    def width(half: float) -> str:
        if training.log_target:
            return f"×/÷ {layout.number(math.exp(min(half, 700)))}"
        return f"± {layout.number(half, 3)} {problem.unit}".strip()

    measured = f"; for a measured material {width(domain.measured_width)}" if len(domain.keys) else ""
    lines = [
        f"{training.label} for {_target(training)}" + f": {details}" * bool(details),
        _protocol(problem, len(training.folds)) if training.test_rows.all() else _unseen(training),
        "",
        layout.columns(["", *scores["test"]], [[rows, *figures.values()] for rows, figures in scores.items()]),
        "",
        f"90 % interval: {width(domain.predicted_width)}{measured}.",
    ]
    if not scores["test"]["R2"] > 0:
        lines.append("On the test rows this model is no better than their mean. Try `propcast compare`.")
    if not training.log_target and problem.y.min() > 0 and problem.y.max() > 100 * problem.y.min():
        lines.append("The target spans more than two decades. If relative errors matter, add --log-target.")
    return "\n".join(lines)


def comparison_text(comparison: "Comparison") -> str:
    """The methods, best first, with their random-row and training errors beside the test's."""
    best = comparison.best
    beside = "AARD %" if best.log_target else "RMSE"
    others = {"test, random rows": "random rows", "training": "training"}
    others = {rows: f"{label} {beside}" for rows, label in others.items() if rows in best.scores}
    ranked_by = ["RMSE of ln"] if best.log_target else []
    rows = [
        [t.method, *[t.error][: best.log_target], *t.scores["test"].values(), *(t.scores[r][beside] for r in others)]
        for t in comparison.trainings
    ]
    lines = [
        f"Test scores for {_target(best)}, best first",
        _protocol(best.problem, len(best.folds)),
        "",
        layout.columns(["method", *ranked_by, *best.scores["test"], *others.values()], rows),
        *(f"Left out, {method}: {reason}" for method, reason in comparison.skipped.items()),
    ]
    return "\n".join(lines)


def tuning_text(tuning: "Tuning") -> str:
    """The best trials, the options that repeat the winner, and its scores."""
    distinct = {trial.test_error: trial for trial in tuning.search.trials}
    trials = sorted(distinct.values(), key=lambda trial: trial.test_error)[:SHOWN_TRIALS]
    error = "RMSE of ln" if tuning.best.log_target else "RMSE"
    rows = [[_settings(trial.settings), trial.train_error, trial.test_error] for trial in trials]
    lines = [
        f"The best trials of the {tuning.strategy} search",
        "",
        layout.columns(["settings", f"training {error}", f"validation {error}"], rows),
        "",
        f"Chosen: {_settings(tuning.search.best, '--set ')}",
        training_text(tuning.best),
    ]
    return "\n".join(lines)


def _target(training: "Training") -> str:
    problem = training.problem
    return (
        problem.target + f" ({problem.unit})" * bool(problem.unit) + ", fitted as its logarithm" * training.log_target
    )


def _protocol(problem: "Problem", folds: int) -> str:
    groups = "" if problem.groups is None else f" in {len(set(problem.groups)):,} groups"
    return f"{len(problem.y):,} rows{groups}. The test holds out {problem.held_out_by}, in {folds} folds."


def _unseen(training: "Training") -> str:
    tested, problem = training.test_rows.sum(), training.problem
    return f"The test is {tested:,} of {len(problem.y):,} rows, which the search never saw ({problem.held_out_by})."


def _settings(settings: dict[str, Any], prefix: str = "") -> str:
    return " ".join(f"{prefix}{name}={_shown(value, 'g')}" for name, value in settings.items())


def _shown(value: Any, style: str = "") -> str:
    if isinstance(value, tuple | list):
        return "-".join(map(str, value))
    if isinstance(value, float):
        return format(value, style) if style else layout.number(value, 3)
    return str(value)
