"""Choosing the columns of a table of fuel analyses, and the basis of each."""

from dataclasses import replace
from functools import partial
from typing import NamedTuple

from propcast.errors import TableError
from propcast.fuels.analysis import PARTS
from propcast.fuels.bases import AIR_DRIED, BASES, UNSTATED
from propcast.fuels.headers import DRY_OR_OTHER, MEASURED, Meaning, meaning, names_oven, stated_basis, title_basis
from propcast.fuels.sums import ELEMENTS, PROXIMATE
from propcast.tables.columns import Column, Role, find_columns
from propcast.tables.headers import Header, fold, parse_header
from propcast.tables.table import Table

SECOND_MOISTURE = "air-dried moisture"


def _holds(part: str, header: Header) -> bool:
    found = meaning(header)
    return found is not None and found.part == part and not found.doubtful


def _basis_role(name: str, *subjects: str) -> Role:
    return Role(name, [text for word in subjects for text in (f"{word} basis", f"basis {word}")], required=False)


# Columns that give each row's basis, and the parts that they speak for; a later one overrules the first.
BASIS_ROLES = [
    (_basis_role("basis", "reporting", "analysis", "of analysis", "data", "sample"), (*ELEMENTS, *PROXIMATE)),
    (_basis_role("ultimate basis", "u", "ult", "ultimate", "ultimate analysis", "elemental"), ELEMENTS),
    (_basis_role("proximate basis", "p", "prox", "proximate", "proximate analysis", "ash"), PROXIMATE),
    (_basis_role("moisture basis", "m", "mc", "moisture"), ("moisture",)),
]
ROLES = [
    *(Role(part, required=False, accepts=partial(_holds, part)) for part in (*PARTS, MEASURED)),
    *(role for role, _ in BASIS_ROLES),
]


class FuelColumn(NamedTuple):
    """A column with its basis, which is `in_header` or else follows from the other columns or the user's choice."""

    column: Column
    basis: int
    in_header: bool


def fuel_columns(table: Table, wanted: int) -> dict[str, FuelColumn]:
    """The column of each part that the table has. `wanted` is the user's basis, or UNSTATED."""
    options = _options(table)
    chosen = {fold(role): table.locate(text) for role, text in table.overrides.items()}
    lead = next((part for part in ("C", "VM", "FC") if options[part] or fold(part) in chosen), "C")
    preferred = (
        _basis_of(chosen[fold(lead)][1], lead)
        if fold(lead) in chosen
        else _lead_basis(table, lead, options[lead], wanted)
    )

    picks = {part: _narrow(found, preferred) for part, found in options.items()}
    moistures = options["moisture"]
    if AIR_DRIED in moistures.values() and len(set(moistures.values())) > 1:
        picks[SECOND_MOISTURE] = [index for index, basis in moistures.items() if basis == AIR_DRIED]
        picks["moisture"] = _narrow({i: basis for i, basis in moistures.items() if basis != AIR_DRIED}, UNSTATED)
    picks = _follow(picks, {part: chosen[fold(part)][0] for part in picks if fold(part) in chosen})
    picks[MEASURED] = picks[MEASURED][:1]  # it is only compared with, so a second one is no reason to stop

    columns = _columns(table, picks, {index for index, _ in chosen.values()})
    if not ({"C", "H"} <= set(columns) or len(set(PROXIMATE) & set(columns)) >= 2):
        _check_not_transposed(table)
        raise TableError(
            f"{table.name} needs columns for C and H, or for two of ash, VM and FC. Its columns are {table.listing()}. "
            'Rename them, or choose them as in --column "C=HEADER".'
        )
    stated = {part: _basis_of(column.header, part) for part, column in columns.items()}
    wanted = title_basis(table.title) if wanted == UNSTATED else wanted
    if "moisture" not in columns and wanted == stated.get(lead, UNSTATED) == UNSTATED:
        _check_no_moisture(table)
    return {
        part: FuelColumn(column, _inherited(part, stated, wanted), stated[part] != UNSTATED)
        for part, column in columns.items()
    }


