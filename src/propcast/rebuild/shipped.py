"""Which recipe makes which shipped file."""

from pathlib import Path

from propcast.rebuild import fuel, liquids


def rebuild_model(path: Path) -> None:
    """Fit the shipped model that has this file's name, and save it there."""
    kind, _, name = path.stem.partition("-")
    if name:
        liquids.rebuild(path.parent, kind, name.replace("-", "_"))
    else:
        fuel.rebuild(path.parent)
