"""A progress bar on standard error, when that is a terminal."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager


@contextmanager
def progress_bars() -> Iterator[Callable[[str, int, int], None]]:
    """Yield a function of (stage, done, total) that moves the bar."""
    if not sys.stderr.isatty():
        yield lambda stage, done, total: None
        return
    from rich import progress
    from rich.console import Console

    parts = progress.TextColumn("{task.description}", markup=False), progress.BarColumn()
    counts = progress.MofNCompleteColumn(), progress.TimeElapsedColumn()
    with progress.Progress(*parts, *counts, console=Console(stderr=True), transient=True) as bars:
        task = bars.add_task("Starting", total=None)

        def move(stage: str, done: int, total: int) -> None:
            if not done:
                bars.reset(task)
            bars.update(task, description=stage, completed=done, total=total)

        yield move
