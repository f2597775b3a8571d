"""The refusal of a text that can mean several things."""

from collections.abc import Iterable, Sequence
from typing import Protocol, TypeVar

from propcast.errors import MaterialError


class AmbiguousNameError(MaterialError):
    """A text with several `meanings`, each of which can be typed in its place."""

    def __init__(self, cause: str, text: str = "", meanings: Iterable[str] = ()) -> None:
        super().__init__(cause)
        self.text, self.meanings = text, tuple(meanings)

    def within(self, whole: str) -> "AmbiguousNameError":
        """The same refusal, with each meaning set into the longer text that this one is part of."""
        before, found, after = whole.rpartition(self.text)
        meanings = [f"{before}{meaning}{after}" for meaning in self.meanings] if found else self.meanings
        return AmbiguousNameError(self.cause, whole, meanings)


class _Named(Protocol):
    @property
    def name(self) -> str: ...


Meaning = TypeVar("Meaning", bound=_Named)


def only(text: str, meanings: Sequence[Meaning]) -> Meaning:
    """The one thing that a text means."""
    if len(meanings) > 1:
        *others, last = names = [meaning.name for meaning in meanings]
        cause = f"{text!r} can mean {', '.join(others)} or {last}. Write the one you mean, or give a SMILES."
        raise AmbiguousNameError(cause, text, names)
    return meanings[0]
