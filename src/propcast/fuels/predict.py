"""Higher and lower heating values from fuel analyses."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from propcast import limits
from propcast.arrays import Floats
from propcast.errors import InputError, MaterialError
from propcast.fuels.analysis import CONTENTS, Analysis, Reported, analyse
from propcast.fuels.bases import BASES, DRY, UNSTATED, parse_basis
from propcast.fuels.model import Estimate, FuelModel, shipped
from propcast.fuels.notes import Notes
from propcast.fuels.parts import by_part
from propcast.physics.heating_value import FORMULAS, by_formula, lower_heating_value
from propcast.prediction import EXTRAPOLATED, PREDICTED, REFUSED, Prediction

UNIT = "MJ/kg"
BLOCK_ROWS = 50_000  # keeps the working arrays small, however many analyses there are
SHARE_OF_LIMIT = 0.5  # a content below a detection limit is taken as this share of the limit
RESULTS = ("value", "low", "high", "status", "note")


@dataclass(frozen=True)
class HeatingValues:
    """All that follows from an array of analyses. A `basis` is a code; None is the one that each was reported on."""

    analysis: Analysis
    estimate: Estimate
    notes: Notes

    def on(self, property: str, basis: int | None = None) -> Prediction:
        """The "hhv" or "lhv"; NaN where the analysis does not reach that basis."""
        codes = self.analysis.basis if basis is None else np.full_like(self.analysis.basis, basis)
        share, moisture = self.analysis.share(codes), self.analysis.moisture_on(codes)
        values = np.array([self.estimate.value, self.estimate.low, self.estimate.high])
        if property == "lhv":
            # `share` already holds the dilution by moisture, which ISO's equation applies itself.
            hydrogen, oxygen, nitrogen = (self.estimate.elements[part] for part in "HON")
            values = lower_heating_value(values, hydrogen, oxygen, nitrogen, moisture)
            share = share * 100 / (100 - moisture)
        value, low, high = values * share
        status = np.array([PREDICTED, EXTRAPOLATED, REFUSED], dtype=object)
        status = status[np.where(np.isnan(value), 2, self.estimate.outside)]
        named = np.array(list(BASES), dtype=object)[codes]
        return Prediction(property, UNIT, value, low, high, status, self.notes.text, {"basis": named})

    def other_bases(self) -> list[int]:
        """The bases that some analysis reaches besides its own. Dry analyses without a moisture need none."""
        answered = ~self.notes.refused
        moisture = np.fmax(*self.analysis.moisture.values())
        if not np.any(answered & ((self.analysis.basis != DRY) | ~np.isnan(moisture))):
            return []
        reaches = (~np.isnan(self.analysis.share(code)) & (self.analysis.basis != code) for code in range(len(BASES)))
        return [code for code, rows in enumerate(reaches) if np.any(answered & rows)]

    def formulas(self) -> dict[str, Floats]:
        """The HHV by each published formula that some analysis allows. N and S not given are 0, as is the custom."""
        dry = self.analysis.dry | {part: np.nan_to_num(self.analysis.dry[part]) for part in ("N", "S", "Cl")}
        rest = 100 - sum(dry[part] for part in ("C", "H", "N", "S", "Cl"))
        for part, other in (("O", "ash"), ("ash", "O")):
            dry[part] = np.where(np.isnan(dry[part]), np.maximum(rest - dry[other], 0), dry[part])
        values = {name: by_formula(name, dry) * self.analysis.share(self.analysis.basis) for name in FORMULAS}
        return {name: value for name, value in values.items() if not np.isnan(value).all()}


def heating_values(reported: Reported, notes: Notes, model: FuelModel | None = None) -> HeatingValues:
    analysis = analyse(reported, notes)
    return HeatingValues(analysis, (model or shipped()).estimate(analysis.dry, notes), notes)


def from_values(values: Mapping[str, Floats], basis: str | None, moisture_included: bool | None) -> HeatingValues:
    """The heating values of analyses that are all on one basis. `values` are flat arrays under keys of PARTS."""
    rows = max(map(len, values.values()), default=1)
    absent = np.full(rows, np.nan)
    reported = Reported(
        {part: values.get(part, absent) for part in CONTENTS},
        dict.fromkeys(CONTENTS, np.full(rows, parse_basis(basis), dtype=np.int8)),
        {UNSTATED: values.get("moisture", absent)},
        moisture_included,
    )
    return heating_values(reported, Notes(rows))


def hhv(
    *,
    basis: str | None = None,
    moisture_included: bool | None = None,
    errors: Literal["raise", "note"] = "raise",
    **analysis: ArrayLike | None,
) -> Prediction:
    """The higher heating value in MJ/kg, on the basis of the analysis, with its 90 % interval.

    Give any of `C`, `H`, `N`, `S`, `O`, `Cl`, `ash`, `VM`, `FC` and `moisture`, in wt %: at least C and H, or two of
    ash, VM and FC. Each is a number or an array, with NaN for a missing value.

    `basis` is "dry", "ar" (as received), "ad" (air-dried) or "daf" (dry ash-free; the ash is then that of the dry
    fuel). Without it the analysis is dry or, if there is a moisture, whichever its sum shows.
    `moisture_included` says whether H and O of a moist analysis include the moisture; without it the sum decides,
    and failing that they do not. With `errors="note"` a bad analysis gets NaN and its reason in `note`.

    >>> result = hhv(C=49.4, H=6.0, N=0.3, ash=1.5)
    >>> round(float(result.value)), result.unit, result.status.item()
    (20, 'MJ/kg', 'predicted')
    """
    return _predict("hhv", analysis, basis, moisture_included, errors)


def lhv(
    *,
    basis: str | None = None,
    moisture_included: bool | None = None,
    errors: Literal["raise", "note"] = "raise",
    **analysis: ArrayLike | None,
) -> Prediction:
    """The lower heating value at constant pressure (ISO 18125) in MJ/kg. The arguments are those of `hhv`."""
    return _predict("lhv", analysis, basis, moisture_included, errors)


def _predict(
    property: str, analysis: Mapping[str, Any], basis: str | None, included: bool | None, errors: str
) -> Prediction:
    if errors not in ("raise", "note"):
        raise InputError(f'errors is "raise" or "note", not {errors!r}.')
    inputs = _broadcast(analysis)
    shape = next(iter(inputs.values())).shape if inputs else ()
    rows = int(np.prod(shape))
    limits.check(rows, limits.PREDICTED_POINTS, "analyses", "Predict them in parts.")
    blocks = []
    for first in range(0, max(rows, 1), BLOCK_ROWS):
        block = {part: values.flat[first : first + BLOCK_ROWS] for part, values in inputs.items()}
        blocks.append(from_values(block, basis, included).on(property))
        if errors == "raise" and (refused := np.flatnonzero(np.isnan(blocks[-1].value))).size:
            place = f"Analysis at index {first + refused[0]}: " if rows > 1 else ""
            raise MaterialError(place + blocks[-1].note[refused[0]])
    joined: dict[str, Any] = {
        name: np.concatenate([getattr(b, name) for b in blocks]).reshape(shape) for name in RESULTS
    }
    bases = np.concatenate([block.inputs["basis"] for block in blocks]).reshape(shape)
    return replace(blocks[0], **joined, inputs={**inputs, "basis": bases})


def _broadcast(analysis: Mapping[str, Any]) -> dict[str, Floats]:
    arrays = {}
    for part, values in by_part(analysis.items()).items():
        try:
            arrays[part] = np.asarray(values, dtype=float)
        except (TypeError, ValueError, OverflowError) as error:
            raise MaterialError(f"{part} must be a number or an array of numbers, in wt % ({error}).") from error
    try:
        return dict(zip(arrays, np.broadcast_arrays(*arrays.values()), strict=True))
    except ValueError as error:
        shapes = ", ".join(f"{part} {values.shape}" for part, values in arrays.items())
        raise MaterialError(f"The arrays differ in shape: {shapes}. Give one value per analysis.") from error
