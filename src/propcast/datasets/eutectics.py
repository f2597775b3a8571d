"""Deep eutectic solvents: DESignSolvents first, then what ThermoML adds to it."""

from functools import cache

import numpy as np
import pandas as pd

from propcast.datasets import thermoml, tidy
from propcast.datasets.dataset import Dataset, drop
from propcast.datasets.fetch import fetch
from propcast.errors import InputError
from propcast.materials.material import Component, Material, component, mixture
from propcast.materials.resolver import resolve_component
from propcast.materials.salts import WATER

MELTING = "des/Melting_temperature.csv"
# For each property: the file with structures, the fuller file with DOIs, their column, and the factor to our unit.
DESIGNSOLVENTS = {
    "viscosity": ("des/viscosity_df_ML.csv", "des/Viscosity.csv", "Viscosity, cP", 1.0),
    "density": ("des/density_df_ML.csv", "des/Density.csv", "Density, g/cm^3", 1000.0),
}
# Water-rich and metal-rich DESs lie outside the ranges of ionic liquids.
_RANGES = tidy.RANGES | {"viscosity": (0.25, 1e6), "electrical_conductivity": (1e-6, 30.0)}

# DESignSolvents draws N,N-diethylethanolammonium and a hydroxyethylpiperazinium as isomers of themselves.
_MISDRAWN = {
    "CC([N+]1(CCN(CC1)C)C)O.[Br-]": "CN1CC[N+](C)(CCO)CC1.[Br-]",
    "CC(C)(C)[NH2+]CCO.[Cl-]": "CC[NH+](CC)CCO.[Cl-]",
}

# What papers on DESs dissolve in them or dilute them with. Tetramethylguanidine and an acid make a salt.
_GUESTS = (
    *("CO", "CCO", "CCCO", "CC(C)O", "CCCCO", "CCCCCO", "CCC(C)CO", "OCCc1ccccc1", "CC#N"),
    *("O=C=O", "O=S=O", "N", "CN(C)C(=N)N(C)C", "OP(=O)([O-])[O-].[K+].[K+]"),
)


def _files(property: str) -> list[str]:
    """The public files that hold a property of DESs, or the structures behind their names."""
    if property in DESIGNSOLVENTS:
        return [*(file for file, *_ in DESIGNSOLVENTS.values()), DESIGNSOLVENTS[property][1], MELTING, thermoml.FILE]
    return [MELTING, thermoml.FILE] if property == "melting_point" else [thermoml.FILE]


def load(property: str) -> Dataset:
    """Every public measurement of one property of DESs, those with water included."""
    dropped: dict[str, int] = {}
    frames = []
    if property in DESIGNSOLVENTS:
        frames += _designsolvents(property, dropped)
    if property == "melting_point":
        raw = pd.read_csv(fetch(MELTING))
        melting = tidy.table(_mixtures(raw, "Smiles"), raw["Tmelt, K"], raw["Reference (DOI)"], "designsolvents")
        frames.append(_clean(melting, property, dropped))
    mixtures = thermoml.measurements("des", property, dropped)
    others = [not _is_eutectic(material) for material in tidy.materials(mixtures)]
    mixtures = drop(mixtures, others, "a solution, not a DES", dropped)
    if property == "heat_capacity":
        per_gram = mixtures["value"] / [material.molar_mass for material in tidy.materials(mixtures)]
        mixtures = drop(mixtures, per_gram < 1, "under 1 J/(g·K)", dropped)
    frames.append(_clean(mixtures, property, dropped))
    frame = tidy.join(frames, property, dropped)
    if property == "viscosity":
        # No DES is thinner than water unless it is mostly water. Such a series is in Pa·s, or of another property.
        dry = [m.components[-1].smiles != WATER or m.mole_fractions[-1] < 0.5 for m in tidy.materials(frame)]
        thin = frame["series"][np.logical_and(frame["value"] < 0.7, dry)]
        frame = frame.assign(doubtful=frame["doubtful"] | frame["series"].isin(thin))
    return Dataset.from_files(frame, _files(property), dropped)


