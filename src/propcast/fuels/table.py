"""Heating values for every row of a user's table."""

from typing import Any, Protocol

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from propcast.errors import Hint, TableError
from propcast.fuels.bases import (
    DRY,
    SYMBOLS,
    UNSTATED,
)
from propcast.fuels.blending import blend_values
from propcast.fuels.columns import (
    BLEND,
    ROLES,
    SHARE_ROLES,
)
from propcast.fuels.elementwise import Values, some
from propcast.fuels.estimate import Estimator
from propcast.fuels.estimator import shipped_estimator
from propcast.fuels.firing import firing_figures
from propcast.fuels.notes import Notes
from propcast.fuels.parts import MEASURED, ULTIMATE
from propcast.fuels.report import UNNAMED
from propcast.fuels.table_report import table_report
from propcast.fuels.typed import typed_number
from propcast.fuels.values import HeatingValues, heating_values
from propcast.prediction import Prediction
from propcast.tables.blocks import labels
from propcast.tables.columns import Column, candidates, chosen_column, find_column
from propcast.tables.headers import fold
from propcast.tables.reader import read_table
from propcast.tables.table import Table

Columns = dict[str, NDArray[Any]]


class Model(Protocol):
    @property
    def estimator(self) -> Estimator: ...


def predict_fuel_table(
    source: Any,
    basis: str | None = None,
    moisture_included: bool | None = None,
    *,
    lhv: bool = False,
    formulas: bool = False,
    to_moisture: float | str | None = None,
    excess_air: float | str | None = None,
    model: Model | None = None,
    **bases: str | None,
) -> tuple[list[Prediction], Columns]:
    """The HHV (and LHV) of each row on its own basis, and further columns.

    `basis` and the other `bases` of `hhv` hold for the columns which state none, and choose among bases that stand side
    by side. A measured value gives the LHV, which is then always added; the HHV is from the analysis, if any.
    """
    table, estimator = read_table(source, roles=ROLES), model.estimator if model else shipped_estimator()
    notes, new_moisture = Notes(len(table)), typed_number("The new moisture", to_moisture)
    blending = _blend_columns(table)
    net = lhv or excess_air is not None or blending is not None
    with np.errstate(all="ignore"):
        report = table_report(table, {"basis": basis, **bases}, estimator.names, net, notes)
        report = report._replace(moisture_included=moisture_included)
        found = heating_values(report, estimator, notes)
        blend = _blend(found, *blending, new_moisture) if blending else {}
        found = found.at_moisture(new_moisture)
        figures = {} if excess_air is None else firing_figures(found, typed_number("The excess air", excess_air))

        measured = any(part in report.given for part in MEASURED)
        properties = ["hhv", "lhv"] if lhv or measured else ["hhv"]
        predictions = [_column(found, property, found.analysis.basis) for property in properties]
        extra = _other_bases(found, properties, measured)
        if np.ndim(report.fuel):  # the table has a column of names
            samples = np.array([*(fuel.samples for fuel in estimator.names.fuels), ""], dtype=object)
            fuel = np.where(notes.refused, UNNAMED, found.fuel)
            extra |= {"resolved_fuel": estimator.names.labels[fuel], "fuel_samples": samples[fuel]}
        if formulas:
            extra |= {f"hhv_{fold(name)}": values for name, values in found.formulas(found.analysis.basis).items()}
    return predictions, extra | figures | blend


def _column(found: HeatingValues, property: str, basis: Values) -> Prediction:
    return found.on(property, basis, found.by_analysis if property == "hhv" else None)


def _with_interval(name: str, result: Prediction) -> Columns:
    return {f"{name}_pred": result.value, f"{name}_low": result.low, f"{name}_high": result.high}


def _other_bases(found: HeatingValues, properties: list[str], measured: bool) -> Columns:
    """Each row's basis, unless all are dry, and the results on the others; and the measured HHV on each."""
    extra: Columns = {}
    own, refused = found.analysis.basis, found.notes.refused
    others = found.other_bases(own)
    if others or some(~refused & (own != DRY)):
        extra["hhv_basis"] = np.where(refused, "", SYMBOLS[own])
    for code in others:
        for property in properties:
            extra |= _with_interval(f"{property}_{SYMBOLS[code]}", _column(found, property, code))
    if measured and some(found.heats["hhv"].rank != found.by_analysis.rank):
        for code in found.other_bases(UNSTATED) if others else [DRY]:
            result = found.on("hhv", code)
            extra[f"hhv_{SYMBOLS[code]}_measured"] = np.where(result.status == "measured", result.value, np.nan)
    return extra


def _blend_columns(table: Table) -> tuple[Column, Column, str] | None:
    """The columns that name each row's blend and give its share, and whether that is by mass or by energy."""
    kinds = [by for by, role in SHARE_ROLES.items() if chosen_column(table, role)]
    kinds = kinds or [by for by, role in SHARE_ROLES.items() if candidates(table, role)]
    blend = find_column(table, BLEND) if kinds else None
    if blend is None:
        return None
    if len(kinds) > 1:
        raise TableError(
            f"{table.name} gives the shares of its blends both by mass and by energy.",
            Hint("Choose one", "columns", "mass share=HEADER"),
        )
    share = find_column(table, SHARE_ROLES[kinds[0]])
    return (blend, share, kinds[0]) if share else None


def _blend(found: HeatingValues, blend: Column, share: Column, by: str, to_moisture: Values) -> Columns:
    """The blend's values beside each of its parts. A row that names no blend has none."""
    (names,) = labels(blend.table, blend.index)
    alone = (names == "") | blend.table.summaries
    codes = pd.factorize(np.where(alone, "", names))[0]
    shares = np.where(alone, np.nan, share.numbers().values)
    mixed, _ = blend_values(found, codes, shares, by, in_percent="%" in share.header.text)
    mixed = mixed.at_moisture(to_moisture)
    found.notes.remark(~alone & (mixed.notes.text != ""), "{}", mixed.notes.text)
    kept = np.where(mixed.notes.refused, np.nan, 1)
    extra = {"blend_moisture": kept * mixed.analysis.moisture_on(mixed.basis)}
    extra |= {f"blend_{part}_dry": kept * mixed.complete[part] for part in ULTIMATE if part != "Cl"}
    for property in ("hhv", "lhv"):
        extra |= _with_interval(f"blend_{property}", mixed.on(property, mixed.basis))
    return extra
