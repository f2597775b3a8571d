"""What every model of liquids answers with: ln y, the half width of its 90 % interval, and what they rest on."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from propcast.arrays import Floats, Indices, Texts
from propcast.prediction import EXTRAPOLATED, MEASURED, PREDICTED, REFUSED, Prediction

Z = 1.645  # half the width of a 90 % interval, in standard deviations

# Why a point is not plainly "predicted"; several can hold at once.
IN_MEASURED_RANGE, NEW_STRUCTURE, BEYOND_T, BEYOND_P = 1, 2, 4, 8
FLAG_VALUES = 16
STATUS_BY_FLAGS = np.array(
    [MEASURED if flags & IN_MEASURED_RANGE else EXTRAPOLATED if flags else PREDICTED for flags in range(FLAG_VALUES)],
    object,
)


@dataclass
class Estimates:
    """One property at several points. Where `log_value` is NaN the point is refused, and its note says why."""

    log_value: Floats
    half_width: Floats
    flags: Indices
    note: Texts

    @classmethod
    def refused(cls, reasons: Texts) -> "Estimates":
        """No value at any point."""
        return cls(
            np.full(len(reasons), np.nan),
            np.full(len(reasons), np.nan),
            np.zeros(len(reasons), np.intp),
            reasons.copy(),
        )

    def __getitem__(self, points: Indices) -> "Estimates":
        return Estimates(*(column[points] for column in vars(self).values()))

    def __setitem__(self, points: Indices | slice, part: "Estimates") -> None:
        for name, column in vars(part).items():
            getattr(self, name)[points] = column

    def prediction(self, name: str, unit: str, shape: tuple[int, ...], inputs: Mapping[str, Any]) -> Prediction:
        """The same as users see it."""
        status = STATUS_BY_FLAGS[self.flags]
        status[np.isnan(self.log_value)] = REFUSED
        columns = *with_interval(self.log_value, self.half_width), status, self.note
        value, low, high, status, note = (column.reshape(shape) for column in columns)
        return Prediction(name, unit, value, low, high, status, note, inputs)

    def remark(self, points: Indices, remarks: Texts | str) -> None:
        """Add to the notes of some points. Equal notes share one string."""
        join = cache(lambda note, remark: f"{note}; {remark}" if note else remark)
        self.note[points] = np.frompyfunc(join, 2, 1)(self.note[points], remarks)


def beyond_the_data(flags: int, domain: Floats, with_P: int) -> list[str]:
    """The remarks on a point outside a model's `domain`: the lowest and the highest T and P of its data."""
    (coldest, _), (hottest, highest) = domain.tolist()
    remarks = {
        BEYOND_T: f"T is beyond the data ({coldest:.0f} to {hottest:.0f} K)",
        BEYOND_P: f"P is beyond the data (up to {highest:.3g} MPa)"
        + ("" if with_P else ", and its effect is left out"),
    }
    return [remark for flag, remark in remarks.items() if flags & flag]


def with_interval(log_value: Floats, half_width: Floats) -> tuple[Floats, Floats, Floats]:
    """The value and the two ends of its interval. They stay finite even for a glass."""
    value, low, high = (np.asarray(np.exp(np.minimum(log_value + side * half_width, 700))) for side in (0, -1, 1))
    return value, low, high
