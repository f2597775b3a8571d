"""Finding the columns that a calculation needs, by their usual names or by the user's choice."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from numpy.typing import NDArray

from propcast.errors import TableError
from propcast.tables.cells import Numbers
from propcast.tables.headers import Header, fold
from propcast.tables.table import Table


@dataclass(frozen=True)
class Role:
    """What a column is needed for. If `ranked`, the earliest of `names` wins; `accepts` replaces the test by name."""

    name: str
    names: Sequence[str] = ()
    unit: str | None = None
    required: bool = True
    ranked: bool = False
    accepts: Callable[[Header], bool] | None = None

    @cached_property
    def keys(self) -> list[str]:
        return [fold(name) for name in (self.name, *self.names)]

    def fits(self, header: Header) -> bool:
        return self.accepts(header) if self.accepts else header.key in self.keys


@dataclass(frozen=True, eq=False)
class Column:
    """The column that plays a role."""

    table: Table
    role: Role
    index: int
    header: Header

    def numbers(self) -> Numbers:
        """The numbers, in the role's unit."""
        return self.table.numbers(self.index, self.role.unit, self.header)

    def texts(self) -> NDArray[Any]:
        return self.table.texts(self.index)


def candidates(table: Table, role: Role) -> list[int]:
    """The columns whose headers fit a role."""
    found = [index for index, header in enumerate(table.headers) if role.fits(header)]
    if role.ranked:
        for key in role.keys:
            if best := [index for index in found if table.headers[index].key == key]:
                return best
    return found


def find_columns(table: Table, roles: Iterable[Role]) -> dict[str, Column]:
    """The column of each role that has one. The table records the choices, and describes them."""
    chosen = {fold(role): table.locate(text) for role, text in table.overrides.items()}
    taken = {index for index, _ in chosen.values()}
    columns = {}
    for role in roles:
        found = [chosen[fold(role.name)]] if fold(role.name) in chosen else []
        found = found or [(index, table.headers[index]) for index in candidates(table, role) if index not in taken]
        if len(found) > 1:
            raise TableError(_ask_which(table, role, [index for index, _ in found]))
        if found:
            index, header = found[0]
            columns[role.name] = Column(table, role, index, header)
            table.explain(role.name, index, f"in {header.unit.symbol}" if header.unit else "")
        elif role.required:
            raise TableError(
                f"{table.name} has no column for {role.name}. Its columns are {table.listing()}. "
                f'Rename one, or choose it with --column "{role.name}=HEADER".'
            )
    return columns


def check_overrides(table: Table) -> None:
    """Refuse a choice of column that nothing used, which is most likely a misspelt role."""
    for role in table.overrides:
        if fold(role) not in map(fold, table.understood):
            raise TableError(
                f"--column names the role {role!r}, which is not used here. In use: {', '.join(table.understood)}."
            )


def _ask_which(table: Table, role: Role, found: list[int]) -> str:
    both = " and ".join(f"{table.label(index)} (#{index + 1})" for index in found[:6])
    return (
        f'{role.name} can be column {both} of {table.name}. Choose one, as in --column "{role.name}=#{found[0] + 1}".'
    )