def _is_eutectic(material: Material) -> bool:
    """Two or more components besides water, none of them a cosolvent, a dissolved gas or a hydrocarbon."""
    guests = {component(smiles).smiles for smiles in _GUESTS}
    dry = {c.smiles for c in material.components} - {WATER}
    hydrocarbon = any(set(c.species[0][0].elements) <= {"C", "H"} and not c.is_salt for c in material.components)
    return len(dry) > 1 and not hydrocarbon and not dry & guests


def _designsolvents(property: str, dropped: dict[str, int]) -> list[pd.DataFrame]:
    """The rows of the `_df_ML` file, all kept because published scores rest on them, then the further rows."""
    ml_file, full_file, column, factor = DESIGNSOLVENTS[property]
    ml, full = pd.read_csv(fetch(ml_file)), pd.read_csv(fetch(full_file))
    if property == "viscosity":
        ml[column] = np.exp(ml[column])  # the file holds ln(cP) under this header

    def points(raw: pd.DataFrame) -> np.ndarray:
        fraction = raw["X#1 (molar fraction)"]
        return np.column_stack([fraction / 0.002, raw["Temperature, K"] / 0.1, np.log(raw[column]) / 1e-5])

    def table(raw: pd.DataFrame, series: object, source: str) -> pd.DataFrame:
        value, total = (raw[column] * factor).round(9), raw.filter(like="(molar fraction)").sum(axis=1)
        doubtful = ~value.between(*_RANGES[property]) | ~total.between(0.98, 1.02)
        materials = _mixtures(raw, "isomer_smiles")
        return tidy.table(materials, value, series, source, T=raw["Temperature, K"], doubtful=doubtful)

    twin = tidy.nearest(points(ml), points(full))
    series = np.where(twin >= 0, full["Reference (DOI)"].to_numpy()[twin], "system-" + ml["ind_syst"].astype(str))
    known = table(ml, series, "designsolvents-ml")
    further = drop(full, tidy.nearest(points(full), points(ml)) >= 0, "repeats another source", dropped)
    return [
        drop(known, known["material"] == "", tidy.UNREAD, dropped),
        _clean(table(further, further["Reference (DOI)"], "designsolvents"), property, dropped),
    ]


def _mixtures(raw: pd.DataFrame, structure: str) -> list[str]:
    """Each row's material as text, from its columns of names, fractions and any structures; empty if unknown."""
    known = _structures_by_name() if f"{structure}#1" not in raw else {}
    places = [
        zip(
            raw[f"Component#{place}"].fillna(""),
            raw.get(f"{structure}#{place}", pd.Series("", index=raw.index)).fillna(""),
            raw[f"X#{place} (molar fraction)"],
            strict=True,
        )
        for place in (1, 2, 3)
        if f"Component#{place}" in raw
    ]
    return [
        _mixture(tuple((name, smiles or known.get(_plain(name), ""), x) for name, smiles, x in row if x > 0))
        for row in zip(*places, strict=True)
    ]


@cache
def _mixture(parts: tuple[tuple[str, str, float], ...]) -> str:
    try:
        material = mixture([_component(name, smiles) for name, smiles, _ in parts], [x for *_, x in parts])
    except InputError:
        return ""
    return tidy.unrounded(material).smiles if material.kind == "des" else ""


def _component(name: str, smiles: str) -> Component:
    return (smiles and tidy.compound(_MISDRAWN.get(smiles, smiles))) or resolve_component(name)


def _structures_by_name() -> dict[str, str]:
    """The structures that DESignSolvents gives for its names, so that a name means one thing in all its files."""
    structures: dict[str, str] = {}
    for file, column in [(MELTING, "Smiles"), *((file, "isomer_smiles") for file, *_ in DESIGNSOLVENTS.values())]:
        raw = pd.read_csv(fetch(file))
        for place in (1, 2):
            pairs = raw[[f"Component#{place}", f"{column}#{place}"]].dropna().drop_duplicates().to_numpy()
            structures |= {_plain(name): smiles for name, smiles in pairs}
    return structures


def _plain(name: str) -> str:
    return "".join(name.lower().split())


def _clean(frame: pd.DataFrame, property: str, dropped: dict[str, int]) -> pd.DataFrame:
    return tidy.clean(frame, _RANGES[property], dropped)
