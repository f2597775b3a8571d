"""The one matcher of columns to roles: by the user's choice, else by their headers."""

import re
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from propcast.arrays import Texts
from propcast.errors import Hint, TableError
from propcast.tables.cells import Numbers
from propcast.tables.headers import Header, fold, parse_header
from propcast.tables.table import Table

_LIST_WORD = re.compile(
    r"(?<![a-z])(?:name|material|liquid|IL|DES|solvent|(?:cat|an)?ion|donor|acceptor|HB[AD]|smiles|compound|component|"
    r"sample|candidate|substance|list)s?(?![a-z])",
    re.I,
)


@dataclass(frozen=True)
class Role:
    """What a column is needed for.

    A header fits if it has one of the `names`, or else if `accepts` says so. Of several that fit, the one with the
    earliest name wins if `ranked`, and the one with the lowest `rank` if that is given. A tie gets a question.
    The user chooses a column for the role by its `name` or one of its `aliases`.
    If it is `listed`, a file with a single column of text holds it, with or without a header.
    """

    name: str
    names: Sequence[str] = ()
    unit: str | None = None
    required: bool = True
    ranked: bool = False
    accepts: Callable[[Header], bool] | None = None
    rank: Callable[[Header], Any] | None = None
    aliases: Sequence[str] = ()
    listed: bool = False

    @cached_property
    def keys(self) -> list[str]:
        return [fold(name) for name in (self.name, *self.names)]

    def fits(self, header: Header) -> bool:
        if self.accepts:
            return self.accepts(header)
        return header.key in self.keys and not (header.scale and self.unit is None)

    def preference(self, header: Header) -> Any:
        """Lower for a header that fits better."""
        if self.rank:
            return self.rank(header)
        place = self.keys.index(header.key) if self.ranked and header.key in self.keys else len(self.keys)
        return place, bool(header.scale or (header.unit and header.unit.base))  # η rather than ln η beside it


@dataclass(frozen=True, eq=False)
class Column:
    """The column that plays a role. It is `chosen` if the user named it."""

    table: Table
    role: Role
    index: int
    header: Header
    chosen: bool = False

    def numbers(self) -> Numbers:
        """The numbers, in the role's unit."""
        return self.table.numbers(self.index, self.role.unit, self.header)

    def texts(self) -> Texts:
        return self.table.texts(self.index)


class Suspect(NamedTuple):
    """A kind of column that changes the answer: `what` it holds, a header under which it is `understood`, its test."""

    what: str
    understood: str
    looks: Callable[[Table, int], object]


class Expected:
    """Tells the headers that a caller looks for: those of its `roles`, and those that the user has `chosen`."""

    def __init__(self, roles: Iterable[Role] = (), chosen: Iterable[str] = ()) -> None:
        self._roles, self._chosen = list(roles), {parse_header(text).key for text in chosen} - {""}
        self.listed = next((role for role in self._roles if role.listed), None)

    def __call__(self, header: Header) -> bool:
        return header.key in self._chosen or any(role.fits(header) for role in self._roles)

    def heads_list(self, text: str) -> bool:
        """Whether a cell is the header of a list of names, rather than its first name."""
        header = parse_header(text)
        known = header.key in self._chosen or bool(self.listed and self.listed.fits(header))
        return known or bool(_LIST_WORD.search(text) and not re.search(r"[\d\[]", text))


def candidates(table: Table, role: Role, among: Collection[int] | None = None) -> list[int]:
    """The columns whose headers fit a role best. `among` are columns already known to fit."""
    if among is None:
        among = [index for index, header in enumerate(table.headers) if role.fits(header)]
    places = {index: role.preference(table.headers[index]) for index in among if index not in table.ignored}
    best = min(places.values(), default=None)
    return [index for index, place in places.items() if place == best]


def chosen_column(table: Table, role: Role, rivals: Iterable[Role] = ()) -> Column | None:
    """The column that the user chose for a role. Case counts only where it tells the role from one of its `rivals`."""
    own = (role.name, *role.aliases)
    others = {name for rival in rivals if rival.name != role.name for name in (rival.name, *rival.aliases)}
    alike = [key for key in table.overrides if fold(key) in map(fold, own) and key not in others]
    for key in [key for key in table.overrides if key in own] or alike:
        table.applied.add(key)
        return Column(table, role, *table.locate(table.overrides[key]), chosen=True)
    return None


def find_column(
    table: Table, role: Role, among: Collection[int] | None = None, rivals: Iterable[Role] = ()
) -> Column | None:
    """The user's choice for a role, else the best of the `candidates`. The table records it, and describes it."""
    column = chosen_column(table, role, rivals)
    if column is None:
        taken = {table.locate(text)[0] for text in table.overrides.values()}
        if among is None:
            among = [index for index, header in enumerate(table.headers) if role.fits(header)]
        found = candidates(table, role, [index for index in among if index not in taken])
        if len(found) > 1:
            both = " and ".join(f"{table.label(index)} (#{index + 1})" for index in found[:6])
            raise TableError(
                f"{role.name} can be column {both} of {table.name}.",
                Hint("Choose one", "columns", f"{role.name}=#{found[0] + 1}"),
            )
        column = Column(table, role, found[0], table.headers[found[0]]) if found else None
    if column:
        table.explain(role.name, column.index, f"in {column.header.unit.symbol}" if column.header.unit else "")
    elif role.required:
        raise TableError(
            f"{table.name} has no column for {role.name}. Its columns are {table.listing()}.",
            Hint("Rename one, or choose it", "columns", f"{role.name}=HEADER"),
        )
    return column


def find_columns(table: Table, roles: Iterable[Role]) -> dict[str, Column]:
    """The column of each role that has one."""
    roles = list(roles)
    return {role.name: column for role in roles if (column := find_column(table, role, rivals=roles))}


def ask_about_unused(table: Table, suspects: Sequence[Suspect]) -> None:
    """Stop at a column that was neither used nor dismissed, holds something, and looks as if it matters."""
    for index in table.unused():
        suspect = next((suspect for suspect in suspects if suspect.looks(table, index)), None)
        if suspect and not table.is_empty(index):
            raise TableError(
                f"Column {table.label(index)} of {table.name} looks like {suspect.what}, which would change the "
                f"answer, but was not understood. If it is, give it a header such as {suspect.understood!r}.",
                Hint("If it does not matter, dismiss it", "ignore", table.address(index)),
            )


def check_overrides(table: Table) -> None:
    """Refuse a choice of column that nothing used, which is most likely a misspelt role."""
    for role in table.overrides:
        if role not in table.applied and fold(role) not in map(fold, table.understood):
            raise TableError(
                f"A column was chosen for the role {role!r}, which is not used here. "
                f"In use: {', '.join(table.understood)}."
            )
