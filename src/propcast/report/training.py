"""The report of `train`, `compare` and `tune`."""

from functools import partial

import numpy as np
import pandas as pd

from propcast.learn.diagnostics.residuals import is_relative
from propcast.report import phrases, plots, sections
from propcast.report.behaviour import fitting_section, input_frame, search_section, trend_section
from propcast.report.document import Figure, Report, Section, Table
from propcast.report.palette import labelled
from propcast.report.property_training import property_report
from propcast.report.rounding import number, setting
from propcast.saving import FilePath
from propcast.training.measurements import PropertyTraining
from propcast.training.results import Comparison, Training, Tuning

Result = Training | Comparison | Tuning


def write_report(result: Result | PropertyTraining, path: FilePath | None, figures: FilePath | None = None) -> None:
    """Write the report as one page to `path`, and its figures as SVG and PNG into the folder `figures`."""
    report = property_report(result) if isinstance(result, PropertyTraining) else training_report(result)
    if path:
        report.save(path)
    if figures:
        report.save_figures(figures)


def training_report(result: Result) -> Report:
    """The verdict on the best model, then every diagnostic that applies to it."""
    problem, best = result.problem, result.best
    inputs, label, test = input_frame(problem), labelled(problem.target, problem.unit), best.test_rows
    rows = pd.DataFrame({"row": problem.lines} | ({} if problem.groups is None else {"group": problem.groups}))
    found = [_scores_section(best)]
    if isinstance(result, Comparison):
        held_out = {training.label: training.held_out[test] for training in result.trainings}
        side_by_side = sections.comparison_section(
            problem.y[test], held_out, problem.unit, "Methods on held-out rows", logarithmic=best.log_target
        )
        skipped = [f"Left out, {method}: {reason}" for method, reason in result.skipped.items()]
        found.insert(0, Section(side_by_side.title, [*skipped, *side_by_side.parts]))
    if isinstance(result, Tuning):
        found.append(search_section(result))
    temperature = None if problem.temperature is None else inputs.iloc[test, problem.temperature]
    found += [
        sections.error_section(
            problem.y[test], best.held_out[test], label, title="Errors on held-out rows", unit=problem.unit,
            T=temperature, T_label="" if temperature is None else str(temperature.name),
            materials=None if problem.groups is None else np.asarray(problem.groups)[test],
        ),
        trend_section(result.trainings),
        sections.leverage_section(inputs, problem.y, best.fitted, rows=rows, logarithmic=best.log_target),
        sections.importance_section(problem.X, problem.y, best.estimator, unit=problem.unit, names=list(inputs)),
        fitting_section(result.trainings, refit=isinstance(result, Training)),
        _method_section(best),
        sections.data_section(pd.concat([inputs, pd.Series(problem.y, name=label)], axis=1)),
    ]  # fmt: skip
    return Report(f"A model of {label}, from {problem.source}", verdict(result), [s for s in found if s.parts])


def verdict(result: Result) -> str:
    """In a few sentences: how well the best model predicts what it has not seen, and what to beware of."""
    problem, best = result.problem, result.best
    relative = is_relative(problem.y)
    metric, unit = ("AARD %", "%") if relative else ("MAE", problem.unit)
    error = {rows: scores[metric] for rows, scores in best.scores.items()}
    shown = {rows: f"{number(value, 3)} {unit}".strip() for rows, value in error.items()}
    explained, of = best.explained, " of the logarithm" * best.log_target
    lines = [
        f"{best.label} predicts {problem.target} with a mean error of {shown['test']} (R²{of} {explained:.3f}) "
        f"on rows it has not seen. Held out: {problem.held_out_by}. "
        f"Fitted to all rows, it is off by {shown['all rows']} on them."
    ]
    if isinstance(result, Comparison):
        lines[0] += f" It has the lowest held-out RMSE{of} among the {len(result.trainings)} methods."
    if isinstance(result, Tuning):
        lines[0] += f" Its settings are the best of {len(result.search.trials)} trials, which never saw the test rows."
    if not explained > 0:
        lines.append(phrases.USELESS)
    if "test, random rows" in error:
        flatters = error["test, random rows"] < error["test"] / 1.5
        remark = ", which flatters it: those rows have close relatives among the training rows" * flatters
        lines.append(f"A split by random rows gives {shown['test, random rows']}{remark}.")
    return "\n".join(lines)


def _scores_section(best: Training) -> Section:
    problem = best.problem
    scores = pd.DataFrame(best.scores).T.rename_axis("rows")
    parts: sections.Parts = [
        f"{phrases.protocol(best)} {phrases.interval(best)}",
        f"Inputs: {', '.join(input_frame(problem))}.",
        *problem.notes,
        Table(scores, sections.scores_caption(problem.unit)),
    ]
    test = best.test_rows
    both = partial(
        plots.cross_plot,
        y=np.concatenate([problem.y, problem.y[test]]),
        predicted=np.concatenate([best.fitted, best.held_out[test]]),
        label=labelled(problem.target, problem.unit),
        sets=np.repeat(["fitted", "held out"], [problem.y.size, test.sum()]),
    )
    parts.append(
        Figure("fitted-and-held-out", "The rows as the model fits them, and as predicted when held out.", both)
    )
    return Section(f"Scores: {best.label}", parts)


def _method_section(best: Training) -> Section:
    """All that a paper must state for the fit to be repeated."""
    settings = {name: setting(value) for name, value in best.estimator.get_params().items()}
    parts: sections.Parts = [Table(pd.Series(settings).rename_axis("setting").to_frame("value"), "Settings.")]
    if best.details:
        details = pd.Series(best.details, dtype=object).rename_axis("quantity").to_frame("value")
        parts.append(Table(details, "What the fit to all rows found."))
    return Section("Method", [*parts, f"SHA-256 of the numbers trained on: {best.problem.digest}"])
