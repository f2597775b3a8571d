"""Choosing the columns of a table of fuel analyses, and the basis of each."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from propcast.errors import Hint, TableError
from propcast.fuels.bases import AIR_DRIED, ASH_FREE, DRY, SYMBOLS, UNSTATED, Basis
from propcast.fuels.headers import (
    DRY_OR_OTHER,
    Meaning,
    meaning,
    names_oven,
    resembles,
    resembles_heat,
    stated_basis,
    title_basis,
)
from propcast.fuels.names import Names
from propcast.fuels.parts import ELEMENTS, MEASURED, PARTS, PROXIMATE, UNIT
from propcast.fuels.report import UNNAMED, stated_bases
from propcast.tables.columns import Column, Role, Suspect, ask_about_unused, candidates, chosen_column, find_column
from propcast.tables.headers import Header, parse_header
from propcast.tables.table import Table

SECOND_MOISTURE = "air-dried moisture"


def _holds(part: str, header: Header) -> bool:
    found = meaning(header)
    return found is not None and found.part == part and not found.doubtful


def _basis_role(name: str, *subjects: str) -> Role:
    return Role(name, [text for word in subjects for text in (f"{word} basis", f"basis {word}")], required=False)


PART_ROLES = {
    part: Role(part, unit=UNIT if part in MEASURED else "%", required=False, accepts=partial(_holds, part))
    for part in (*PARTS, *MEASURED)
}
# Columns that give each row's basis, and the parts that they speak for; a later one overrules an earlier one.
BASIS_ROLES = [
    (
        _basis_role("basis", "reporting", "analysis", "of analysis", "data", "sample"),
        (*ELEMENTS, *PROXIMATE, *MEASURED),
    ),
    (_basis_role("ultimate basis", "u", "ult", "ultimate", "ultimate analysis", "elemental"), ELEMENTS),
    (_basis_role("proximate basis", "p", "prox", "proximate", "proximate analysis"), PROXIMATE),
    (_basis_role("ash basis", "ash"), ("ash",)),
    (_basis_role("measured basis", "hhv", "lhv", "gcv", "ncv", "cv", "heating value", "calorific value"), MEASURED),
    (_basis_role("moisture basis", "m", "mc", "moisture"), ("moisture",)),
]
# A header of the first kind says that the cells name fuels. Under one of the second they may be mere labels.
FUEL_HEADERS = ("fuel", "fuels", "fuelname", "fueltype", "fuelclass", "biomass", "biomasstype", "feedstock", "class")
_LABEL_HEADERS = ("name", "material", "sample", "samplename", "description", "species", "type", "category")
FUEL = Role("fuel", (*FUEL_HEADERS, *_LABEL_HEADERS), required=False, listed=True)
BLEND = Role("blend", ("blend name", "blend id", "mix", "mixture"), required=False)
SHARE_ROLES = {
    "mass": Role("mass share", ("share", "share of mass", "share by mass", "mass fraction"), required=False),
    "energy": Role("energy share", ("share of energy", "share by energy", "heat share"), required=False),
}
ROLES = [FUEL, *PART_ROLES.values(), *(role for role, _ in BASIS_ROLES), BLEND, *SHARE_ROLES.values()]


class FuelColumn(NamedTuple):
    """A column with its basis, which is `in_header` or else follows from the other columns or the user's choice."""

    column: Column
    basis: Basis
    in_header: bool


