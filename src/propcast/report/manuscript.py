"""Everything that a paper on a training needs, as files."""

from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from propcast.liquids.property_training import PropertyTraining
from propcast.report import citations
from propcast.report.behaviour import input_frame
from propcast.report.document import Report, write_files
from propcast.report.methods import methods_paragraph
from propcast.report.paper import File, report_files
from propcast.report.training import training_report
from propcast.saving import FilePath
from propcast.tables.writer import table_bytes
from propcast.training.export.equations import Equations
from propcast.training.export.formats import EXPORTED_METHODS, KINDS, exported
from propcast.training.results import Result, Training


def write_paper(result: Result | PropertyTraining, folder: FilePath, figure_width: str = "single") -> list[Path]:
    """Write the figures, tables, methods paragraph, references and equations of a training into a folder.

    `figure_width` is "single" or "double", for one or two columns of a journal.
    """
    return write_files(dict(paper_files(result, training_report(result), figure_width)), folder)


def paper_files(result: Result | PropertyTraining, report: Report, figure_width: str = "single") -> Iterator[File]:
    """The name and contents of each file, for a result and its report."""
    yield from report_files(report, figure_width)
    if isinstance(result, PropertyTraining):
        yield "predictions.csv", table_bytes(result.rows, ".csv")
        return
    paragraph = methods_paragraph(result)
    yield "methods.txt", f"{citations.plain(paragraph)}\n".encode()
    yield "methods.tex", f"{citations.latex(paragraph)}\n".encode()
    yield "references.bib", citations.bibtex(paragraph).encode()
    yield "predictions.csv", table_bytes(_predictions(result.best), ".csv")
    # The learner that a student came for is written out even if a method without equations beat it.
    if training := next((t for t in result.trainings if t.method in EXPORTED_METHODS), None):
        equations, stem = (
            Equations.of(training.model),
            "model" if training is result.best else f"{training.method}_model",
        )
        yield from ((stem + suffix, exported(equations, stem + suffix)) for suffix in KINDS)


def _predictions(training: Training) -> pd.DataFrame:
    problem = training.problem
    labels = {"row": problem.lines, "material": problem.names, "group": problem.groups, "set": training.plan.sets}
    values = {"measured": problem.y, "final model": training.fitted, "held out": training.held_out}
    shown = {
        name: cells for name, cells in labels.items() if cells is not None and (name != "set" or training.plan.shares)
    }
    return pd.concat([pd.DataFrame(shown), input_frame(problem), pd.DataFrame(values)], axis=1)
