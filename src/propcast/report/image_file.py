"""Saving one figure under a name that the user chose."""

from pathlib import Path

from matplotlib.figure import Figure

from propcast.errors import InputError
from propcast.report.figures import TIMELESS, render
from propcast.saving import FilePath, whole_file


def save_figure(figure: Figure, path: FilePath) -> None:
    """Write a figure as a .png, .svg or .pdf file."""
    kind = Path(path).suffix.lower().lstrip(".")
    if kind not in TIMELESS:
        raise InputError(f"Cannot tell a picture format from {path}. End its name in .png, .svg or .pdf.")
    content = render(figure, [kind])[kind]
    with whole_file(path) as scratch:
        scratch.write_bytes(content)
