"""The files that `train`, `compare`, `tune` and `reproduce` write: checked before the work, and written after it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from propcast import saving
from propcast.cli.wording import for_terminal
from propcast.errors import InputError

if TYPE_CHECKING:
    from propcast.report.document import Report


def figure_options(function: Callable[..., Any]) -> Callable[..., Any]:
    """Add the options for a report's figures and tables."""
    figures = click.option("--figures", metavar="FOLDER", help="Save the report's figures as SVG and PNG.")
    paper = click.option(
        "--paper", metavar="FOLDER",
        help="Save what a paper needs: figures for print with their data, tables, methods, references, equations.",
    )  # fmt: skip
    width = click.option(
        "--figure-width", type=click.Choice(["single", "double"]), default="single", show_default=True,
        help="With --paper: one or two columns of a journal.",
    )  # fmt: skip
    return figures(paper(width(function)))


@dataclass(frozen=True)
class Outputs:
    """What was asked for, by the names of the options. `output` is the model."""

    output: str | None = None
    report: str | None = None
    exports: Sequence[str] = ()
    figures: str | None = None
    paper: str | None = None
    figure_width: str = "single"

    @classmethod
    def taken_from(cls, options: dict[str, Any]) -> "Outputs":
        """Remove them from a command's options."""
        return cls(**{field.name: options.pop(field.name) for field in fields(cls) if field.name in options})

    @property
    def names(self) -> list[str]:
        return [name for name in (self.output, *self.exports, self.report, self.figures, self.paper) if name]

    def check(self, table: str | None = None, method: str = "") -> None:
        """Refuse before the work what could not be written after it."""
        from propcast.training.export.formats import KINDS, check_export

        kinds: list[tuple[str | None, str | None]] = [(self.output, saving.MODEL), (self.report, saving.REPORT)]
        for export in self.exports:
            check_export(method, export)
            kinds.append((export, KINDS.get(Path(export).suffix.lower())))
        for name, kind in kinds:
            if name == "-":
                raise InputError("A model or a report cannot go to standard output. Name a file.")
            if name is not None:
                saving.check_output(name, [table], kind)
        if len({Path(name).resolve() for name in self.names}) < len(self.names):
            raise InputError("Two outputs have the same name. Give each its own.")
        for folder in filter(None, (self.figures, self.paper)):
            saving.check_folder(folder)
        if self.paper and table and table != "-" and Path(table).resolve().parent == Path(self.paper).resolve():
            raise InputError(f"{self.paper} holds the table, which its files could replace. Name another folder.")

    def write(self, result: Any) -> None:
        """Write the model, its exports and its report, as far as they were asked for, and say so."""
        if self.output is None:
            click.echo("The model was not saved: add -o mine.propcast.", err=True)
        else:
            result.save(self.output)
        for export in self.exports:
            result.model.export(export)
        if self.report or self.figures or self.paper:
            from propcast.report.training import training_report

            self.write_report(training_report(result, for_terminal), result)
        if self.names:
            click.echo(f"Wrote {', '.join(self.names)}.", err=True)

    def write_report(self, report: "Report", result: Any = None) -> None:
        """Write a report, its figures and the files for a paper; those of a training's `result` too."""
        if self.report:
            report.save(self.report)
        if self.figures:
            report.save_figures(self.figures)
        if self.paper:
            from propcast.report.document import write_files
            from propcast.report.manuscript import paper_files
            from propcast.report.paper import report_files

            width = self.figure_width
            write_files(dict(paper_files(result, report, width) if result else report_files(report, width)), self.paper)
