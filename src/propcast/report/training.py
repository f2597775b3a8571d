"""The report of `train`, `compare` and `tune`."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
import pandas as pd

from propcast.learn.diagnostics.residuals import is_relative
from propcast.learn.registry import METHODS
from propcast.liquids.property_training import PropertyTraining
from propcast.report import citations, phrases, plots, sections
from propcast.report.behaviour import fitting_section, input_frame, search_section, trend_section
from propcast.report.document import Figure, Report, Section, Table
from propcast.report.methods import methods_paragraph
from propcast.report.palette import labelled
from propcast.report.property_training import property_report
from propcast.report.rounding import number, setting
from propcast.training.results import Comparison, Result, Training, Tuning

Wording = Callable[[str], str]


def training_report(result: Result | PropertyTraining, wording: Wording = str) -> Report:
    """The verdict on the best model, then every diagnostic that applies to it. `wording` is a front end's."""
    if isinstance(result, PropertyTraining):
        return property_report(result)
    problem = result.problem
    title = f"A model of {labelled(problem.target, problem.unit)}, from {problem.source}"
    summary = "\n".join([verdict(result), *map(wording, problem.warnings)])
    return Report(title, summary, [section for section in _sections(result, wording) if section.parts])


def _sections(result: Result, wording: Wording) -> Iterator[Section]:
    problem, best = result.problem, result.best
    inputs, label, y = input_frame(problem), labelled(problem.target, problem.unit), problem.y
    test, fitted = best.plan.test, best.plan.fitted
    if isinstance(result, Comparison):
        yield _comparison_section(result, wording)
    yield _scores_section(best, wording)
    if isinstance(result, Tuning):
        yield search_section(result)
    temperature = None if problem.temperature is None else inputs.iloc[test, problem.temperature]
    yield sections.error_section(
        y[test], best.held_out[test], label, title="Errors on held-out rows", unit=problem.unit,
        T=temperature, T_label="" if temperature is None else str(temperature.name),
        materials=None if problem.groups is None else problem.groups[test],
    )  # fmt: skip
    yield trend_section(result.trainings)
    rows = pd.DataFrame({"row": problem.lines} | ({} if problem.groups is None else {"group": problem.groups}))[fitted]
    yield sections.leverage_section(inputs[fitted], y[fitted], best.fitted[fitted], "", rows, best.log_target)
    if learner := next((training for training in result.trainings if training.method in METHODS), None):
        found = sections.importance_section(problem.X, y, learner.estimator, unit=problem.unit, names=list(inputs))
        yield Section(found.title + f": {learner.label}" * (learner is not best), found.parts)
    yield fitting_section(result.trainings, refit=isinstance(result, Training))
    yield _method_section(result)
    yield sections.data_section(pd.concat([inputs, pd.Series(y, name=label)], axis=1))


def _comparison_section(comparison: Comparison, wording: Wording) -> Section:
    problem, best, test = comparison.problem, comparison.best, comparison.best.test_rows
    held_out = {training.label: training.held_out[test] for training in comparison.trainings}
    _, *figures = sections.comparison_section(
        problem.y[test], held_out, problem.unit, logarithmic=best.log_target
    ).parts
    table = comparison.table.set_axis(pd.Index(list(held_out), name="method"))
    caption = f"Test scores, ranked by the {table.columns[0]}. {sections.scores_caption(problem.unit)}"
    skipped = [f"Left out, {method}: {wording(reason)}" for method, reason in comparison.skipped.items()]
    return Section("Methods on held-out rows", [*skipped, Table(table, caption), *figures])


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
        f"On the rows that it was fitted to, it is off by {shown['training' if best.plan.shares else 'all rows']}."
    ]
    if isinstance(result, Comparison):
        lines[0] += f" It has the lowest {result.table.columns[0]} among the {len(result.trainings)} methods."
    if isinstance(result, Tuning):
        lines[0] += f" Its settings are the best of {len(result.search.trials)} trials, which never saw the test rows."
    if not explained > 0:
        lines.append(phrases.USELESS)
    if by_rows := next((rows for rows in error if rows.endswith("random rows")), None):
        flatters = error[by_rows] < error["test"] / 1.5
        remark = ", which flatters it: those rows have close relatives among the training rows" * flatters
        lines.append(f"A split by random rows gives {shown[by_rows]}{remark}.")
    return "\n".join(lines)


def _scores_section(best: Training, wording: Wording) -> Section:
    problem = best.problem
    scores = pd.DataFrame(best.scores).T.rename_axis("rows")
    parts: sections.Parts = [
        f"{phrases.protocol(best)} {phrases.interval(best)}",
        f"Inputs{'' if best.method in METHODS else ' of the other methods'}: {', '.join(input_frame(problem))}.",
        *map(wording, problem.notes),
        Table(scores, sections.scores_caption(problem.unit)),
    ]
    y, predicted, sets = problem.y, best.fitted, best.plan.sets
    if not best.plan.shares:
        test = best.test_rows
        y, predicted = np.r_[y, y[test]], np.r_[predicted, best.held_out[test]]
        sets = np.repeat(["fitted", "held out"], [problem.y.size, test.sum()])
    both = partial(plots.cross_plot, y=y, predicted=predicted, label=labelled(problem.target, problem.unit), sets=sets)
    caption = "The rows as the model fits them, and as predicted when held out."
    return Section(f"Scores: {best.label}", [*parts, Figure("fitted-and-held-out", caption, both)])


def _method_section(result: Result) -> Section:
    """All that a paper must state for the fit to be repeated."""
    best = result.best
    settings = pd.Series({name: setting(value) for name, value in best.settings.items()})
    parts: sections.Parts = [
        citations.plain(methods_paragraph(result)),
        Table(settings.rename_axis("setting").to_frame("value"), "Settings."),
    ]
    if best.details:
        details = pd.Series(best.details, dtype=object).rename_axis("quantity").to_frame("value")
        parts.append(Table(details, "What the final fit found."))
    return Section("Method", [*parts, f"SHA-256 of the numbers trained on: {best.problem.digest}"])
