"""A user's table: its cells as they were, and what was understood of them."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from propcast.arrays import Indices, Mask
from propcast.errors import Hint, InputError, Remark, TableError
from propcast.tables.cells import BAD, BELOW, MISSING, NUMBER, Numbers, holds_number, parse_cell
from propcast.tables.headers import Header, amended, fold
from propcast.tables.quantities import describe_scale, header_unit, read_quantities
from propcast.tables.reasons import CHOOSE_DECIMAL

LISTED_COLUMNS = 30


@dataclass(eq=False)
class Table:
    """Cells under one row of headers. Headers may repeat, so columns go by position.

    `rows` numbers the rows, as a spreadsheet shows them if `on_sheet`. `flaws` says, by position, why a whole row is
    unusable; the `summary_rows`, such as Average, are among them. `hidden_rows` are hidden or filtered in a workbook.
    `overrides` are the user's choices of column by role, and `ignored` the columns that the user dismissed.
    `sheet` is the title of a workbook's sheet, and `sheets` are all its visible ones.
    A table `for_fitting` knows the `whole` one, and its own rows' positions in that.
    `usual_decimal` is the decimal mark that the table shows, if any; `decimal` is one that the user stated.
    """

    name: str
    frame: pd.DataFrame
    headers: list[Header]
    rows: NDArray[Any]
    title: str = ""
    flaws: dict[int, str] = field(default_factory=dict)
    usual_decimal: str = ""
    decimal: str | None = None
    overrides: dict[str, str] = field(default_factory=dict)
    understood: dict[str, tuple[int, str]] = field(default_factory=dict)
    remarks: list[str] = field(default_factory=list)
    applied: set[str] = field(default_factory=set)
    ignored: set[int] = field(default_factory=set)
    on_sheet: bool = False
    sheet: str = ""
    sheets: Sequence[str] = ()
    summary_rows: Sequence[int] = ()
    hidden_rows: Sequence[int] = ()
    whole: "tuple[Table, Indices] | None" = None

    def __len__(self) -> int:
        return len(self.frame)

    @property
    def summaries(self) -> Mask:
        """Which rows hold a statistic of other rows, or a footnote."""
        return np.isin(np.arange(len(self)), self.summary_rows)

    def for_fitting(self) -> "Table":
        """The table without its summary rows and hidden rows. What is understood of it is recorded in both."""
        if not (len(self.summary_rows) or len(self.hidden_rows)):
            return self
        kept = np.setdiff1d(np.arange(len(self)), [*self.summary_rows, *self.hidden_rows])
        if not kept.size:
            raise TableError(f"Every row of {self.name} is hidden or a summary. Show the rows that are to be used.")
        if len(self.hidden_rows):
            self.remarks.append("The hidden rows are left out. To use them, show them and save the workbook.")
        flaws = {new: self.flaws[old] for new, old in enumerate(kept.tolist()) if old in self.flaws}
        return replace(
            self,
            frame=self.frame.iloc[kept],
            rows=self.rows[kept],
            flaws=flaws,
            summary_rows=(),
            hidden_rows=(),
            whole=(self, kept),
        )

    def ignore(self, text: str) -> None:
        """Dismiss a column: it plays no role and gets no question, but stays in the output."""
        index, header = self.locate(text)
        self.ignored.add(index)
        self.headers[index] = Header(header.text, "")

    def column_of(self, role: str) -> int | None:
        """The column that was understood to play a role, if any."""
        return self.understood[role][0] if role in self.understood else None

    def unused(self) -> list[int]:
        """The columns that have no role so far, and that the user did not dismiss."""
        return sorted(set(range(len(self.headers))) - {index for index, _ in self.understood.values()} - self.ignored)

    def address(self, index: int) -> str:
        """What the user can write to name a column."""
        text = self.headers[index].text
        return text if self._named(text) == [index] and not re.search(r"[=\n]", text) else f"#{index + 1}"

    def label(self, index: int) -> str:
        """A column as messages name it."""
        return repr(self.headers[index].text) if self.headers[index].text else f"#{index + 1}"

    def listing(self, indices: Sequence[int] = ()) -> str:
        """These columns, or all, for a message."""
        indices = indices or range(len(self.headers))
        return ", ".join(map(self.label, indices[:LISTED_COLUMNS])) + ", …" * (len(indices) > LISTED_COLUMNS)

    def locate(self, text: str) -> tuple[int, Header]:
        """The column with this header, name or number ("#3"). A unit or basis added in brackets joins its header."""
        found = self._named(text)
        added = None if found else re.fullmatch(r"(.+?)\s*([(\[].+[)\]])\s*", text)
        found = self._named(added[1]) if added else found
        if not found:
            raise TableError(f"{self.name} has no column {text!r}. Its columns are {self.listing()}.")
        if len(found) > 1:
            choices = " or ".join(f"'#{index + 1}' for {self.label(index)}" for index in found[:LISTED_COLUMNS])
            raise TableError(f"{self.name} has {len(found)} columns {text!r}. Write {choices}.")
        header = self.headers[found[0]]
        return found[0], amended(header, added[2][1:-1]) if added else header

    def texts(self, index: int) -> NDArray[Any]:
        """A column as stripped text, with "" for an empty cell."""
        codes, distinct = self._distinct(index)
        return np.array([str(cell).strip() for cell in distinct], dtype=object)[codes]

    def is_empty(self, index: int) -> bool:
        """Whether every cell of a column is empty or marks a missing value."""
        return all(parse_cell(cell).kind == MISSING for cell in self._distinct(index)[1])

    def is_numeric(self, index: int) -> bool:
        """Whether most cells that hold anything hold a number."""
        cells = self.frame.iloc[:, index].dropna()
        sample = cells[cells.astype(object) != ""].iloc[:2000].tolist()
        kinds = [parse_cell(cell).kind for cell in sample]
        labels = sum(kind == NUMBER and not holds_number(cell) for kind, cell in zip(kinds, sample, strict=True))
        return kinds.count(NUMBER) - labels > kinds.count(BAD) + labels

    def numbers(self, index: int, unit: str | None = None, header: Header | None = None) -> Numbers:
        """A column as numbers in `unit`. Numbers that state no unit, in header or cell, are taken as they are.

        The unit "1" gives shares as fractions. Without `unit`, logarithms and scaled values stay as they stand.
        """
        header = header or self.headers[index]
        try:
            stated = header_unit(header, unit)
        except InputError as error:
            raise TableError(f"Column {self.label(index)} of {self.name}: {error}") from error
        if unit and (scaled := stated if stated and stated.base else header.scale):
            self.remarks.append(f"{self.label(index)} is read as {describe_scale(scaled)}.")
        codes, distinct = self._distinct(index)
        values, kinds, problems, stated = read_quantities(
            distinct, stated, header.scale, unit, self.usual_decimal, self.decimal
        )
        if any(problem.endswith(CHOOSE_DECIMAL) for problem in problems[kinds == BAD]):
            self.remarks.append(
                Remark(f"{self.label(index)} leaves its decimal mark open.", Hint("State it", "decimal", ","))
            )
        values, kinds, problems = values[codes], kinds[codes], problems[codes]
        kinds[list(self.flaws)], problems[list(self.flaws)] = BAD, list(self.flaws.values())
        return Numbers(
            values=np.where(kinds == NUMBER, values, np.nan),
            missing=kinds == MISSING,
            below=np.where(kinds == BELOW, values, np.nan),
            bad=kinds == BAD,
            unit=stated.symbol if stated else None,
            problems=problems,
            column=self.label(index),
            rows=self.rows,
        )

    def explain(self, role: str, index: int, text: str = "") -> None:
        """Record how a column was understood."""
        self.understood[role] = (index, text)

    def describe(self, wording: Callable[[str], str] = str) -> str:
        """How the table and each column were understood. `wording` puts a remark into a front end's words."""
        lines = [f"Read {len(self):,} row{'s' * (len(self) != 1)} from {self.name}."]
        width = max((len(self.label(index)) for index, _ in self.understood.values()), default=0)
        for role, (index, text) in sorted(self.understood.items(), key=lambda item: item[1][0]):
            lines.append(f"  {self.label(index):{width}}  ->  {role}{', ' * bool(text)}{text}")
        if unused := sorted([*self.unused(), *self.ignored]):
            lines.append(f"  Not used: {self.listing(unused)}.")
        return "\n".join([*lines, *(f"  {wording(remark)}" for remark in dict.fromkeys(self.remarks))])

    def _named(self, text: str) -> list[int]:
        if (number := re.fullmatch(r"#([0-9]{1,6})", text.strip())) and 0 < int(number[1]) <= len(self.headers):
            return [int(number[1]) - 1]
        exact = [index for index, header in enumerate(self.headers) if header.text == text]
        whole = [index for index, header in enumerate(self.headers) if fold(header.text) == fold(text) != ""]
        return exact or whole or [index for index, header in enumerate(self.headers) if header.key == fold(text) != ""]

    def _distinct(self, index: int) -> tuple[Indices, NDArray[Any]]:
        """Each distinct cell is parsed once. Pandas codes a missing cell as -1, which picks the "" put last."""
        try:
            codes, distinct = pd.factorize(self.frame.iloc[:, index])
        except TypeError as error:
            raise TableError(f"Column {self.label(index)} holds lists or records. Give one value per cell.") from error
        return codes, np.append(np.asarray(distinct, dtype=object), np.array([""] * int((codes < 0).any()), object))


def listed_rows(rows: NDArray[Any]) -> str:
    """Rows for a message.

    >>> listed_rows(np.array([4])), listed_rows(np.arange(2, 9))
    ('row 4', '7 rows (2, 3, 4, 5, 6, …)')
    """
    if len(rows) == 1:
        return f"row {rows[0]}"
    return f"{len(rows):,} rows ({', '.join(map(str, rows[:5]))}{', …' * (len(rows) > 5)})"
