"""CPU time of predicting, through Python and the command line, each beside a peer or a floor.

    python benchmarks/speed.py

Needs the `benchmark` extra and the public data, which LightGBM is fitted to. Install propcast from a wheel first:
a checkout without cached bytecode starts more slowly.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
import timeit
from itertools import count, islice
from pathlib import Path

import lightgbm_baseline
import numpy as np
from thermo import Chemical

import propcast
from propcast import datasets
from propcast.liquids.engine.training_set import TrainingSet

PROPCAST = str(Path(sys.executable).with_name("propcast"))
# The parent's memory would count towards its child's peak, so a small process stands between.
TIMER = """import os, subprocess, sys
_, status, usage = os.wait4(subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL).pid, 0)
print(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, status)"""
CATIONS = [
    f"{'C' * a}[{centre}+]({'C' * b})({'C' * c}){arm}"
    for a in range(1, 13)
    for b in range(1, a + 1)
    for c in range(1, b + 1)
    for centre in "NP"
    for arm in ("CC=C", "CCO", "CCOC")
][::2][:1000]
HEADS = ("C(=O)[O-]", "S(=O)(=O)[O-]", "OS(=O)(=O)[O-]", "OP(=O)([O-])OC", "S(=O)(=O)[N-]C#N")
ANIONS = ["C" * n + head for n in range(1, 21) for head in HEADS]


def seconds(job, repeats=3):
    return min(timeit.repeat(job, timer=time.process_time, number=1, repeat=repeats))


def process(*command, repeats=1):
    """The median seconds and the peak megabytes of a command."""
    runs = [subprocess.check_output([sys.executable, "-S", "-c", TIMER, *command]).split() for _ in range(repeats)]
    if any(int(run[2]) for run in runs):
        raise RuntimeError(f"{command} failed")
    return statistics.median(float(run[0]) for run in runs), max(float(run[1]) for run in runs)


def command_line():
    floor, _ = process(sys.executable, "-c", "import numpy, rdkit.Chem", repeats=15)
    print(f"import numpy, rdkit.Chem: {floor:.3f} s")
    for words in (
        ["--help"],
        ["predict", "[C4mim][PF6]", "-T", "298.15", "-P", "50"],
        ["predict", "[C9mim][DCA]", "--property", "viscosity"],
        ["predict", "reline", "--property", "viscosity"],
        ["predict", "[C2mim][OAc] + 10 wt% water"],
        ["predict", "[C6mim][NTf2]", "--solute", "CO2"],
        ["dilute", "[C2mim][OAc]", "viscosity<50"],
        ["eutectic", "thymol", "menthol"],
        ["sources", "[C4mim][PF6]", "--property", "viscosity"],
        ["hhv", "C=49.4", "H=6.0", "N=0.3", "ash=1.5"],
        ["resolve", "[P66614][NTf2]"],
        ["export", "[C6mim][NTf2]", "--to", "coolprop", "-T", "283:373", "-o", "fluid.json"],
        ["screen", "viscosity<50", "melting_point<0C"],
        ["screen", "viscosity<50", "--kind", "des"],
        ["models"],
    ):
        taken, peak = process(PROPCAST, *words, repeats=5)
        print(f"  {' '.join(words)}: {taken:.3f} s, {taken / floor:.2f}× the import, {peak:.0f} MB")


def growth():
    """Commands at a usual size and at ten times it."""
    Path("anions.txt").write_text("\n".join(ANIONS))
    random = np.random.default_rng(0)
    for size in (1, 10):
        Path("cations.txt").write_text("\n".join(CATIONS[: 100 * size]))
        salts = (f"{cation}.{anion},300" for cation in CATIONS for anion in ANIONS)
        Path("salts.csv").write_text("\n".join(["material,T", *islice(salts, 2000 * size)]))
        x = random.uniform(1, 2, (400 * size, 4))
        rows = np.column_stack([x, np.sin(3 * x[:, 0]) + x[:, 1] * x[:, 2] + random.normal(2, 0.05, len(x))])
        np.savetxt("mine.csv", rows, "%.5f", ",", header="a,b,c,d,y", comments="")
        lists = ["--cations", "cations.txt", "--anions", "anions.txt"]
        jobs = {
            f"screen {10_000 * size:,} pairs": ["screen", "viscosity<50", *lists, "-o", "out.csv"],
            f"predict {2000 * size:,} different salts": ["predict", "--table", "salts.csv", "--property", "viscosity"],
            f"train, {len(x):,} rows": ["train", "mine.csv", "--target", "y", "-o", "mine.propcast"],
            f"train --report, {len(x):,} rows": ["train", "mine.csv", "--target", "y", "--report", "report.html"],
            f"compare, {len(x):,} rows": ["compare", "mine.csv", "--target", "y", "--method", "lm,br,lssvm,tree"],
            f"predict --model, {len(x):,} rows": ["predict", "--table", "mine.csv", "--model", "mine.propcast"],
        }
        for label, words in jobs.items():
            print("  {}: {:.2f} s, {:.0f} MB".format(label, *process(PROPCAST, *words)))


def library():
    lengths = count(13)
    propcast.sheet("[C2mim][BF4]")
    print(f"a new salt: {1e3 * seconds(lambda: propcast.predict(f'[C{next(lengths)}mim][DCA]'), 5):.1f} ms")
    print(f"the same salt again: {1e3 * seconds(lambda: propcast.predict('[C13mim][DCA]', T=310), 20):.2f} ms")
    print(f"its whole sheet again: {1e3 * seconds(lambda: propcast.sheet('[C13mim][DCA]', T=310), 20):.2f} ms")
    for points in (100_000, 1_000_000):
        T = np.linspace(280, 380, points)
        print(f"{points:,} temperatures: {seconds(lambda T=T: propcast.predict('[C13mim][DCA]', T=T)):.3f} s")

    x = np.linspace(0, 1, 1_000_000)
    wet = propcast.mixture(["[C2mim][OAc]", "water"], x=np.column_stack([x, 1 - x]))
    print(f"1,000,000 compositions: {seconds(lambda: propcast.predict(wet)):.3f} s")

    T = np.linspace(280, 350, 50_000).tolist()
    ours, theirs = propcast.curve("[C13mim][DCA]"), Chemical("ethanol").ViscosityLiquid.T_dependent_property
    mine, peer = (1e6 * seconds(lambda f=f: [f(t) for t in T]) / len(T) for f in (ours, theirs))
    print(f"a curve at a new T: {mine:.2f} µs, thermo {peer:.2f} µs, ratio {mine / peer:.2f}")


def screening():
    data = TrainingSet.of(datasets.load("il-viscosity").measurements)
    trees = lightgbm_baseline.fit(lightgbm_baseline.table(data), data.points.y)

    def by_trees():
        cations, anions = (np.array([lightgbm_baseline.descriptors(ion) for ion in ions]) for ions in (CATIONS, ANIONS))
        conditions = np.tile(np.float32([298.15, 0.1]), (len(cations) * len(anions), 1))
        return trees.predict(
            np.hstack([cations.repeat(len(anions), 0), np.tile(anions, (len(cations), 1)), conditions])
        )

    def by_propcast():
        return propcast.screen("viscosity<50", cations=CATIONS, anions=ANIONS)

    first = [seconds(job, 1) for job in (by_propcast, by_trees)]
    for label, (mine, peer) in {"ions cached": map(seconds, (by_propcast, by_trees)), "new ions": first}.items():
        print(f"screening 100,000 pairs, {label}: {mine:.2f} s, LightGBM {peer:.2f} s, ratio {mine / peer:.2f}")

    acceptors = [f"{cation}.[Cl-]" for cation in CATIONS[:200]]
    donors = [f"{'C' * n}{head}" for n in range(1, 21) for head in ("O", "C(=O)O", "C(N)=O", "C(O)CO", "c1ccc(O)cc1")]

    def mixtures_by_trees():
        first, second = (np.array([lightgbm_baseline.descriptors(part) for part in p]) for p in (acceptors, donors))
        pairs = np.hstack([first.repeat(len(donors), 0), np.tile(second, (len(first), 1))]).repeat(5, 0)
        return trees.predict(np.hstack([pairs, np.tile(np.float32([298.15, 0.1]), (len(pairs), 1))]))

    mine = seconds(lambda: propcast.screen("viscosity<50", acceptors=acceptors, donors=donors))
    print(f"screening 100,000 mixtures, components cached: {mine:.2f} s, LightGBM {seconds(mixtures_by_trees):.2f} s")


if __name__ == "__main__":
    library()
    screening()
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        command_line()
        growth()