def fuel_columns(table: Table, settings: Mapping[str, str | None]) -> tuple[dict[str, FuelColumn], dict[str, Basis]]:
    """The column of each part that the table has, and the basis that the user's `settings` or the title give a part."""
    options = _options(table)
    chosen = {part: column for part, role in PART_ROLES.items() if (column := chosen_column(table, role))}
    present = [part for part in PART_ROLES if options[part] or part in chosen]
    wanted = stated_bases(settings, "VM" in present or "FC" in present)
    lead = next((part for part in ("C", "VM", "FC") if part in present), "C")
    preferred = (
        _basis_of(chosen[lead].header, lead)
        if lead in chosen
        else _lead_basis(table, lead, options[lead], wanted[lead])
    )

    picks = {
        part: _narrow(found, preferred if wanted.get(part, UNSTATED) in (UNSTATED, wanted[lead]) else wanted[part])
        for part, found in options.items()
    }
    moistures = options["moisture"]
    if AIR_DRIED in moistures.values() and len(set(moistures.values())) > 1:
        picks[SECOND_MOISTURE] = [index for index, basis in moistures.items() if basis == AIR_DRIED]
        picks["moisture"] = _narrow({i: basis for i, basis in moistures.items() if basis != AIR_DRIED}, UNSTATED)
    picks = _follow(picks, {part: column.index for part, column in chosen.items()})
    for part in MEASURED if lead in present else ():
        picks[part] = picks[part][:1]  # beside an analysis, a second measurement is no reason to stop

    columns = {}
    for part, indices in picks.items():
        if column := find_column(table, PART_ROLES.get(part) or replace(PART_ROLES["moisture"], name=part), indices):
            oven = names_oven(column.header)
            columns[part] = replace(column, header=replace(column.header, unit=None)) if oven else column
    stated = {part: _basis_of(column.header, part) for part, column in columns.items()}
    in_title = title_basis(table.title)
    wanted = {part: in_title if basis == UNSTATED else basis for part, basis in wanted.items()}
    found = {
        part: FuelColumn(column, _inherited(part, stated, wanted), bool(stated[part] != UNSTATED))
        for part, column in columns.items()
    }
    return found, wanted


def name_column(table: Table, names: Names, columns: Mapping[str, FuelColumn]) -> Column | None:
    """The column that names the fuels. Without an analysis or a measured value, the table must have one."""

    def named(index: int) -> int:
        return sum(names.find(text) != UNNAMED for text in dict.fromkeys(table.frame.iloc[:200, index].map(str)))

    enough = {"C", "H"} <= set(columns) or len(set(PROXIMATE) & set(columns)) >= 2 or set(MEASURED) & set(columns)
    headed = [index for index in candidates(table, FUEL, None) if index in table.unused()]
    known = [index for index in (headed if enough else table.unused()) if named(index)]
    known.sort(key=lambda index: (table.headers[index].key not in FUEL_HEADERS, index not in headed, -named(index)))
    if not enough:
        _check_not_transposed(table)
        known = known or [index for index in headed if table.headers[index].key in FUEL_HEADERS]
    column = find_column(table, FUEL, known[:1])
    if column is None and not enough:
        raise TableError(
            f"{table.name} needs columns for C and H, for two of ash, VM and FC, for a measured HHV, or for the fuel's "
            f"name. Its columns are {table.listing()}.",
            Hint("Rename them, or choose each", "columns", "C=HEADER"),
        )
    return column


def check_unused(table: Table, columns: Mapping[str, FuelColumn], net: bool) -> None:
    """Ask about a column of numbers that looks like a part which the analysis lacks.

    Beside an analysis, a measured value changes only the LHV, so it is asked about only if that is wanted (`net`).
    """
    lacking = [part for part in PARTS if part not in columns]
    lead = next((columns[part].basis for part in ("C", "VM", "FC", *MEASURED) if part in columns), UNSTATED)
    if lead in (DRY, ASH_FREE) and "moisture" in lacking:  # a moisture could not change the answer
        lacking.remove("moisture")

    def looks(part: str, table: Table, index: int) -> bool:
        header = table.headers[index]
        alike = resembles(header, part) or (part == "moisture" and header.key in ("moisture", "moisturecontent"))
        return alike and meaning(header) is None and table.is_numeric(index)

    def looks_measured(table: Table, index: int) -> bool:
        return resembles_heat(table.headers[index]) and table.is_numeric(index)

    suspects = [Suspect(f"the {PARTS[part]}", f"{part} (wt %)", partial(looks, part)) for part in lacking]
    if not set(MEASURED) & set(columns) and (net or not {"C", "VM", "FC"} & set(columns)):
        suspects.append(Suspect("a measured heating value", f"HHV, dry ({UNIT})", looks_measured))
    ask_about_unused(table, suspects)


