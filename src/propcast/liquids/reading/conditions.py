"""The temperature, pressure, phase and solute of each row of a table."""

import re
from collections.abc import Collection, Sequence
from contextlib import suppress
from typing import NamedTuple
from unicodedata import normalize

import numpy as np
import pandas as pd

from propcast.arrays import Floats, Texts
from propcast.errors import Hint, InputError, TableError
from propcast.liquids.dissolved import solute_smiles
from propcast.liquids.reading.amounts import amount_in, is_nothing
from propcast.liquids.reading.quantities import stated_numbers, through_blocks
from propcast.physics.curves import P_AMBIENT
from propcast.properties import GAS_SOLUBILITY, Property
from propcast.tables.blocks import labels
from propcast.tables.columns import Column, Role, candidates, find_column
from propcast.tables.headers import Header, fold
from propcast.tables.ranges import COLDEST, likely_pressure_unit
from propcast.tables.reasons import no_reasons
from propcast.tables.table import Table
from propcast.units import parse_unit

# Where the barometer stands, in the units that a laboratory reads it in.
_BAROMETER = {"psi": (14.0, 14.9), "kPa": (95.0, 105.0), "mmHg": (720.0, 790.0), "mbar": (950.0, 1050.0)}
_LIQUID = re.compile(
    r"(?:(?:super|sub|under)cooled|metastable|compressed|isotropic)?(?:l|liq|liquid|fluid|melt|molten)"
)
_NOT_LIQUID = re.compile(r"(?:s|cr|g|v)$|(?:liquid)?crystal|cryst|solid|fest|frozen|glass|gas|vap|powder|gel$|wax|ice$")
_PARTIAL = re.compile(r"(?:(?:partial )?pressure|p)(?: of)? ?(?P<gas>\S{2,})", re.I)
_ROUNDING = 1e-3  # 298 K for 25 °C


def _measured(*names: str) -> list[str]:
    forms = ("{}", "{} exp", "exp {}", "{} meas", "measured {}", "measurement {}", "test {}", "sample {}")
    return [form.format(name) for form in forms for name in names]


def _is_phase(header: Header) -> bool:
    """ "State at 25 °C" describes a material, and says nothing of the row's conditions."""
    return header.whole_key in ("phase", "phases", "physicalstate", "stateofmatter")


TEMPERATURE = Role(
    "T", (*_measured("temperature", "temp", "t"), "temperatur", "temperatura", "température", "θ"), "K", required=False
)
PRESSURE = Role(
    "P", (*_measured("pressure", "p"), "press", "pres", "druck", "pression", "presión"), "MPa", required=False
)
PHASE = Role("phase", required=False, accepts=_is_phase)
_SOLUTES = ("solutesmiles", "smilessolute", "gassmiles", "solute", "solutename", "gas", "gasname")
SOLUTE = Role(
    "solute",
    _SOLUTES,
    required=False,
    accepts=lambda header: header.key in _SOLUTES and not amount_in(header).basis,
    rank=lambda header: _SOLUTES.index(header.key),
)


class Condition(NamedTuple):
    """A value for each row, and the reason where there is none."""

    values: Floats
    reasons: Texts


def row_temperatures(table: Table, given: float | None = None) -> Condition | None:
    """T in K. None if the table has no such column and none is `given`."""
    column = _find(table, TEMPERATURE, given)
    if column is None:
        return None if given is None else constant(table, TEMPERATURE, given)
    numbers = stated_numbers(column)
    known = numbers.values[np.isfinite(numbers.values)]
    if numbers.unit is None and known.size and known.min() < COLDEST and known.max() < 273:
        raise _ask_unit(column, f"runs from {known.min():g} to {known.max():g}, too cold for K", "°C")
    return Condition(numbers.values, numbers.reasons())


def row_pressures(table: Table, given: float | None = None, solutes: Collection[str] = ()) -> Condition | None:
    """P in MPa. An empty cell means one atmosphere. None if the table has no such column and none is `given`.

    With `solutes`, given as SMILES, their partial pressure is read in preference to any other.
    """
    partial = [i for i in table.unused() if is_partial_pressure(table.headers[i], solutes)] if solutes else []
    column = _find(table, PRESSURE, given, partial or None)
    if column is None:
        return None if given is None else constant(table, PRESSURE, given)
    numbers = through_blocks(column, stated_numbers(column))
    if numbers.unit is None and np.isfinite(numbers.values).any():
        lowest = np.nanmin(numbers.values)
        ambient = (unit for unit, (low, high) in _BAROMETER.items() if low <= lowest <= high)
        if unit := likely_pressure_unit(numbers.values) or next(ambient, None):
            raise _ask_unit(column, f"starts at {lowest:g}, which would be MPa", unit)
    if numbers.missing.any():
        table.remarks.append(f"Rows without a pressure ({numbers.missing.sum():,}) are at {P_AMBIENT} MPa.")
    return Condition(np.where(numbers.missing, P_AMBIENT, numbers.values), numbers.reasons(~numbers.missing))


