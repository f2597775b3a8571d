"""A report: a verdict, then sections of text, tables and figures, as one page that needs no other file."""

import base64
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import jinja2
import matplotlib.figure
import pandas as pd
from matplotlib.axes import Axes

from propcast.report.figures import render
from propcast.report.rounding import number
from propcast.saving import FilePath, whole_file
from propcast.version import __version__

MOST_ROWS = 500
MEDIA_TYPES = {"svg": "image/svg+xml", "png": "image/png"}


@dataclass(frozen=True, eq=False)
class Table:
    """A table, of which the first 500 rows are shown. Its index is shown if it has a name."""

    frame: pd.DataFrame
    caption: str = ""

    @cached_property
    def shown(self) -> pd.DataFrame:
        head = self.frame.head(MOST_ROWS)
        return head.reset_index(allow_duplicates=True) if any(head.index.names) else head

    def numeric(self) -> list[bool]:
        """Which columns are set flush right."""
        return [pd.api.types.is_numeric_dtype(dtype) for dtype in self.shown.dtypes]

    def rows(self) -> list[list[str]]:
        """The cells as text."""
        return [list(map(_cell, row)) for row in self.shown.itertuples(index=False, name=None)]


@dataclass(frozen=True, eq=False)
class Figure:
    """A plot that `draw` puts on an axis. `name` is the stem of its files."""

    name: str
    caption: str
    draw: Callable[[Axes], object]

    @cached_property
    def files(self) -> dict[str, bytes]:
        """The figure as "svg" and as "png"."""
        figure = matplotlib.figure.Figure(figsize=(5.6, 4.1), layout="constrained")
        self.draw(figure.add_subplot())
        return render(figure, list(MEDIA_TYPES))

    def address(self, kind: str) -> str:
        """A `data:` address that holds the file."""
        return f"data:{MEDIA_TYPES[kind]};base64,{base64.b64encode(self.files[kind]).decode()}"


@dataclass(frozen=True)
class Section:
    """A heading over paragraphs of plain text, tables and figures."""

    title: str
    parts: Sequence[str | Table | Figure]


@dataclass(frozen=True)
class Report:
    """The page. All its text is escaped, so names and headers from a user's table can go in as they are."""

    title: str
    verdict: str
    sections: Sequence[Section] = ()
    credits: Sequence[str] = ()

    def html(self) -> str:
        """The page as text."""
        templates = jinja2.Environment(loader=jinja2.PackageLoader("propcast.report"), autoescape=True)
        templates.tests["table"] = lambda part: isinstance(part, Table)
        return templates.get_template("report.html").render(report=self, version=__version__)

    def save(self, path: FilePath) -> None:
        """Write the page."""
        with whole_file(path) as scratch:
            scratch.write_text(self.html(), encoding="utf-8")

    def save_figures(self, folder: FilePath) -> list[Path]:
        """Write each figure as SVG and PNG into `folder`, and return their paths."""
        Path(folder).mkdir(parents=True, exist_ok=True)
        figures = [part for section in self.sections for part in section.parts if isinstance(part, Figure)]
        files = {Path(folder, f"{f.name}.{kind}"): content for f in figures for kind, content in f.files.items()}
        for path, content in files.items():
            with whole_file(path) as scratch:
                scratch.write_bytes(content)
        return list(files)


def _cell(value: object) -> str:
    if isinstance(value, float):
        return number(value)
    return "" if value is None or value is pd.NA else str(value)
