"""CPU time of predicting in bulk, each beside a peer or a floor.

    python benchmarks/speed.py [points screening tables]

Needs the `benchmark` extra and the public data, which LightGBM is fitted to.
"""

import tempfile
from itertools import count
from pathlib import Path

import figures
import lightgbm_baseline
import numpy as np
import pandas as pd
from candidates import ACCEPTORS, ANIONS, CATIONS, DONORS
from thermo import Chemical
from timing import PROPCAST, pandas_copy, process, seconds

import propcast
from propcast import datasets
from propcast.liquids.engine.training_set import TrainingSet

MILLION = 1_000_000


def points(save):
    lengths = count(13)
    propcast.sheet("[C2mim][BF4]")
    save("new salt", ms=1e3 * seconds(lambda: propcast.predict(f"[C{next(lengths)}mim][DCA]"), 5))

    T, x = np.linspace(280, 380, MILLION), np.linspace(0, 1, MILLION)
    wet = propcast.mixture(["[C2mim][OAc]", "water"], x=np.column_stack([x, 1 - x]))
    save("million", temperatures_s=seconds(lambda: propcast.predict("[C13mim][DCA]", T=T)))
    save("million", compositions_s=seconds(lambda: propcast.predict(wet)))

    some = np.linspace(280, 350, 50_000).tolist()
    curves = propcast.curve("[C13mim][DCA]"), Chemical("ethanol").ViscosityLiquid.T_dependent_property
    ours, peer = (1e6 * seconds(lambda f=f: [f(t) for t in some], 7) / len(some) for f in curves)
    save("curve", us=ours, peer_us=peer)


def screening(save):
    data = TrainingSet.of(datasets.load("il-viscosity").measurements)
    trees = lightgbm_baseline.fit(lightgbm_baseline.table(data), data.points.y)

    def by_trees(*lists, ratios=1):
        first, second = (np.array([lightgbm_baseline.descriptors(part) for part in parts]) for parts in lists)
        pairs = np.hstack([first.repeat(len(second), 0), np.tile(second, (len(first), 1))]).repeat(ratios, 0)
        return trees.predict(np.hstack([pairs, np.tile(np.float32([298.15, 0.1]), (len(pairs), 1))]))

    def side_by_side(row, ours, peer, repeats=3):
        ours, peer = seconds(ours, repeats), seconds(peer, repeats)
        save(row, s=ours, peer_s=peer, faster=peer / ours)

    salts = lambda: propcast.screen("viscosity<50", cations=CATIONS, anions=ANIONS), lambda: by_trees(CATIONS, ANIONS)
    side_by_side("new ions", *salts, repeats=1)
    side_by_side("salts", *salts)
    side_by_side(
        "mixtures",
        lambda: propcast.screen("viscosity<50", acceptors=ACCEPTORS, donors=DONORS),
        lambda: by_trees(ACCEPTORS, DONORS, ratios=5),
    )


def million_rows():
    """The columns of a table of pure salts, and of one in which each row has its own composition."""
    anions = ["BF4", "PF6", "NTf2", "OTf", "DCA", "OAc", "Cl", "EtSO4"]
    salts = [f"[C{n}{head}][{anion}]" for n in range(2, 15) for head in ("mim", "Py", "MPyr") for anion in anions]
    random = np.random.default_rng(0)
    conditions = {"T": random.uniform(290, 370, MILLION).round(2), "P": random.uniform(0.1, 20, MILLION).round(2)}
    yield "salts", {"material": random.choice(salts, MILLION), **conditions}
    solvents = random.choice(["methanol", "acetonitrile", "DMSO"], MILLION)
    pairs = {"IL": random.choice(salts[:8], MILLION), "solvent": solvents}
    yield "mixtures", {**pairs, "x_IL": random.uniform(0, 1, MILLION).round(7), **conditions}


def tables(save):
    with tempfile.TemporaryDirectory() as folder:
        source, output = Path(folder, "in.csv"), Path(folder, "out.csv")
        for row, columns in million_rows():
            pd.DataFrame(columns).to_csv(source, index=False)
            taken, peak = process(*PROPCAST, "predict", "--table", source, "--property", "viscosity", "-o", output)
            floor = pandas_copy(output)
            save(row, s=taken, peer_s=floor, copies=taken / floor, mb=peak)


if __name__ == "__main__":
    figures.run("speed", points, screening, tables)