def is_partial_pressure(header: Header, solutes: Collection[str]) -> bool:
    """As are "partial pressure", "p_gas" and, where CO2 is the only solute, "pCO2" and "CO2 pressure"."""
    words = " ".join(re.sub(r"[_()\[\]]", " ", normalize("NFKC", f"{header.name} {header.qualifier}")).split())
    if words.lower() in ("partial pressure", "p partial"):
        return True
    if found := _PARTIAL.fullmatch(re.sub(r"(?i)^(\S+) (partial )?pressure$", r"p \1", words)):
        with suppress(InputError):
            gas = found["gas"]
            return gas.lower() in ("gas", "solute") or {solute_smiles(gas, [GAS_SOLUBILITY])} == set(solutes)
    return False


def constant(table: Table, role: Role, value: float) -> Condition:
    """One value for every row, which the table's account mentions."""
    table.remarks.append(f"{role.name} is {value:g} {role.unit} in every row.")
    return Condition(np.full(len(table), value), no_reasons(len(table)))


def row_phases(table: Table) -> Texts:
    """The phase of each row that states one other than a liquid, and "" for the rest."""
    column = find_column(table, PHASE)
    if column is None:
        return no_reasons(len(table))
    codes, distinct = pd.factorize(column.texts())
    liquid = is_nothing(distinct) | np.array([is_liquid(cell) for cell in distinct])
    table.explain("phase", column.index, "only rows of the liquid count")
    return np.where(liquid, "", distinct)[codes]


def is_liquid(phase: str) -> bool:
    """Whether a cell names the liquid phase."""
    return bool(_LIQUID.fullmatch(fold(phase))) or fold(phase) == "supercooled"


def is_other_phase(phase: str) -> bool:
    """Whether a cell names a solid or a gas."""
    return bool(_NOT_LIQUID.match(fold(phase)))


def row_solutes(table: Table, properties: Sequence[Property], given: str | None = None) -> tuple[Texts, Texts] | None:
    """Each row's solute as SMILES, or "", and the reason where it is unknown. None if there is no word of one."""
    column = _find(table, SOLUTE, given)
    if column is None:
        if given is None:
            return None
        return np.full(len(table), solute_smiles(given, properties), object), no_reasons(len(table))
    codes, names = pd.factorize(labels(table, column.index)[0])
    smiles, reasons = no_reasons(len(names)), no_reasons(len(names))
    for place in np.flatnonzero(~is_nothing(names) | (names == "NO")):
        try:
            smiles[place] = solute_smiles(names[place], properties)
        except InputError as error:
            reasons[place] = f"The solute is not known. {error}"
    return smiles[codes], reasons[codes]


def _find(table: Table, role: Role, given: object, among: list[int] | None = None) -> Column | None:
    tied = candidates(table, role, among)
    if role.unit and len(tied) > 1 and _say_the_same(table, tied, role.unit):
        among = tied[:1]
    column = find_column(table, role, among)
    if column and given is not None:
        raise TableError(
            f"{role.name} is given twice: as {given} for every row, and by column {table.label(column.index)}.",
            Hint("Leave out the first, or dismiss the column", "ignore", table.address(column.index)),
        )
    return column


def _say_the_same(table: Table, indices: list[int], unit: str) -> bool:
    """Whether columns give one quantity in several units, as T (K) beside t (°C) does, but for their rounding."""
    if not all((stated := table.headers[index].unit) and stated.fits(parse_unit(unit)) for index in indices):
        return False
    first, *others = (table.numbers(index, unit, table.headers[index]).values for index in indices)
    return all(np.allclose(other, first, rtol=_ROUNDING, atol=0, equal_nan=True) for other in others)


def _ask_unit(column: Column, finding: str, unit: str) -> TableError:
    table, text = column.table, column.header.text
    return TableError(
        f"Column {text!r} of {table.name} has no unit and {finding}. Is it {unit}?",
        Hint(
            f'Name it "{text} ({unit})", or say so',
            "columns",
            f"{column.role.name}={table.address(column.index)} ({unit})",
        ),
    )
