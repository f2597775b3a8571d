"""Finding a public file: in the folder that PROPCAST_DATA names, or else in a cache of checked downloads."""

import os
from functools import cache
from pathlib import Path

import pooch

from propcast.datasets.sources import SOURCES
from propcast.errors import DataError, Hint

TIMEOUT_SECONDS = 30


def cache_folder() -> Path:
    """Where downloads are kept. It is laid out as PROPCAST_DATA should be."""
    return Path(pooch.os_cache("propcast"))


def fetch(name: str) -> Path:
    """The local path of a public file, such as "il/MP.csv". It never downloads: see `download`.

    A folder named by PROPCAST_DATA is read as it is. A cached download must still have its pinned hash.
    """
    if folder := os.environ.get("PROPCAST_DATA"):
        path = Path(folder).expanduser() / name
        if not path.is_file():
            raise DataError(
                f"PROPCAST_DATA is {folder}, which has no file {name}. Put it there, from {SOURCES[name].url}.",
                Hint("Or unset PROPCAST_DATA and fetch the files", "download"),
            )
        return path
    path = cache_folder() / name
    if not path.is_file():
        raise DataError(
            f"This needs the public data, and {name} has not been downloaded.",
            Hint("Set PROPCAST_DATA to a folder that holds a copy, or fetch the files", "download"),
        )
    if _sha256(path) != SOURCES[name].sha256:
        raise DataError(f"The downloaded file {path} is damaged.", Hint("Fetch it again", "download"))
    return path


def file_hash(name: str) -> str:
    """The SHA-256 of the local copy of a public file."""
    return _sha256(fetch(name))


def _sha256(path: Path) -> str:
    status = path.stat()
    return _hashed(path, status.st_size, status.st_ctime_ns)


@cache
def _hashed(path: Path, _size: int, _changed: int) -> str:
    return pooch.file_hash(path)


def download(name: str) -> Path:
    """Put a public file in the cache, unless a sound copy is there. A failed download leaves nothing behind."""
    source, path = SOURCES[name], cache_folder() / name
    pooch.get_logger().setLevel("WARNING")
    try:
        pooch.retrieve(
            source.url, source.sha256, path.name, path.parent, downloader=pooch.HTTPDownloader(timeout=TIMEOUT_SECONDS)
        )
    except OSError as error:  # the errors of requests are OSErrors too
        raise DataError(
            f"Could not download {source.url} to {path.parent} ({type(error).__name__}). Nothing of it was kept. "
            "Check the connection and the disk, then try again."
        ) from error
    except ValueError as error:
        raise DataError(
            f"The download of {source.url} is corrupt: it does not have the pinned SHA-256. Nothing of it was kept. "
            "Try again; if it fails again, the file has changed upstream."
        ) from error
    return path
