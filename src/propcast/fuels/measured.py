"""A measured heating value: its basis, its check against the analysis, and the other value from it by ISO 18125."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from propcast.errors import Hint
from propcast.fuels.analysis import Analysis
from propcast.fuels.bases import CODES, LABELS, UNSTATED
from propcast.fuels.elementwise import NAN, ZERO, Contents, Values, first, known, missing, some, where
from propcast.fuels.estimate import Estimate, Estimator
from propcast.fuels.notes import Notes
from propcast.fuels.report import Report
from propcast.fuels.telling import NEGLIGIBLE_MOISTURE
from propcast.physics.heating_value import VAPORISATION, gross_minus_net

# Half the 90 % interval of a measurement in MJ/kg: 1.645 standard deviations, of which the reproducibility limit of
# bomb calorimetry, 0.3 MJ/kg, is 2.8.
CALORIMETER = 1.645 * 0.3 / 2.8
HIGHEST = 60.0  # MJ/kg, above methane's
# A value so many half-widths from the estimate, which fits it on another basis, is not used.
FAR_OUTSIDE = {"basis assumed": 2.5, "basis stated": 4.0}
MOST_DISAGREEMENT = 0.3  # MJ/kg between a measured LHV and that from the HHV, besides the interval
_BY_BASIS = Hint("State the basis of the measured value", "measured_basis")


class Measured(NamedTuple):
    """Where a measured value is `used`: its `basis`, and the dry "hhv" and "lhv", each with its half-width."""

    used: Values
    basis: Values
    heats: dict[str, tuple[Values, Values]]
    complete: Contents


def from_measured(
    report: Report,
    bases: Mapping[str, Values],
    analysis: Analysis,
    expected: Estimate,
    fuel: Values,
    model: Estimator,
    notes: Notes,
) -> Measured:
    """Use the measured HHV, or else the measured LHV. `expected` has NaN where the analysis alone gives no value."""
    gross = known(report.given["HHV"])
    value, name = first(report.given["HHV"], report.given["LHV"]), where(gross, "HHV", "LHV")
    stated = where(gross, report.bases["HHV"], report.bases["LHV"])
    basis = where(stated == UNSTATED, analysis.basis, stated)
    # The estimate of whichever was measured, so that the two can be compared.
    latent = gross_minus_net(*(expected.complete[part] for part in "HON"))
    centre = expected.value - where(gross, ZERO, latent)

    def dried(code: Values) -> Values:
        return (value + where(gross, ZERO, VAPORISATION * analysis.moisture_on(code))) / analysis.share(code)

    def distance(code: Values) -> Values:
        return abs(dried(code) - centre) / expected.margin

    if "VM" in report.given or "FC" in report.given:
        # Between two analyses on different bases, it goes with the one that it fits.
        switch = (stated == UNSTATED) & (distance(basis) > 1) & (distance(bases["VM"]) <= 1)
        basis = where(switch, bases["VM"], basis)
        notes.remark(switch, "The measured {} is taken to be {}, like the proximate analysis.", name, LABELS[basis])
    dry, used = dried(basis), known(value)

    def reject(rows: Values, message: str, *values: Values, hint: Hint | None = None) -> None:
        nonlocal used
        if some(rows := rows & used):
            passed = known(expected.value) & report.lenient
            notes.remark(rows & passed, f"{message} It is not used.", *values, hint=hint)
            notes.refuse(rows & ~passed, message, *values, hint=hint)
            used = used & ~rows

    reject(missing(dry), "The measured {} is {}, which needs the ash and moisture to convert.", name, LABELS[basis])
    reject((dry <= 0) | (dry > HIGHEST), "No fuel has an {} of {:.5g} MJ/kg. Check its unit and basis.", name, value)
    swapped = (report.given["LHV"] > report.given["HHV"]) & (report.bases["HHV"] == report.bases["LHV"])
    reject(swapped, "The measured HHV is below the measured LHV.")
    told = known(first(analysis.dry["C"], first(analysis.dry["VM"], analysis.dry["H"])))
    wet = first(*analysis.moisture.values()) > NEGLIGIBLE_MOISTURE
    reject(
        wet & ~told & (stated == UNSTATED),
        "Is the measured {} that of the dry fuel (dry), or of the fuel with its moisture (ar, ad)?",
        name,
        hint=Hint("State the basis", "basis"),
    )
    if some(outside := used & (distance(basis) > 1)):
        fitting = UNSTATED
        for code in CODES[::-1]:
            fitting = where(distance(code) <= 1, code, fitting)
        elsewhere, said = outside & (fitting != UNSTATED), "The measured {}, {:.4g} MJ/kg, lies outside the interval."
        shown = (f"{said} It would fit if it were {{}}.", name, value, LABELS[fitting])
        far = where(stated == UNSTATED, FAR_OUTSIDE["basis assumed"], FAR_OUTSIDE["basis stated"])
        reject(elsewhere & (distance(basis) > far), *shown, hint=_BY_BASIS)
        notes.remark(elsewhere & used, *shown)
        notes.remark(outside & ~elsewhere, said, name, value)

    seen = {"HHV": where(used & gross, dry, NAN), "LHV": where(used & ~gross, dry, NAN)}
    filled = model.estimate(Contents(analysis.dry | seen), fuel, Notes(notes.rows))
    notes.remark(
        used & missing(analysis.dry["H"]),
        "H is estimated, which widens the interval of the {}.",
        where(gross, "LHV", "HHV"),
    )
    latent = gross_minus_net(*(filled.complete[part] for part in "HON"))
    own, other = np.float64(CALORIMETER), np.hypot(CALORIMETER, gross_minus_net(filled.hydrogen_margin, ZERO, ZERO))
    heats = {
        "hhv": (where(gross, dry, dry + latent), where(gross, own, other)),
        "lhv": (where(gross, dry - latent, dry), where(gross, other, own)),
    }
    if some(both := used & gross & known(report.given["LHV"])):
        # An LHV of unstated basis may be on any: laboratories often give a dry HHV beside an LHV as received.
        agrees, own_basis = np.False_, report.bases["LHV"]
        for code in CODES:
            net = (report.given["LHV"] + VAPORISATION * analysis.moisture_on(code)) / analysis.share(code)
            apart = abs(net - heats["lhv"][0]) > other + MOST_DISAGREEMENT
            agrees = agrees | where(own_basis == UNSTATED, known(net) & ~apart, (own_basis == code) & ~apart)
        notes.remark(both & ~agrees, "The given LHV does not follow from the measured HHV, and is not used.")
    return Measured(used, basis, heats, filled.complete)
