"""A reader of ThermoML, IUPAC's XML format for thermophysical measurements (schema at trc.nist.gov/ThermoML.xsd)."""

import math
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import IO, Any, NamedTuple
from xml.etree import ElementTree
from xml.etree.ElementTree import Element
from xml.parsers import expat

import numpy as np
import pandas as pd

from propcast import limits
from propcast.errors import InputError, MaterialError, TableError
from propcast.materials.material import component, mixture
from propcast.saving import FilePath
from propcast.tables.thermoml_files import documents, read_document

COLUMNS = ["doi", "series", "name", "material", "property", "T", "P", "value", "note"]
_NS = "{http://www.iupac.org/namespaces/ThermoML}"

# ThermoML's name of a property, our name, and the factor to our unit.
_PROPERTIES = {
    "Viscosity, Pa*s": ("viscosity", 1000.0),
    "Mass density, kg/m3": ("density", 1.0),
    "Speed of sound, m/s": ("speed_of_sound", 1.0),
    "Surface tension liquid-gas, N/m": ("surface_tension", 1000.0),
    "Molar heat capacity at constant pressure, J/K/mol": ("heat_capacity", 1.0),
    "Electrical conductivity, S/m": ("electrical_conductivity", 1.0),
    "Thermal conductivity, W/m/K": ("thermal_conductivity", 1.0),
    "Refractive index (Na D-line)": ("refractive_index", 1.0),
    "Normal melting temperature, K": ("melting_point", 1.0),
    "Triple point temperature, K": ("melting_point", 1.0),
    "Solid-liquid equilibrium temperature, K": ("melting_point", 1.0),
}
_LIQUID = {"Liquid", "Metastable liquid"}

# Each measure of composition is a quotient: moles or kg of one compound, over moles or kg of a set of compounds.
# That set is "all" of them, the "solvent", or the "others" in the solvent.
_MEASURES = {
    "Mole fraction": ("mol", "mol", "all"),
    "Mass fraction": ("kg", "kg", "all"),
    "Ratio of amount of solute to mass of solution, mol/kg": ("mol", "kg", "all"),
    "Molality, mol/kg": ("mol", "kg", "others"),
    "Amount ratio of solute to solvent": ("mol", "mol", "others"),
    "Mass ratio of solute to solvent": ("kg", "kg", "others"),
    "Solvent: Mole fraction": ("mol", "mol", "solvent"),
    "Solvent: Mass fraction": ("kg", "kg", "solvent"),
    "Solvent: Ratio of amount of component to mass of solvent, mol/kg": ("mol", "kg", "solvent"),
    "Solvent: Molality, mol/kg": ("mol", "kg", "others"),
    "Solvent: Amount ratio of component to other component of binary solvent": ("mol", "mol", "others"),
    "Solvent: Mass ratio of component to other component of binary solvent": ("kg", "kg", "others"),
}


class _Condition(NamedTuple):
    """A variable or constraint: what it measures and, for a composition, of which compound in which solvent."""

    measure: str
    compound: str
    solvent: tuple[str, ...]


def read_thermoml(source: FilePath | IO[bytes]) -> pd.DataFrame:
    """The measurements on liquids in a ThermoML file, folder or archive, one to a row.

    T is in K, P in MPa (NaN where none is stated) and `value` in propcast's unit for the `property`.
    `material` is a text that `resolve` reads. Where the file does not settle it, it is empty and `note` says why.
    """
    if hasattr(source, "read"):
        return read_documents([("the XML", read_document(source, "the XML"))])  # type: ignore[arg-type]
    frame = read_documents(documents(Path(source)))
    if frame.empty:
        raise TableError(f"{source} holds no ThermoML measurement of a liquid property that propcast knows.")
    return frame


def read_documents(named_documents: Iterable[tuple[str, bytes]]) -> pd.DataFrame:
    """The measurements in ThermoML documents, each given as its name and its content."""
    rows: list[tuple[Any, ...]] = []
    for name, content in named_documents:
        report = _parse(name, content)
        doi = (report.findtext(f"{_NS}Citation/{_NS}sDOI") or name).strip()
        compounds = {_number(compound): compound for compound in report.iterfind(f"{_NS}Compound")}
        try:
            for block in report.iterfind(f"{_NS}PureOrMixtureData"):
                series = f"{doi}#{_text(block, 'nPureOrMixtureDataNumber')}"
                rows += ((doi, series, *row) for row in _measurements(block, compounds))
        except (KeyError, ValueError) as error:
            raise TableError(f"{name} is not valid ThermoML: a number or a reference is wrong ({error}).") from error
        limits.check(len(rows), limits.TABLE_ROWS, "measurements", "Read fewer files at a time.")
    return pd.DataFrame(rows, columns=COLUMNS)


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
    found = next(element.iter(_NS + tag), None)
    return (found.text or "").strip() if found is not None else ""


