"""The XML documents in a file, a folder or an archive, one at a time and within the limits of size."""

import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import IO

from propcast import limits
from propcast.errors import TableError

ARCHIVES = (".tgz", ".tar.gz", ".tar", ".zip")


def documents(path: Path) -> Iterator[tuple[str, bytes]]:
    """The name and content of each XML document under `path`. Archives are streamed, never unpacked to disk."""
    try:
        if path.is_dir():
            yield from _in_folder(path)
        elif path.name.lower().endswith(".zip"):
            yield from _in_zip(path)
        elif path.name.lower().endswith(ARCHIVES):
            yield from _in_tar(path)
        else:
            with path.open("rb") as stream:
                yield path.name, read_document(stream, path.name)
    except OSError as error:
        raise TableError(f"Could not read {path}: {error.strerror or error}.") from error
    except (tarfile.TarError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise TableError(f"The archive {path} is damaged, cut short or locked ({error}). Get another copy.") from error


def read_document(stream: IO[bytes], name: str) -> bytes:
    """One document, of which no more than the limit is ever read."""
    content = stream.read(limits.XML_BYTES + 1)
    limits.check(len(content), limits.XML_BYTES, f"or more bytes of XML in {name}", "Split the file.")
    return content


def _is_xml(name: str) -> bool:
    # macOS adds a binary "._name.xml" beside each file that it packs.
    return name.lower().endswith(".xml") and not Path(name).name.startswith(".")


def _in_folder(path: Path) -> Iterator[tuple[str, bytes]]:
    for file in sorted(path.rglob("*")):
        if _is_xml(file.name) and file.is_file():
            yield from documents(file)


def _in_zip(path: Path) -> Iterator[tuple[str, bytes]]:
    with zipfile.ZipFile(path) as archive:
        _check_unpacked(sum(member.file_size for member in archive.infolist()), path)
        for name in filter(_is_xml, archive.namelist()):
            with archive.open(name) as stream:
                yield name, read_document(stream, name)


def _in_tar(path: Path) -> Iterator[tuple[str, bytes]]:
    with tarfile.open(path) as archive:
        for member in archive:
            _check_unpacked(member.offset_data + member.size, path)
            if member.isfile() and _is_xml(member.name) and (stream := archive.extractfile(member)):
                yield member.name, read_document(stream, member.name)


def _check_unpacked(size: int, path: Path) -> None:
    limits.check(size, limits.ARCHIVE_UNPACKED_BYTES, f"unpacked bytes in {path.name}", "Split the archive.")
