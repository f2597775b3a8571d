"""Where a table stood on its sheet and how its numbers were shown, so that a result can look the same."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from propcast.arrays import Floats, Indices


@dataclass(eq=False)
class Look:
    """`top` is the grid above the data, whose row `header` holds the names. `rows` and `columns` count from 0.

    `formats` gives each cell's place in `patterns`, Excel's number formats, of which the first is the general one.
    `stored` gives the number behind a text that a format made, as 0.995 for 99.5%, and else NaN.
    """

    top: NDArray[Any]
    header: int
    rows: Indices
    columns: list[int]
    hidden: list[int] = field(default_factory=list)
    patterns: list[str] = field(default_factory=lambda: [""])
    formats: NDArray[np.uint16] | None = None
    stored: Floats | None = None

    def __deepcopy__(self, memo: Any) -> "Look":
        """Pandas copies a frame's `attrs` in most operations."""
        return self
