"""What the Screen page is asked. Its ranking, links and downloads are all made from this one reading of the form."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import zip_longest
from typing import Any, NamedTuple

from propcast.errors import InputError
from propcast.liquids.derived import all_quantities, find_quantity, properties_of, solute_count
from propcast.liquids.dissolved import solutes_for
from propcast.liquids.screening.lists import element_symbols, molar_ratio, split_names, water_share
from propcast.liquids.screening.requirements import BOUND, parse_requirement
from propcast.materials.resolver import resolve_component, resolve_ion
from propcast.properties import property_key
from propcast.web.forms import Address, Form
from propcast.web.units import UNITS, Units

# The lists of each kind of candidates, with the reader of a line.
CANDIDATES: dict[str, dict[str, Callable[[str], Any]]] = {
    "il": {"cations": partial(resolve_ion, sign=+1), "anions": partial(resolve_ion, sign=-1)},
    "des": {"acceptors": resolve_component, "donors": resolve_component, "ratios": molar_ratio},
}
DISPLAY_FIELDS = ("units", "view", "sort", "order", "across", "up")

_RELATION = re.compile(r"(?:(?P<upper><=?|≤|under|below|max\.?)|>=?|≥|over|above|min\.?)\s*", re.IGNORECASE)
_NUMBER = re.compile(rf"{BOUND}(?!\s*(?:[-–:]|to)\s*\d)")  # and not the start of a range


class Option(NamedTuple):
    """A quantity that a condition can be on, and which of the other fields it takes."""

    unit: str
    has_state: bool
    has_solute: bool


def options() -> dict[str, Option]:
    return {
        quantity.name: Option(quantity.unit, not properties_of(quantity)[0].scalar, solute_count(quantity) > 0)
        for quantity in all_quantities()
    }


class Row(NamedTuple):
    """One condition, as it stands in the form."""

    property: str
    relation: str = "<"
    bound: str = ""
    at: str = ""
    solute: str = ""

    @classmethod
    def typed(cls, property: str, relation: str, bound: str, at: str, solute: str) -> "Row":
        """A relation that is typed before the limit counts before the one that is selected.

        >>> Row.typed("density", "<", "> 1200", "", "CO2")
        Row(property='density', relation='>', bound='1200', at='', solute='')
        """
        if before := _RELATION.match(bound):
            relation, bound = "<" if before["upper"] else ">", bound[before.end() :] or bound
        if option := options().get(property_key(property)):
            property, at, solute = property_key(property), at * option.has_state, solute * option.has_solute
        return cls(property, relation or "<", bound, at, solute)

    def __str__(self) -> str:
        solute, state = f"({self.solute})" * bool(self.solute), f"@{self.at}" * bool(self.at)
        return f"{self.property}{solute}{self.relation}{self.bound}{state}"


@dataclass(frozen=True, eq=False)
class Query:
    """`rows` are those with a limit, and `arguments` the others of `screen`."""

    form: Form
    address: Address
    rows: list[Row]
    arguments: dict[str, Any]
    units: Units


def read_query(form: Form, path: str) -> Query:
    """A field that is refused gets its message in the form."""
    typed = zip_longest(*map(form.values.getlist, Row._fields), fillvalue="")
    rows = [row for row in (Row.typed(*map(str.strip, texts)) for texts in typed) if row.bound]
    if "bound" in form.values and not rows:
        form.errors["bound-0"] = "Give a limit for at least one property."
    for position, row in enumerate(rows):
        _check(form, position, row)
    without, kind = form.text("without").replace(",", " ").split(), form.choice("kind", CANDIDATES)
    with form.field("without"):
        element_symbols(without)
    water = form.text("water", "0")
    water += "%" * water[-1].isdigit()  # the field's own unit
    with form.field("water"):
        water_share(water)
    lists = {name: [part for line in form.lines(name) for part in split_names(line)] for name in CANDIDATES[kind]}
    for name, read in CANDIDATES[kind].items():
        with form.field(name):
            list(map(read, lists[name]))
    arguments: dict[str, Any] = {"kind": kind, "without": without, "water": water}
    arguments |= {name: entries or None for name, entries in lists.items()}
    columns = {name: [getattr(row, name) for row in rows] for name in Row._fields}
    fields = {name: column for name, column in columns.items() if any(column)}
    others = {name: form.text(name) for name in ("without", "water", *CANDIDATES[kind], *DISPLAY_FIELDS)}
    address = Address(path, {"kind": kind, **fields, **others})
    return Query(form, address, rows, arguments, UNITS[form.choice("units", UNITS)])


def _check(form: Form, position: int, row: Row) -> None:
    """The solute, the limit and the state are read in turn, so that a fault is marked in its own field."""
    if row.property in options():
        with form.field(f"solute-{position}"):
            solutes_for(row.solute or None, properties_of(find_quantity(row.property)))
        if f"solute-{position}" in form.errors:
            return
    with form.field(f"bound-{position}"):
        if not _NUMBER.match(row.bound):
            raise InputError("Write the limit as one number with no thousands mark, such as 1200 or 1.2 g/cm³.")
        parse_requirement(str(row._replace(at="")))
        with form.field(f"at-{position}"):
            parse_requirement(str(row))
