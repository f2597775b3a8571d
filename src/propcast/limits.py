"""Limits on input: of size, set above real use, and of settings. Input past one is refused before any work is done."""

import math
from collections.abc import Collection
from numbers import Integral, Real
from typing import Any

from propcast.errors import InputError, LimitError

FILE_BYTES = 200_000_000
JSON_BYTES = 50_000_000
TABLE_ROWS = 2_000_000
TABLE_COLUMNS = 5_000
TABLE_CELLS = 12_500_000
WORKBOOK_CELLS = 6_000_000
WORKBOOK_UNPACKED_BYTES = 400_000_000
ARCHIVE_UNPACKED_BYTES = 12_000_000_000
XML_BYTES = 60_000_000
MODEL_UNPACKED_BYTES = 500_000_000
NAME_CHARACTERS = 1_000
RANGE_POINTS = 100_000
TABLE_PREDICTIONS = 9_000_000
PREDICTED_POINTS = 5_000_000
MIXTURE_COMPONENTS = 5
SCREENED_SALTS = 500_000
SCREENED_MIXTURES = 100_000
LSSVM_ROWS = 10_000
NETWORK_WEIGHTS = 4_000
SEARCH_CANDIDATES = 2_000
MODEL_INPUTS = 2_000
LIQUID_MODEL_MATERIALS = 6_000


def check(found: float, limit: float, what: str, advice: str = "") -> None:
    """Refuse `found` of `what` if that is more than `limit`.

    >>> check(1500, 1000, "characters in a name")
    Traceback (most recent call last):
    propcast.errors.LimitError: Found 1,500 characters in a name; the limit is 1,000.
    """
    if found > limit:
        raise LimitError(f"Found {found:,.0f} {what}; the limit is {limit:,.0f}. {advice}".strip())


def check_choice(name: str, value: Any, choices: Collection[Any]) -> None:
    """Refuse a setting that is not one of `choices`."""
    if value not in list(choices):
        raise InputError(f"{name} is {value!r}. Choose from {', '.join(map(str, choices))}.")


def check_number(name: str, value: Any, low: float, high: float = math.inf, *, whole: bool = False) -> None:
    """Refuse a setting that is not a number from `low` to `high`."""
    kind = Integral if whole else Real
    number: Any = value
    if not isinstance(value, kind) or isinstance(value, bool) or not low <= number <= high or number == math.inf:
        span = f"of at least {low:,}" if high == math.inf else f"from {low:,} to {high:,}"
        raise InputError(f"{name} is {value!r}. It must be a {'whole ' * whole}number {span}.")
