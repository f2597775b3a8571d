"""`propcast.train` with no options at all, on ten real tables that are cut from the public data at run time.

    python benchmarks/training.py

Each table is saved as a student might keep it. A quarter of its materials or sets of components is kept back, and the
score that training reports is set beside the error on those, with the share of them inside their 90 % intervals.
"""

from time import process_time

import figures
import numpy as np
import pandas as pd

import propcast
from propcast import datasets
from propcast.learn.metrics import aard
from propcast.training.naming import material_of


def cut(data, systems, rows_each, ambient=True):
    """Some rows of each of some systems, in columns material, T, P, value and system."""
    frame = datasets.load(data).frame
    frame = frame[~(frame["P"] > 0.2)] if ambient else frame[frame["material"].isin(frame["material"][frame["P"] > 20])]
    frame = frame[~frame["doubtful"]].assign(system=frame["material"].str.replace(r" [\d.:]+$", "", regex=True))
    chosen = frame["system"].drop_duplicates().sort_values().sample(systems, random_state=0)
    rows = frame[frame["system"].isin(chosen)].sample(frac=1, random_state=0).groupby("system").head(rows_each)
    rows = rows[[getattr(material_of(text), "kind", "") == data.split("-")[0] for text in rows["material"]]]
    return rows.sort_values(["material", "T"])


def headed(frame, name, value, **others):
    columns = {name: frame["material"], "T (K)": frame["T"], **others, value: frame["value"]}
    return pd.DataFrame(columns).dropna(axis=1, how="all"), frame["system"]


def once_a_block(table, systems):
    table.iloc[:, 0] = table.iloc[:, 0].mask(table.iloc[:, 0].duplicated(), "")
    return table, systems


def with_descriptors(frame, value):
    """Private codes in place of names, and the molar mass and the count of fluorine atoms as inputs."""
    materials = frame["material"].map(propcast.resolve)
    described = {"M (g/mol)": materials.map(lambda m: m.molar_mass), "F atoms": frame["material"].str.count("F")}
    return headed(frame.assign(material=[f"IL-{n}" for n in pd.factorize(materials)[0]]), "Code", value, **described)


def fuels():
    frame = datasets.load("fuel-ultimate").frame.sample(400, random_state=0)
    return frame[["C", "H", "N", "S", "ash", "HHV"]], pd.Series(range(len(frame)), frame.index)


def tables():
    """Each table's name, the table, and the system of each row."""
    yield "viscosity", *headed(cut("il-viscosity", 56, 8), "Liquid name", "viscosity (mPa s)")
    yield "more viscosity", *headed(cut("il-viscosity", 200, 5), "SMILES", "η (cP)")
    pressed = cut("il-density", 40, 12, ambient=False)
    yield "density", *headed(pressed, "ILs", "density (kg/m3)", **{"P (MPa)": pressed["P"]})
    yield "coded density", *with_descriptors(cut("il-density", 80, 6), "density (kg/m3)")
    conductivity = headed(cut("il-electrical-conductivity", 60, 8), "Electrolyte", "conductivity (S/m)")
    yield "conductivity", *once_a_block(*conductivity)
    yield "surface tension", *headed(cut("il-surface-tension", 80, 6), "Sample studied", "surface tension (mN/m)")
    yield "melting point", *headed(cut("il-melting-point", 300, 1), "salt", "melting point (K)")
    yield "DES viscosity", *headed(cut("des-viscosity", 60, 12), "DES", "viscosity (mPa s)")
    yield "DES density", *headed(cut("des-density", 60, 12), "Mixture tested", "density (kg/m3)")
    yield "heating value", *fuels()


def median_error(measured, predicted):
    return 100 * np.median(np.abs(predicted / measured - 1))


def defaults(save):
    for label, table, systems in tables():
        new = systems.isin(systems.drop_duplicates().sample(frac=0.25, random_state=1)).to_numpy()
        start = process_time()
        result = propcast.train(table[~new], table.columns[-1])
        seconds, y = process_time() - start, table[new].iloc[:, -1].to_numpy()
        found = result.model.predict(table[new])
        save(
            label,
            rows=(~new).sum(),
            own=median_error(result.problem.y, result.fitted),
            reported=median_error(result.problem.y, result.held_out),
            kept_back=median_error(y, found.value),
            aard_reported=result.scores["test"]["AARD %"],
            aard_kept_back=aard(y, found.value),
            inside=100 * np.mean((found.low <= y) & (y <= found.high)),
            not_positive=np.sum(~(found.value > 0)),
            s=seconds,
        )


if __name__ == "__main__":
    figures.run("training", defaults)
