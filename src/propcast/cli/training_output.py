"""The results of `train`, `compare` and `tune` as text."""

from typing import TYPE_CHECKING, Any

from propcast.cli import layout
from propcast.cli.wording import for_terminal
from propcast.report import phrases
from propcast.report.rounding import number, setting

if TYPE_CHECKING:
    from propcast.liquids.property_training import PropertyTraining
    from propcast.training.results import Comparison, Training, Tuning

SHOWN_TRIALS = 10


def training_text(training: "Training") -> str:
    """The scores of one method, what the fit found, and the width of its intervals."""
    scores = training.scores
    details = ", ".join(f"{k} {number(v, 3) if isinstance(v, float) else v}" for k, v in training.details.items())
    lines = [
        f"{training.label} for {_target(training)}" + f": {details}" * bool(details),
        phrases.protocol(training),
        "",
        layout.columns(["", *scores["test"]], [[rows, *figures.values()] for rows, figures in scores.items()]),
        "",
        phrases.interval(training),
    ]
    if not training.explained > 0:
        lines.append(f"{phrases.USELESS} Try `propcast compare`.")
    return "\n".join(lines)


def comparison_text(comparison: "Comparison") -> str:
    """The methods, best first, with their random-row and training errors beside the test's."""
    best, table = comparison.best, comparison.table.reset_index()
    lines = [
        f"Test scores for {_target(best)}, ranked by {table.columns[1]}",
        phrases.protocol(best),
        "",
        layout.columns(list(table), table.to_numpy().tolist()),
        *(f"Left out, {method}: {for_terminal(reason)}" for method, reason in comparison.skipped.items()),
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


def property_text(result: "PropertyTraining") -> str:
    """The scores of the user's rows, then those of all that the model learnt from."""
    header, scores = result.model.header, result.scores_by_rows
    lines = [
        f"Your {len(result.rows):,} rows, each predicted without your measurements of its {result.held_out_by}",
        layout.columns(["", *scores["all"]], [[rows, *figures.values()] for rows, figures in scores.items()]),
        *result.remarks,
        "",
        f"The model learnt from {result.learnt_from}",
        *(f"  {name}: {setting(value)}" for name, value in header["scores"].items()),
        *[f"{phrases.USELESS} Try --with-public."] * result.useless,
    ]
    return "\n".join(lines)


def _target(training: "Training") -> str:
    problem = training.problem
    return (
        problem.target + f" ({problem.unit})" * bool(problem.unit) + ", fitted as its logarithm" * training.log_target
    )


def _settings(settings: dict[str, Any], prefix: str = "") -> str:
    return " ".join(f"{prefix}{name}={setting(value)}" for name, value in settings.items())