def _check_not_transposed(table: Table) -> None:
    """A laboratory's certificate often has a row for each part and a column for each sample."""
    parts = {found.part for text in table.texts(0)[:50] if (found := meaning(parse_header(text)))}
    if len(parts) > 2:
        raise TableError(
            f"{table.name} has the parts of the analysis in rows. Give each sample a row and each part a column: "
            "in a spreadsheet, copy the table and use Paste Special, Transpose."
        )


def _check_no_moisture(table: Table) -> None:
    """An analysis is taken as dry only if no column may be a moisture that was not understood."""
    for index, header in enumerate(table.headers):
        if header.key in ("moisture", "moisturecontent"):
            raise TableError(
                f"Column {table.label(index)} of {table.name} is not a moisture in wt %. Convert it, or say that the "
                "analysis is dry with --basis dry."
            )


def _options(table: Table) -> dict[str, dict[int, int]]:
    """For each part, the basis of each column that may hold it. A doubtful header counts only for want of another."""
    meanings = {index: found for index, header in enumerate(table.headers) if (found := meaning(header))}
    dry_marked = any(header.key in ("hd", "ad", "vd") for header in table.headers)

    def usable(header: Header, found: Meaning) -> bool:
        rival = any(other.part == found.part and not other.doubtful for other in meanings.values())
        # Cd is dry carbon beside Hd or Ad, and otherwise cadmium.
        return not found.doubtful or (dry_marked if header.key in DRY_OR_OTHER else not rival)

    kept = {index: found for index, found in meanings.items() if usable(table.headers[index], found)}
    return {part: {i: found.basis for i, found in kept.items() if found.part == part} for part in (*PARTS, MEASURED)}


def _lead_basis(table: Table, part: str, found: dict[int, int], wanted: int) -> int:
    """The basis whose columns are to be used, judged by those for the leading part."""
    bases = set(found.values())
    if wanted in bases or UNSTATED in bases or not bases:
        return wanted
    if wanted == UNSTATED and len(bases) == 1:
        return bases.pop()
    names = list(BASES)
    listed = " and ".join(f"{table.label(index)} ({names[basis]})" for index, basis in list(found.items())[:6])
    lacking = "on several bases" if wanted == UNSTATED else f"on no basis {names[wanted]}, only"
    choices = " or ".join(f"--basis {names[basis]}" for basis in sorted(bases))
    raise TableError(f"{table.name} gives {part} {lacking}: {listed}. Choose with {choices}.")


def _narrow(found: dict[int, int], preferred: int) -> list[int]:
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


def _columns(table: Table, picks: dict[str, list[int]], taken: set[int]) -> dict[str, Column]:
    """The user's choice for each part, else the one pick. Several picks for a part end in a message."""
    columns = {}
    for part, indices in picks.items():
        free = [index for index in indices if index not in taken]
        headers = [table.headers[index] for index in free]
        role = Role(part, unit="MJ/kg" if part == MEASURED else "%", required=False, accepts=headers.__contains__)
        if len(free) == 1 and fold(part) not in map(fold, table.overrides):
            columns[part] = Column(table, role, free[0], headers[0])
        else:
            columns |= find_columns(table, [role])
    return {
        part: replace(column, header=replace(column.header, unit=None)) if names_oven(column.header) else column
        for part, column in columns.items()
    }


def _basis_of(header: Header, part: str) -> int:
    found, stated = meaning(header), stated_basis(header, part)
    return found.basis if found and found.basis != UNSTATED else stated


def _inherited(part: str, stated: dict[str, int], wanted: int) -> int:
    """A content without a basis of its own has the user's, else that of the rest of its analysis."""
    if stated[part] != UNSTATED or part not in (*ELEMENTS, *PROXIMATE):
        return stated[part]
    lone_ash = part == "ash" and not {"VM", "FC"} & set(stated)
    shared = {stated.get(other, UNSTATED) for other in (ELEMENTS if part in ELEMENTS or lone_ash else PROXIMATE)}
    shared.discard(UNSTATED)
    return shared.pop() if wanted == UNSTATED and len(shared) == 1 else wanted
