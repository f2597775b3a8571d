"""Writing a file whole or not at all."""

import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from propcast.errors import InputError

FilePath = str | os.PathLike[str]


def check_output(path: FilePath, inputs: Iterable[FilePath | None] = ()) -> None:
    """Refuse, before the work starts, an output that cannot be written or that is one of the inputs."""
    target = Path(path)
    if target.is_dir():
        raise InputError(f"The output {target} is a folder. Name a file.")
    if not target.parent.is_dir():
        raise InputError(f"The folder {target.parent} does not exist. Create it, or name another output.")
    if target.exists() and any(source and Path(source).exists() and target.samefile(source) for source in inputs):
        raise InputError(f"The output {target} is also an input, which is never overwritten. Name another output.")


@contextmanager
def whole_file(path: FilePath) -> Iterator[Path]:
    """Yield a scratch path beside `path` that takes its place only if the block finishes."""
    check_output(path)
    if Path(path).exists() and not Path(path).is_file():  # a pipe or a device is written to, never replaced
        yield Path(path)
        return
    target = Path(path).resolve()
    scratch = target.with_name(f".{os.urandom(6).hex()}{target.suffix}")
    try:
        yield scratch
        if target.exists():
            shutil.copymode(target, scratch)
        scratch.replace(target)
    except OSError as error:
        raise InputError(f"Could not write {path}: {error.strerror or error}.") from error
    finally:
        scratch.unlink(missing_ok=True)
