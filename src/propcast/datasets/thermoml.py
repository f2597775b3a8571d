"""The measurements in NIST's ThermoML archive, with propcast's structures for its compounds."""

from functools import lru_cache

import numpy as np
import pandas as pd

from propcast.datasets import archive, tidy
from propcast.datasets.archive import PLACES, Archive
from propcast.datasets.cache import cached, code_version
from propcast.datasets.dataset import drop
from propcast.datasets.fetch import fetch, file_hash
from propcast.materials.material import mixture
from propcast.physics.curves import P_AMBIENT
from propcast.properties import Property, find_property
from propcast.tables.thermoml_report import DENSITY, LIQUID

FILE = "thermoml/ThermoML.v2020-09-30.tgz"
COMPONENTS = [f"c{place}" for place in PLACES]
FRACTIONS = [f"x{place}" for place in PLACES]
STRUCTURE_CODE = tuple(f"materials/{name}.py" for name in ("drawings", "forms", "inchi", "material", "s[ait]*"))

# The slopes in T of the first are up to five times those of other labs. The compositions of the second look wrong.
SUSPECT = ("10.1016/j.fluid.2014.08.017", "10.1021/acs.jced.9b00313")


def papers() -> pd.DataFrame:
    """By DOI: authors, title, journal, year, volume, pages, and whether the paper is `on_eutectics`."""
    return _archive(file_hash(FILE)).papers


def rows(*quantities: str) -> pd.DataFrame:
    """Every point of the quantities that ThermoML calls so, such as "Activity coefficient", in ThermoML's units.

    c1 to c3 are the SMILES of the `size` components, in the paper's order; one is empty if it cannot be read. name1 to
    name3 and inchi1 to inchi3 are the paper's. x1 to x3 are the liquid's mole fractions, NaN where they are not
    settled. T (K), P (MPa) and frequency (MHz) are NaN where they are not stated. `about` is the place, from 1, of the
    component that the quantity is of, and `solid` of the one that crystallises; 0 if there is none. `phase` is the
    quantity's own, and `phases` lists all that are present. The other columns are value, method, series and doi.
    """
    _, series, points = _archive(file_hash(FILE))
    points = points[series["quantity"].isin(quantities).to_numpy()[points["row"]]].reset_index(drop=True)
    return series.iloc[points.pop("row")].reset_index(drop=True).join(points)


def liquid_rows(property: Property) -> pd.DataFrame:
    """The `rows` of one of our properties, in its unit, for liquids whose components and composition are settled.

    A liquid under its own vapour, with no pressure stated, is `saturated`. It is given the ambient P.
    """
    found = rows(*property.thermoml)
    found["value"] *= found["quantity"].map(dict(property.thermoml)).astype(float)
    converted = [_CONVERSIONS[name]() for name in property.thermoml if name in _CONVERSIONS]
    factors = [factor for name, factor in property.thermoml.items() if name in _CONVERSIONS]
    found = pd.concat([found, *(c.assign(value=c["value"] * f) for c, f in zip(converted, factors, strict=True))])
    liquid = found["phase"].isin(LIQUID)
    if property.scalar:
        liquid = found["phases"].str.contains("Liquid") & found["phases"].str.contains("Crystal")
    settled = ((found[COMPONENTS] != "").sum(axis=1) == found["size"]) & found["x1"].notna()
    found = found[liquid & settled & (property.scalar | found["T"].notna())].reset_index(drop=True)
    saturated = found["P"].isna() & found["phases"].str.contains("Gas")
    return found.assign(saturated=saturated, P=found["P"].fillna(P_AMBIENT))


def _molar_mass(found: pd.DataFrame) -> pd.Series:
    """In kg/mol, averaged by mole fraction."""
    parts = {smiles: tidy.compound(smiles) for smiles in set(found[COMPONENTS].to_numpy().flat) if smiles}
    masses = {smiles: part.molar_mass / 1000 for smiles, part in parts.items() if part} | {"": 0.0}
    return sum(found[c].map(masses) * found[x] for c, x in zip(COMPONENTS, FRACTIONS, strict=True))


