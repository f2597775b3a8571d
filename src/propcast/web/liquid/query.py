"""What the Liquid page is asked. Its results, links and downloads are all made from this one reading of the form."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

import numpy as np
from numpy.typing import ArrayLike

from propcast import limits
from propcast.arrays import Floats
from propcast.errors import InputError
from propcast.liquids.conditions import refusals
from propcast.materials.blend import Blend
from propcast.materials.material import Material
from propcast.physics.curves import P_AMBIENT, T_ROOM
from propcast.report.palette import COLOURS
from propcast.tables.ranges import parse_pressures, parse_temperatures
from propcast.web.forms import Address, Form
from propcast.web.liquid.measured import OwnPoints, apply_measurements
from propcast.web.liquid.names import SHARE_UNITS, Liquid, read_liquid, read_share, read_solvent
from propcast.web.units import UNITS, Units

MOST_LIQUIDS = len(COLOURS)
DEFAULTS = {"T": "298.15 K", "P": "0.101325 MPa", "span": "10 to 100 °C by 10"}
FIELDS = ("add", "share", "by", "T", "P", "span", "units", "view")
# The views' own fields. They are kept while another view is shown.
VIEW_FIELDS = ("of", "shares", "goal", "solute", "pressures", "property", "plot")

Result = TypeVar("Result")


@dataclass(frozen=True, eq=False)
class Query:
    """T and `span` are in K, and P in MPa."""

    form: Form
    address: Address
    liquids: list[Liquid]
    T: float
    P: float
    span: Floats
    units: Units
    own: OwnPoints

    @property
    def chosen(self) -> Liquid:
        """The liquid of a view or a download that has room for one. The field `of` has its position or its text."""
        named = (each for each in self.liquids if self.form.text("of") in (str(each.position), each.typed))
        return next(named, self.liquids[0])

    @property
    def by_mass(self) -> bool:
        return self.form.choice("by", SHARE_UNITS) == ""

    def each(self, answer: Callable[[Liquid], Result], beside: str = "material") -> list[tuple[Liquid, Result]]:
        """Every liquid that has an answer, with it. Another's reason goes `beside` its name, or a place in the view."""
        answered = []
        for liquid in self.liquids:
            with self.form.field(f"{beside}-{liquid.position}"):
                answered.append((liquid, answer(liquid)))
        return answered


def read_query(form: Form, path: str) -> Query:
    """A field that is refused gets its message in the form. Without sound conditions, there are no liquids."""
    T, P, span = T_ROOM, P_AMBIENT, parse_temperatures(DEFAULTS["span"])
    with form.field("T"):
        T = _one(possible(T=parse_temperatures(form.text("T", DEFAULTS["T"]))), "temperature")
    with form.field("P"):
        P = _one(possible(P=parse_pressures(form.text("P", DEFAULTS["P"]))), "pressure")
    with form.field("span"):
        span = possible(T=ranged(parse_temperatures(form.text("span", DEFAULTS["span"])), 1, "20 to 80 °C"))
    liquids, own = apply_measurements(form, _liquids(form))
    fields = {"material": form.texts("material"), **{name: form.text(name) for name in FIELDS + VIEW_FIELDS}}
    return Query(
        form, Address(path, fields | dict(own.fields)), liquids, T, P, span, UNITS[form.choice("units", UNITS)], own
    )


def ranged(values: Floats, narrowest: float, example: str) -> Floats:
    """The values of a field that gives the range of a curve, in rising order."""
    if np.ptp(values) < narrowest:
        raise InputError(f"A curve needs two different ends, such as {example}.")
    return np.unique(values)


def one_composition(liquid: Liquid) -> Material:
    """The liquid, for a view that needs its amounts."""
    if isinstance(liquid.subject, Blend):
        where = "a number under “Share”" if liquid.solvent else "a ratio after the names, such as 1:2"
        raise InputError(f"{liquid.name} has no amounts. For this view, write {where}.")
    return liquid.subject


def _liquids(form: Form) -> list[Liquid]:
    solvent, addition, liquids = None, None, []
    if form.text("add") or form.text("share"):
        with form.field("add"):
            solvent = read_solvent(form.text("add"))
    if solvent and form.text("share"):
        with form.field("share"):
            addition = read_share(form.text("share"), SHARE_UNITS[form.choice("by", SHARE_UNITS)], solvent)
    names = [] if form.errors else form.texts("material")
    for position, text in enumerate(names[:MOST_LIQUIDS]):
        with form.field(f"material-{position}"):
            liquids.append(read_liquid(position, text, solvent, addition))
    with form.field(f"material-{MOST_LIQUIDS}"):
        limits.check(len(names), MOST_LIQUIDS, "liquids to overlay", "The Table page takes any number.")
    return liquids


def _one(values: Floats, what: str) -> float:
    if values.size != 1:
        raise InputError(f"Give one {what} for the sheet. The curves' range is under “More”.")
    return float(values[0])


def possible(T: ArrayLike | None = None, P: ArrayLike | None = None) -> Floats:
    """The temperatures or the pressures, if a liquid can have them, so that a refusal stands beside their own field."""
    state = np.broadcast_arrays(T_ROOM if T is None else T, P_AMBIENT if P is None else P)
    for reason in filter(None, refusals(*state)):
        raise InputError(reason)
    return state[T is None]
