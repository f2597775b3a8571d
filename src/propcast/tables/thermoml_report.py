"""One ThermoML document as a paper and its series of points, under ThermoML's own names.

ThermoML is IUPAC's XML format for thermophysical measurements; its schema is at trc.nist.gov/ThermoML.xsd.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple
from xml.etree import ElementTree
from xml.etree.ElementTree import Element
from xml.parsers import expat

import numpy as np

from propcast.arrays import Floats
from propcast.errors import InputError, TableError
from propcast.tables.thermoml_composition import MEASURES, MOLARITY, Quantity, mole_fractions

DENSITY = "Mass density, kg/m3"
LIQUID = ("Liquid", "Metastable liquid")
_NS = "{http://www.iupac.org/namespaces/ThermoML}"
_PRESSURES = ("Pressure, kPa", "Partial pressure, kPa", "Vapor or sublimation pressure, kPa")

# The numbers of one table in order: ("Var" or "Prop", its number, its value), and empty texts before each point.
Readings = Sequence[tuple[str, str, str]]


class Paper(NamedTuple):
    doi: str
    authors: tuple[str, ...]
    title: str
    journal: str
    year: str
    volume: str
    pages: str
    summary: str


class Series(NamedTuple):
    """One property in one table of a paper.

    `structures` are InChIs or SMILES. `about` is the place among them of the compound that the property is of, and
    `solid` of the one that crystallises; −1 if there is none. `phase` is the property's and `phases` are all present.
    `points` has the columns value, T (K), P (MPa), frequency (MHz) and then the liquid's mole fractions.
    """

    series: str
    doi: str
    quantity: str
    method: str
    phase: str
    phases: str
    about: int
    solid: int
    names: tuple[str, ...]
    structures: tuple[str, ...]
    points: Floats


def read_report(name: str, content: bytes, readings: Iterable[Readings] | None = None) -> tuple[Paper, list[Series]]:
    """A document's paper and series. `readings` has the numbers of each table, if they were taken out beforehand."""
    report = _parse(name, content)
    paper = _paper(report, name)
    compounds = {_number(compound): compound for compound in report.findall(f"{_NS}Compound")}
    tables = report.findall(f"{_NS}PureOrMixtureData")
    try:
        with np.errstate(all="ignore"):
            pairs = zip(tables, map(_readings, tables) if readings is None else readings, strict=True)
            return paper, [each for table, numbers in pairs for each in _series(paper.doi, table, compounds, numbers)]
    except (KeyError, ValueError) as error:
        raise TableError(f"{name} is not valid ThermoML: a number or a reference is wrong ({error}).") from error


def _parse(name: str, content: bytes) -> Element:
    def refuse(entity: str, *_: object) -> None:
        raise TableError(f"{name} declares the XML entity {entity!r}. ThermoML needs none, so it is not read.")

    # A pass that builds nothing stops at the first entity, before any is expanded. defusedxml would do the same,
    # but at the cost of the C tree builder, and the archive has hundreds of megabytes.
    scanner = expat.ParserCreate()
    scanner.EntityDeclHandler = refuse
    try:
        scanner.Parse(content, True)
        report = ElementTree.fromstring(content)
    except InputError:
        raise
    except (expat.ExpatError, ElementTree.ParseError, LookupError, ValueError) as error:
        raise TableError(f"{name} is damaged or is not XML ({error}).") from error
    if report.tag != f"{_NS}DataReport":
        raise TableError(f"{name} is XML, but not ThermoML: it starts with {report.tag[:80]!r}, not a DataReport.")
    return report


def _text(element: Element, tag: str) -> str:
    """The text of the first `tag` at any depth, or nothing."""
    for found in element.iter(_NS + tag):
        return (found.text or "").strip()
    return ""


def _number(element: Element) -> str:
    """The key by which a file refers to a compound."""
    return _text(element, "nOrgNum") or _text(element, "nCASRNum") or _text(element, "nCompIndex")


def _paper(report: Element, name: str) -> Paper:
    def every(tag: str) -> list[str]:
        return [" ".join((found.text or "").split()) for found in report.iterfind(f"{_NS}Citation/{_NS}{tag}")]

    doi, *rest = ("".join(every(tag)[:1]) for tag in ("sDOI", "sTitle", "sPubName", "yrPubYr", "sVol", "sPage"))
    authors = tuple(re.sub(r"\[.*", "", author).strip() for author in every("sAuthor"))  # NIST adds [given names]
    return Paper(doi or name, authors, *rest, " ".join(every("sAbstract") + every("sKeyword")))  # type: ignore[call-arg]


def _readings(table: Element) -> Readings:
    readings = []
    for point in table.findall(f"{_NS}NumValues"):
        readings.append(("", "", ""))
        for kind, tag in (("Var", "VariableValue"), ("Prop", "PropertyValue")):
            for entry in point.findall(_NS + tag):
                if value := _text(entry, f"n{kind}Value"):  # a bound has none
                    readings.append((kind, _text(entry, f"n{kind}Number"), value))
    return readings


