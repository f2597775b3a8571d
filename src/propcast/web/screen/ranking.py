"""A screen's result as the page shows it: in the chosen units and order, with the conditions of each column."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from flask import url_for

from propcast.liquids.derived import find_quantity, properties_of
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


def ranking(query: Query, top: int, best_ratio: bool, also: tuple[str, ...] = ()) -> Ranking:
    """The `top` candidates by chance. Those of `also` that name a property with no condition get columns too."""
    conditions = list(map(str, query.rows))
    found, every = screen(conditions, top=top, best_ratio=best_ratio, **query.arguments), parse_requirements(conditions)
    columns = {label: _column(query, label, asked, every) for label, asked in found.attrs.pop("asked").items()}
    T, P, solute = _leading_state(every)
    for name in (name for name in also if name in further_properties(columns)):
        result = predict(found["resolved_smiles"].tolist(), name, T, P, errors="note")
        found = found.assign(**{f"{name}_{suffix}": getattr(result, part) for part, suffix in SUFFIXES.items()})
        columns[name] = _column(query, name, Requirement(find_quantity(name), upper=True, bound=0, T=T, P=P), every)
    _add_ranks_and_states(found, columns)

    sort = query.form.choice("sort", ["chance", "material", *columns])
    descending = query.form.text("order") == "down" if sort == query.form.text("sort") else True
    found = found.sort_values(f"{sort}_pred" if sort in columns else sort, ascending=not descending, kind="stable")
    return Ranking(query.units.table(found), columns, sort, descending, _sheet_address(query, T, P, solute))


def further_properties(columns: dict[str, Column]) -> list[str]:
    """Those that a plot can show although no condition names them."""
    return [name for name, option in options().items() if name not in columns and not option.has_solute]


def _leading_state(every: list[Requirement]) -> tuple[float, float, str | None]:
    """T, P and the solute of the first condition on a solute, or else of the first that holds at a T and P."""
    stated = [asked for asked in every if asked.solute] or [asked for asked in every if not asked.scalar]
    return (stated[0].T, stated[0].P, stated[0].solute) if stated else (T_ROOM, P_AMBIENT, None)


def _column(query: Query, label: str, asked: Requirement, every: list[Requirement]) -> Column:
    units, unit = query.units, asked.quantity.unit
    limits = [other.bound for other in every if (other.name, other.T, other.P) == (asked.name, asked.T, asked.P)]
    state = "" if asked.scalar else f"at {units.text(asked.T, 'K')}"
    if asked.P != P_AMBIENT or (asked.solute and properties_of(asked.quantity)[0].form.with_P):
        state += f" and {units.text(asked.P, 'MPa')}"
    return Column(label, asked, units.unit(unit), state, units.values(limits, unit).tolist())


def _add_ranks_and_states(table: "pd.DataFrame", columns: dict[str, Column]) -> None:
    table.insert(0, "rank", range(1, len(table) + 1))
    for label, column in columns.items():
        if not column.asked.scalar:
            place = table.columns.get_loc(f"{label}_pred")
            table.insert(place, f"{label} at P (MPa)", column.asked.P)
            table.insert(place, f"{label} at T (K)", column.asked.T)


def _sheet_address(query: Query, T: float, P: float, solute: str | None) -> Address:
    """The Liquid page at this state and in these units, but for the liquid."""
    fields = {
        "T": "" if T == T_ROOM else f"{T!r} K",
        "P": "" if P == P_AMBIENT else f"{P!r} MPa",
        "units": query.form.text("units"),
    }
    return Address(url_for("liquid.show"), fields | ({"solute": solute, "view": "solutes"} if solute else {}))
