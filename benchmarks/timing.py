"""CPU time of a call and of a command. Wall time says little on a busy machine."""

import statistics
import subprocess
import sys
import time
import timeit
from pathlib import Path
from typing import NamedTuple

PROPCAST = (sys.executable, "-m", "propcast")
# The parent's memory would count towards its child's peak, so a small process stands between.
TIMER = """import os, subprocess, sys
_, status, usage = os.wait4(subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL).pid, 0)
print(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, status)"""
COPY = "import sys, pandas; pandas.read_csv(sys.argv[1]).to_csv(sys.argv[2], index=False)"


class Usage(NamedTuple):
    seconds: float
    megabytes: float


def seconds(job, repeats=3):
    """The least CPU time of a call."""
    return min(timeit.repeat(job, timer=time.process_time, number=1, repeat=repeats))


def process(*command, repeats=1):
    """The median CPU time and the peak memory of a command."""
    times, peaks = [], []
    for _ in range(repeats):
        done = subprocess.run([sys.executable, "-S", "-c", TIMER, *command], capture_output=True, text=True, check=True)
        taken, peak, status = map(float, done.stdout.split())
        if status:
            raise RuntimeError(f"{command} failed: {done.stderr}")
        times.append(taken)
        peaks.append(peak)
    return Usage(statistics.median(times), max(peaks))


def pandas_copy(table, repeats=1):
    """The floor of a command that writes a CSV: the seconds in which pandas reads that file and writes it again."""
    return process(sys.executable, "-c", COPY, table, Path(table).with_suffix(".copy"), repeats=repeats).seconds
