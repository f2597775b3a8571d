"""Holding an ultimate analysis against the rest of what is known: the proximate analysis and the fuel's name.

Each side gives its own heating value. Their distance is counted in half-widths of the interval of their difference.
Without a proximate analysis, its basis is also held against the known samples of the fuel, or of all fuels.
"""

from typing import NamedTuple

import numpy as np

from propcast.errors import Hint
from propcast.fuels.analysis import Analysis, analyse, check_values
from propcast.fuels.bases import AIR_DRIED, AS_RECEIVED, DRY, LABELS, SYMBOLS, UNSTATED, is_moist
from propcast.fuels.elementwise import ZERO, Contents, Values, first, known, missing, not_negative, some, where
from propcast.fuels.estimate import Estimator
from propcast.fuels.notes import Notes
from propcast.fuels.parts import ELEMENTS, PROXIMATE, ULTIMATE
from propcast.fuels.report import UNNAMED, Report
from propcast.fuels.telling import Told, tell_bases
from propcast.physics.heating_value import by_formula

FORMULA_MARGIN = 1.8  # MJ/kg; most published values are this near Channiwala and Parikh's formula
CONTRADICTION = 3.0  # none of 572 published pairs of analyses is further apart
SUSPICIOUS = 2.0  # enough to refuse an analysis that is said to be moist, and agrees if it is dry
DECISIVE = 2.0  # a difference of squared distances that makes one reading 15 times as likely as the other
OVERWHELMING = 50.0  # the odds against a stated basis at which a lone analysis is refused
# Those odds are sought only outside this ash-free carbon, and above this moisture, both in wt %.
USUAL_CARBON = (42.0, 53.0)
LEAST_TELLING_MOISTURE = 5.0
_IMPOSSIBLE = np.float64(1e3)
_BY_BASIS = Hint("State the basis of the ultimate analysis", "ultimate_basis")


class Comparison(NamedTuple):
    """The dry HHV by the `ultimate` analysis and by the `rest`. The `distance` is 0 where either is lacking."""

    ultimate: Values
    rest: Values
    distance: Values


def reconcile(report: Report, model: Estimator, notes: Notes) -> tuple[Analysis, dict[str, Values], Values]:
    """The dry analysis, the basis of each part, and the fuel. What contradicts itself is refused in `notes`."""
    check_values(report, notes)
    told, fuel = tell_bases(report, notes), report.fuel
    bases = _choose_reading(report, told, model, notes) if some(told.open) else told.bases
    analysis = analyse(report, bases, notes)
    if "C" in analysis.dry and ("FC" in analysis.dry or some(fuel != UNNAMED)):
        fuel = _check_against_the_rest(report, analysis, bases, model, notes)
    if "H" in analysis.dry and report.moisture:
        _check_alone(report, analysis, bases, fuel, model, notes)
    return analysis, bases, fuel


def _check_against_the_rest(
    report: Report, analysis: Analysis, bases: dict[str, Values], model: Estimator, notes: Notes
) -> Values:
    """Refuse an ultimate analysis that the proximate one or the name contradicts. Returns the names still in use."""
    fuel = report.fuel
    found = _compare(analysis, fuel, model, notes.rows)
    if some(suspect := is_moist(bases["C"]) & (found.distance > SUSPICIOUS) & (found.ultimate > found.rest)):
        as_dry = _distance(report, _elements_on(DRY, suspect, bases), model, notes.rows)
        notes.refuse(
            suspect & (as_dry < 1),
            "The ultimate analysis contradicts the {}: taken {}, it gives the dry fuel {:.1f} MJ/kg against {:.1f}. "
            "They agree if it is dry.",
            where(known(analysis.dry["FC"]), "proximate one", "fuel's name"),
            LABELS[bases["C"]],
            found.ultimate,
            found.rest,
            hint=_BY_BASIS,
        )
    if some(unlike := (found.distance > CONTRADICTION) & (fuel != UNNAMED)):
        message = "The analysis contradicts the name: it gives {:.1f} MJ/kg when dry, and {} about {:.1f}."
        shown = (found.ultimate, model.names.labels[fuel], found.rest)
        if report.lenient:
            notes.remark(unlike, f"{message} The name is not used.", *shown)
        else:
            notes.refuse(unlike, f"{message} Check the values and their basis, or leave the name out.", *shown)
        fuel = where(unlike, UNNAMED, fuel)
        found = _compare(analysis, fuel, model, notes.rows)
    notes.refuse(
        found.distance > CONTRADICTION,
        "The two analyses contradict each other: when dry, the ultimate one gives {:.1f} MJ/kg and the proximate one "
        "{:.1f}. Check the values and the basis of each, or leave one out.",
        found.ultimate,
        found.rest,
    )
    return fuel


