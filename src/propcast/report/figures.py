"""Turning a drawing into SVG, PNG or PDF. No window opens, and the same drawing gives the same bytes."""

import io
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure

# Without these, each file would carry the time and random ids.
TIMELESS = {"png": {}, "svg": {"Date": None}, "pdf": {"CreationDate": None}}
# Journals refuse Type 3 fonts, which are Matplotlib's default in a PDF.
SETTINGS: Any = {"svg.hashsalt": "propcast", "svg.fonttype": "none", "pdf.fonttype": 42}
DOTS_PER_INCH, PRINT_DOTS_PER_INCH = 200, 600
SCREEN_INCHES = (5.6, 4.1)
# One and two columns of a journal, 85 and 175 mm, each with the size of its lettering in points.
COLUMN_INCHES = {"single": (85 / 25.4, 2.9), "double": (175 / 25.4, 4.4)}
_LETTERING = {"single": 7.5, "double": 9.0}


@contextmanager
def drawn(draw: Callable[[Axes], object], width: str | None = None) -> Iterator[Figure]:
    """A figure with one plot, for the screen or of a journal's `width`. Render it inside the block."""
    with matplotlib.rc_context({"font.size": _LETTERING[width]} if width else {}):
        figure = Figure(figsize=COLUMN_INCHES[width] if width else SCREEN_INCHES, layout="constrained")
        draw(figure.add_subplot())
        yield figure


def render(figure: Figure, formats: Sequence[str], dots_per_inch: int = DOTS_PER_INCH) -> dict[str, bytes]:
    """The figure's file in each format."""
    files = {}
    with matplotlib.rc_context(SETTINGS):
        for kind in formats:
            content = io.BytesIO()
            figure.savefig(content, format=kind, dpi=dots_per_inch, metadata=TIMELESS[kind])
            files[kind] = content.getvalue()
            figure.set_layout_engine(None)  # laying out is half the work, and once is enough
    return files
