"""What every study starts with: the paper's figures beside ours."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from propcast.arrays import Floats
from propcast.learn.folds import Fold
from propcast.learn.metrics import scores
from propcast.report.document import Section, Table

STAND_INS = (
    "The paper's own data are not public. Public measurements stand in for them, so no figure can match exactly."
)
QUICK = "This was a quick run, with few rows, epochs or settings. It shows that the recipe works; do not quote it."

# The paper's figure, ours by the paper's protocol, and ours on what was held out. None where there is none.
Row = tuple[float | str | None, float | None, float | None]


def results_section(
    rows: Mapping[str, Row], caption: str, held_out: str, remarks: Sequence[str], quick: bool
) -> Section:
    """The first section of a study. `held_out` names what the last column holds out, such as "liquids"."""
    columns = ["The paper", "Ours, its protocol", f"Ours, held-out {held_out}"]
    frame = pd.DataFrame(list(rows.values()), pd.Index(list(rows), name="Model"), columns)
    return Section("Results", [*[QUICK] * quick, Table(frame, caption), STAND_INS, *remarks])


def verdict(ours: float, paper: float) -> str:
    """Whether an error counts as the paper's: no more than a tenth above it.

    >>> verdict(3.3, 3.1), verdict(4.0, 3.1)
    ('reproduces', 'does not reproduce')
    """
    return "reproduces" if ours <= 1.1 * paper else "does not reproduce"


def split_scores(y: Floats, predictions: Mapping[str, Floats], fold: Fold) -> pd.DataFrame:
    """Each model's scores on the training rows, on the test rows and on all rows."""
    parts = {"training": fold[0], "test": fold[1], "all": np.arange(len(y))}
    table = {
        (name, part): {"points": len(rows), **scores(y[rows], predicted[rows])}
        for name, predicted in predictions.items()
        for part, rows in parts.items()
    }
    return pd.DataFrame(list(table.values()), pd.MultiIndex.from_tuples(table, names=["Model", "Rows"]))


def set_names(fold: Fold) -> NDArray[np.str_]:
    """For each row, "training" or "test"."""
    return np.where(np.isin(np.arange(sum(map(len, fold))), fold[1]), "test", "training")
