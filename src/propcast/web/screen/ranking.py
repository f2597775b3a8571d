"""A screen's result as the page shows it: in the chosen units and order, with the conditions of each column."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from flask import url_for

from propcast.liquids.derived import find_quantity
from propcast.liquids.predict import predict
from propcast.liquids.screening.requirements import Requirement, parse_requirements
from propcast.liquids.screening.screen import screen
from propcast.physics.curves import P_AMBIENT, T_ROOM
from propcast.report.palette import labelled
from propcast.report.traces import heading
from propcast.tables.results import SUFFIXES
from propcast.web.forms import Address
from propcast.web.liquid.names import typable
from propcast.web.screen.query import Query, options

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class Column:
    """One quantity at one state. The table has it under `label` + "_pred" and so on; `limits` are in its `unit`."""

    label: str
    asked: Requirement
    unit: str
    state: str
    limits: list[float]

    @property
    def title(self) -> str:
        return heading(self.asked.quantity.name) + f" of {self.asked.solute}" * bool(self.asked.solute)

    @property
    def axis_label(self) -> str:
        return labelled(" ".join(filter(None, [self.title, self.state])), self.unit)


@dataclass(frozen=True, eq=False)
class Ranking:
    """`table` is what is shown, row for row, and what is downloaded. It is in order of `sort`."""

    table: "pd.DataFrame"
    columns: dict[str, Column]
    sort: str
    descending: bool
    sheet: Address

    def hits(self) -> list[dict[str, Any]]:
        """The rows, each with the `link` to its sheet at the conditions of the search."""
        rows = self.table.to_dict("records")
        return [row | {"link": self.sheet(material=typable(row["material"], row["resolved_smiles"]))} for row in rows]


def ranking(query: Query, top: int, also: tuple[str, ...] = ()) -> Ranking:
    """The `top` candidates by chance. Those of `also` that name a property with no condition get columns too."""
    conditions = list(map(str, query.rows))
    found, every = screen(conditions, top=top, **query.arguments), parse_requirements(conditions)
    columns = {label: _column(query, label, asked, every) for label, asked in found.attrs.pop("asked").items()}
    states = sorted((asked for asked in every if not asked.scalar), key=lambda asked: not asked.solute)
    T, P = (states[0].T, states[0].P) if states else (T_ROOM, P_AMBIENT)
    for name in (name for name in also if name in further_properties(columns)):
        result = predict(found["resolved_smiles"].tolist(), name, T, P, errors="note")
        found = found.assign(**{f"{name}_{suffix}": getattr(result, part) for part, suffix in SUFFIXES.items()})
        columns[name] = _column(query, name, Requirement(find_quantity(name), upper=True, bound=0, T=T, P=P), every)
    for label, column in columns.items():
        if not column.asked.scalar:
            place = found.columns.get_loc(f"{label}_pred")
            found.insert(place, f"{label} at P (MPa)", column.asked.P)
            found.insert(place, f"{label} at T (K)", column.asked.T)
    found.insert(0, "rank", range(1, len(found) + 1))
    sort = query.form.choice("sort", ["chance", "material", *columns])
    descending = query.form.text("order") == "down" if sort == query.form.text("sort") else True
    key = f"{sort}_pred" if sort in columns else sort
    table = query.units.table(found.sort_values(key, ascending=not descending, kind="stable"))
    sheet = {"T": f"{T!r} K" * (T != T_ROOM), "P": f"{P!r} MPa" * (P != P_AMBIENT), "units": query.form.text("units")}
    if states and states[0].solute:
        sheet |= {"solute": states[0].solute, "view": "solutes"}
    return Ranking(table, columns, sort, descending, Address(url_for("liquid.show"), sheet))


def further_properties(columns: dict[str, Column]) -> list[str]:
    """Those that a plot can show although no condition names them."""
    return [name for name, option in options().items() if name not in columns and not option.has_solute]


def _column(query: Query, label: str, asked: Requirement, every: list[Requirement]) -> Column:
    units = query.units
    limits = [other.bound for other in every if (other.name, other.T, other.P) == (asked.name, asked.T, asked.P)]
    state = [units.text(asked.T, "K"), *[units.text(asked.P, "MPa")] * (asked.P != P_AMBIENT or bool(asked.solute))]
    words = "" if asked.scalar else f"at {' and '.join(state)}"
    return Column(
        label, asked, units.unit(asked.quantity.unit), words, units.values(limits, asked.quantity.unit).tolist()
    )
