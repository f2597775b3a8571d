"""The mixture models on held-out systems, beside the mixing rule and LightGBM, and their speed.

    python benchmarks/mixtures.py [accuracy] [speed]

Accuracy fits the models again, and takes about fifteen minutes.
"""

from dataclasses import replace

import figures
import lightgbm_baseline
import numpy as np
import pandas as pd
from timing import seconds

import propcast
from propcast import datasets
from propcast.datasets import mixtures
from propcast.datasets.catalogue import set_name
from propcast.learn.conformal import coverage
from propcast.liquids.mixtures.calibration import THOROUGH
from propcast.liquids.mixtures.conditioning import PUBLIC, conditioned, expected
from propcast.liquids.mixtures.evidence import FOLDS, Corpus, families
from propcast.liquids.mixtures.fit import fit
from propcast.liquids.mixtures.points import points_of
from propcast.liquids.mixtures.storage import shipped
from propcast.liquids.routing import USELESS_SPAN
from propcast.materials.material import component
from propcast.properties import PROPERTIES, SPEED_OF_SOUND, VISCOSITY

TREE_POINTS = 8  # of each series, for LightGBM to learn from


def held_out(corpus, fitted, table, with_trees=True):
    """A row for each measurement of a mixture, none left out, with each method's error in ln y."""
    numbers = {part: number for number, part in enumerate(corpus.components)}
    sizes = [points for size, points in points_of(table, numbers).items() if size > 1]
    components, parts = list(numbers), []
    placed = corpus.library.place(components)
    structures = placed.structures
    sets = datasets.catalogue.names()
    eutectic_rows = len(datasets.load(des).frame) if (des := set_name("des", table.property)) in sets else 0
    for fold, model in enumerate(fitted.held_out):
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
                "thorough": np.bincount(points.series())[points.series()] >= THOROUGH,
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
    mixing, members = surface.equations.mixing, surface.members
    ends = members.curve.copy()
    ends[: len(members.shift)] += members.shift * ~members.pinned
    members = replace(members, curve=mixing.restored(ends), shift=0 * members.shift)
    equations = replace(surface.equations, mixing=replace(mixing, floor=None))
    viscosity = surface.viscosity and _rule(surface.viscosity)
    return replace(
        surface,
        equations=equations,
        members=members,
        coefficients=0 * surface.coefficients,
        viscosity=viscosity,
        loosened={},
    )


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


def summary(rows, property, save):
    """Mean absolute errors: of ln y, or in per cent. An interval is of no use if it spans a factor of 100."""
    binaries = rows.salt & ~rows.des & (rows["size"] == 2)
    groups = {
        "IL": binaries,
        "IL concentrated": binaries & (rows.x_salt > 0.05),
        "DES": rows.listed,
        "DES sound rows": rows.listed & ~rows.doubtful,
        "DES thorough": rows.listed & ~rows.doubtful & rows.thorough,
        "all": rows["size"] > 1,
    }
    for label, chosen in groups.items():
        if (part := rows[chosen]).size:
            errors = part[["propcast", "rule", "LightGBM"]]
            errors = errors.abs() if property.logarithmic else 100 * np.expm1(errors).abs()
            save(
                f"{label} {property.name}",
                systems=part.family.nunique(),
                **dict(zip(("error", "rule", "lightgbm"), errors.mean(skipna=False), strict=True)),
                median=errors.propcast.median(),
                inside=coverage(part.propcast.abs() <= part["half width"], part.family),
                inside_by_rows=100 * np.mean(part.propcast.abs() <= part["half width"]),
                span=np.exp(2 * part["half width"].groupby(part.family).median().median()),
                useless=coverage(2 * part["half width"] > np.log(USELESS_SPAN), part.family),
            )