def _number(element: Element) -> str:
    """The key by which a file refers to a compound."""
    return _text(element, "nOrgNum") or _text(element, "nCASRNum") or _text(element, "nCompIndex")


def _wanted(block: Element) -> dict[str, tuple[str, float]]:
    """The block's properties that are ours, of a liquid, and not given as a difference or a ratio; by number."""
    has_liquid = any(phase.text in _LIQUID for tag in ("ePhase", "ePropPhase") for phase in block.iter(_NS + tag))
    wanted = {}
    for declared in block.iterfind(f"{_NS}Property"):
        ours = _PROPERTIES.get(_text(declared, "ePropName"))
        if ours and _text(declared, "ePresentation") == "Direct value, X":
            melts = ours[0] == "melting_point" and has_liquid
            if melts or _text(declared, "ePropPhase") in _LIQUID:
                wanted[_text(declared, "nPropNumber")] = ours
    return wanted


def _condition(element: Element, kind: str, block: Element) -> _Condition:
    """Read a Variable or Constraint. NIST names the solvent once in a block, often under the property."""
    solvent = next((found for holder in (element, block) for found in holder.iter(f"{_NS}Solvent")), ())
    measure = "".join(text for found in element.iter(f"{_NS}{kind}Type") for text in found.itertext()).strip()
    compound = "".join(map(_number, element.iterfind(f"{_NS}{kind}ID")))
    return _Condition(measure, compound, tuple(filter(None, map(_number, solvent))))


def _measurements(block: Element, compounds: dict[str, Element]) -> Iterator[tuple[Any, ...]]:
    wanted = _wanted(block)
    if not wanted:
        return
    members = {number: compounds[number] for number in map(_number, block.iterfind(f"{_NS}Component"))}
    name = " + ".join(_text(member, "sCommonName") for member in members.values())
    fixed = {
        _condition(constraint, "Constraint", block): float(_text(constraint, "nConstraintValue"))
        for constraint in block.iterfind(f"{_NS}Constraint")
    }
    variables = {_text(v, "nVarNumber"): _condition(v, "Variable", block) for v in block.iterfind(f"{_NS}Variable")}

    @cache
    def identify(composition: tuple[tuple[_Condition, float], ...]) -> tuple[str, str]:
        try:
            return _material(members, dict(composition)), ""
        except InputError as error:
            return "", str(error)

    for point in block.iterfind(f"{_NS}NumValues"):
        state = fixed | {
            variables[_text(v, "nVarNumber")]: float(_text(v, "nVarValue"))
            for v in point.findall(f"{_NS}VariableValue")
        }
        material, note = identify(tuple(item for item in state.items() if item[0].compound))
        numbers = {condition.measure: number for condition, number in state.items()}
        T, P = numbers.get("Temperature, K", math.nan), numbers.get("Pressure, kPa", math.nan) / 1000
        for reading in point.findall(f"{_NS}PropertyValue"):
            ours, value = wanted.get(_text(reading, "nPropNumber")), _text(reading, "nPropValue")
            if ours and value:  # a bound has no nPropValue
                yield name, material, ours[0], T, P, float(f"{float(value) * ours[1]:.12g}"), note


def _material(members: dict[str, Element], composition: dict[_Condition, float]) -> str:
    """The material of one point. Each measure of composition is one linear equation in the mole fractions."""
    components = []
    for member in members.values():
        structure = _text(member, "sStandardInChI") or _text(member, "sSmiles")
        if not structure:
            raise MaterialError(f"The file gives no structure for {_text(member, 'sCommonName')!r}.")
        components.append(component(structure))
    if len(components) == 1:
        return mixture(components, [1.0]).smiles

    numbers = np.array(list(members))
    weights = {"mol": np.ones(len(numbers)), "kg": np.array([c.molar_mass for c in components]) / 1000}
    equations = [weights["mol"]]
    for condition, value in composition.items():
        if condition.measure not in _MEASURES or not math.isfinite(value):
            raise MaterialError(f"The composition {value:g} ({condition.measure}) cannot be made a mole fraction.")
        above, below, among = _MEASURES[condition.measure]
        itself = numbers == condition.compound
        solvent = np.isin(numbers, condition.solvent or numbers)
        counted = {"all": True, "solvent": solvent, "others": solvent & ~itself}[among]
        equations.append(itself * weights[above] - value * counted * weights[below])
    fractions, _, rank, _ = np.linalg.lstsq(np.array(equations), np.eye(len(equations))[0])
    if rank < len(numbers) or fractions.min() < -1e-3:
        raise MaterialError("The file does not give the whole composition of this mixture, or gives an impossible one.")
    return mixture(components, fractions.round(9).clip(0).tolist()).smiles