def _check_not_transposed(table: Table) -> None:
    """A laboratory's certificate often has a row for each part and a column for each sample."""
    parts = {found.part for text in table.texts(0)[:50] if (found := meaning(parse_header(text)))}
    if len(parts) > 2:
        raise TableError(
            f"{table.name} has the parts of the analysis in rows. Give each sample a row and each part a column: "
            "in a spreadsheet, copy the table and use Paste Special, Transpose."
        )


def _options(table: Table) -> dict[str, dict[int, Basis]]:
    """For each part, the basis of each column that may hold it. A doubtful header counts only for want of another."""
    meanings = {index: found for index, header in enumerate(table.headers) if (found := meaning(header))}
    dry_marked = any(header.key in ("hd", "ad", "vd") for header in table.headers)

    def usable(index: int, found: Meaning) -> bool:
        header = table.headers[index]
        rival = any(other.part == found.part and not other.doubtful for other in meanings.values())
        if header.text.strip() in ("N", "n") and _counts_rows(table, index):
            return False
        # Cd is dry carbon beside Hd or Ad, and otherwise cadmium.
        return not found.doubtful or (dry_marked if header.key in DRY_OR_OTHER else not rival)

    kept = {index: found for index, found in meanings.items() if usable(index, found)}
    return {part: {i: found.basis for i, found in kept.items() if found.part == part} for part in PART_ROLES}


def _counts_rows(table: Table, index: int) -> bool:
    """Whether a column begins 1, 2, 3, …"""
    cells = table.frame.iloc[: min(len(table) - len(table.summary_rows), 10), index].map(str).str.strip()
    return len(cells) >= 3 and np.array_equal(cells.str.removesuffix(".0"), np.arange(1, len(cells) + 1).astype(str))


def _lead_basis(table: Table, part: str, found: dict[int, Basis], wanted: Basis) -> Basis:
    """The basis whose columns are to be used, judged by those for the leading part."""
    bases = set(found.values())
    if wanted in bases or UNSTATED in bases or not bases:
        return wanted
    if wanted == UNSTATED and len(bases) == 1:
        return bases.pop()
    listed = " and ".join(f"{table.label(index)} ({SYMBOLS[basis]})" for index, basis in list(found.items())[:6])
    lacking = "on several bases" if wanted == UNSTATED else f"on no basis {SYMBOLS[wanted]}, only"
    raise TableError(
        f"{table.name} gives {part} {lacking}: {listed}.", Hint("Choose one", "basis", SYMBOLS[min(bases)])
    )


def _narrow(found: dict[int, Basis], preferred: Basis) -> list[int]:
    """The columns on the preferred basis or, failing that, on the one that is easiest to convert."""
    best = min(found.values(), key=lambda basis: (basis != preferred, basis), default=None)
    return [index for index, basis in found.items() if basis == best]


def _follow(picks: dict[str, list[int]], chosen: dict[str, int]) -> dict[str, list[int]]:
    """If a table holds two analyses, and the user chose the second C, take the second of each other part too."""
    places = {(picks[part].index(i), len(picks[part])) for part, i in chosen.items() if i in picks[part]}
    places = {(place, count) for place, count in places if count > 1}
    if len(places) != 1:
        return picks
    place, count = places.pop()
    return {part: [indices[place]] if len(indices) == count else indices for part, indices in picks.items()}


def _basis_of(header: Header, part: str) -> Basis:
    found = meaning(header)
    return found.basis if found and found.basis != UNSTATED else stated_basis(header, part)


def _inherited(part: str, stated: Mapping[str, Basis], wanted: Mapping[str, Basis]) -> Basis:
    """A part without a basis of its own has the user's, else that of the rest of its analysis."""
    if stated[part] != UNSTATED or part not in wanted:
        return stated[part]
    if part in MEASURED or wanted[part] != UNSTATED:
        return wanted[part]
    lone_ash = part == "ash" and not {"VM", "FC"} & set(stated)
    shared = {stated.get(other, UNSTATED) for other in (ELEMENTS if part in ELEMENTS or lone_ash else PROXIMATE)}
    shared.discard(UNSTATED)
    return shared.pop() if len(shared) == 1 else UNSTATED