def _with_density(quantity: str) -> pd.DataFrame:
    """A quantity's rows, with the density that the same paper gives for the same state, where it gives one."""
    found, densities = rows(quantity), rows(DENSITY)
    both = [
        frame.assign(state=list(zip(*(frame[x].round(4) for x in FRACTIONS), frame["T"].round(1), strict=True)))
        for frame in (found, densities[densities["doi"].isin(found["doi"])])
    ]
    key = ["doi", *COMPONENTS, "state", "phase"]
    known = both[1][~(both[1]["P"] > 0.2)].groupby(key)["value"].median().rename("density")
    found = both[0].join(known, on=key).drop(columns="state")
    return found.assign(density=found["density"].mask(found["P"] > 0.2))


def _densities() -> pd.DataFrame:
    """From molar and specific volumes."""
    found = rows("Molar volume, m3/mol", "Specific volume, m3/kg")
    return found.assign(value=_molar_mass(found).where(found["quantity"].str.startswith("Molar"), 1) / found["value"])


def _viscosities() -> pd.DataFrame:
    """From kinematic viscosities."""
    found = _with_density("Kinematic viscosity, m2/s")
    return found.assign(value=found["value"] * found.pop("density")).dropna(subset="value")


def _conductivities() -> pd.DataFrame:
    """From molar conductivities, which are per mole of the salt."""
    found = _with_density("Molar conductivity, S*m2/mol")
    salts = found[COMPONENTS].map(lambda smiles: bool(smiles and (part := tidy.compound(smiles)) and part.is_salt))
    molarity = (found[FRACTIONS] * salts.to_numpy()).sum(axis=1) * found.pop("density") / _molar_mass(found)
    return found.assign(value=found["value"] * molarity)[(salts.sum(axis=1) == 1) & (molarity > 0)]


_CONVERSIONS = {DENSITY: _densities, "Viscosity, Pa*s": _viscosities, "Electrical conductivity, S/m": _conductivities}


@lru_cache(maxsize=1)
def _archive(sha256: str) -> Archive:
    key = [sha256, code_version(*archive.CODE)]
    parsed = cached("thermoml", key, lambda: archive.parse(fetch(FILE)))
    inchis = parsed.series[[f"inchi{place}" for place in PLACES]]

    def structures() -> dict[str, str]:
        found = {inchi: tidy.compound(inchi) for inchi in set(inchis.to_numpy().flat) if inchi}
        return {inchi: part.smiles if part else "" for inchi, part in found.items()} | {"": ""}

    smiles = cached("thermoml-structures", [*key, code_version(*STRUCTURE_CODE)], structures)
    named = {c: inchis[column].map(smiles) for c, column in zip(COMPONENTS, inchis, strict=True)}
    return parsed._replace(series=parsed.series.assign(**named))


def measurements(kind: str, property: str, dropped: dict[str, int]) -> pd.DataFrame:
    """The archive's rows for one property and kind of material ("il", "des", "molecule"), not yet cleaned."""
    found = liquid_rows(find_property(property))
    found = found[(found["size"] == 1) | found["doi"].map(papers()["on_eutectics"])]
    states = list(zip(map(tuple, found[COMPONENTS].to_numpy()), map(tuple, found[FRACTIONS].to_numpy()), strict=True))
    meant = {
        (parts, x): tidy.unrounded(mixture([tidy.compound(c) for c in parts if c], x[: sum(map(bool, parts))]))
        for parts, x in set(states)
    }
    materials = [meant[state] for state in states]
    found = found.assign(
        material=[material.smiles for material in materials],
        end_point=found["size"] > [len(material.components) for material in materials],
    )[np.array([material.kind == kind for material in materials], bool)]
    # A series of dilutions starts from the neat liquid, for which the paper usually has a table of its own.
    has_own_table = ~found.groupby(["doi", "material"])["end_point"].transform("all")
    found = drop(found, found["end_point"] & has_own_table, "duplicate row", dropped)
    if property == "melting_point":
        found = found[~(found["P"] > 0.2)].assign(T=float("nan"))
    return tidy.table(
        found["material"],
        found["value"],
        found["series"],
        "thermoml",
        lab=found["doi"],
        T=found["T"],
        P=found["P"],
        doubtful=found["doi"].isin(SUSPECT) & (kind == "des"),
    )
