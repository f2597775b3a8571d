"""The papers that measured a liquid."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

from propcast.errors import InputError
from propcast.liquids.derived import properties_of
from propcast.liquids.dissolved import quantities_asked, solute_smiles
from propcast.liquids.query import liquid_or_blend
from propcast.liquids.sources import catalogue
from propcast.liquids.sources.catalogue import Entry, system_key
from propcast.liquids.sources.citations import is_unreferenced
from propcast.liquids.sources.papers import as_bibtex
from propcast.materials.blend import Blend
from propcast.materials.material import Material, component
from propcast.materials.names.naming import named_component
from propcast.properties import PROPERTIES, Property

if TYPE_CHECKING:
    import pandas as pd

_SAME_X, _AMBIENT = 0.01, 0.2  # mole fraction, MPa


class Source(NamedTuple):
    """One paper on one property of a liquid. T is in K and P in MPa.

    `deviation` is the median by which its points exceed our values, in per cent. A paper on a mixture's components
    counts at any `composition`, since it moves the whole curve. `note` says why it was not `used` or not believed.
    """

    property: str
    solute: str
    citation: str
    doi: str
    points: int
    T_min: float | None
    T_max: float | None
    P_min: float
    P_max: float
    composition: str
    deviation: float | None
    used: bool
    note: str


def sources(
    material: str | Material | Blend, property: str | None = None, *, solute: str | None = None
) -> "pd.DataFrame":
    """The papers behind a property of a liquid, or behind all of them, one a row. It is empty if there are none.

    The columns are those of `Source`. Papers in use come first, compilations after them; then those at a mixture's
    own composition, and those with the most points. It needs no download.

    >>> found = sources("[C4mim][PF6]", "viscosity")
    >>> "10.1021/je050147b" in set(found["doi"]), found["used"].any().item()
    (True, True)
    """
    import pandas as pd

    frame = pd.DataFrame(find_sources(material, property, solute), columns=Source._fields)
    return frame.astype(dict.fromkeys(("T_min", "T_max", "P_min", "P_max", "deviation"), float) | {"used": bool})


def find_sources(
    material: str | Material | Blend, property: str | None = None, solute: str | None = None
) -> list[Source]:
    """The rows of `sources`, without pandas."""
    held = cited_liquid(material).canonical()
    return [source for each, dissolved in asked_for(property, solute) for source in _sources(held, each, dissolved)]


def cited_liquid(material: str | Material | Blend) -> Material:
    """Papers on a mixture count at any composition, so one without amounts is taken at equal moles of its parts."""
    found = liquid_or_blend(material)
    if isinstance(found, Material):
        return found
    return found.system.at(found.at(x=[1] * len(found.parts)).mole_fractions).titled(found.name)


def asked_for(property: str | None, solute: str | None) -> list[tuple[Property, str]]:
    """The properties that a question rests on, its own first, each with the SMILES of a solute if one is named.

    A derived quantity rests on its parts, and any property of a gas on the gas's isotherms and Henry constants alike.
    """
    named_one, solute = quantities_asked([] if property is None else [property], solute)
    properties = properties_of(named_one[0]) if named_one else list(PROPERTIES.values())
    if any(each.of_gas for each in properties):
        properties = list(dict.fromkeys([*properties, *(each for each in PROPERTIES.values() if each.of_gas)]))
    properties = [each for each in properties if not each.solute_law or each.solute_law.solutes == 1]
    if solute is None:
        return [(each, "") for each in properties]
    if not (of_solutes := [each for each in properties if each.with_solute]):
        raise InputError(f"The {properties[0].label} has no solute.")
    named = [(each, smiles) for each in of_solutes for smiles in solute_smiles(solute, [each]).split()]
    return [(each, component(smiles).flat_smiles) for each, smiles in named]


def bibtex(found: Any) -> str:
    """BibTeX for the rows of `sources` or `find_sources`, each paper once."""
    rows = found.itertuples() if hasattr(found, "itertuples") else found
    return as_bibtex(catalogue.paper(row.doi or row.citation) for row in rows)


def _sources(material: Material, property: Property, solute: str) -> Iterator[Source]:
    shares = sorted(zip(material.components, material.mole_fractions, strict=True), key=lambda share: share[0].smiles)

    def rank(entry: Entry) -> tuple[bool, bool, bool, int]:
        covers = all(low - _SAME_X <= x <= high + _SAME_X for (_, x), (low, high) in zip(shares, entry.x, strict=False))
        return not entry.used, is_unreferenced(entry.source), not covers, -entry.points

    for entry in sorted(catalogue.entries(property, system_key(material.components)), key=rank):
        if solute in ("", entry.solute):
            ranges = {part: span(*x) for (part, _), x in zip(shares, entry.x, strict=False)}
            composition = ", ".join(
                f"x({named_component(part).name}) {ranges[part]}" for part in material.components[1:]
            )
            paper = catalogue.paper(entry.source)
            dissolved = entry.solute and named_component(component(entry.solute)).name
            T: tuple[float | None, float | None] = entry.T or (None, None)
            yield Source(
                property.name, dissolved, paper.citation, paper.doi, entry.points, *T, *entry.P,
                composition, entry.deviation, entry.used > 0, entry.note,
            )  # fmt: skip


def span(low: float, high: float) -> str:
    """A range as text, or one number if it has no width."""
    return f"{low:g}" if low == high else f"{low:g}–{high:g}"


def describe(source: Source) -> str:
    """A row's facts other than its citation, in a line.

    >>> describe(Source("density", "", "", "", 12, 293.1, 353.1, 0.1, 0.101, "", -0.05, True, ""))
    '12 points, 293.1–353.1 K; -0.05 % from our values; used'
    """
    facts = [source.solute, f"{source.points:,} point{'s' * (source.points > 1)}", source.composition]
    if source.T_min and source.T_max:
        facts.append(f"{span(source.T_min, source.T_max)} K")
    if source.P_max > _AMBIENT or (source.solute and source.P_min < source.P_max):
        facts.append(f"{span(source.P_min, source.P_max)} MPa")
    deviation = "" if source.deviation is None else f"{source.deviation:+g} % from our values"
    verdict = ", ".join(filter(None, ("used", source.note))) if source.used else f"not used: {source.note}"
    return "; ".join(filter(None, (", ".join(filter(None, facts)), deviation, verdict)))
