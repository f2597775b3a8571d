"""Columns of measured values whose header names the solute: "CO2 solubility", "H(N2) / MPa", "x_CO2"."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from unicodedata import normalize

import numpy as np

from propcast.errors import InputError
from propcast.liquids.dissolved import solute_smiles
from propcast.liquids.reading.conditions import PRESSURE, is_partial_pressure
from propcast.liquids.reading.values import Values, value_role, without_conditions
from propcast.materials.salts import WATER
from propcast.properties import GAS_SOLUBILITY, Property
from propcast.tables.columns import Column, candidates
from propcast.tables.headers import Header, fold
from propcast.tables.table import Table

_AMOUNTS = ("x", "molefraction", "liquidmolefraction")
_BY_MOLE = re.compile(r"mol ?/ ?mol$|mole? fraction$")
_JOINED = re.compile(r"^(x|K?H)(?=[A-Z][A-Z\d])")  # xCO2, KHN2


def values_of_solutes(table: Table, wanted: Sequence[Property], given: str | None, amounts: bool) -> list[Values]:
    """The unused columns that hold a `wanted` property of the solute that they name.

    With `amounts`, a plain mole fraction is a solubility too: of the `given` solute, or else beside a pressure.
    """
    wanted, found = [property for property in wanted if property.with_solute], []
    for index in table.unused() if wanted else []:
        header, conditions = without_conditions(table.headers[index])
        for property, solute, is_amount in _readings(header, wanted):
            if not is_amount or (amounts and _is_dissolved(table, solute, given)):
                role = replace(value_role(property), name=f"{property.name} of {solute}")
                table.explain(role.name, index, f"in {header.unit.symbol}" if header.unit else "")
                column = Column(table, role, index, replace(header, qualifier=""))
                found.append(Values(property, column, np.ones(len(table), bool), None, solute=solute, **conditions))
                break
    return found


def _readings(header: Header, wanted: Sequence[Property]) -> Iterator[tuple[Property, str, bool]]:
    """Each way to cut a header into a property and a solute's SMILES, and whether the first is only a mole fraction."""
    text = f"{header.subject or header.name} {_BY_MOLE.sub('', header.qualifier)}"
    text = _JOINED.sub(r"\1 ", normalize("NFKC", text))
    words = [word for word in re.split(r"[\s_()\[\]]+|,\s", text) if word not in ("", "of")][:8]
    cuts = [(" ".join(words[:cut]), " ".join(words[cut:])) for cut in range(1, len(words))]
    for name, solute in [*cuts, *(cut[::-1] for cut in cuts)]:
        for property in wanted:
            is_amount = property is GAS_SOLUBILITY and fold(name) in _AMOUNTS
            if is_amount or value_role(property).fits(Header(name, name, header.unit)):
                with suppress(InputError):
                    yield property, solute_smiles(solute, [property]), is_amount


def _is_dissolved(table: Table, solute: str, given: str | None) -> bool:
    """Whether an amount is a result, and no part of the liquid."""
    if given is not None:
        return solute in solute_smiles(given, [GAS_SOLUBILITY]).split()
    has_own_pressure = any(is_partial_pressure(header, [solute]) for header in table.headers)
    return has_own_pressure or (solute != WATER and bool(candidates(table, PRESSURE)))
