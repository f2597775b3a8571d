"""The view of what dissolves in the liquids: a solute's values, its isotherms, and its curves against T."""

from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np

from propcast.arrays import Floats
from propcast.errors import InputError
from propcast.liquids.dissolved import solute_smiles
from propcast.liquids.measurements import Measurements
from propcast.liquids.predict import predict
from propcast.liquids.sheet import sheet
from propcast.prediction import Prediction
from propcast.properties import GAS_SOLUBILITY
from propcast.tables.ranges import parse_pressures
from propcast.web.liquid import results
from propcast.web.liquid.names import Liquid
from propcast.web.liquid.query import Query, one_composition, possible, ranged
from propcast.web.liquid.results import File

EXAMPLES = ("CO2", "H2S", "CH4", "N2", "CO2/N2", "water", "ethanol", "benzene", "benzene/hexane")
USUAL_HIGHEST_PRESSURE = 2.0  # MPa
CURVE_POINTS, TRIAL_PRESSURES = 41, 200


def show(query: Query) -> dict[str, Any]:
    shown: dict[str, Any] = {"solutes": EXAMPLES, "solute": _solute(query), "usual_pressures": _usual_pressures(query)}
    with query.form.field("solute"):
        dissolved = solute_smiles(_solute(query), [GAS_SOLUBILITY])
    with query.form.field("pressures"):
        T, P = _points(query)
    if query.form.errors.keys() & {"solute", "pressures"}:
        return shown
    sheets = query.each(lambda liquid: _sheet(query, liquid, T, P), beside="refusal")

    def places(liquid: Liquid, own: Measurements, along_P: bool) -> Floats:
        state = own.state
        if along_P:
            near = np.isclose(state.T, query.T, atol=results.SAME_T)
        else:
            near = np.isclose(state.P, query.P, rtol=0.02) | (not own.property.form.with_P)
        is_shown = near & (own.materials == liquid.subject) & (state.solute == dissolved)
        return np.where(is_shown, state.P if along_P else state.T, np.nan)

    isotherm, isobar = slice(1, 1 + CURVE_POINTS), slice(1 + CURVE_POINTS, None)
    with_P = [
        (liquid, {name: one for name, one in found.items() if _varies(one, isotherm)}) for liquid, found in sheets
    ]
    P_axis = results.condition_axis("Partial pressure", "MPa", query.units, query.P)
    T_axis = results.condition_axis("T", "K", query.units, query.T)
    return shown | {
        "shown": [liquid for liquid, _ in sheets],
        "rows": results.rows(sheets, query.units),
        "charts": results.charts(with_P, query.units, P_axis, isotherm, partial(places, along_P=True))
        + results.charts(sheets, query.units, T_axis, isobar, partial(places, along_P=False)),
    }


def file(query: Query, _: str) -> File:
    """The points that are shown: the table's row, then the isotherm, then the curve against T."""
    found = _sheet(query, query.chosen, *_points(query))
    return results.table_file(query.units, found, f"{_solute(query)} in {query.chosen.name}", "solubility")


def _solute(query: Query) -> str:
    return query.form.text("solute", EXAMPLES[0])


def _usual_pressures(query: Query) -> str:
    """The isotherm's range if none is typed. That of a vapour ends near where it condenses."""
    trials = np.geomspace(1e-6, 1, TRIAL_PRESSURES) * max(USUAL_HIGHEST_PRESSURE, query.P)
    with suppress(InputError):
        liquid = one_composition(query.liquids[0])
        found = predict(liquid, GAS_SOLUBILITY.name, query.T, trials, solute=_solute(query), errors="note")
        if (answered := trials[np.isfinite(found.value)]).size:
            trials = answered
    return f"0 to {query.units.text(float(f'{trials[-1]:.2g}'), 'MPa')}"


def _points(query: Query) -> tuple[Floats, Floats]:
    """T and P of the table's point, then along the isotherm, then along the range of T."""
    ends = ranged(
        possible(P=parse_pressures(query.form.text("pressures", _usual_pressures(query)))), 1e-9, "0 to 5 bar"
    )
    pressures, temperatures = (np.linspace(each[0], each[-1], CURVE_POINTS).round(12) for each in (ends, query.span))
    T, P = np.full(CURVE_POINTS, query.T), np.full(CURVE_POINTS, query.P)
    return np.r_[query.T, T, temperatures], np.r_[query.P, pressures, P]


def _sheet(query: Query, liquid: Liquid, T: Floats, P: Floats) -> dict[str, Prediction]:
    return sheet(one_composition(liquid), T, P, liquid.measured, solute=_solute(query))


def _varies(result: Prediction, points: slice) -> bool:
    values = result.value[points]
    return np.unique(values[np.isfinite(values)]).size > 1
