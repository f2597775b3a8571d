"""Deep eutectic solvents: DESignSolvents first, then what ThermoML adds to it."""

from functools import cache

import numpy as np
import pandas as pd

from propcast.datasets import copies, references, thermoml, thermoml_tables, tidy
from propcast.datasets.dataset import Dataset, drop
from propcast.datasets.fetch import fetch
from propcast.errors import InputError
from propcast.liquids.sources.citations import UNREFERENCED
from propcast.materials.material import Component, Material, component, mixture
from propcast.materials.resolver import resolve_component
from propcast.materials.salts import WATER
from propcast.properties import MELTING_POINT, VISCOSITY, Property

MELTING = "des/Melting_temperature.csv"
# For each property: the file with structures, the fuller file with DOIs, their column, and the factor to our unit.
DESIGNSOLVENTS = {
    "viscosity": ("des/viscosity_df_ML.csv", "des/Viscosity.csv", "Viscosity, cP", 1.0),
    "density": ("des/density_df_ML.csv", "des/Density.csv", "Density, g/cm^3", 1000.0),
}
COMPILATION = UNREFERENCED + "DESignSolvents (Odegova et al.)"
_REFERENCE = "Reference (DOI)"

# The slopes in T of the first are up to five times those of other labs. The compositions of the second look wrong.
SUSPECT = ("10.1016/j.fluid.2014.08.017", "10.1021/acs.jced.9b00313")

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


def files(property: Property) -> list[str]:
    """The public files that hold a property of DESs, or the structures behind their names."""
    if property.name in DESIGNSOLVENTS:
        return [
            *(file for file, *_ in DESIGNSOLVENTS.values()),
            DESIGNSOLVENTS[property.name][1],
            MELTING,
            thermoml.FILE,
        ]
    return [MELTING] * (property is MELTING_POINT) + [thermoml.FILE] * bool(property.thermoml)


def load(property: Property) -> Dataset:
    """Every public measurement of one property of DESs, those with water included."""
    dropped: dict[str, int] = {}
    frames = _designsolvents(property, dropped) if property.name in DESIGNSOLVENTS else []
    if property is MELTING_POINT:
        raw = _with_papers(MELTING)
        melting = tidy.table(_mixtures(raw, "Smiles"), raw["Tmelt, K"], raw[_REFERENCE], "designsolvents")
        frames.append(copies.clean(melting, property.plausible, dropped))
    mixtures = thermoml_tables.eutectic_table(property, dropped)
    others = [not _is_eutectic(material) for material in tidy.materials(mixtures)]
    mixtures = drop(mixtures, others, "a solution, not a DES", dropped)
    frame = copies.join([*frames, copies.clean(mixtures, property.plausible, dropped)], property, dropped)
    frame["doubtful"] |= frame["lab"].isin(SUSPECT)
    return Dataset.from_files(frame, files(property), dropped)


def component_melting_points() -> pd.DataFrame:
    """The melting points of the pure components, which DESignSolvents repeats on every row of a mixture."""
    raw = pd.read_csv(fetch(MELTING))
    places = (raw[[f"Smiles#{place}", f"T#{place}"]].set_axis(["smiles", "T"], axis=1) for place in (1, 2))
    pure = pd.concat(places, ignore_index=True).dropna().drop_duplicates()
    materials = [material.smiles if material else "" for material in map(tidy.compound, pure["smiles"])]
    return tidy.table(materials, pure["T"], "designsolvents", "designsolvents", reference=COMPILATION)


def _with_papers(file: str) -> pd.DataFrame:
    raw = pd.read_csv(fetch(file))
    return raw.assign(**{_REFERENCE: raw[_REFERENCE].map(references.mended_dois(raw[_REFERENCE]))})


def _is_eutectic(material: Material) -> bool:
    """Two or more components besides water, none of them a cosolvent, a dissolved gas or a hydrocarbon."""
    guests = {component(smiles).smiles for smiles in _GUESTS}
    dry = {c.smiles for c in material.components} - {WATER}
    hydrocarbon = any(set(c.species[0][0].elements) <= {"C", "H"} and not c.is_salt for c in material.components)
    return len(dry) > 1 and not hydrocarbon and not dry & guests


def _designsolvents(property: Property, dropped: dict[str, int]) -> list[pd.DataFrame]:
    """The rows of the `_df_ML` file, all kept because published scores rest on them, then the further rows."""
    ml_file, full_file, column, factor = DESIGNSOLVENTS[property.name]
    ml, full = pd.read_csv(fetch(ml_file)), _with_papers(full_file)
    if property is VISCOSITY:
        ml[column] = np.exp(ml[column])  # the file holds ln(cP) under this header

    def points(raw: pd.DataFrame) -> np.ndarray:
        fraction = raw["X#1 (molar fraction)"]
        return np.column_stack([fraction / 0.002, raw["Temperature, K"] / 0.1, np.log(raw[column]) / 1e-5])

    def table(raw: pd.DataFrame, series: object, source: str, reference: object) -> pd.DataFrame:
        value, total = (raw[column] * factor).round(9), raw.filter(like="(molar fraction)").sum(axis=1)
        doubtful = ~value.between(*property.plausible) | ~total.between(0.98, 1.02)
        materials = _mixtures(raw, "isomer_smiles")
        T = raw["Temperature, K"]
        return tidy.table(materials, value, series, source, T=T, doubtful=doubtful, reference=reference)

    # Two papers can give one value for different mixtures, so a twin with the same names is preferred.
    names = copies.codes(_plain(name) for raw in (ml, full) for name in raw["Component#1"] + raw["Component#2"])
    named = np.column_stack([names, np.vstack([points(ml), points(full)])])
    twin = copies.nearest(named[: len(ml)], named[len(ml) :])
    twin = np.where(twin >= 0, twin, copies.nearest(points(ml), points(full)))
    paper = full[_REFERENCE].to_numpy()[twin]
    series = np.where(twin >= 0, paper, "system-" + ml["ind_syst"].astype(str))
    known = table(ml, series, "designsolvents-ml", np.where(twin >= 0, paper, COMPILATION))
    further = drop(full, copies.nearest(points(full), points(ml)) >= 0, "repeats another source", dropped)
    further = table(further, further[_REFERENCE], "designsolvents", further[_REFERENCE])
    return [
        drop(known, known["material"] == "", tidy.UNREAD, dropped),
        copies.clean(further, property.plausible, dropped),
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
        components = [_component(name, smiles) for name, smiles, _ in parts]
        material = mixture(components, _with_whole_hydrates(components, [x for *_, x in parts]))
    except InputError:
        return ""
    return tidy.unrounded(material).smiles if len(material.components) > 1 else ""


def _with_whole_hydrates(components: list[Component], amounts: list[float]) -> list[float]:
    """DESignSolvents can split a hydrate's mole fraction by mass, so that CrCl3·6H2O has 0.68 waters. Undo that."""
    water = components[-1]
    for place, part in enumerate(components[:-1] if water.smiles == WATER else []):
        count = amounts[-1] / amounts[place] * part.molar_mass / water.molar_mass
        if part.is_salt and not part.is_organic_salt and 1 <= round(count) <= 12 and abs(count - round(count)) < 2e-3:
            hydrate = amounts[place] + amounts[-1]
            return [*amounts[:place], hydrate, *amounts[place + 1 : -1], round(count) * hydrate]
    return amounts


def _component(name: str, smiles: str) -> Component:
    return (smiles and tidy.compound(_MISDRAWN.get(smiles, smiles), name)) or resolve_component(name)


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
