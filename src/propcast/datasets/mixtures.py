"""All that the mixture models learn from: ThermoML's liquids of one to three components, and the DES sets."""

from dataclasses import replace
from functools import cache
from itertools import compress

import numpy as np
import pandas as pd

from propcast.datasets import catalogue, thermoml, tidy
from propcast.datasets.conversions import COMPONENTS, FRACTIONS
from propcast.datasets.dataset import Dataset
from propcast.liquids.measurements import Measurements
from propcast.materials.system import State, System
from propcast.properties import DENSITY, PROPERTIES, Property

# The curves do not hold near a solvent's critical point. Liquids with ions are used further from room temperature.
T_RANGE, IONIC_T_RANGE, HIGHEST_PRESSURE = (253.0, 374.0), (233.0, 450.0), 150.0


def load(property: Property) -> Measurements:
    """Mixtures and their pure components. A row's series is its paper."""
    parts = [_from_thermoml(property)]
    if (name := catalogue.set_name("des", property)) in catalogue.names():
        listed = _with_copies_set_aside(catalogue.load(name).measurements)
        parts = [listed, _without_repeats(parts[0], listed)]
    return _by_paper(Measurements.joined(parts))


def provenance(property: Property) -> dict[str, object]:
    """The hashes of the files behind `load`, and their credits."""
    of_eutectics = (
        catalogue.load(name).hashes if (name := catalogue.set_name("des", property)) in catalogue.names() else {}
    )
    files = Dataset.from_files(pd.DataFrame(), dict.fromkeys([thermoml.FILE, *of_eutectics]), {})
    return {"data": files.hashes, "credits": files.credits}


def eutectics() -> list[Measurements]:
    """The DES set of each property that has a mixing rule."""
    names = (catalogue.set_name("des", property) for property in PROPERTIES.values() if property.mixing)
    return [catalogue.load(name).measurements for name in names if name in catalogue.names()]


def _from_thermoml(property: Property) -> Measurements:
    rows = thermoml.liquid_rows(property)
    system, structures = pd.MultiIndex.from_frame(rows[COMPONENTS]).factorize()
    members = [[tidy.compound(smiles) for smiles in row if smiles] for row in structures]
    usable = np.array([all(part and part.smiles not in gases() for part in parts) for parts in members])
    systems = [System(tuple(filter(None, parts))) for parts in members]
    ionic = np.array([any(part.is_salt for part in found.components) for found in systems])[system]
    T, P, value = (rows[name].to_numpy(float) for name in ("T", "P", "value"))
    x = rows[FRACTIONS].fillna(0).to_numpy(float)
    kept = usable[system] & np.where(ionic, rows["T"].between(*IONIC_T_RANGE), rows["T"].between(*T_RANGE))
    kept &= (P <= HIGHEST_PRESSURE) & rows["value"].between(*property.plausible).to_numpy() & (x >= 0).all(axis=1)
    series, papers = pd.factorize(rows["doi"])
    sources = np.fromiter(((doi,) for doi in papers), object)[series]
    state = State(T, P, x, np.full(len(T), "", object))
    doubts = np.zeros(len(T), bool), np.full(len(T), "", object)
    return Measurements(property, systems, system, state, value, series, sources, *doubts)[kept]


@cache
def gases() -> frozenset[str]:
    """Small molecules whose liquid was measured at room temperature only under pressure."""
    rows = thermoml.liquid_rows(DENSITY)
    rows = rows[rows["size"] == 1]
    open_to_air = rows["P"].lt(0.12) & rows["T"].gt(288) & ~rows["saturated"]
    shares = open_to_air.groupby(rows["c1"]).agg(["mean", "size"])
    found = map(tidy.compound, shares.index[(shares["mean"] < 0.01) & (shares["size"] >= 10)])
    return frozenset(part.smiles for part in found if part and _is_small(part.smiles) and not part.is_salt)


def _is_small(smiles: str) -> bool:
    return smiles.upper().count("C") - smiles.count("Cl") <= 4


def _with_copies_set_aside(table: Measurements) -> Measurements:
    """A compilation's rows with no paper may repeat a paper's values for the same system under another composition."""
    readings = list(
        zip(table.system.tolist(), table.state.T.round(1).tolist(), table.value.round(1).tolist(), strict=True)
    )
    unreferenced = tidy.unreferenced(table.sources)
    cited = set(compress(readings, ~unreferenced))
    copied = unreferenced & [reading in cited for reading in readings] & (table.set_aside == "")
    return replace(table, set_aside=np.where(copied, "a paper's value under another composition", table.set_aside))


def _without_repeats(rows: Measurements, known: Measurements) -> Measurements:
    """The rows that are not of a system that `known` has from the same paper."""

    def keys(table: Measurements) -> list[tuple[frozenset[str], tuple[str, ...]]]:
        members = [frozenset(part.smiles for part in system.components) for system in table.systems]
        return [(members[i], sources) for i, sources in zip(table.system.tolist(), table.sources, strict=True)]

    seen = {(members, source.lower()) for members, sources in set(keys(known)) for source in sources}
    repeated = np.array([(members, sources[0].lower()) in seen for members, sources in keys(rows)])
    return rows[~repeated | (rows.state.x.max(axis=1) == 1)]


def _by_paper(table: Measurements) -> Measurements:
    """The rows of one paper are one series."""
    papers = np.array([cited[0].lower() if cited else "" for cited in table.sources], object)
    return replace(table, series=pd.factorize(papers)[0])
