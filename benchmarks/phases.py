"""The liquidus by folds beside ideal solubility and LightGBM; false and caught splits; and the speed of both.

python benchmarks/phases.py [liquidus] [splits] [speed]
"""

import sys
import time

import lightgbm_baseline
import numpy as np

from propcast.datasets import phases as data
from propcast.learn.folds import make_folds
from propcast.liquids import phases
from propcast.liquids.phases import melting
from propcast.materials.material import component
from propcast.materials.system import Mixtures
from propcast.physics.phases import R, ideal_liquidus
from propcast.rebuild.phases import liquidus as recipe
from propcast.rebuild.phases import splits as gaps
from propcast.rebuild.phases.points import families
from propcast.rebuild.phases.states import known_states


def liquidus():
    """The MAE on the DES set. Ideal solubility and LightGBM get the same pure melting points as propcast."""
    rows, fusion = recipe.Rows.public(), melting.shipped().fusion
    mixtures, solids = rows.mixtures, fusion.solids(rows.mixtures.components)
    slots = mixtures.slots[mixtures.which]
    Tm, entropy = np.exp(solids.log_T[slots]), R * np.exp(solids.log_entropy[slots])
    ideal = ideal_liquidus(mixtures.x.clip(1e-300), Tm, entropy * Tm)
    described = np.array(
        [sum(n * lightgbm_baseline.descriptors(s.smiles) for s, n in part.species) for part in mixtures.components]
    )
    mean = np.einsum("ni,nij->nj", mixtures.x.astype(np.float32), described[slots])
    inputs = np.column_stack([mean, np.vecdot(mixtures.x, Tm), ideal.max(axis=1)])
    found = {"ideal solubility": ideal.max(axis=1), "LightGBM": np.zeros(len(slots)), "propcast": np.zeros(len(slots))}
    for train, test in make_folds(len(slots), families(mixtures)):
        eutectics = train[rows.eutectic[train] & rows.sound[train]]
        found["LightGBM"][test] = lightgbm_baseline.fit(inputs[eutectics], rows.T[eutectics]).predict(inputs[test])
        found["propcast"][test] = np.exp(recipe.predictor(fusion, rows[train]).liquidus(mixtures[test]).log_value)
    for name, T in found.items():
        miss, family = np.abs(T - rows.T)[rows.eutectic], families(mixtures[rows.eutectic])
        by_pair = np.average(miss, weights=1 / np.bincount(family)[family])
        print(f"{name:17} MAE {miss.mean():.1f} K by row, {by_pair:.1f} K by pair")
    ternary = data.other_liquidus(3)
    mixtures, kept = recipe.held(ternary.systems, ternary.system, ternary.state.x)
    miss = np.abs(np.exp(phases.liquidus(mixtures).log_value) - ternary.value[kept])
    print(f"ThermoML's ternaries, never trained on: MAE {miss.mean():.1f} K on {len(miss):,} rows")


def splits():
    for name, score in gaps.held_out(known_states()).items():
        print(f"{name}: {score}")


def speed():
    """CPU time, with the files open and the components described."""
    random = np.random.default_rng(0)
    tails = ["C" * length for length in range(1, 21)]
    heads = ["O", "C(=O)O", "N", "C(N)=O", "OC", "C#N", "c1ccccc1O", "C(O)CO", "C(=O)OC", "S(C)=O"]
    salts = ["[N+](C)(C)C.[Cl-]", "[N+](C)(C)CCO.[Br-]", "[n+]1ccn(C)c1.[Cl-]", "[n+]1ccccc1.F[B-](F)(F)F"]
    parts = [component(tail + head) for head in heads + salts for tail in tails]
    first, second = np.triu_indices(len(parts), 1)
    wet = [component("CCCC[n+]1ccn(C)c1.F[P-](F)(F)(F)(F)F"), component("O")]
    cases = {
        "one mixture": (parts[:2], np.array([[0, 1]]), 1),
        "a million compositions of one pair": (parts[:2], np.array([[0, 1]]), 1_000_000),
        "a million of a pair that splits": (wet, np.array([[0, 1]]), 1_000_000),
        f"100,000 mixtures of {len(first):,} pairs": (parts, np.column_stack([first, second]), 100_000),
    }
    for name, (components, slots, count) in cases.items():
        mixtures = Mixtures(components, slots, np.arange(count) % len(slots), random.dirichlet([1, 1], count))
        freezing, splitting = _timed(phases.liquidus, mixtures), _timed(phases.splits, mixtures, np.full(count, 298.15))
        print(f"{name:36} liquidus {freezing:7.1f} ms, splits {splitting:7.1f} ms")


def _timed(function, *arguments):
    times = []
    for _ in range(3):
        start = time.process_time()
        function(*arguments)
        times.append(time.process_time() - start)
    return 1000 * min(times)


if __name__ == "__main__":
    for part in sys.argv[1:] or ["liquidus", "splits", "speed"]:
        {"liquidus": liquidus, "splits": splits, "speed": speed}[part]()
