"""Every data set by name. A set of liquids is tidied and audited once, and then read from the cache."""

from dataclasses import replace
from difflib import get_close_matches
from types import ModuleType
from typing import NamedTuple

import pandas as pd

from propcast.datasets import archive, audit, eutectics, fetch, fuels, ionic_liquids, molecules, solutes, tidy
from propcast.datasets.cache import cached, code_version
from propcast.datasets.dataset import Dataset
from propcast.datasets.sources import SOURCES
from propcast.errors import DataError
from propcast.properties import (
    ELECTRICAL_CONDUCTIVITY,
    GLASS_TRANSITION,
    PROPERTIES,
    THERMAL_CONDUCTIVITY,
    Property,
    find_property,
)

_SHARED_CODE = (
    *archive.CODE,
    *tidy.CODE,
    "tables/thermoml.py",
    *(
        f"datasets/{name}.py"
        for name in ("conversions", "copies", "dataset", "eutectics", "references", "sources", "thermoml*")
    ),
    "liquids/sources/citations.py",
)


class _Kind(NamedTuple):
    """A kind of liquid, with the module that lists its `files` and can `load` them, and the code that this rests on."""

    noun: str
    module: ModuleType
    code: tuple[str, ...] = ()
    unmeasured: tuple[Property, ...] = ()
    made_of: tuple[str, ...] = ()

    def has(self, property: Property) -> bool:
        return property not in self.unmeasured and not property.with_solute and bool(self.module.files(property))


_SOLUTE = "solute"
_LIQUIDS = {
    "il": _Kind("ionic liquids", ionic_liquids, ("datasets/ionic_liquids.py",)),
    "des": _Kind(
        "deep eutectic solvents",
        eutectics,
        unmeasured=(THERMAL_CONDUCTIVITY, GLASS_TRANSITION),
        made_of=("molecule",),
    ),
    "molecule": _Kind("pure compounds", molecules, ("datasets/molecules.py",), (ELECTRICAL_CONDUCTIVITY,)),
}


def names() -> list[str]:
    """The names of all the sets."""
    liquids = [(prefix, each) for prefix, kind in _LIQUIDS.items() for each in PROPERTIES.values() if kind.has(each)]
    dissolved = [(_SOLUTE, each) for each in PROPERTIES.values() if each.solute_law and each.solute_law.solutes == 1]
    return [*(set_name(prefix, property) for prefix, property in liquids + dissolved), *fuels.SETS]


def load(name: str, download: bool = False) -> Dataset:
    """A public data set, tidied: "il-viscosity", "des-speed-of-sound" or another of `names()`.

    A table of liquids has the columns material, T (K), P (MPa), value (in propcast's unit), series (one data set),
    lab (its paper, where known), source (its compilation), sources (every paper that reports it), doubtful (its
    compiler or the audit distrusts it) and set_aside (the audit's reason, or nothing).

    With `download`, any public files that the cache folder lacks are fetched first.
    """
    if name not in names():
        close = " or ".join(get_close_matches(name, names(), n=2))
        advice = f"Did you mean {close}?" if close else f"Choose from: {', '.join(names())}."
        raise DataError(f"There is no data set {name!r}. {advice}")
    for file in SOURCES if download else ():
        fetch.download(file)
    if name in fuels.SETS:
        return fuels.SETS[name]()
    prefix, _, label = name.partition("-")
    return _of_solutes(find_property(label)) if prefix == _SOLUTE else _audited(prefix, find_property(label))


def _of_solutes(property: Property) -> Dataset:
    found = solutes.load()
    frame = found.frame[found.frame["law"] == getattr(property.solute_law, "name", "")].drop(columns="law")
    return replace(found, frame=frame.reset_index(drop=True), property_name=property.name)


def _audited(prefix: str, property: Property) -> Dataset:
    kind = _LIQUIDS[prefix]
    consulted = {
        other: [each for each in (prefix, *kind.made_of) if _LIQUIDS[each].has(other)]
        for other in audit.consulted(property)
        if kind.has(other)
    }

    def audited() -> Dataset:
        found = unaudited(prefix, property)
        others = {
            other: pd.concat([unaudited(each, other).frame for each in prefixes], ignore_index=True)
            for other, prefixes in consulted.items()
        }
        return replace(found, frame=audit.audited(property, found.frame, others))

    keys = [part for other, prefixes in consulted.items() for each in prefixes for part in _key(_LIQUIDS[each], other)]
    return cached(
        set_name(prefix, property),
        [*_key(kind, property), *keys, repr(property.scatter), code_version("datasets/audit/*.py")],
        audited,
    )


def unaudited(prefix: str, property: Property) -> Dataset:
    """The set for one kind of liquid ("il", "des" or "molecule") before any row is set aside."""
    kind = _LIQUIDS[prefix]
    found = cached(f"{set_name(prefix, property)}-unaudited", _key(kind, property), lambda: kind.module.load(property))
    return replace(found, property_name=property.name)


def set_name(prefix: str, property: Property) -> str:
    """The name of a property's set for one kind of liquid, such as "il-speed-of-sound"."""
    return f"{prefix}-{property.name.replace('_', '-')}"


def _key(kind: _Kind, property: Property) -> list[str]:
    declared = property.plausible, property.usual, property.rounding, property.thermoml, property.thermoml_solid
    return [*map(fetch.file_hash, kind.module.files(property)), repr(declared), code_version(*_SHARED_CODE, *kind.code)]


def describe(name: str) -> str:
    """What a set holds, in a few words."""
    if name in fuels.SETS:
        return (fuels.SETS[name].__doc__ or "").partition(".")[0]
    kind, _, property = name.partition("-")
    where = "in salts and DESs" if kind == _SOLUTE else f"of {_LIQUIDS[kind].noun}"
    return f"{find_property(property).label.capitalize()} {where}"


def with_units(name: str, frame: pd.DataFrame) -> pd.DataFrame:
    """A set's table under headers that carry their units, as the readers of measurements take them."""
    if name in fuels.SETS:
        return frame
    property = find_property(name.partition("-")[2])
    header = property.name if property.unit == "1" else f"{property.name} ({property.unit})"
    frame = frame.assign(sources=frame["sources"].map("; ".join)).dropna(axis=1, how="all")
    return frame.rename(columns={"T": "T (K)", "P": "P (MPa)", "value": header})
