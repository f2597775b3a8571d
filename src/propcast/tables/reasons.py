"""Why rows cannot be used: a text for each row, which is empty where nothing is wrong."""

import numpy as np

from propcast.arrays import Texts
from propcast.errors import Hint, Remark

CHOOSE_DECIMAL = "Say which by stating the decimal mark."


def no_reasons(count: int) -> Texts:
    """An empty reason for each of `count` rows."""
    return np.full(count, "", object)


def first_reason(*reasons: Texts) -> Texts:
    """For each row, the first of several reasons that is not empty."""
    return np.select([reason != "" for reason in reasons], reasons, "")


def in_row(row: object, reason: str, advice: str = "") -> Remark:
    """A reason that names its row once, followed by any advice. It keeps its hint.

    >>> in_row(4, "The name is unknown."), in_row(4, "Row 4, column 'T': the cell is empty.", "Fill it in.")
    ('Row 4: The name is unknown.', "Row 4, column 'T': the cell is empty. Fill it in.")
    """
    where = "" if reason.startswith("Row ") else f"Row {row}: "
    hint = Hint("State the mark", "decimal", ",") if reason.endswith(CHOOSE_DECIMAL) else getattr(reason, "hint", None)
    return Remark(f"{where}{getattr(reason, 'cause', reason)} {advice}".rstrip(), hint)
