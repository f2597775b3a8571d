"""One call of `hhv`, and `propcast hhv --table` on a million rows beside pandas reading and rewriting its output."""

import tempfile
from pathlib import Path

import figures
import numpy as np
import pandas as pd
from timing import PROPCAST, pandas_copy, process, seconds

from propcast import hhv

ROWS = 1_000_000
CALLS = 2000


def analyses(kind: str) -> pd.DataFrame:
    random = np.random.default_rng(0)
    spans = {"C": (42, 52), "H": (5, 6.5), "N": (0, 2), "S": (0, 0.3), "Ash": (0.2, 12)}
    frame = pd.DataFrame({part: random.uniform(*span, ROWS) for part, span in spans.items()})
    frame["O"], moisture = 100 - frame.sum(axis=1), random.uniform(5, 50, ROWS)
    if kind == "as received":
        frame = frame.mul(1 - moisture / 100, axis=0).assign(Moisture=moisture)
    elif kind == "both analyses":
        frame = frame.assign(VM=0.8 * (100 - frame["Ash"]), FC=0.2 * (100 - frame["Ash"]))
    elif kind == "measured":
        frame["HHV"] = 0.4 * frame["C"] + random.normal(0, 0.5, ROWS)
    elif kind == "by name":
        frame = frame[["Ash"]].assign(Fuel=random.choice(["wheat straw", "pine", "rice husks", "bagasse"], ROWS))
    return frame.round(2)


def call(save):
    save("one", ms=1000 / CALLS * seconds(lambda: [hhv(C=49.4, H=6.0, N=0.3, ash=1.5) for _ in range(CALLS)]))


def table(save):
    for kind in ("dry", "as received", "both analyses", "measured", "by name"):
        with tempfile.TemporaryDirectory() as folder:
            given, written = Path(folder) / "in.csv", Path(folder) / "out.csv"
            analyses(kind).to_csv(given, index_label="id")
            ours, floor = process(*PROPCAST, "hhv", "--table", given, "-o", written), pandas_copy(written)
        save(kind, seconds=ours.seconds, pandas_seconds=floor, ratio=ours.seconds / floor, megabytes=ours.megabytes)


if __name__ == "__main__":
    figures.run("fuel_table", call, table)