def thinned_eutectics(corpus, fitted, table, rows, save):
    """A DES's viscosity with water added, when only the dry DES and its components' other pairs were measured."""
    binaries, found = corpus.evidence[VISCOSITY.name].mixtures[2], []
    dry_families = rows.family[rows.listed & (rows["size"] == 2) & ~rows.wet]
    wet = rows[rows.family.isin(dry_families) & (rows["size"] == 3) & ~rows.doubtful]
    numbers = {part: number for number, part in enumerate(corpus.components)}
    for fold, model in enumerate(fitted.held_out):
        points = points_of(table[wet.index[wet.fold == fold].to_numpy()], numbers)[3]
        described = model.describe(model.library.place(list(numbers)))
        needed = np.isin(binaries.slots, points.slots).all(axis=1)[binaries.system]
        surface = conditioned(model, described, [binaries[needed]], PUBLIC).surfaces_of(described, points.slots)
        value, half_width, _ = surface.evaluate(points.x.T, points.T, points.P, points.system)
        found.append([np.abs(value - points.y), half_width, 5 * points.system + fold])
    error, half_width, system = np.hstack(found)
    inside = coverage(error <= half_width, system)
    save("wet DES", systems=wet.family.nunique(), error=error.mean(), median=np.median(error), inside=inside)


def measured_sound(model, save):
    table = datasets.load(set_name("des", SPEED_OF_SOUND)).measurements
    table = table[np.count_nonzero(table.state.x, axis=1) == 2]
    error = expected(model, table)[0] - np.log(table.value)
    save("measured DES sound", points=len(table), median=100 * np.median(np.abs(error)))


def score(tables, corpus, fitted, save, with_trees=True):
    for table in tables:
        found = fitted[table.property.name]
        rows = held_out(corpus, found, table, with_trees)
        summary(rows, table.property, save)
        if table.property == VISCOSITY:
            thinned_eutectics(corpus, found, table, rows, save)
        if table.property == SPEED_OF_SOUND:
            measured_sound(found.model, save)


def accuracy(save):
    tables = [mixtures.load(property) for property in PROPERTIES.values() if property.mixing]
    corpus = Corpus.of(tables)
    score(tables, corpus, fit(corpus, mixtures.gases(), mixtures.eutectics()), save)


def speed(save):
    from thermo import Mixture

    random, million, model = np.random.default_rng(0), 1_000_000, shipped(VISCOSITY)
    T = random.uniform(290, 350, million)
    floor = seconds(lambda: propcast.predict("[C4mim][PF6]", T=T))
    for label, parts in {"two": ["[C2mim][OAc]", "water"], "three": ["ChCl", "urea", "water"]}.items():
        blend = propcast.mixture(parts, x=random.dirichlet(np.ones(len(parts)), million))
        taken = seconds(lambda blend=blend: propcast.predict(blend))
        save(f"million of {label}", s=taken, temperatures_s=floor, ratio=taken / floor)

    blends = {"dry": ["ethanol", "toluene"], "wet": ["ethanol", "water"], "three": ["ethanol", "toluene", "acetone"]}
    for label, parts in blends.items():
        rows = random.dirichlet(np.ones(len(parts)), 20_000).tolist()
        peer, ours = Mixture(parts, zs=rows[0]).ViscosityLiquidMixture, propcast.curve(" + ".join(parts))
        asked = [row[1] for row in rows] if len(parts) == 2 else rows
        mine = seconds(lambda f=ours, asked=asked: [f(300.0, 0.1, x=x) for x in asked], repeats=7)
        theirs = seconds(lambda f=peer, rows=rows: [f(300.0, 1e5, x) for x in rows], repeats=7)
        save(f"curve {label}", us=1e6 * mine / len(rows), thermo_us=1e6 * theirs / len(rows), faster=theirs / mine)

    components, slots = list(map(component, model.library.smiles[:450])), np.transpose(np.triu_indices(450, 1))
    x, T, P = np.tile([1 / 3, 2 / 3], (len(slots), 1)), T[: len(slots)], np.full(len(slots), 0.1)
    described = np.array([sum(n * lightgbm_baseline.descriptors(s.smiles) for s, n in c.species) for c in components])
    trees = lightgbm_baseline.fit(x[0] @ described[slots[::20]], random.random(len(slots[::20])))
    mine = seconds(lambda: model.surfaces(components, slots).evaluate(x, T, P, np.arange(len(slots))))
    theirs = seconds(lambda: trees.predict(x[0] @ described[slots]))
    save("pairs", pairs=len(slots), s=mine, lightgbm_s=theirs, faster=theirs / mine)


if __name__ == "__main__":
    figures.run("mixtures", accuracy, speed)
