"""A user's ThermoML files as a table of propcast's properties."""

import math
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import IO, Any

import pandas as pd

from propcast import limits
from propcast.errors import InputError, MaterialError, TableError
from propcast.materials.material import mixture
from propcast.materials.resolver import identify
from propcast.properties import PROPERTIES, Property
from propcast.saving import FilePath
from propcast.tables.thermoml_files import documents, read_document
from propcast.tables.thermoml_report import LIQUID, Series, read_report

COLUMNS = ["doi", "series", "name", "material", "property", "T", "P", "value", "note"]


def read_thermoml(source: FilePath | IO[bytes]) -> pd.DataFrame:
    """The measurements on liquids in a ThermoML file, folder or archive, one to a row.

    T is in K, P in MPa (NaN where none is stated) and `value` in propcast's unit for the `property`.
    `material` is a text that `resolve` reads. Where the file does not settle it, it is empty and `note` says why.
    """
    if hasattr(source, "read"):
        return _table([("the XML", read_document(source, "the XML"))])  # type: ignore[arg-type]
    frame = _table(documents(Path(source)))
    if frame.empty:
        raise TableError(f"{source} holds no ThermoML measurement of a liquid property that propcast knows.")
    return frame


def is_of_liquid(property: Property, phase: str, phases: str) -> bool:
    """Whether a series is of a liquid or, for a transition, of a liquid beside the property's kind of solid."""
    if property.thermoml_solid:
        return "Liquid" in phases and property.thermoml_solid in phases
    return phase in LIQUID


def _table(named_documents: Iterable[tuple[str, bytes]]) -> pd.DataFrame:
    rows: list[tuple[Any, ...]] = []
    for name, content in named_documents:
        for series in read_report(name, content)[1]:
            for property in PROPERTIES.values():
                named = series.quantity in property.thermoml and not property.with_solute
                if named and is_of_liquid(property, series.phase, series.phases):
                    rows += _rows(series, property)
        limits.check(len(rows), limits.TABLE_ROWS, "measurements", "Read fewer files at a time.")
    return pd.DataFrame(rows, columns=COLUMNS)


def _rows(series: Series, property: Property) -> Iterator[tuple[Any, ...]]:
    @cache
    def material_and_note(*x: float) -> tuple[str, str]:
        try:
            return _material(series, x), ""
        except InputError as error:
            return "", str(error)

    name, factor = " + ".join(series.names), property.thermoml[series.quantity]
    for value, T, P, _, *x in series.points.tolist():
        material, note = material_and_note(*x)
        T, value = math.nan if property.scalar else T, float(f"{value * factor:.12g}")
        yield series.doi, series.series, name, material, property.name, T, P, value, note


def _material(series: Series, x: tuple[float, ...]) -> str:
    if "" in series.structures:
        raise MaterialError(f"The file gives no structure for {series.names[series.structures.index('')]!r}.")
    components = list(map(identify, series.structures, series.names))
    if not math.isfinite(sum(x)):
        raise MaterialError(
            "The file gives this mixture's composition in part, as an impossible one, "
            "or in a measure that cannot be made a mole fraction."
        )
    return mixture(components, [round(share, 9) for share in x]).smiles
