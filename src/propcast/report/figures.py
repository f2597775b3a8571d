"""Turning a drawing into SVG, PNG or PDF. No window opens, and the same drawing gives the same bytes."""

import io
from collections.abc import Sequence
from typing import Any

import matplotlib
from matplotlib.figure import Figure

# Without these, each file would carry the time and random ids.
TIMELESS = {"png": {}, "svg": {"Date": None}, "pdf": {"CreationDate": None}}
SETTINGS: Any = {"svg.hashsalt": "propcast", "svg.fonttype": "none"}
DOTS_PER_INCH = 200


def render(figure: Figure, formats: Sequence[str]) -> dict[str, bytes]:
    """The figure's file in each format."""
    files = {}
    with matplotlib.rc_context(SETTINGS):
        for kind in formats:
            content = io.BytesIO()
            figure.savefig(content, format=kind, dpi=DOTS_PER_INCH, metadata=TIMELESS[kind])
            files[kind] = content.getvalue()
            figure.set_layout_engine(None)  # laying out is half the work, and once is enough
    return files
