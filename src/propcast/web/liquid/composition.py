"""The view of every property against composition, and of how much solvent brings a liquid within a limit."""

from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np

from propcast.arrays import Floats
from propcast.errors import InputError
from propcast.export.formats import export
from propcast.liquids.conditions import parse_shares
from propcast.liquids.dilution import Dilution, dilute
from propcast.liquids.measurements import Measurements
from propcast.liquids.predict import predict
from propcast.liquids.sheet import sheet
from propcast.materials.blend import Blend, mixture
from propcast.prediction import Prediction
from propcast.properties import DENSITY, MELTING_POINT
from propcast.web.charts import runs
from propcast.web.liquid import results
from propcast.web.liquid.names import USUAL_SOLVENT, Liquid, read_solvent
from propcast.web.liquid.query import Query, one_composition, ranged
from propcast.web.liquid.results import Axis, File

CURVE_POINTS = 51
TRIAL_SHARES = np.geomspace(1e-5, 0.25, 100)


def show(query: Query) -> dict[str, Any]:
    shown: dict[str, Any] = {"usual_shares": _usual_shares(query)}
    with query.form.field("shares"):
        shares = _shares(query)
        sheets = query.each(lambda liquid: _sheet(query, liquid, shares))
        varied = {_pair(liquid).parts[1].name for liquid, _ in sheets}
        second = varied.pop() if len(varied) == 1 else "the second part"
        axis = Axis(f"{second} ({'wt' if query.by_mass else 'mol'}%)", partial(np.multiply, 100), _own_share(query))
        charts = results.charts(sheets, query.units, axis, slice(None), partial(_places, query))
        names = {liquid.position: _pair(liquid).name for liquid, _ in sheets}
        shown |= {"shown": [liquid for liquid, _ in sheets], "names": names, "charts": charts, "second": second}
        shown |= {"solid": [(liquid, _solid_shares(query, shares, found)) for liquid, found in sheets]}
        shown |= {"notes": results.refusals(sheets), "can_add": not query.chosen.solvent and second != USUAL_SOLVENT}
    if query.form.text("goal"):
        with query.form.field("goal"):
            shown["dilutions"] = [(liquid, _dilution(query, liquid)) for liquid in query.liquids]
    return shown


def file(query: Query, to: str) -> File:
    """The curves as a table, or the mixture for CoolProp over the same shares and the sheet's range of T."""
    liquid, pair, shares = query.chosen, _pair(query.chosen), _shares(query)
    if to == "table":
        return results.table_file(query.units, _sheet(query, liquid, shares), pair.name, "composition")
    w = pair.along(_measure(query), shares).shares("w")[:, 1]
    found = export(pair, to, query.span, liquid.measured, query.P, w)
    return File(found.content, found.file_name)


def _pair(liquid: Liquid) -> Blend:
    return liquid.pair or mixture([one_composition(liquid), read_solvent(USUAL_SOLVENT)])


def _measure(query: Query) -> str:
    return "w" if query.by_mass else "x"


def _usual_shares(query: Query) -> str:
    """The range if none is typed: all of it, or up to the solubility if little of the second part dissolves."""
    with suppress(InputError):
        trials = _pair(query.liquids[0]).along(_measure(query), TRIAL_SHARES)
        refused = np.isnan(predict(trials, DENSITY.name, query.T, query.P, errors="note").value)
        if refused[-1] and not refused[0]:
            return f"0 to {100 * TRIAL_SHARES[refused][0]:.3g} %"
    return "0 to 100 %"


def _shares(query: Query) -> Floats:
    """The fractions of the second part at which the curves are drawn."""
    ends = ranged(parse_shares(query.form.text("shares") or _usual_shares(query), _measure(query)), 1e-6, "0 to 30 %")
    return np.linspace(ends[0], ends[-1], CURVE_POINTS).round(9)


def _sheet(query: Query, liquid: Liquid, shares: Floats) -> dict[str, Prediction]:
    return sheet(_pair(liquid).along(_measure(query), shares), query.T, query.P, liquid.measured)


def _solid_shares(query: Query, shares: Floats, found: dict[str, Prediction]) -> str:
    """The stretches, in per cent, over which the curves are those of a supercooled liquid."""
    solid = runs(found[MELTING_POINT.name].value > query.T)
    return " and ".join(f"{100 * shares[run][0]:.3g} to {100 * shares[run][-1]:.3g}" for run in solid)


def _own_share(query: Query) -> float | None:
    """Where the first liquid stands on the axis, if it has amounts."""
    liquid = query.liquids[0]
    if isinstance(liquid.subject, Blend):
        return None
    return _pair(liquid).shares_in([liquid.subject], _measure(query))[0, 1].item()


def _places(query: Query, liquid: Liquid, own: Measurements) -> Floats:
    near_T = own.property.scalar | np.isclose(own.state.T, query.T, atol=results.SAME_T)
    near = near_T & np.isclose(own.state.P, query.P, atol=results.SAME_P)
    return np.where(near, _pair(liquid).shares_in(own.materials, _measure(query))[:, 1], np.nan)


def _dilution(query: Query, liquid: Liquid) -> Dilution:
    """Conditions are separated by semicolons. One that names no state holds at the page's T and P."""
    first, second = _pair(liquid).parts
    goals = filter(None, map(str.strip, query.form.text("goal").split(";")))
    state = f"@{query.T!r} K, {query.P!r} MPa"
    return dilute(
        first, [goal if "@" in goal or " at " in goal else goal + state for goal in goals], second, liquid.measured
    )