def _columns(table: Element, readings: Readings) -> dict[tuple[str, str], Floats]:
    """The values of each variable and property at every point, and ones under an empty key."""
    count = readings.count(("", "", ""))
    columns = {
        (kind, _text(declared, f"n{kind}Number")): [np.nan] * count
        for kind, tag in (("Var", "Variable"), ("Prop", "Property"))
        for declared in table.findall(_NS + tag)
    }
    point = -1
    for kind, number, value in readings:
        if kind:
            columns[kind, number][point] = float(value)
        else:
            point += 1
    return {key: np.array(values) for key, values in columns.items()} | {("", ""): np.ones(count)}


def _series(doi: str, table: Element, compounds: dict[str, Element], readings: Readings) -> Iterator[Series]:
    places = {_number(member): place for place, member in enumerate(table.findall(f"{_NS}Component"))}
    names = tuple(_text(compounds[number], "sCommonName") for number in places)
    structures = tuple(_text(compounds[n], "sStandardInChI") or _text(compounds[n], "sSmiles") for n in places)
    columns = _columns(table, readings)
    ones = columns["", ""]

    def quantity(element: Element, name: str, identity: str, phase: str, values: Floats) -> Quantity:
        # NIST names the solvent once in a table, often under the property.
        solvent = next((found for holder in (element, table) for found in holder.iter(f"{_NS}Solvent")), ())
        members = tuple(places[number] for number in map(_number, solvent) if number)
        compound = "".join(map(_number, element.findall(_NS + identity)))
        place, solutes = places[compound] if compound else -1, set(places.values()) - set(members)
        if place < 0 and name in MEASURES and members and len(solutes) == 1:  # a molality may name only its solvent
            [place] = solutes
        return Quantity(name, _text(element, phase), place, members, values)

    def condition(element: Element, kind: str, phase: str, values: Floats) -> Quantity:
        name = "".join(text for found in element.iter(f"{_NS}{kind}Type") for text in found.itertext()).strip()
        return quantity(element, name, f"{kind}ID", phase, values)

    conditions = [
        condition(each, "Variable", "eVarPhase", columns["Var", _text(each, "nVarNumber")])
        for each in table.findall(f"{_NS}Variable")
    ] + [
        condition(each, "Constraint", "eConstraintPhase", float(_text(each, "nConstraintValue")) * ones)
        for each in table.findall(f"{_NS}Constraint")
    ]
    properties = {
        each: quantity(
            each,
            _text(each, "ePropName"),
            "Property-MethodID",
            "ePropPhase",
            columns["Prop", _text(each, "nPropNumber")],
        )
        for each in table.findall(f"{_NS}Property")
        if _text(each, "ePresentation") == "Direct value, X"
    }
    present = [(_text(each, "ePhase"), _number(each)) for each in table.findall(f"{_NS}PhaseID")]
    solid = next((places.get(number, -1) for phase, number in present if phase.startswith("Crystal")), -1)
    label = f"{doi}#{_text(table, 'nPureOrMixtureDataNumber')}"
    for element, measured in properties.items():
        points = _points(measured, [*conditions, *properties.values()], structures)
        method = _text(element, "eMethodName") or _text(element, "sMethodName")
        phases = ";".join(sorted({measured.phase, *(phase for phase, _ in present)}))
        yield Series(
            label,
            doi,
            measured.name,
            method,
            measured.phase,
            phases,
            measured.compound,
            solid,
            names,
            structures,
            points,
        )


def _points(measured: Quantity, known: list[Quantity], structures: Sequence[str]) -> Floats:
    """Each value with its state. T, P or an amount may be a condition, or itself a measured property."""
    unknown = np.full(len(measured.values), np.nan)

    def first(*names: str) -> Floats:
        return next((each.values for name in names for each in known if each.name == name), unknown)

    T = first("Temperature, K", *(each.name for each in (measured, *known) if "temperature" in each.name))
    amounts = [each for each in known if each.compound >= 0 and (each.name in MEASURES or each.name == MOLARITY)]
    liquids = [each.phase for each in (measured, *amounts) if each.phase.startswith(LIQUID)]
    # Of two liquids, the property's own is meant. The solvent's proportions are stated once for all phases.
    amounts = [each for each in amounts if each.phase in ("", *liquids[:1]) or each.name.startswith("Solvent")]
    if measured.name.startswith("Henry"):
        amounts.append(Quantity("Mole fraction", "", measured.compound, (), np.zeros(len(unknown))))
    x = mole_fractions(structures, amounts, first(DENSITY))
    points = np.column_stack([measured.values, T, first(*_PRESSURES) / 1000, first("Frequency, MHz"), x])
    return points[np.isfinite(measured.values)]
