"""Heating values on every basis, from a measured value where there is one and else from the analysis."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from propcast.fuels.agreement import reconcile
from propcast.fuels.analysis import MOISTURE_AS_FRACTION, Analysis, check_moisture, like_fractions
from propcast.fuels.bases import AS_RECEIVED, CODES, DRY, SYMBOLS
from propcast.fuels.elementwise import NAN, ZERO, Contents, Values, first, known, not_negative, some, where
from propcast.fuels.estimate import Estimate, Estimator
from propcast.fuels.measured import from_measured
from propcast.fuels.notes import Notes
from propcast.fuels.parts import UNIT
from propcast.fuels.report import UNNAMED, Report
from propcast.physics.heating_value import FORMULAS, VAPORISATION, by_formula, gross_minus_net
from propcast.prediction import EXTRAPOLATED, MEASURED, PREDICTED, REFUSED, Prediction

STATUSES = np.array([MEASURED, PREDICTED, EXTRAPOLATED, REFUSED], dtype=object)
_MEASURED, _PREDICTED, _EXTRAPOLATED, _REFUSED = np.arange(len(STATUSES))


class Heat(NamedTuple):
    """A heating value of the dry fuel with its interval. Its `rank` is a place in STATUSES."""

    value: Values
    low: Values
    high: Values
    rank: Values

    def unless(self, rows: Values, other: "Heat") -> "Heat":
        """This one, but the `other` in `rows`."""
        return Heat(*(where(rows, theirs, own) for own, theirs in zip(self, other, strict=True)))


class HeatingValues(NamedTuple):
    """All that follows from analyses. `heats` holds the dry "hhv" and "lhv", and `complete` the dry ultimate analysis.

    `by_analysis` is the HHV without any measured value, where there is an analysis. `basis` is that of the
    measured value, or else of the analysis.
    """

    analysis: Analysis
    basis: Values
    complete: Contents
    heats: dict[str, Heat]
    by_analysis: Heat
    fuel: Values
    notes: Notes

    def on(self, property: str, basis: Values, heat: Heat | None = None) -> Prediction:
        """The "hhv" or "lhv", or that `heat`, on a basis; NaN where the analysis does not reach it."""
        *dry, rank = heat or self.heats[property]
        share = where(self.notes.refused, NAN, self.analysis.share(basis))
        lost = VAPORISATION * self.analysis.moisture_on(basis) if property == "lhv" else ZERO
        value, low, high = (np.asarray(values * share - lost) for values in dry)
        status = np.asarray(STATUSES[where(known(dry[0] * share), rank, _REFUSED)], dtype=object)
        note, named = np.asarray(self.notes.text, dtype=object), np.asarray(SYMBOLS[basis], dtype=object)
        named = named if named.shape == value.shape else np.broadcast_to(named, value.shape)
        return Prediction(property, UNIT, value, low, high, status, note, {"basis": named})

    def other_bases(self, basis: Values) -> list[Values]:
        """The bases that some analysis reaches besides `basis`. Dry analyses without a moisture need none."""
        answered = ~self.notes.refused
        if not some(answered & ((basis != DRY) | known(first(*self.analysis.moisture.values())))):
            return []
        return [code for code in CODES if some(answered & known(self.analysis.share(code)) & (basis != code))]

    def formulas(self, basis: Values) -> dict[str, Values]:
        """The HHV by each published formula that some analysis allows. N and S not given are 0, as is the custom."""
        dry = Contents(self.analysis.dry | {part: first(self.analysis.dry[part], ZERO) for part in ("N", "S", "Cl")})
        rest = 100 - sum(dry[part] for part in ("C", "H", "N", "S", "Cl"))
        for part, other in (("O", "ash"), ("ash", "O")):
            dry[part] = first(dry[part], not_negative(rest - dry[other]))
        share = where(self.notes.refused, NAN, self.analysis.share(basis))
        values = {name: by_formula(name, dry) * share for name in FORMULAS}
        return {name: value for name, value in values.items() if some(known(value))}

    def at_moisture(self, moisture: Values) -> "HeatingValues":
        """The same fuels as received with another moisture. Where that is NaN, they stay as they are."""
        check_moisture(moisture, self.notes)
        self.notes.refuse(like_fractions(moisture), MOISTURE_AS_FRACTION, moisture)
        old, changed = self.analysis, known(moisture)
        self.notes.refuse(changed & old.ash_free_only, "An ash-free analysis needs its ash to be given a moisture.")
        moistures = {**old.moisture, AS_RECEIVED: first(moisture, old.moisture[AS_RECEIVED])}
        analysis = old._replace(basis=where(changed, AS_RECEIVED, old.basis), moisture=moistures)
        return self._replace(analysis=analysis, basis=where(changed, AS_RECEIVED, self.basis))

    def require(self, basis: Values) -> None:
        """Refuse the analyses that do not reach a basis."""
        self.notes.refuse(
            ~known(self.analysis.share(basis)),
            "The basis {} cannot be reached: ar and ad each need their moisture, and daf needs the ash.",
            SYMBOLS[basis],
        )


def heating_values(report: Report, model: Estimator, notes: Notes) -> HeatingValues:
    """Call it, and the result's methods, with NumPy's warnings off: refused analyses may divide by zero."""
    analysis, bases, fuel = reconcile(report, model, notes)
    dry = analysis.dry
    analysed = known(dry["C"]) | known(dry["VM"] + dry["FC"])
    enough = analysed | (fuel != UNNAMED)
    with_measured = "HHV" in report.given or "LHV" in report.given
    if some(enough) or not with_measured:
        estimate = model.estimate(dry, fuel, notes)
    else:
        estimate = Estimate(NAN, NAN, NAN, np.False_, dry, ZERO)
    rank = where(estimate.outside, _EXTRAPOLATED, _PREDICTED)
    hhv = Heat(estimate.value, estimate.low, estimate.high, rank)
    latent = gross_minus_net(*(estimate.complete[part] for part in "HON"))
    lhv = Heat(hhv.value - latent, hhv.low - latent, hhv.high - latent, rank)
    found = HeatingValues(analysis, analysis.basis, estimate.complete, {"hhv": hhv, "lhv": lhv}, hhv, fuel, notes)
    if with_measured:
        expected = estimate._replace(value=where(enough, estimate.value, NAN))
        measured = from_measured(report, bases, analysis, expected, fuel, model, notes)
        heats = {
            name: found.heats[name].unless(measured.used, Heat(value, value - margin, value + margin, _MEASURED))
            for name, (value, margin) in measured.heats.items()
        }
        found = found._replace(
            basis=where(measured.used, measured.basis, analysis.basis),
            complete=measured.complete,
            heats=heats,
            by_analysis=hhv.unless(~analysed, heats["hhv"]),
        )
        enough = enough | measured.used
    notes.refuse(
        ~enough, "Too little to go on. Give at least C and H, two of ash, VM and FC, a measured value or a fuel's name."
    )
    return found


def side_by_side(fuels: Sequence[HeatingValues]) -> HeatingValues:
    """Single fuels as the rows of one result."""

    def rows(items: Sequence[Any]) -> Any:
        like = items[0]
        if isinstance(like, dict):
            return type(like)({key: rows([item[key] for item in items]) for key in set().union(*items)})
        if isinstance(like, tuple):
            return type(like)(*map(rows, zip(*items, strict=True)))
        return Notes(len(items)) if isinstance(like, Notes) else np.array(items)

    return rows(fuels)  # type: ignore[no-any-return]
