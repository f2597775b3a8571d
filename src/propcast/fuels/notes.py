"""What there is to say about each analysis in an array: remarks, or the reason that it is refused."""

from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from propcast.arrays import Mask


class Notes:
    """One text per row. A row's first refusal replaces its remarks, and nothing is added after it.

    A message may have a `{}` field for each array of `values`.
    """

    def __init__(self, rows: int) -> None:
        self.text = np.full(rows, "", dtype=object)
        self.refused = np.zeros(rows, dtype=bool)

    def remark(self, where: Mask, message: str, *values: NDArray[Any]) -> None:
        rows = np.flatnonzero(where & ~self.refused)
        # Cached, so that a million rows with the same note share one string.
        extended = cache(lambda old, *shown: f"{old} {message.format(*shown)}".lstrip())
        self.text[rows] = list(map(extended, self.text[rows], *(column[rows].tolist() for column in values)))

    def refuse(self, where: Mask, message: str, *values: NDArray[Any]) -> None:
        self.text[where & ~self.refused] = ""
        self.remark(where, message, *values)
        self.refused |= where
