"""Results that are slow to make from the public files, kept in the user's cache folder."""

import hashlib
import pickle
import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import TypeVar

from propcast.datasets.fetch import cache_folder
from propcast.errors import InputError
from propcast.saving import whole_file

Result = TypeVar("Result")

_PACKAGE = Path(__file__).parent.parent
_VERSIONS_KEPT = 8
_STRUCTURE_IMPORT = re.compile(rb"from propcast\.(materials[\w.]*) import")


def cached(name: str, key: Iterable[str], make: Callable[[], Result]) -> Result:
    """What `make` gives, made once for each `key`. A cache that is damaged or cannot be written only costs time."""
    folder = cache_folder() / "tidied" / name
    path = folder / f"{hashlib.sha256(' '.join(key).encode()).hexdigest()[:32]}.pickle"
    with suppress(OSError, EOFError, pickle.UnpicklingError):
        return pickle.loads(path.read_bytes())
    result = make()
    with suppress(OSError, InputError):
        folder.mkdir(parents=True, exist_ok=True)
        with whole_file(path) as scratch:
            scratch.write_bytes(pickle.dumps(result, pickle.HIGHEST_PROTOCOL))
        for old in sorted(folder.iterdir(), key=lambda file: file.stat().st_mtime)[:-_VERSIONS_KEPT]:
            old.unlink()
    return result


@cache
def code_version(*patterns: str) -> str:
    """A hash of the package's files that match `patterns`, the code for structures that they use, and the libraries."""
    contents: dict[Path, bytes] = {}
    waiting = [file for pattern in patterns for file in _PACKAGE.glob(pattern)]
    while waiting:
        if (file := waiting.pop()) not in contents and file.is_file():
            contents[file] = file.read_bytes()
            modules = _STRUCTURE_IMPORT.findall(contents[file])
            waiting += [_PACKAGE / f"{module.decode().replace('.', '/')}.py" for module in modules]
    libraries = " ".join(map(version, ("numpy", "pandas", "rdkit"))).encode()
    return hashlib.sha256(b"".join([libraries, *(contents[file] for file in sorted(contents))])).hexdigest()
