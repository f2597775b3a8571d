"""Uploads and finished models. They stay in memory, under addresses that cannot be guessed, and then expire."""

import secrets
import threading
import time
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import PureWindowsPath
from typing import Any, TypeVar

from flask import abort, current_app, request

from propcast.errors import InputError
from propcast.tables.columns import Role
from propcast.tables.reader import read_table
from propcast.web.forms import Form

UPLOAD_BYTES = 50_000_000
SHELF_BYTES = 500_000_000
SHELF_SECONDS = 12 * 3600

Item = TypeVar("Item")


@dataclass(frozen=True)
class Upload:
    """A user's file. The name is only ever shown, never opened."""

    name: str
    content: bytes

    @property
    def stem(self) -> str:
        return PureWindowsPath(self.name).stem


class Shelf:
    """Keeps items until they have lain unused for too long, or their room is needed."""

    def __init__(self, room: int = SHELF_BYTES, seconds: float = SHELF_SECONDS) -> None:
        self._room, self._seconds = room, seconds
        self._items: dict[str, tuple[Any, int, float]] = {}  # item, bytes and time of last use, oldest first
        self._lock = threading.Lock()

    def put(self, item: object, size: int) -> str:
        """Keep an item of `size` bytes, and return its token."""
        token = secrets.token_urlsafe(16)
        with self._lock:
            self._clear(size)
            self._items[token] = (item, size, time.monotonic())
        return token

    def get(self, token: str, kind: type[Item]) -> Item:
        """The item behind a token, or the answer 404."""
        with self._lock:
            self._clear(0)
            if token not in self._items or not isinstance(self._items[token][0], kind):
                abort(404, "This upload is no longer kept: propcast was restarted, or it lay unused. Upload it again.")
            item, size, _ = self._items.pop(token)
            self._items[token] = (item, size, time.monotonic())
        return item

    def _clear(self, wanted: int) -> None:
        taken = wanted + sum(size for _, size, _ in self._items.values())
        for token, (_, size, used) in list(self._items.items()):
            if taken <= self._room and time.monotonic() - used < self._seconds:
                break
            del self._items[token]
            taken -= size


def shelf() -> Shelf:
    """The running application's shelf."""
    return current_app.extensions["shelf"]


def sent_file(field: str) -> Upload | None:
    """The file sent in a field, if any."""
    file = request.files.get(field)
    return Upload(PureWindowsPath(file.filename).name, file.read()) if file and file.filename else None


def sent_table(roles: Iterable[Role] = ()) -> Upload:
    """The table that was uploaded or pasted."""
    file, pasted = sent_file("file"), request.form.get("pasted", "")
    if file and pasted.strip():
        raise InputError("Found both a file and pasted rows. Give one of them.")
    if not file and not pasted.strip():
        raise InputError("Choose a file, or paste rows with their header from a spreadsheet.")
    if file:
        return file
    upload = Upload("pasted table", pasted.encode())
    read_table(upload.content, roles=roles, name=upload.name)  # refused now, while the text is there to correct
    return upload


def reading_choice(form: Form) -> dict[str, Any]:
    """The sheet and the decimal mark that the user chose, as keywords of `read_table`."""
    return {"sheet": form.text("sheet") or None, "decimal": {".": ".", ",": ","}.get(form.text("decimal"))}