def _check_alone(
    report: Report, analysis: Analysis, bases: dict[str, Values], fuel: Values, model: Estimator, notes: Notes
) -> None:
    """Refuse a lone ultimate analysis that is unlike the fuel on its stated basis, and an ordinary one on the other."""
    moist, moisture = is_moist(bases["C"]), first(*analysis.moisture.values())
    carbon = analysis.dry["C"] / (1 - first(analysis.dry["ash"], ZERO) / 100)
    odd = where(moist, carbon > USUAL_CARBON[1], (bases["C"] == DRY) & (carbon < USUAL_CARBON[0]))
    judged = missing(analysis.dry["FC"]) & (report.bases["C"] != UNSTATED) & (moisture > LEAST_TELLING_MOISTURE)
    if not some(odd := odd & judged):
        return
    other = where(moist, DRY, where(known(analysis.moisture[AS_RECEIVED]), AS_RECEIVED, AIR_DRIED))
    otherwise = Notes(notes.rows)
    reread = analyse(report, _elements_on(other, odd, bases), otherwise)
    # The odds of the reported C and H: the densities of the dry ones, over the square of the factor between the two.
    stated, rival = (
        model.density(reading.dry.only(("C", "H", "ash")), fuel) / reading.share(basis) ** 2
        for reading, basis in ((analysis, bases["C"]), (reread, other))
    )
    odds = where(odd & ~otherwise.refused, rival / stated, ZERO)
    # A table's rows are mostly of one laboratory: if most have the wrong basis, those with less to show it have it too.
    mostly_wrong = report.lenient and 2 * np.sum(odds > OVERWHELMING) > np.sum(judged & known(carbon))
    notes.refuse(
        odds > (1 if mostly_wrong else OVERWHELMING),
        "If the analysis is {}, the dry fuel has C {:.1f} and H {:.1f} %, which is unlike {}; if it is {}, it is an "
        "ordinary one. If it is right as stated, {}.",
        LABELS[bases["C"]],
        analysis.dry["C"],
        analysis.dry["H"],
        where(fuel == UNNAMED, "the known fuels", model.names.labels[fuel]),
        LABELS[other],
        where(fuel == UNNAMED, "give the fuel's name too", "give it for the dry fuel"),
        hint=Hint("Otherwise correct the basis of the ultimate analysis", "ultimate_basis"),
    )


def _choose_reading(report: Report, told: Told, model: Estimator, notes: Notes) -> dict[str, Values]:
    """Give an ultimate analysis of open basis the one on which it agrees with the proximate analysis."""
    beside = told.bases["VM"]
    moist = where(is_moist(beside), beside, told.moist)
    unstated = told.open & (report.bases["C"] == UNSTATED)
    as_dry, as_moist = (
        _distance(report, _elements_on(code, unstated, told.bases), model, notes.rows) for code in (DRY, moist)
    )
    is_wet, is_dry = as_dry**2 - as_moist**2 > DECISIVE, as_moist**2 - as_dry**2 > DECISIVE
    # Beside a dry proximate analysis, the ultimate one is dry by custom; beside a moist one, it is as often dry as not.
    doubt = where(is_moist(beside), ~is_wet & ~is_dry, is_wet & (as_dry < SUSPICIOUS))
    notes.refuse(
        told.open & doubt & (as_dry < _IMPOSSIBLE),
        "The basis cannot be told: the proximate analysis is {}, but the ultimate one may be of the dry fuel (dry) or "
        "of the moist one ({}). Each analysis can have its own basis.",
        LABELS[beside],
        SYMBOLS[moist],
        hint=_BY_BASIS,
    )
    for taken, words in ((is_wet, "that of the moist fuel"), (~is_wet, "dry")):
        notes.remark(told.open & taken, f"The ultimate analysis is taken as {words}: so it agrees with the other.")
    return _elements_on(where(is_wet, moist, DRY), unstated, told.bases)


def _elements_on(basis: Values, rows: Values, bases: dict[str, Values]) -> dict[str, Values]:
    return bases | {part: where(rows, basis, bases[part]) for part in ELEMENTS if part in bases}


def _distance(report: Report, bases: dict[str, Values], model: Estimator, rows: int | None) -> Values:
    """The distance between the two sides if the parts had these bases."""
    notes = Notes(rows)
    analysis = analyse(report, bases, notes)
    return where(notes.refused, _IMPOSSIBLE, _compare(analysis, report.fuel, model, rows).distance)


def _compare(analysis: Analysis, fuel: Values, model: Estimator, rows: int | None) -> Comparison:
    """The ultimate side is the bare formula's, because the model's correction would explain an odd analysis away."""
    dry = analysis.dry
    rest = model.estimate(dry.only(PROXIMATE), fuel, Notes(rows))
    filled = Contents(
        {part: first(dry[part], first(rest.complete[part], ZERO)) for part in ("C", "H", "N", "S", "ash")}
    )
    filled["O"] = first(dry["O"], not_negative(100 - filled.total(ULTIMATE) - dry.total(("Cl",))))
    ultimate = by_formula("Channiwala–Parikh", filled)
    margin = where(ultimate > rest.value, rest.high - rest.value, rest.value - rest.low)
    both = known(dry["C"]) & (known(dry["FC"]) | (fuel != UNNAMED))
    distance = where(both, abs(ultimate - rest.value) / (margin**2 + FORMULA_MARGIN**2) ** 0.5, ZERO)
    return Comparison(ultimate, rest.value, distance)
