"""Everything about one fuel, from its analysis as it was typed."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from propcast.errors import MaterialError
from propcast.fuels.bases import BASES
from propcast.fuels.parts import by_part
from propcast.fuels.predict import RESULTS, SHARE_OF_LIMIT, from_values
from propcast.prediction import Prediction
from propcast.tables.cells import BAD, BELOW, parse_cell
from propcast.units import convert


@dataclass(frozen=True)
class FuelSheet:
    """`results` holds the HHV and LHV on the analysis's `basis`, then on any others that it reaches.

    `inputs` names the input set that was used, `dry` is the analysis in wt % of the dry fuel, and `formulas` gives
    the HHV on `basis` by each published formula that the analysis allows.
    """

    basis: str
    inputs: str
    dry: dict[str, float]
    results: list[Prediction]
    formulas: dict[str, float]
    note: str

    def to_records(self) -> list[dict[str, Any]]:
        """The results as plain values, fit for JSON."""
        return [record for result in self.results for record in result.to_records()]

    def to_dict(self) -> dict[str, Any]:
        return vars(self) | {"results": self.to_records()}


def fuel_sheet(
    typed: Mapping[str, Any] | Iterable[tuple[str, Any]],
    basis: str | None = None,
    moisture_included: bool | None = None,
) -> FuelSheet:
    """The heating values of one analysis. A content is a number or text such as "49,4", "6.0 %" or "<0.01"."""
    parts = by_part(typed.items() if isinstance(typed, Mapping) else typed)
    values = {part: np.array([_content(part, cell)]) for part, cell in parts.items()}
    found = from_values(values, basis, moisture_included)
    note = found.notes.text[0]
    if found.notes.refused[0]:
        raise MaterialError(note)
    results = [
        _scalar(found.on(property, code)) for code in (None, *found.other_bases()) for property in ("hhv", "lhv")
    ]
    dry = {part: float(value[0]) for part, value in found.analysis.dry.items() if not np.isnan(value[0])}
    return FuelSheet(
        basis=list(BASES)[found.analysis.basis[0]],
        inputs=found.estimate.inputs[0],
        dry={} if found.analysis.ash_free_only[0] else dry,
        results=results,
        formulas={name: float(value[0]) for name, value in found.formulas().items()},
        note=note,
    )


def _content(part: str, typed: Any) -> float:
    cell = parse_cell(typed)
    if cell.kind == BAD or (cell.unit and cell.unit.quantity != "percentage"):
        raise MaterialError(
            f"{part} is {str(typed)[:40]!r}, which is not a content in wt %. Write a number such as 4.9."
        )
    value = float(convert(cell.value, cell.unit.symbol, "%")) if cell.unit else cell.value
    return value * SHARE_OF_LIMIT if cell.kind == BELOW else value


def _scalar(result: Prediction) -> Prediction:
    scalars: dict[str, Any] = {name: getattr(result, name).reshape(()) for name in RESULTS}
    return replace(result, **scalars, inputs={"basis": np.ravel(result.inputs["basis"])[0]})
