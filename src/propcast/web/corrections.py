"""The meanings and units that a user gives to a table's columns on the page. They belong to one sheet."""

import re
from dataclasses import dataclass

from propcast.errors import InputError
from propcast.fuels.bases import find_basis
from propcast.tables.headers import amended, parse_header
from propcast.tables.table import Table
from propcast.units import find_unit
from propcast.web.forms import Form

SHOWN_COLUMNS = 100
UNUSED = "-"

_FIELD = re.compile(r"((?:role|unit)-\d+)(?:@(.*))?", re.S)


@dataclass(frozen=True)
class Corrections:
    """The fields of the `sheet` that is shown, such as `unit-2`, and of `others`, such as `unit-2@Sheet1`."""

    sheet: str | None
    fields: dict[str, str]
    others: dict[str, str]

    @classmethod
    def of(cls, form: Form, sheet: str | None) -> "Corrections":
        """The form's field `corrected` names the sheet that was shown when its plain fields were filled in."""
        fields, others = {}, {}
        for name in form.values:
            if (found := _FIELD.fullmatch(name)) and form.text(name):
                owner = form.values.get("corrected", sheet) if found[2] is None else found[2]
                if owner == sheet:
                    fields[found[1]] = form.text(name)
                else:
                    others[f"{found[1]}@{owner}"] = form.text(name)
        return cls(sheet, fields, others)

    def apply(self, table: Table, form: Form, kind: str) -> None:
        """Change the table's headers and choices. What cannot be applied becomes an error of its field."""
        for index in range(min(len(table.headers), SHOWN_COLUMNS)):
            role, words = self.fields.get(f"role-{index}"), self.fields.get(f"unit-{index}")
            if role == UNUSED:
                table.ignore(f"#{index + 1}")
                continue
            if role in table.overrides:
                form.errors[f"role-{index}"] = f"Two columns are chosen as {role}. Choose one."
            elif role:
                table.overrides[role] = f"#{index + 1}"
            if words:
                with form.field(f"unit-{index}"):
                    _check_words(words, kind)
                    table.headers[index] = amended(table.headers[index], words)

    def check_used(self, table: Table, form: Form) -> None:
        """Refuse a unit that had no effect, or that made its column lose its meaning."""
        unused = table.unused()
        for index in range(min(len(table.headers), SHOWN_COLUMNS)):
            words = self.fields.get(f"unit-{index}")
            if words and index not in table.ignored and (index in unused or not _holds_numbers(table, index)):
                form.errors[f"unit-{index}"] = (
                    f"With {words!r}, column {table.label(index)} is not used as a quantity. "
                    "Correct the unit, empty it, or choose the column's meaning."
                )


def _holds_numbers(table: Table, index: int) -> bool:
    return table.is_numeric(index) or table.is_empty(index) or not table.numbers(index).bad.all()


def _check_words(words: str, kind: str) -> None:
    """A model trained on the user's own table may know any unit, and compares it with its own."""
    header = parse_header(f"column ({words})")
    rest = header.qualifier
    known = find_unit(words) or not rest or (header.unit and rest == "mol")
    if not (known or kind == "table" or (kind == "fuel" and find_basis(rest) is not None)):
        examples = "unit or basis, such as %, dry or % daf" if kind == "fuel" else "unit, such as °C or bar"
        raise InputError(f"{words!r} is not a known {examples}.")
