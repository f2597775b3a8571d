"""The Train page's choices for one table, and what the automatic ones come to."""

from typing import Any

from propcast.errors import InputError
from propcast.learn.registry import METHODS, available
from propcast.tables.reader import read_table
from propcast.tables.table import Table
from propcast.training.leaks import derives_from, is_uncertainty
from propcast.training.liquid_rows import OWN_LABEL, OWN_METHOD, liquid_rows
from propcast.training.plan import make_plan, parse_split
from propcast.training.problem import Problem
from propcast.training.reading import read_problem
from propcast.web.forms import Form
from propcast.web.uploads import Upload, reading_choice

# The field that an error belongs beside, by the setting that it hints at.
_FIELDS = {"material": "material", "features": "features", "group": "group", "split": "split", "inputs": "input"}
_SCALES = {"": None, "yes": True, "no": False}
FOLDS = 5


class TrainingForm:
    """Reads the table as the form's present choices would. Whatever stands in the way goes into the form's errors."""

    def __init__(self, form: Form, upload: Upload) -> None:
        self.form, self.table, self.problem = form, None, None
        self.methods, self.without_own = {name: METHODS[name].label for name in available()}, ""
        with form.field("table"):
            self.table = table = read_table(upload.content, name=upload.name, **reading_choice(form))
        if self.table is None:
            return
        self.remarks = list(table.remarks)
        self.columns = {f"#{index + 1}": header.text or f"#{index + 1}" for index, header in enumerate(table.headers)}
        self.numeric = {key: text for index, (key, text) in enumerate(self.columns.items()) if table.is_numeric(index)}
        self.target = form.text("target", _likely_target(table))
        self.inputs = {key: text for key, text in self.numeric.items() if key != self.target}
        try:
            self.problem = self._read(table)
        except InputError as error:
            field = _FIELDS.get(error.hint.setting if error.hint else "", "start")
            form.errors[field] = error.remark if field != "start" else error.cause
        if self.problem and self.problem.measured.property and self.problem.chemical:
            try:
                liquid_rows(self.problem)
                self.methods[OWN_METHOD] = f"{OWN_LABEL}: a physical curve for each liquid"
            except InputError as error:
                self.without_own = f"{OWN_LABEL} is not on offer. {error}"

    @property
    def ticked(self) -> list[str]:
        """The methods; at first a network, and propcast's own kind beside it where that can take the table."""
        return self.form.texts("method") or ["lm", OWN_METHOD]

    @property
    def log_target(self) -> bool:
        chosen = _SCALES.get(self.form.text("log_target"))
        return bool(self.problem and self.problem.measured.logarithmic) if chosen is None else chosen

    def choices(self) -> dict[str, Any]:
        """The arguments of a training."""
        form = self.form
        return self._columns() | {
            "methods": form.texts("method"),
            "log_target": self.log_target,
            "split": form.text("split") or None,
            "figure_width": form.text("paper") or None,
        }

    def _columns(self) -> dict[str, Any]:
        inputs = [column for column in self.form.texts("input") if column != self.target]
        named = {name: self.form.text(name) or None for name in ("material", "features", "group")}
        return {"target": self.target, "inputs": inputs if self.form.texts("input") else None, **named}

    def _read(self, table: Table) -> Problem:
        if not self.target:
            raise InputError("The table has no column of numbers to predict.")
        problem = read_problem(table, **self._columns(), folds=FOLDS)
        if split := self.form.text("split"):
            make_plan(problem, parse_split(split), FOLDS, 0)
        return problem


def _likely_target(table: Table) -> str:
    """The last column of numbers that is not about another, such as its uncertainty."""
    for index in filter(table.is_numeric, reversed(range(len(table.headers)))):
        header, earlier = table.headers[index], table.headers[:index]
        if not is_uncertainty(header, earlier) and not any(derives_from(header, other) for other in earlier):
            return f"#{index + 1}"
    return ""
