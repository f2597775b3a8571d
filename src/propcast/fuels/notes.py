"""What there is to say about each analysis: remarks, or the reason that it is refused."""

from functools import cache
from typing import Any

import numpy as np

from propcast.errors import Hint, Remark
from propcast.fuels.elementwise import Values, some


class Notes:
    """One text per analysis. Its first refusal replaces its remarks, and nothing is added after it.

    A message may have a `{}` field for each of `values`. A text keeps the first hint that it gets.
    `rows` is None for a single analysis of scalars.
    """

    def __init__(self, rows: int | None) -> None:
        self.rows = rows
        self.text: Any = "" if rows is None else np.full(rows, "", dtype=object)
        self.refused: Values = np.False_ if rows is None else np.zeros(rows, dtype=bool)

    def within(self, rows: slice) -> "Notes":
        """The notes of some analyses. A remark or refusal shows here too."""
        part = Notes(0)
        part.text, part.refused = self.text[rows], self.refused[rows]
        part.rows = len(part.text)
        return part

    def remark(self, where: Values, message: str, *values: Values, hint: Hint | None = None) -> None:
        if not some(where):
            return
        if self.rows is None:
            self.text = self.text if self.refused else _extended(self.text, message.format(*values), hint)
            return
        rows = np.flatnonzero(where & ~self.refused)
        # Cached, so that a million rows with the same note share one string.
        extended = cache(lambda old, *shown: _extended(old, message.format(*shown), hint))
        columns = (np.broadcast_to(column, self.rows)[rows].tolist() for column in values)
        self.text[rows] = np.fromiter(map(extended, self.text[rows], *columns), dtype=object, count=len(rows))

    def refuse(self, where: Values, message: str, *values: Values, hint: Hint | None = None) -> None:
        if not some(where):
            return
        if self.rows is not None:
            self.text[where & ~self.refused] = ""
        elif not self.refused:
            self.text = ""
        self.remark(where, message, *values, hint=hint)
        self.refused |= where


def _extended(text: str, sentence: str, hint: Hint | None) -> str:
    cause, hint = f"{getattr(text, 'cause', text)} {sentence}".lstrip(), getattr(text, "hint", None) or hint
    return Remark(cause, hint) if hint else cause
