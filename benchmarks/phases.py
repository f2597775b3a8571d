"""The liquidus by folds beside ideal solubility and LightGBM; false and caught splits; and the speed of both.

    python benchmarks/phases.py [liquidus] [splits] [speed]

Rebuilding a model scores it on held-out systems, so propcast's own figures are read from the shipped files.
"""

from functools import partial

import figures
import lightgbm_baseline
import numpy as np
from timing import seconds

from propcast.datasets import phases as data
from propcast.learn.conformal import one_vote_each
from propcast.liquids import phases
from propcast.liquids.phases import melting, miscibility
from propcast.materials.material import component
from propcast.materials.system import Mixtures
from propcast.physics.phases import R, ideal_liquidus
from propcast.rebuild.phases.liquidus import folds
from propcast.rebuild.phases.points import families, held
from propcast.rebuild.phases.rows import Rows


def liquidus(save):
    """Mean absolute errors in K."""
    scores = melting.shipped().header["scores"]
    for row, held_out in (("new pairs", "new pairs"), ("new papers", "new papers on measured pairs")):
        save(f"DES {row}", by_pair=scores[f"MAE with one vote a pair, {held_out}, DESs, K"])
        for kind, label in (("DES", "DESs"), ("other", "other mixtures")):
            error, inside = (
                scores[f"MAE, {held_out}, {label}, K"],
                scores[f"inside the interval, {held_out}, {label}, %"],
            )
            save(f"{kind} {row}", error=error, inside=inside)
    save("pure molecules", error=scores["MAE of the melting point, new molecules, K"])

    rows = Rows.public()
    rows = rows[~rows.liquid]
    pair = families(rows.mixtures[rows.eutectic])
    for name, T in baselines(rows).items():
        miss = np.abs(T - rows.T)[rows.eutectic]
        by_pair = np.average(miss, weights=one_vote_each(pair, len(pair)))
        save("DES new pairs", points=len(miss), pairs=len(set(pair)), **{name: miss.mean(), f"{name}_by_pair": by_pair})
    ternary = data.other_liquidus(3)
    mixtures, kept = held(ternary.systems, ternary.system, ternary.state.x)
    miss = np.abs(np.exp(phases.liquidus(mixtures).log_value) - ternary.value[kept])
    save("ternaries", error=miss.mean(), points=len(miss))


def baselines(rows):
    """Ideal solubility, and LightGBM on propcast's folds. Both get the same pure melting points as propcast."""
    fusion = melting.shipped().fusion
    mixtures, solids = rows.mixtures, fusion.solids(rows.mixtures.components)
    slots = mixtures.slots[mixtures.which]
    Tm, entropy = np.exp(solids.log_T[slots]), R * np.exp(solids.log_entropy[slots])
    ideal = ideal_liquidus(mixtures.x.clip(1e-300), Tm, entropy * Tm)
    described = np.array(
        [sum(n * lightgbm_baseline.descriptors(s.smiles) for s, n in part.species) for part in mixtures.components]
    )
    mean = np.einsum("ni,nij->nj", mixtures.x.astype(np.float32), described[slots])
    inputs = np.column_stack([mean, np.vecdot(mixtures.x, Tm), ideal.max(axis=1)])
    boosted = np.zeros(len(slots))
    for test in folds(rows):
        train = ~test & rows.eutectic & rows.usable
        boosted[test] = lightgbm_baseline.fit(inputs[train], rows.T[train]).predict(inputs[test])
    return {"ideal": ideal.max(axis=1), "lightgbm": boosted}


def splits(save):
    scores = miscibility.shipped().header["scores"]
    for row, among in (("all", ""), ("with a salt", " among those with a salt")):
        refused, caught = scores[f"one-phase rows refused{among}, %"], scores[f"two-phase states caught{among}, %"]
        save(row, refused=refused, caught=caught)


def speed(save):
    """With the files open and the components described. The millions are compositions of one pair."""
    random = np.random.default_rng(0)
    tails = ["C" * length for length in range(1, 21)]
    heads = ["O", "C(=O)O", "N", "C(N)=O", "OC", "C#N", "c1ccccc1O", "C(O)CO", "C(=O)OC", "S(C)=O"]
    salts = ["[N+](C)(C)C.[Cl-]", "[N+](C)(C)CCO.[Br-]", "[n+]1ccn(C)c1.[Cl-]", "[n+]1ccccc1.F[B-](F)(F)F"]
    parts = [component(tail + head) for head in heads + salts for tail in tails]
    first, second = np.triu_indices(len(parts), 1)
    wet = [component("CCCC[n+]1ccn(C)c1.F[P-](F)(F)(F)(F)F"), component("O")]
    cases = {
        "one mixture": (parts[:2], np.array([[0, 1]]), 1),
        "million": (parts[:2], np.array([[0, 1]]), 1_000_000),
        "million that split": (wet, np.array([[0, 1]]), 1_000_000),
        "100000 mixtures": (parts, np.column_stack([first, second]), 100_000),
    }
    for name, (components, slots, count) in cases.items():
        mixtures = Mixtures(components, slots, np.arange(count) % len(slots), random.dirichlet([1, 1], count))
        jobs = partial(phases.liquidus, mixtures), partial(phases.splits, mixtures, np.full(count, 298.15))
        save(name, liquidus_ms=1000 * seconds(jobs[0]), splits_ms=1000 * seconds(jobs[1]))


if __name__ == "__main__":
    figures.run("phases", liquidus, splits, speed)
