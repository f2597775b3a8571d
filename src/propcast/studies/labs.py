"""Choosing among labs that disagree. Only measurements are compared, never a model's errors."""

import numpy as np
import pandas as pd

from propcast.arrays import Mask


def one_lab_each(frame: pd.DataFrame) -> pd.DataFrame:
    """For each material, the rows of one lab: one that is not in doubt if there is such, with the most points."""
    labs = frame.groupby(["material", "lab"], as_index=False)["doubtful"].agg(["any", "size"])
    chosen = labs.sort_values(["any", "size"], ascending=[True, False], kind="stable").drop_duplicates("material")
    return frame.merge(chosen[["material", "lab"]])


def disagrees(frame: pd.DataFrame, tolerance: float) -> Mask:
    """Which rows belong to a series that lies further than `tolerance`, a share, from the other labs' median.

    Series are compared at ambient pressure, where their temperatures overlap. The furthest is set aside first and
    the rest are compared again, so that one bad series cannot take a good one with it.
    """
    apart = []
    for _, rows in frame[frame["P"] < 1].groupby("material"):
        apart += _apart(rows.sort_values("T"), np.log1p(tolerance))
    return frame["series"].isin(apart).to_numpy()


def _apart(rows: pd.DataFrame, limit: float) -> list[str]:
    x, y, labs = -1 / rows["T"].to_numpy(), np.log(rows["value"].to_numpy()), rows["lab"].to_numpy()
    # How far each series, interpolated, lies from each row of another lab; then from each series as a whole.
    by_row = {
        series: np.where(labs == labs[own[0]], np.nan, np.interp(x, x[own], y[own], np.nan, np.nan) - y)
        for series, own in rows.groupby("series").indices.items()
    }
    gaps = pd.DataFrame(by_row, rows["series"]).groupby("series").median()
    gaps = gaps.fillna(-gaps.T)
    apart = []
    while (distance := gaps.median(axis=1).abs()).max() > limit:
        apart.append(distance.idxmax())
        gaps = gaps.drop(index=apart[-1], columns=apart[-1])
    return apart
