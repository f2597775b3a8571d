"""What the user typed, kept together with what was wrong with it, so that a page can show both."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from urllib.parse import urlencode

from flask import Response, render_template, request, send_file
from flask.typing import ResponseReturnValue

from propcast.errors import InputError

Page = ResponseReturnValue


class Form:
    """The fields of the current request, and one message per field that was refused."""

    def __init__(self) -> None:
        self.values = request.values
        self.errors: dict[str, str] = {}

    def text(self, name: str, default: str = "") -> str:
        """A field's text, or `default` if it is blank."""
        return self.values.get(name, "").strip() or default

    def texts(self, name: str) -> list[str]:
        """The filled values of a field that repeats."""
        return [text.strip() for text in self.values.getlist(name) if text.strip()]

    def lines(self, name: str) -> list[str]:
        """The filled lines of a text area."""
        return [line.strip() for line in self.text(name).splitlines() if line.strip()]

    @contextmanager
    def field(self, name: str) -> Iterator[None]:
        """Put an error about input that the block raises beside the field `name`, and carry on after the block."""
        try:
            yield
        except InputError as error:
            self.errors[name] = error.remark

    def page(self, template: str, **shown: Any) -> Page:
        """The page, with the input kept."""
        return render_template(template, form=self, **shown), 400 if self.errors else 200


def address_with(**changes: str | list[str]) -> str:
    """The current page's address with some fields changed."""
    fields = {name: [text for text in texts if text] for name, texts in request.args.lists() if name != "download"}
    return f"{request.path}?{urlencode(fields | changes, doseq=True)}"


def download(content: bytes, name: str) -> Response:
    """A file for the browser to save."""
    printable = "".join(character if character.isprintable() else "_" for character in name)
    return send_file(io.BytesIO(content), as_attachment=True, download_name=printable)
