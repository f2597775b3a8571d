"""The measurements in NIST's ThermoML archive, with propcast's structures for its compounds."""

from functools import cache, lru_cache, partial

import pandas as pd

from propcast.datasets import archive, tidy
from propcast.datasets.archive import PLACES, Archive
from propcast.datasets.cache import cached, code_version
from propcast.datasets.conversions import COMPONENTS, CONVERSIONS, Conversion, is_salt, vapour_pressure
from propcast.datasets.fetch import fetch, file_hash
from propcast.physics.curves import P_AMBIENT
from propcast.properties import Property
from propcast.tables.thermoml import is_of_liquid
from propcast.tables.thermoml_report import DENSITY

FILE = "thermoml/ThermoML.v2020-09-30.tgz"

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
    converted = [
        _converted(each, property.thermoml[each.gives]) for each in CONVERSIONS if each.gives in property.thermoml
    ]
    found = pd.concat([found, *converted], ignore_index=True)
    settled = ((found[COMPONENTS] != "").sum(axis=1) == found["size"]) & found["x1"].notna()
    found = found[is_liquid(found, property) & settled & (property.scalar | found["T"].notna())].reset_index(drop=True)
    saturated = found["P"].isna() & found["phases"].str.contains("Gas")
    boiling = rows("Vapor or sublimation pressure, kPa", "Boiling temperature at pressure P, K")
    P = found["P"].fillna(vapour_pressure(found[saturated], boiling).clip(lower=P_AMBIENT))
    molecular = ~found[COMPONENTS].map(is_salt).any(axis=1)
    unknown = saturated & P.isna() & molecular & (found["T"] > _MAY_BOIL) & bool(property.form.with_P)
    return found.assign(saturated=saturated, P=P.fillna(P_AMBIENT))[~unknown].reset_index(drop=True)


def is_liquid(found: pd.DataFrame, property: Property) -> pd.Series:
    """Which `rows` are in the phases that the property is of."""
    accepts = cache(partial(is_of_liquid, property))
    return pd.Series(list(map(accepts, found["phase"].tolist(), found["phases"].tolist())), found.index, bool)


def _converted(conversion: Conversion, factor: float) -> pd.DataFrame:
    found, densities = rows(conversion.quantity), rows(DENSITY)
    value = conversion.convert(found, densities[densities["doi"].isin(found["doi"])])
    return found.assign(value=factor * value).dropna(subset="value")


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
