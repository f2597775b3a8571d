"""Million-row tables through `propcast predict`, against pandas reading and rewriting the output.

Run: python benchmarks/tables.py [ROWS]
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd

ANIONS = ["BF4", "PF6", "NTf2", "OTf", "DCA", "OAc", "Cl", "EtSO4"]
SALTS = [f"[C{n}{head}][{anion}]" for n in range(2, 15) for head in ("mim", "Py", "MPyr") for anion in ANIONS]
SOLVENTS = ["methanol", "acetonitrile", "DMSO"]
REWRITE = "import sys, pandas; pandas.read_csv(sys.argv[1]).to_csv(sys.argv[2], index=False)"


def measure(label, *arguments):
    start = time.perf_counter()
    _, status, usage = os.wait4(subprocess.Popen([sys.executable, *arguments]).pid, 0)
    seconds = time.perf_counter() - start
    if status:
        sys.exit(f"{label} failed.")
    print(f"{label:10} {seconds:6.1f} s  {usage.ru_utime + usage.ru_stime:6.1f} s CPU  {usage.ru_maxrss / 1e3:6.0f} MB")
    return usage.ru_utime + usage.ru_stime


def tables(rows):
    """The columns of a table of pure salts, and of one in which each row has its own composition."""
    random = np.random.default_rng(0)
    conditions = {"T": random.uniform(290, 370, rows).round(2), "P": random.uniform(0.1, 20, rows).round(2)}
    yield "pure salts", {"material": random.choice(SALTS, rows), **conditions}
    pairs = {"IL": random.choice(SALTS[:8], rows), "solvent": random.choice(SOLVENTS, rows)}
    yield "mixtures", {**pairs, "x_IL": random.uniform(0, 1, rows).round(7), **conditions}


def main(rows):
    with tempfile.TemporaryDirectory() as folder:
        source, output, copy = (Path(folder, name) for name in ("in.csv", "out.csv", "copy.csv"))
        for label, columns in tables(rows):
            pd.DataFrame(columns).to_csv(source, index=False)
            ours = measure(
                label, "-m", "propcast", "predict", "--table", source, "--property", "viscosity", "-o", output
            )
            peer = measure("pandas", "-c", REWRITE, output, copy)
            print(f"ratio of CPU times {ours / peer:.2f} (target: at most 1.5)")


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 1_000_000)
