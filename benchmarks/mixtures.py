"""The mixture models on held-out systems, beside the mixing rule and LightGBM, and their speed.

    python benchmarks/mixtures.py [accuracy] [speed]

Accuracy trains the networks again, which needs PyTorch, and takes about fifteen minutes.
"""

import sys
import time
from dataclasses import replace

import lightgbm_baseline
import numpy as np
import pandas as pd

import propcast
from propcast import datasets
from propcast.datasets import mixtures
from propcast.learn.conformal import coverage
from propcast.liquids.estimates import IN_MEASURED_RANGE
from propcast.liquids.mixtures.conditioning import PUBLIC, conditioned, expected
from propcast.liquids.mixtures.evidence import FOLDS, Corpus, families
from propcast.liquids.mixtures.fit import fit
from propcast.liquids.mixtures.points import points_of
from propcast.liquids.mixtures.storage import shipped
from propcast.materials.material import component
from propcast.properties import PROPERTIES, SPEED_OF_SOUND, VISCOSITY

TREE_POINTS = 8  # of each series, for LightGBM to learn from


def held_out(corpus, fitted, table, with_trees=True):
    """A row for each measurement of a mixture, none left out, with each method's error in ln y."""
    name, numbers = table.property.name, {part: number for number, part in enumerate(corpus.components)}
    sizes = [points for size, points in points_of(table, numbers).items() if size > 1]
    components, parts = list(numbers), []
    placed = fitted.models[name].library.place(components)
    structures = placed.structures
    sets = datasets.catalogue.names()
    eutectic_rows = len(datasets.load(des).frame) if (des := mixtures.eutectic_set(table.property)) in sets else 0
    for fold, models in enumerate(fitted.held_out):
        model = models[name]
        described = model.describe(placed)
        for points in sizes:
            points = points[(families(structures, points.slots) % FOLDS == fold)[points.system]]
            if not len(points):
                continue
            surface, slots = model.surfaces_of(described, points.slots), points.slots[points.system]
            value, half_width, _ = surface.evaluate(points.x.T, points.T, points.P, points.system)
            rule = _rule(surface).evaluate(points.x.T, points.T, points.P, points.system)[0]
            columns = {
                "row": points.row,
                "fold": fold,
                "family": families(structures, slots),
                "size": len(points.x),
                "salt": structures.ionic_liquid[slots].any(axis=1),
                "x_salt": (points.x.T * structures.ionic_liquid[slots]).sum(axis=1),
                "wet": structures.water[slots].any(axis=1),
                "listed": points.row < eutectic_rows,
                "doubtful": table.doubtful[points.row],
                "propcast": value - points.y,
                "half width": half_width,
                "rule": rule - points.y,
            }
            parts.append(pd.DataFrame(columns)[(surface.refusal == "")[points.system]])
    rows = pd.concat(parts).set_index("row")
    rows["des"] = rows.family.isin(rows.family[rows.listed])
    rows["LightGBM"] = _trees(table, rows) if with_trees else np.nan
    return rows


def _rule(surface):
    """The mixing rule alone, between the same ends."""
    members = replace(surface.members, inner=surface.members.end)
    viscosity = surface.viscosity and _rule(surface.viscosity)
    return replace(surface, members=members, coefficients=0 * surface.coefficients, viscosity=viscosity)


def _trees(table, rows):
    """LightGBM on the components' descriptors summed by mole fraction, T and P. It learns from pure liquids too."""
    described = np.zeros((len(table.systems), table.state.x.shape[1], len(lightgbm_baseline.descriptors("O"))), "f4")
    for number in np.unique(table.system):
        for place, part in enumerate(table.systems[number].components):
            described[number, place] = sum(n * lightgbm_baseline.descriptors(s.smiles) for s, n in part.species)

    def inputs(chosen):
        x, system = table.state.x[chosen].astype("f4"), table.system[chosen]
        summed = sum(x[:, [place]] * described[system, place] for place in range(x.shape[1]))
        return np.column_stack([summed, table.state.T[chosen], table.state.P[chosen]])

    shuffled = pd.DataFrame({"system": table.system, "series": table.series}).sample(frac=1, random_state=0)
    drawn = shuffled.groupby(["system", "series"]).head(TREE_POINTS).index
    y, errors = np.log(table.value), pd.Series(np.nan, rows.index)
    for fold in range(FOLDS):
        tested = rows.index[(rows.fold == fold) & (rows.des | rows.salt)]
        learned = drawn.difference(rows.index[rows.fold == fold])
        errors[tested] = lightgbm_baseline.fit(inputs(learned), y[learned]).predict(inputs(tested)) - y[tested]
    return errors


def summary(rows, property):
    """Mean absolute errors: of ln y, or in per cent."""
    groups = {
        "IL binaries": rows.salt & ~rows.des & (rows["size"] == 2),
        "  over 5 mol % IL": rows.salt & ~rows.des & (rows["size"] == 2) & (rows.x_salt > 0.05),
        "DESs": rows.listed,
        "DESs, not doubtful": rows.listed & ~rows.doubtful,
        "all": rows["size"] > 1,
    }
    for label, chosen in groups.items():
        if (part := rows[chosen]).size:
            errors = part[["propcast", "rule", "LightGBM"]]
            errors = errors.abs() if property.logarithmic else 100 * np.expm1(errors).abs()
            inside = coverage(part.propcast.abs() <= part["half width"], part.family)
            means = "  ".join(f"{method} {error:.3f}" for method, error in errors.mean(skipna=False).dropna().items())
            print(
                f"{property.name:24}{label:19}{part.family.nunique():5} systems  {means}  "
                f"median {errors.propcast.median():.3f}  inside {inside:.0f} %",
                flush=True,
            )


