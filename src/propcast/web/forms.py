"""What the user typed, kept together with what was wrong with it, so that a page can show both."""

import io
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlencode

from flask import Response, render_template, request, send_file
from flask.typing import ResponseReturnValue

from propcast.errors import InputError, Remark
from propcast.materials.names.ambiguity import AmbiguousNameError
from propcast.materials.names.spelling import tidy

Page = ResponseReturnValue
Fields = Mapping[str, str | int | Sequence[str]]


@dataclass(frozen=True)
class Address:
    """The address of a result. A page makes it from what it parsed, and every link and download from it.

    A blank field is left out. Blanks in a list stay, since they keep its entries in line with another list's.

    >>> Address("/screen", {"bound": ["50", "900"], "at": ["", "40C"], "without": ""})(download="csv")
    '/screen?bound=50&bound=900&at=&at=40C&download=csv'
    """

    path: str
    fields: Fields

    def __call__(self, **changes: str | int | Sequence[str]) -> str:
        """The address with some fields changed."""
        fields = {name: value for name, value in {**self.fields, **changes}.items() if value}
        return f"{self.path}?{urlencode(fields, doseq=True)}"

    def entries(self, name: str) -> list[str]:
        """The values of a field that repeats."""
        value = self.fields.get(name, ())
        return [str(value)] if isinstance(value, str | int) else list(value)


class Form:
    """The fields of the current request, and one message per field that was refused."""

    def __init__(self) -> None:
        self.values = request.values
        self.errors: dict[str, str] = {}
        self._ambiguous: dict[str, AmbiguousNameError] = {}

    def text(self, name: str, default: str = "") -> str:
        """A field's text, or `default` if it is blank."""
        return self.values.get(name, "").strip() or default

    def texts(self, name: str) -> list[str]:
        """The filled values of a field that repeats."""
        return [text.strip() for text in self.values.getlist(name) if text.strip()]

    def lines(self, name: str) -> list[str]:
        """The filled lines of a text area."""
        return [line.strip() for line in self.text(name).splitlines() if line.strip()]

    def choice(self, name: str, options: Sequence[str] | Mapping[str, Any]) -> str:
        """The option that a field holds, or else the first."""
        return self.text(name) if self.text(name) in options else next(iter(options))

    @contextmanager
    def field(self, name: str, **fields: str) -> Iterator[None]:
        """Put an error about input that the block raises beside the field `name`, and carry on after the block.

        `fields` gives the field of each setting. An error that hints at one of these goes there, and names that field.
        """
        try:
            yield
        except InputError as error:
            if error.hint and (hinted := fields.get(error.hint.setting)):
                self.errors[hinted] = Remark(error.cause, error.hint._replace(setting=hinted))
            else:
                self.errors[name] = error.remark
            if isinstance(error, AmbiguousNameError):
                self._ambiguous[name] = error

    def meanings(self, name: str, address: Address) -> dict[str, str]:
        """For a field that holds an ambiguous name: each meaning, and the address that has it in the name's place.

        A field that repeats is called by its place, as in "material-1". A text area has a name on each line.
        """
        if name not in self._ambiguous:
            return {}
        error, (field, _, place) = self._ambiguous[name], name.partition("-")

        def changed(meaning: str) -> str | list[str]:
            if place:
                return [meaning if n == int(place) else text for n, text in enumerate(address.entries(field))]
            lines = self.lines(field)
            return "\n".join(meaning if len(lines) == 1 or tidy(line) == error.text else line for line in lines)

        return {meaning: address(**{field: changed(meaning)}) for meaning in error.meanings}

    def page(self, template: str, **shown: Any) -> Page:
        """The page, with the input kept."""
        return render_template(template, form=self, **shown), 400 if self.errors else 200


def address_with(**changes: str | list[str]) -> str:
    """The current page's address with some fields changed, for a page whose result depends on all of its fields."""
    return Address(request.path, {**request.args.to_dict(flat=False), "download": ""})(**changes)


def download(content: bytes, name: str) -> Response:
    """A file for the browser to save."""
    printable = "".join(character if character.isprintable() else "_" for character in name)
    return send_file(io.BytesIO(content), as_attachment=True, download_name=printable)
