"""A report: a verdict, then sections of text, tables and figures, as one page that needs no other file."""

import base64
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TypeVar

import jinja2
import pandas as pd
from matplotlib.axes import Axes

from propcast.report.figure_data import plotted
from propcast.report.figures import drawn, render
from propcast.report.rounding import number
from propcast.saving import FilePath, make_folder, whole_file
from propcast.version import __version__

Part = TypeVar("Part")

MOST_ROWS = 500
MEDIA_TYPES = {"svg": "image/svg+xml", "png": "image/png"}


@dataclass(frozen=True, eq=False)
class Table:
    """A table, of which the first 500 rows are shown. Its index is shown if it has a name."""

    frame: pd.DataFrame
    caption: str = ""

    @cached_property
    def whole(self) -> pd.DataFrame:
        return _with_index(self.frame)

    @property
    def shown(self) -> pd.DataFrame:
        return self.whole.head(MOST_ROWS)

    def numeric(self) -> list[bool]:
        """Which columns are set flush right."""
        return [pd.api.types.is_numeric_dtype(dtype) for dtype in self.shown.dtypes]

    def rows(self) -> list[list[str]]:
        """The cells as text."""
        return [list(map(_cell, row)) for row in self.shown.itertuples(index=False, name=None)]


@dataclass(frozen=True, eq=False)
class Figure:
    """A plot that `draw` puts on an axis. `name` is the stem of its files.

    `data` are its numbers, where they cannot be read off the axis.
    """

    name: str
    caption: str
    draw: Callable[[Axes], object]
    data: pd.DataFrame | None = None

    @cached_property
    def files(self) -> dict[str, bytes]:
        """The figure as "svg" and as "png"."""
        with drawn(self.draw) as figure:
            return render(figure, list(MEDIA_TYPES))

    def numbers(self, ax: Axes) -> pd.DataFrame:
        """What the figure shows, given the axis that it was drawn on."""
        return plotted(ax) if self.data is None else _with_index(self.data)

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

    def parts(self, kind: type[Part]) -> list[Part]:
        """All its tables, or all its figures."""
        return [part for section in self.sections for part in section.parts if isinstance(part, kind)]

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
        files = {f"{figure.name}.{kind}": file for figure in self.parts(Figure) for kind, file in figure.files.items()}
        return write_files(files, folder)


def write_files(files: Mapping[str, bytes], folder: FilePath) -> list[Path]:
    """Write files into a folder, which is made if need be."""
    make_folder(folder)
    for name, content in files.items():
        with whole_file(Path(folder, name)) as scratch:
            scratch.write_bytes(content)
    return [Path(folder, name) for name in files]


def _with_index(frame: pd.DataFrame) -> pd.DataFrame:
    return frame.reset_index(allow_duplicates=True) if any(frame.index.names) else frame


def _cell(value: object) -> str:
    if isinstance(value, float):
        return number(value)
    return "" if value is None or value is pd.NA else str(value)
