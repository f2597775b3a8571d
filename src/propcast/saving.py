"""Writing a file whole or not at all, and never over an input, a protected file or a file of another kind."""

import errno
import os
import re
import shutil
import signal
import stat
import sys
import tempfile
import threading
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from propcast.errors import InputError

FilePath = str | os.PathLike[str]

MODEL, TABLE, WORKBOOK, JSON = "a model", "a table in text", "a workbook", "a JSON file"
REPORT, PICTURE, SCRIPT = "a web page", "a picture", "a script"

_STARTS = {
    PICTURE: re.compile(rb"\x89PNG|%PDF|(?:<\?xml[^>]*>\s*)?<(?:!DOCTYPE )?svg"),
    REPORT: re.compile(rb"\s*<(?:!doctype )?html", re.I),
    JSON: re.compile(rb'\s*(?:\{\s*["}]|\[\s*[{\]])'),
    "an XML file": re.compile(rb"\s*<\?xml"),
}
_SUFFIXES = {
    ".propcast": MODEL, ".xlsx": WORKBOOK, ".json": JSON, ".html": REPORT, ".htm": REPORT, ".png": PICTURE,
    ".svg": PICTURE, ".pdf": PICTURE, ".py": SCRIPT, ".m": SCRIPT,
}  # fmt: skip


def check_output(path: FilePath, inputs: Iterable[FilePath | None] = (), kind: str | None = None) -> None:
    """Refuse, before the work starts, an output that cannot be written or that must not be replaced.

    "-" is standard output, and among the `inputs` standard input. `kind` is what will be written, such as MODEL.
    """
    existing = _status(path, sys.stdout)
    is_file = existing is not None and stat.S_ISREG(existing.st_mode)
    sources = [found for source in inputs if source and (found := _status(source, sys.stdin))]
    if existing and is_file and any(os.path.samestat(existing, source) for source in sources):
        named = "Standard output" if path == "-" else f"The output {path}"
        raise InputError(f"{named} is also an input, which is never overwritten. Name another output.")
    if existing and stat.S_ISDIR(existing.st_mode):
        raise InputError(f"The output {path} is a folder. Name a file.")
    if path == "-" or (existing and not is_file):
        return
    with _writing(path):
        if existing and _is_protected(Path(path)):
            raise InputError(f"The output {path} is write-protected. Name another output.")
        if existing and kind:
            _check_kind(path, kind)
        if not Path(path).parent.is_dir():
            raise InputError(f"The folder {Path(path).parent} does not exist. Create it, or name another output.")
        _try_folder(Path(os.path.realpath(path)).parent)


def check_folder(path: FilePath) -> None:
    """Refuse, before the work starts, a folder for outputs that cannot be made or written to."""
    folder = Path(path)
    with _writing(path):
        place = folder if folder.exists() else folder.parent
        if not place.is_dir():
            raise InputError(f"{path} is neither a folder nor a place where one can be made. Name another.")
        _try_folder(place)


def make_folder(path: FilePath) -> None:
    """Make a folder for outputs, unless it exists."""
    with _writing(path):
        Path(path).mkdir(parents=True, exist_ok=True)


@contextmanager
def whole_file(path: FilePath, kind: str | None = None) -> Iterator[Path]:
    """Yield a scratch path beside `path` that takes its place only if the block finishes.

    Without a `kind`, what was written shows whether it may replace what is there.
    """
    check_output(path, kind=kind)
    with _writing(path), _unwinding():
        if Path(path).exists() and not Path(path).is_file():  # a pipe or a device is written to, never replaced
            yield Path(path)
            return
        target = Path(path).resolve()
        scratch = target.with_name(f".{os.urandom(6).hex()}{target.suffix}")
        try:
            yield scratch
            if target.exists():
                _check_kind(path, kind or _kind_of(scratch))
                shutil.copymode(target, scratch)
            scratch.replace(target)
        finally:
            scratch.unlink(missing_ok=True)


@contextmanager
def printing() -> Iterator[None]:
    """Within this block, standard output on a full disk is an error about input."""
    try:
        yield
        sys.stdout.flush()
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise
        with suppress(OSError):  # else Python fails once more at its exit, on what is still buffered
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        raise InputError(f"Could not write the output: {error.strerror}.") from error


def _status(path: FilePath, standard: Any) -> os.stat_result | None:
    with suppress(OSError, ValueError, AttributeError):
        return os.fstat(standard.fileno()) if path == "-" else Path(path).stat()
    return None


def _is_protected(path: Path) -> bool:
    """The system lets an administrator write anywhere, so the mode is asked too."""
    return not (os.access(path, os.W_OK) and path.stat().st_mode & 0o222)


def _try_folder(folder: Path) -> None:
    if _is_protected(folder):
        raise InputError(f"The folder {folder} is read-only. Name another output.")
    with tempfile.TemporaryFile(dir=folder, buffering=0) as probe:
        probe.write(b"\0")


def _check_kind(path: FilePath, kind: str) -> None:
    if Path(path).stat().st_size and (found := _kind_of(Path(path))) != kind:
        raise InputError(f"{path} is {found}, and is not replaced by {kind}. Name another output, or delete it first.")


def _kind_of(path: Path) -> str:
    """By a file's content, and by its name where the content is plain text or damaged."""
    with suppress(zipfile.BadZipFile), zipfile.ZipFile(path) as archive:
        members = archive.namelist()
        return MODEL if "model.json" in members else WORKBOOK if "xl/workbook.xml" in members else "another archive"
    with path.open("rb") as stream:
        start = stream.read(1000).removeprefix("\ufeff".encode())
    is_text = b"\0" not in start or start.startswith((b"\xff\xfe", b"\xfe\xff"))
    named = _SUFFIXES.get(path.suffix.lower(), TABLE if is_text else "a file of another program")
    return next((kind for kind, pattern in _STARTS.items() if pattern.match(start)), named)


@contextmanager
def _writing(path: FilePath) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"Could not write {str(path)[:200]}: {error.strerror or error}.") from error


@contextmanager
def _unwinding() -> Iterator[None]:
    """Let a signal to terminate end the program as an exception does, so that scratch files are removed."""
    numbers = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
    in_main = threading.current_thread() is threading.main_thread()
    unhandled = [number for number in numbers if in_main and signal.getsignal(number) == signal.SIG_DFL]
    for number in unhandled:
        signal.signal(number, lambda number, _: sys.exit(128 + number))
    try:
        yield
    finally:
        for number in unhandled:
            signal.signal(number, signal.SIG_DFL)
