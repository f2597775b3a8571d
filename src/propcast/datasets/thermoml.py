"""The measurements in NIST's ThermoML archive, with propcast's structures for its compounds."""

from collections.abc import Callable
from functools import cache, lru_cache, partial

import numpy as np
import pandas as pd

from propcast.datasets import archive, tidy
from propcast.datasets.archive import PLACES, Archive
from propcast.datasets.cache import cached, code_version
from propcast.datasets.dataset import drop
from propcast.datasets.fetch import fetch, file_hash
from propcast.materials.material import Component, component, mixture
from propcast.physics.curves import P_AMBIENT
from propcast.properties import Property
from propcast.tables.thermoml import is_of_liquid
from propcast.tables.thermoml_report import DENSITY

FILE = "thermoml/ThermoML.v2020-09-30.tgz"
COMPONENTS = [f"c{place}" for place in PLACES]
FRACTIONS = [f"x{place}" for place in PLACES]

# Above this, a molecular liquid may be past its boiling point, and its unstated pressure then is not ambient.
_MAY_BOIL = 323.15


def papers() -> pd.DataFrame:
    """By DOI: authors, title, journal, year, volume, pages, and whether the paper is `on_eutectics`."""
    return _archive(file_hash(FILE)).papers


def compounds() -> pd.DataFrame:
    """Each `compound` of each paper, beside the paper's `doi`."""
    series = _archive(file_hash(FILE)).series
    return series.melt("doi", COMPONENTS, value_name="compound")[["doi", "compound"]].drop_duplicates()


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

    A liquid under its own vapour, with no pressure stated, is `saturated`. Its P is the vapour pressure where the
    archive gives that and it is above ambient.
    """
    found = rows(*property.thermoml)
    found["value"] *= found["quantity"].map(dict(property.thermoml)).astype(float)
    converted = [_CONVERSIONS[name]() for name in property.thermoml if name in _CONVERSIONS]
    factors = [factor for name, factor in property.thermoml.items() if name in _CONVERSIONS]
    found = pd.concat([found, *(c.assign(value=c["value"] * f) for c, f in zip(converted, factors, strict=True))])
    settled = ((found[COMPONENTS] != "").sum(axis=1) == found["size"]) & found["x1"].notna()
    found = found[_is_liquid(found, property) & settled & (property.scalar | found["T"].notna())].reset_index(drop=True)
    saturated = found["P"].isna() & found["phases"].str.contains("Gas")
    P = found["P"].fillna(_vapour_pressure(found[saturated]).clip(lower=P_AMBIENT))
    molecular = ~found[COMPONENTS].map(_is_salt).any(axis=1)
    unknown = saturated & P.isna() & molecular & (found["T"] > _MAY_BOIL) & bool(property.form.with_P)
    return found.assign(saturated=saturated, P=P.fillna(P_AMBIENT))[~unknown].reset_index(drop=True)


def _is_liquid(found: pd.DataFrame, property: Property) -> pd.Series:
    accepts = cache(partial(is_of_liquid, property))
    return pd.Series(list(map(accepts, found["phase"].tolist(), found["phases"].tolist())), found.index, bool)


def _vapour_pressure(found: pd.DataFrame) -> pd.Series:
    """In MPa, by Raoult's law and a line of ln P against 1/T through each compound's vapour pressures."""
    known = rows("Vapor or sublimation pressure, kPa", "Boiling temperature at pressure P, K")
    known = known[(known["size"] == 1) & (known["phases"] == "Gas;Liquid") & (known["P"] > 0) & (known["T"] > 0)]
    lines = {
        smiles: np.polyfit(1 / points["T"], np.log(points["P"]), 1)
        for smiles, points in known[known["c1"].isin(set(found[COMPONENTS].to_numpy().flat))].groupby("c1")
        if np.ptp(points["T"]) > 20
    }
    total = pd.Series(0.0, found.index)
    for c, x in zip(COMPONENTS, FRACTIONS, strict=True):
        slope, level = np.array([lines.get(smiles, (np.nan, np.nan)) for smiles in found[c]]).reshape(-1, 2).T
        total += (found[x] * np.exp(slope / found["T"] + level)).where(found[x] > 0, 0)
    return total


@cache
def _is_salt(smiles: str) -> bool:
    return bool(smiles and (part := tidy.compound(smiles)) and part.is_salt)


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
    salts = found[COMPONENTS].map(_is_salt)
    molarity = (found[FRACTIONS] * salts.to_numpy()).sum(axis=1) * found.pop("density") / _molar_mass(found)
    return found.assign(value=found["value"] * molarity)[(salts.sum(axis=1) == 1) & (molarity > 0)]


_CONVERSIONS = {DENSITY: _densities, "Viscosity, Pa*s": _viscosities, "Electrical conductivity, S/m": _conductivities}


@lru_cache(maxsize=1)
def _archive(sha256: str) -> Archive:
    key = [sha256, code_version(*archive.CODE)]
    parsed = cached("thermoml", key, lambda: archive.parse(fetch(FILE)))
    drawn = {
        c: list(zip(parsed.series[f"inchi{place}"].tolist(), parsed.series[f"name{place}"].tolist(), strict=True))
        for c, place in zip(COMPONENTS, PLACES, strict=True)
    }

    def structures() -> dict[tuple[str, str], str]:
        found = {(inchi, name): inchi and tidy.compound(inchi, name) for inchi, name in set().union(*drawn.values())}
        return {compound: part.smiles if part else "" for compound, part in found.items()}

    smiles = cached("thermoml-structures", [*key, code_version(*tidy.CODE)], structures)
    named = {c: [smiles[compound] for compound in column] for c, column in drawn.items()}
    return parsed._replace(series=parsed.series.assign(**named))


def pure_table(property: Property, wanted: Callable[[Component], bool], dropped: dict[str, int]) -> pd.DataFrame:
    """The `wanted` pure liquids in the shared shape, not yet cleaned. The neat ends of mixtures count too."""
    found = liquid_rows(property)
    found = found[found[FRACTIONS].max(axis=1) > 1 - 1e-9]
    neat = found[COMPONENTS].to_numpy()[np.arange(len(found)), found[FRACTIONS].to_numpy().argmax(axis=1)]
    return _table(found.loc[[wanted(component(smiles)) for smiles in neat]], property, dropped)


def eutectic_table(property: Property, dropped: dict[str, int]) -> pd.DataFrame:
    """The mixtures in papers on DESs, in the shared shape. They are not yet cleaned."""
    found = liquid_rows(property)
    found = found[found["doi"].map(papers()["on_eutectics"]) & (found[FRACTIONS].max(axis=1) <= 1 - 1e-9)]
    return _table(found, property, dropped)


def other_phases(property: Property) -> pd.DataFrame:
    """Pure compounds' values that a compiler could take for this property, but that are of a solid or a glass."""
    found = rows(*property.thermoml)
    found = found[~_is_liquid(found, property) & (found["size"] == 1) & (found["c1"] != "")]
    value = found["value"] * found["quantity"].map(dict(property.thermoml)).astype(float)
    T = np.nan if property.scalar else found["T"]
    return tidy.table(found["c1"], value, found["series"], "thermoml", T=T, P=found["P"].fillna(P_AMBIENT))


def _table(found: pd.DataFrame, property: Property, dropped: dict[str, int]) -> pd.DataFrame:
    @cache
    def material(parts: tuple[str, ...], x: tuple[float, ...]) -> str:
        present = [(component(smiles), share) for smiles, share in zip(parts, x, strict=True) if share > 1e-9]
        return tidy.unrounded(mixture(*zip(*present, strict=True))).smiles

    states = (map(tuple, found[columns].to_numpy().tolist()) for columns in (COMPONENTS, FRACTIONS))
    found = found.assign(
        material=list(map(material, *states)), end_point=found["size"] > (found[FRACTIONS] > 1e-9).sum(axis=1)
    )
    # A series of dilutions starts from the neat liquid, for which the paper usually has a table of its own.
    has_own_table = ~found.groupby(["doi", "material"])["end_point"].transform("all")
    found = drop(found, found["end_point"] & has_own_table, "duplicate row", dropped)
    if property.scalar:
        found = found[found["P"] <= 0.2].assign(T=np.nan, P=P_AMBIENT)
    conditions = {"T": found["T"], "P": found["P"]}
    return tidy.table(found["material"], found["value"], found["series"], "thermoml", lab=found["doi"], **conditions)