def wet_eutectics(corpus, fitted, table, rows):
    """A DES's viscosity with water added, when only the dry DES and its components' other pairs were measured."""
    binaries, errors = corpus.evidence[VISCOSITY.name].mixtures[2], []
    dry_families = rows.family[rows.listed & (rows["size"] == 2) & ~rows.wet]
    wet = rows[rows.family.isin(dry_families) & (rows["size"] == 3) & ~rows.doubtful]
    numbers = {part: number for number, part in enumerate(corpus.components)}
    for fold, models in enumerate(fitted.held_out):
        model, points = models[VISCOSITY.name], points_of(table[wet.index[wet.fold == fold].to_numpy()], numbers)[3]
        described = model.describe(model.library.place(list(numbers)))
        needed = np.isin(binaries.slots, points.slots).all(axis=1)[binaries.system]
        surface = conditioned(model, described, [binaries[needed]], PUBLIC).surfaces_of(described, points.slots)
        errors.append(surface.evaluate(points.x.T, points.T, points.P, points.system)[0] - points.y)
    error = np.abs(np.concatenate(errors))
    print(f"wet DESs, dry measured: {wet.family.nunique()} systems  {error.mean():.3f}  median {np.median(error):.3f}")


def measured_sound(fitted):
    table = datasets.load(mixtures.eutectic_set(SPEED_OF_SOUND)).measurements
    table = table[np.count_nonzero(table.state.x, axis=1) == 2]
    value, _, flags = expected(fitted.models[SPEED_OF_SOUND.name], table)
    error, share = 100 * np.median(np.abs(value - np.log(table.value))), np.mean(flags.astype(int) & IN_MEASURED_RANGE)
    print(f"speed of sound of measured DESs: {len(table)} points, median {error:.3f} %, {100 * share:.0f} % measured")


def accuracy(tables, corpus, fitted, with_trees=True):
    for table in tables:
        rows = held_out(corpus, fitted, table, with_trees)
        summary(rows, table.property)
        if table.property is VISCOSITY:
            wet_eutectics(corpus, fitted, table, rows)
    measured_sound(fitted)


def _seconds(call):
    """The least CPU time of three calls."""
    times = []
    for _ in range(3):
        start = time.process_time()
        call()
        times.append(time.process_time() - start)
    return min(times)


def speed():
    from thermo import Mixture

    random, million, model = np.random.default_rng(0), 1_000_000, shipped(VISCOSITY)
    T = random.uniform(290, 350, million)
    print(f"a million temperatures of a salt: {_seconds(lambda: propcast.predict('[C4mim][PF6]', T=T)):.2f} s")
    for parts in (["[C2mim][OAc]", "water"], ["ChCl", "urea", "water"]):
        blend = propcast.mixture(parts, x=random.dirichlet(np.ones(len(parts)), million))
        print(f"a million compositions of {' + '.join(parts)}: {_seconds(lambda b=blend: propcast.predict(b)):.2f} s")

    fractions = random.random(20_000).tolist()
    for pair in (("ethanol", "water"), ("ethanol", "toluene")):
        peer = Mixture(list(pair), zs=[0.5, 0.5]).ViscosityLiquidMixture
        ours = propcast.curve(" + ".join(pair))
        mine = _seconds(lambda f=ours: [f(300.0, 0.1, x=x) for x in fractions])
        theirs = _seconds(lambda f=peer: [f(300.0, 1e5, [x, 1 - x]) for x in fractions])
        print(f"a new composition of {pair}: {50 * mine:.1f} µs, thermo {50 * theirs:.1f} µs")

    components, slots = list(map(component, model.library.smiles[:450])), np.transpose(np.triu_indices(450, 1))
    x, T, P = np.tile([1 / 3, 2 / 3], (len(slots), 1)), T[: len(slots)], np.full(len(slots), 0.1)
    described = np.array([sum(n * lightgbm_baseline.descriptors(s.smiles) for s, n in c.species) for c in components])
    trees = lightgbm_baseline.fit(x[0] @ described[slots[::20]], random.random(len(slots[::20])))
    mine = _seconds(lambda: model.surfaces(components, slots).evaluate(x, T, P, np.arange(len(slots))))
    theirs = _seconds(lambda: trees.predict(x[0] @ described[slots]))
    print(f"{len(slots):,} pairs: {mine:.2f} s, LightGBM {theirs:.2f} s")


if __name__ == "__main__":
    asked = sys.argv[1:] or ["accuracy", "speed"]
    if "accuracy" in asked:
        from propcast.liquids.mixtures.training import train_networks

        tables = [mixtures.load(property) for property in PROPERTIES.values() if property.mixing]
        corpus = Corpus.of(tables)
        accuracy(tables, corpus, fit(corpus, train_networks(corpus), mixtures.gases(), mixtures.eutectics()))
    if "speed" in asked:
        speed()
