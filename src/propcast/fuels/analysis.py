"""A fuel analysis: from what was reported, on settled bases, to a checked analysis of the dry fuel."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from propcast.fuels.bases import AIR_DRIED, AS_RECEIVED, ASH_FREE, DRY, LABELS, UNSTATED, Basis, dry_share, is_moist
from propcast.fuels.elementwise import NAN, ZERO, Contents, Values, first, known, missing, not_negative, some, where
from propcast.fuels.notes import Notes
from propcast.fuels.parts import MEASURED, PROXIMATE
from propcast.fuels.report import Report
from propcast.fuels.sums import WATER, check_sums, includes_moisture

METHANE_HYDROGEN = 25.2  # wt %; no fuel with carbon has more
MOISTURE_AS_FRACTION = "The moisture, {:g}, looks like a fraction. Give it in wt %; if the fuel is that dry, give 0."


class Analysis(NamedTuple):
    """Analyses of the dry fuel. What follows by difference is filled in, except O and ash from the elements.

    `basis` is the one that each was reported on, and `moisture` has the keys AS_RECEIVED and AIR_DRIED.
    An ash-free analysis that came without its ash has ash 0 and is `ash_free_only`.
    """

    dry: Contents
    basis: Values
    moisture: Mapping[Basis, Values]
    ash_free_only: Values

    def moisture_on(self, basis: Values) -> Values:
        """The wt % of water in the fuel on `basis`."""
        return _moisture_on(basis, self.moisture)

    def share(self, basis: Values) -> Values:
        """The kg of dry fuel per kg on `basis`; NaN where the analysis does not tell."""
        share = dry_share(basis, self.moisture_on(basis), self.dry["ash"])
        return where(self.ash_free_only & (basis != ASH_FREE), NAN, share)


def check_values(report: Report, notes: Notes) -> None:
    """Refuse numbers that are no contents in wt % on any basis."""
    given = report.given
    for part, values in given.items():
        if part not in MEASURED and some(wrong := (values < 0) | (values > 100)):
            notes.refuse(wrong, f"{part} is {{:g}}, but a content lies from 0 to 100 wt %.", values)
    for values in report.moisture.values():
        check_moisture(values, notes)
        if some(small := like_fractions(values)):
            notes.refuse(
                small & (given.total(("C", "VM", "FC", *MEASURED)) == 0),
                MOISTURE_AS_FRACTION,
                values,
            )
            unproven = missing(given["VM"] + given["FC"]) & missing(given["O"])  # a whole analysis's sum would show it
            notes.remark(small & unproven, "The moisture is taken as under 1 %. If it is a fraction, give it in wt %.")
    fractions = (given["C"] > 0) & (given["C"] <= 1) & ~(given["H"] > 1)
    if "VM" in given or "FC" in given:
        fractions = fractions | ((given.total(("VM", "FC")) > 0) & (given.total(PROXIMATE) <= 1.03))
    notes.refuse(fractions, "These look like fractions. Give the analysis in wt %: 49.4, not 0.494.")


def like_fractions(values: Values) -> Values:
    """Where values lie between 0 and 1, if no larger one shows them to be in %."""
    return (values > 0) & (values < 1) & (not some(values >= 1))


def check_moisture(moisture: Values, notes: Notes) -> None:
    notes.refuse(
        (moisture < 0) | (moisture >= 100),
        "The moisture is {:g}, but it lies from 0 to under 100 wt % of the moist fuel. "
        "From u % of the dry mass, it is 100 u / (100 + u).",
        moisture,
    )


def analyse(report: Report, bases: Mapping[str, Values], notes: Notes) -> Analysis:
    """Bring analyses to the dry basis from their settled `bases`. One that cannot be meant is refused in `notes`."""
    given = Contents({part: values for part, values in report.given.items() if part not in MEASURED})
    basis = _leading_basis(report, bases)
    moisture, dry = {AS_RECEIVED: NAN, AIR_DRIED: NAN}, Contents(given)
    in_use = [(basis, np.True_), *((bases[part], known(values)) for part, values in report.given.items())]
    converted = any(some(code != DRY) for code, _ in in_use)
    if converted or report.moisture:
        moisture = _settle_moisture(report, in_use, notes)
    if converted:
        for part, values in given.items():
            dry[part] = values * 100 / (100 - _moisture_on(bases[part], moisture))
    if "VM" in dry and "FC" in dry:
        dry["ash"] = first(dry["ash"], where(bases["VM"] == ASH_FREE, NAN, not_negative(100 - dry["VM"] - dry["FC"])))
    ash_free_only = missing(dry["ash"]) & (basis == ASH_FREE)
    ash = where(ash_free_only, ZERO, dry["ash"])
    notes.refuse(ash >= 100, "The dry fuel would be {:.4g} % ash, with nothing to burn. Check the basis.", ash)
    if converted:
        for part in given:
            dry[part] = where(bases[part] == ASH_FREE, dry[part] * (1 - ash / 100), dry[part])
        dry["ash"] = ash
        if "H" in dry:
            _exclude_water(dry, bases, moisture, report.moisture_included, notes)

    analysis = Analysis(dry, basis, moisture, ash_free_only)
    check_sums(dry, basis, analysis.share(basis), notes)
    if "VM" in dry or "FC" in dry:
        dry["VM"] = first(dry["VM"], not_negative(100 - ash - dry["FC"]))
        dry["FC"] = first(dry["FC"], not_negative(100 - ash - dry["VM"]))
    notes.refuse(dry["C"] == 0, "C is 0, but every fuel here has carbon. Leave it out if it was not measured.")
    notes.refuse(dry["H"] > dry["C"], "There is more H than C. Check that the two are not swapped.")
    notes.refuse(dry["H"] > METHANE_HYDROGEN + 1, "No fuel has {:.3g} % H when dry. Check it and its basis.", dry["H"])
    return analysis


def _leading_basis(report: Report, bases: Mapping[str, Values]) -> Values:
    """The basis of the carbon, or else of the proximate analysis, or else of the measured value."""
    basis = bases["C"]
    for part in ("H", "LHV", "HHV", "FC", "VM", "C"):
        if part in report.given:
            stands = known(report.given[part])
            basis = where(stands & (report.bases[part] != UNSTATED) if part in MEASURED else stands, bases[part], basis)
    return basis


def _settle_moisture(report: Report, in_use: list[tuple[Values, Values]], notes: Notes) -> dict[Basis, Values]:
    """The moisture as received and air-dried. One that is not labelled belongs to the moist basis in use."""
    as_received = air_dried = np.False_
    for code, given in in_use:
        as_received, air_dried = (
            as_received | (given & (code == AS_RECEIVED)),
            air_dried | (given & (code == AIR_DRIED)),
        )
    unlabelled, labelled = report.moisture.get(UNSTATED, NAN), report.moisture.get(AIR_DRIED, NAN)
    for_air_dried = air_dried & missing(labelled)
    moisture = {
        AS_RECEIVED: first(report.moisture.get(AS_RECEIVED, NAN), where(for_air_dried, NAN, unlabelled)),
        AIR_DRIED: where(for_air_dried, unlabelled, labelled),
    }
    for code, used in ((AS_RECEIVED, as_received), (AIR_DRIED, air_dried)):
        notes.refuse(used & missing(moisture[code]), "The analysis is {}: give its moisture too.", LABELS[code])
    return moisture


def _moisture_on(basis: Values, moisture: Mapping[Basis, Values]) -> Values:
    return where(is_moist(basis), where(basis == AIR_DRIED, moisture[AIR_DRIED], moisture[AS_RECEIVED]), ZERO)


def _exclude_water(
    dry: Contents, bases: Mapping[str, Values], moisture: Mapping[Basis, Values], stated: bool | None, notes: Notes
) -> None:
    """Take the moisture's H and O out of the analyses that include them."""
    included = includes_moisture(dry, _moisture_on(bases["H"], moisture), stated, notes)
    for part in (part for part in WATER if part in dry and some(included)):
        water = _moisture_on(bases[part], moisture)
        rest = dry[part] - included * WATER[part] * 100 * water / (100 - water)
        notes.refuse(rest < -0.5, f"{part} is less than the moisture alone holds, so it cannot include it.")
        dry[part] = not_negative(rest)
