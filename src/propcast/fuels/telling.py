"""Telling the basis of each analysis, where none was stated, from its own sum."""

from typing import NamedTuple

import numpy as np

from propcast.errors import Hint
from propcast.fuels.bases import AS_RECEIVED, ASH_FREE, DRY, UNSTATED, is_moist
from propcast.fuels.elementwise import NAN, Contents, Values, first, known, missing, some, where
from propcast.fuels.notes import Notes
from propcast.fuels.parts import ELEMENTS, MEASURED, PROXIMATE, ULTIMATE
from propcast.fuels.report import Report
from propcast.fuels.sums import TOLERANCE, WATER, nearer, whole_ultimate

NEGLIGIBLE_MOISTURE = 0.5  # wt %; moves a heating value by less than a calorimeter's reproducibility
NEGLIGIBLE_ASH = 2.5  # wt % of the dry fuel; moves a heating value by a third of a named fuel's interval


class Told(NamedTuple):
    """The basis of every part, and the `moist` basis to which the moisture belongs.

    Where `open`, the ultimate analysis may be dry or moist, and only the proximate one can show which.
    """

    bases: dict[str, Values]
    moist: Values
    open: Values


def tell_bases(report: Report, notes: Notes) -> Told:
    """Settle the bases of the contents. An analysis whose sums leave its basis in doubt is refused in `notes`."""
    given, stated = report.given, _with_dry_ash(report)
    moisture, moist = NAN, AS_RECEIVED
    for code, values in report.moisture.items():
        moist = where(missing(moisture) & known(values) & (code != UNSTATED), code, moist)
        moisture = first(moisture, values)
    wet = moisture > NEGLIGIBLE_MOISTURE
    if not some(wet) or not any(some(stated[part] == UNSTATED) for part in ("C", *given)):
        bases = {part: where(stated[part] == UNSTATED, DRY, stated[part]) for part in (*given, "C", "VM", "ash")}
        return Told(bases, moist, np.False_)

    def asked(parts: tuple[str, ...]) -> Values:
        return wet & (Contents({p: where(stated[p] == UNSTATED, given[p], NAN) for p in parts}).total(parts) > 0)

    ultimate, proximate, ash = asked(ELEMENTS), asked(("VM", "FC")), asked(("ash",))
    whole, three = whole_ultimate(given), given["VM"] + given["FC"] + given["ash"]
    ultimate_moist, ultimate_dry = _verdict(
        ultimate, whole, given.total(ULTIMATE) + WATER["O"] * moisture * missing(given["O"]), moisture
    )
    proximate_moist, proximate_dry = _verdict(
        proximate, three, given.total(PROXIMATE) + moisture * missing(three), moisture
    )
    with_proximate = known(first(given["VM"], given["FC"]))
    # Ash alone, beside a fuel's name or a measured value, is dry as in ISO 17225, if that matters little or must be so.
    lone_ash = ash & ~with_proximate & (given.total(ELEMENTS) == 0)
    ash_dry = (given["ash"] * moisture / (100 - moisture) < NEGLIGIBLE_ASH) | (
        given["ash"] + moisture > 100 - TOLERANCE
    )

    undecided = proximate & ~proximate_moist & ~proximate_dry
    beside_moist = proximate_moist | (with_proximate & is_moist(stated["VM"]))
    still_open = ultimate & ~ultimate_moist & (beside_moist | (proximate_dry & ~ultimate_dry))
    doubt = (ultimate & ~ultimate_moist & ~ultimate_dry & ~still_open) | (undecided & ~ultimate_moist & ~ultimate_dry)
    notes.refuse(
        doubt | (lone_ash & ~ash_dry),
        "The basis cannot be told from the sum: is the analysis of the dry fuel (dry), or of the fuel with its {:g} % "
        "moisture (ar for as received, ad for air-dried)?",
        moisture,
        hint=Hint("State the basis", "basis"),
    )
    proximate_moist = proximate_moist | (undecided & ultimate_moist)
    _remark(ultimate & ~still_open, ultimate_moist, proximate, proximate_moist, notes)
    notes.remark(
        lone_ash,
        "The ash is taken as that of the dry fuel.",
        hint=Hint("If the ash is that of the moist fuel, say so", "ash_basis"),
    )

    by_ultimate = where(ultimate, where(ultimate_moist, moist, DRY), stated["C"])
    by_proximate = where(proximate, where(proximate_moist, moist, DRY), stated["VM"])
    by_ash = where(with_proximate, by_proximate, by_ultimate)
    told = dict.fromkeys((*ELEMENTS, *MEASURED), by_ultimate) | {"VM": by_proximate, "FC": by_proximate}
    told["ash"] = where(by_ash == ASH_FREE, DRY, by_ash)
    # With nothing to tell by, a moisture means that the moist fuel is asked for.
    told["C"] = where(wet & (by_ultimate == UNSTATED), moist, by_ultimate)
    bases = {}
    for part in (*given, "C", "VM", "ash"):
        bases[part] = where(stated[part] == UNSTATED, where(told[part] == UNSTATED, DRY, told[part]), stated[part])
    return Told(bases, moist, still_open)


def _with_dry_ash(report: Report) -> dict[str, Values]:
    """Ash has no ash-free basis: beside such an analysis it is dry, often with the whole proximate analysis."""
    given, bases = report.given, dict(report.bases)
    if some((bases["ash"] == ASH_FREE) | (bases["VM"] == ASH_FREE)):
        volatile_and_fixed = given["VM"] + given["FC"]
        with_ash = nearer(volatile_and_fixed + given["ash"], volatile_and_fixed)
        for part in PROXIMATE:
            bases[part] = where((bases[part] == ASH_FREE) & (with_ash | (part == "ash")), DRY, bases[part])
    return bases


def _verdict(asked: Values, whole: Values, least: Values, moisture: Values) -> tuple[Values, Values]:
    """Where an analysis is moist, and where dry, by its `whole` sum or else by the `least` that it would sum to."""
    moist = asked & nearer(whole + moisture, whole)
    return moist, asked & ~moist & (nearer(whole, whole + moisture) | (least > 100 + TOLERANCE))


def _remark(ultimate: Values, ultimate_moist: Values, proximate: Values, proximate_moist: Values, notes: Notes) -> None:
    """Say what the sums showed: in one sentence where the two analyses have one basis."""
    alike = ultimate & proximate & (ultimate_moist == proximate_moist)
    for subject, told, moist in (
        ("analysis", alike, ultimate_moist),
        ("ultimate analysis", ultimate & ~alike, ultimate_moist),
        ("proximate analysis", proximate & ~alike, proximate_moist),
    ):
        notes.remark(
            told & moist, f"The {subject} is taken as that of the moist fuel: it sums to 100 with the moisture."
        )
        notes.remark(told & ~moist, f"The {subject} is taken as dry: its sum leaves no room for the moisture.")
