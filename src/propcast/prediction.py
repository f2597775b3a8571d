"""The one result type: values with their 90 % intervals, statuses and notes."""

import json
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from propcast.arrays import Floats
from propcast.units import convert

if TYPE_CHECKING:
    import pandas as pd

COVERAGE = 0.9
MEASURED, PREDICTED, EXTRAPOLATED = "measured", "predicted", "extrapolated"
REFUSED = ""
_RECORDS_AT_ONCE = 10_000


@dataclass(frozen=True, eq=False)
class Prediction:
    """Values of one property. All arrays share the shape that the inputs broadcast to.

    `low` and `high` bound the 90 % interval. `status` is "measured", "predicted" or "extrapolated", and
    `note` holds any remark. In a refused row the numbers are NaN, the status is empty and the note says why.
    `inputs` holds what the values belong to, such as the material, T and P.
    """

    property: str
    unit: str
    value: Floats
    low: Floats
    high: Floats
    status: NDArray[Any]
    note: NDArray[Any]
    inputs: Mapping[str, ArrayLike] = field(default_factory=dict)

    def to(self, unit: str) -> "Prediction":
        """The same result in another unit, such as "Pa s" or "Btu/lb"."""
        value, low, high = (np.asarray(convert(v, self.unit, unit)) for v in (self.value, self.low, self.high))
        return replace(self, unit=unit, value=value, low=low, high=high)

    def columns(self) -> dict[str, NDArray[Any]]:
        """The inputs and results as flat columns of one length."""
        results = {name: getattr(self, name) for name in ("value", "low", "high", "unit", "status", "note")}
        return {name: np.broadcast_to(v, self.value.shape).ravel() for name, v in {**self.inputs, **results}.items()}

    def to_records(self) -> list[dict[str, Any]]:
        """One dictionary of plain Python values per point, fit for JSON: a missing number is None."""
        return list(self.records())

    def records(self) -> Iterator[dict[str, Any]]:
        """The same, one at a time, so that memory does not grow with them."""
        columns = self.columns()
        for start in range(0, self.value.size, _RECORDS_AT_ONCE):
            cells = (column[start : start + _RECORDS_AT_ONCE].tolist() for column in columns.values())
            for row in zip(*cells, strict=True):
                yield {"property": self.property} | {
                    k: None if v != v else v for k, v in zip(columns, row, strict=True)
                }

    def to_frame(self) -> "pd.DataFrame":
        """One row per point."""
        import pandas as pd

        return pd.DataFrame(self.columns())

    def __repr__(self) -> str:
        shown = [
            f"{self.value.flat[i]:.5g} {self.unit} [{self.low.flat[i]:.5g}, {self.high.flat[i]:.5g}] "
            f"{self.status.flat[i]}"
            for i in range(min(self.value.size, 6))
        ]
        more = f"; … {self.value.size:,} points" if self.value.size > len(shown) else ""
        return f"<{self.property}: {'; '.join(shown)}{more}>"


def json_text(predictions: Iterable[Prediction]) -> Iterator[str]:
    """The pieces of one JSON list of all their records, a record a line."""
    yield "["
    separator, records = "\n", (record for prediction in predictions for record in prediction.records())
    while batch := list(islice(records, _RECORDS_AT_ONCE)):
        yield separator + ",\n".join(map(json.dumps, batch))
        separator = ",\n"
    yield "\n]\n"
