"""`propcast hhv --table` on a million rows, beside pandas reading and rewriting its output. Target: ≤ 1.5× and 2 GB."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd

REWRITE = "import pandas; pandas.read_csv('out.csv').to_csv('again.csv', index=False)"


def analyses(rows: int, kind: str) -> pd.DataFrame:
    random = np.random.default_rng(0)
    spans = {"C": (42, 52), "H": (5, 6.5), "N": (0, 2), "S": (0, 0.3), "Ash": (0.2, 12)}
    frame = pd.DataFrame({part: random.uniform(*span, rows) for part, span in spans.items()})
    frame["O"], moisture = 100 - frame.sum(axis=1), random.uniform(5, 50, rows)
    if kind == "as received":
        frame = frame.mul(1 - moisture / 100, axis=0).assign(Moisture=moisture)
    elif kind == "both analyses":
        frame = frame.assign(VM=0.8 * (100 - frame["Ash"]), FC=0.2 * (100 - frame["Ash"]))
    elif kind == "measured":
        frame["HHV"] = 0.4 * frame["C"] + random.normal(0, 0.5, rows)
    elif kind == "by name":
        frame = frame[["Ash"]].assign(Fuel=random.choice(["wheat straw", "pine", "rice husks", "bagasse"], rows))
    return frame.round(2)


def single_call(calls: int = 2000) -> float:
    """Milliseconds of processor time."""
    from propcast import hhv

    hhv(C=49.4, H=6.0, N=0.3, ash=1.5)
    start = time.process_time()
    for _ in range(calls):
        hhv(C=49.4, H=6.0, N=0.3, ash=1.5)
    return 1000 * (time.process_time() - start) / calls


def measure(folder: str, *arguments: str) -> tuple[float, float]:
    """Seconds of processor time, and peak memory in MB."""
    process = subprocess.Popen([sys.executable, *arguments], cwd=folder, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, arguments
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def main(rows: int = 1_000_000) -> None:
    print(f"One call of hhv: {single_call():.3f} ms")
    for label in ("dry", "as received", "both analyses", "measured", "by name"):
        with tempfile.TemporaryDirectory() as folder:
            analyses(rows, label).to_csv(Path(folder) / "in.csv", index_label="id")
            ours, memory = measure(folder, "-m", "propcast", "hhv", "--table", "in.csv", "-o", "out.csv")
            floor, _ = measure(folder, "-c", REWRITE)
        print(
            f"{rows:,} rows, {label}: {ours:.1f} s and {memory:.0f} MB; pandas {floor:.1f} s; ratio {ours / floor:.2f}"
        )


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
