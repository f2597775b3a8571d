"""Rank candidate liquids by their chance of meeting conditions."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import numpy as np

from propcast.arrays import Floats
from propcast.errors import InputError
from propcast.liquids.answers import as_prediction
from propcast.liquids.estimates import IN_MEASURED_RANGE
from propcast.liquids.screening.candidates import Candidates, Eutectics, Names, Salts, Wet
from propcast.liquids.screening.lists import element_symbols, water_share
from propcast.liquids.screening.requirements import Requirement, parse_requirements
from propcast.prediction import COVERAGE, MEASURED
from propcast.properties import MELTING_POINT

if TYPE_CHECKING:
    import pandas as pd


def screen(
    conditions: Iterable[str] | str,
    *,
    kind: str | None = None,
    cations: Names = None,
    anions: Names = None,
    acceptors: Names = None,
    donors: Names = None,
    ratios: Names = None,
    without: Iterable[str] = (),
    water: float | str = 0.0,
    top: int | None = None,
    best_ratio: bool = False,
) -> "pd.DataFrame":
    """Candidates in order of their `chance` of meeting every condition, with the values behind it.

    `kind` "il" searches cations × anions, and "des" acceptors × donors × molar ratios; a list left out is the
    built-in one. `without` names elements to avoid, and `water` is its mass fraction in every candidate. With
    `best_ratio`, each acceptor and donor appear once. The column `measured` lists the properties measured at the
    conditions asked. The frame's `attrs["asked"]` has the condition behind each group of columns.

    >>> found = screen(["viscosity<50@25C", "melting_point<0C"], cations=["C2mim", "C12mim"], anions=["DCA", "Cl"])
    >>> found.material[0], found.measured[0]
    ('[C2mim][DCA]', 'viscosity, melting point')
    """
    import pandas as pd

    requirements = parse_requirements(conditions)
    if top is not None and top < 1:
        raise InputError(f"top must be 1 or more; found {top}.")
    kind = _kind(kind, [cations, anions], [acceptors, donors, ratios])
    avoided, w = element_symbols(without), water_share(water)
    if kind == "il":
        search: Candidates = Salts(cations, anions, avoided)
    else:
        search = Eutectics(acceptors, donors, ratios, avoided)
    search = Wet(search, w) if w else search

    count = len(search.molar_mass)
    asked_as: dict[str, Requirement] = {}
    chance, columns = np.ones(count), dict[str, Any]()
    measured, note = np.full(count, "", object), np.full(count, "", object)
    coldest = np.full(count, np.inf)  # the lowest T asked at which it was not measured as a liquid

    for name in dict.fromkeys(asked.name for asked in requirements):
        own = [asked for asked in requirements if asked.name == name]
        bounds, is_measured = [], np.ones(count, bool)
        for (T, P), suffix in _states(own).items():
            found = search.of(own[0].quantity, T, P, own[0].solute)
            value, result = found.log_value, as_prediction(found, own[0].quantity, (count,), {})
            bounds += [(a, (np.log(a.bound) - value) / found.half_width) for a in own if (a.T, a.P) == (T, P)]
            if not own[0].scalar:
                coldest[(found.flags & IN_MEASURED_RANGE == 0) & (coldest > T)] = T
            parts = {"pred": result.value, "low": result.low, "high": result.high}
            parts |= {"unit": np.full(count, result.unit, object), "status": result.status}
            columns |= {f"{name}{suffix}_{part}": column for part, column in parts.items()}
            asked_as[name + suffix] = next(asked for asked in own if (asked.T, asked.P) == (T, P))
            is_measured &= result.status == MEASURED
            note[np.isnan(value)] = found.note[np.isnan(value)]
        chance *= _chance(bounds)
        measured[is_measured] += np.where(measured[is_measured] == "", "", ", ") + name.replace("_", " ")

    if np.isfinite(coldest).any():
        melting = search.transitions(MELTING_POINT)
        margin = np.fmin((np.log(coldest) - melting.log_value) / melting.half_width, np.inf)
        note[(margin < 0) & (note == "")] = "may be solid"
        # Most pairs of solids are no eutectic solvent at all, so being liquid is a condition of its own. A salt's
        # melting point is too uncertain for that, and counts only against one that is probably solid.
        if not any(asked.quantity == MELTING_POINT for asked in requirements):
            chance *= np.where((margin < 0) | (kind != "il"), _below(margin), 1)

    order = np.argsort(-chance, kind="stable")
    rows = (order[np.sort(np.unique(search.pair[order], return_index=True)[1])] if best_ratio else order)[:top]
    names, structures = search.labels(rows)
    ranked = {name: column[rows] for name, column in {"chance": chance, "measured": measured, **columns}.items()}
    ranking = pd.DataFrame({"material": names, **ranked, "resolved_smiles": structures, "note": note[rows]})
    ranking.attrs["asked"] = asked_as
    return ranking


def _states(requirements: list[Requirement]) -> dict[tuple[float, float], str]:
    """Each T and P at which one quantity is asked for, and the suffix that tells its columns from the others'."""
    states = sorted({(asked.T, asked.P) for asked in requirements})
    several_T, several_P = (len(set(values)) > 1 for values in zip(*states, strict=True))
    return {(T, P): f"_{T:g}K" * several_T + f"_{P:g}MPa" * several_P for T, P in states}


def _kind(kind: str | None, of_salts: list[Names], of_mixtures: list[Names]) -> str:
    given = {name for name, lists in (("il", of_salts), ("des", of_mixtures)) if any(x is not None for x in lists)}
    kinds = given | {str(kind).lower()} if kind else given
    if len(kinds) > 1 or not kinds <= {"il", "des"}:
        raise InputError(
            'Search either kind "il", with cations and anions, or "des", with acceptors, donors and ratios.'
        )
    return kinds.pop() if kinds else "il"


def _chance(bounds: list[tuple[Requirement, Floats]]) -> Floats:
    """The chance of meeting all bounds on one property, each given in half widths above the value.

    A curve errs the same way at every temperature, so the tightest bound on each side decides.
    """
    below = [(asked.upper, _below(margin)) for asked, margin in bounds]
    ones = np.ones_like(below[0][1])
    upper = np.min([ones, *(chance for is_upper, chance in below if is_upper)], axis=0)
    lower = np.max([0 * ones, *(chance for is_upper, chance in below if not is_upper)], axis=0)
    return np.maximum(upper - lower, 0)


def _below(margin: Floats) -> Floats:
    """The chance that the truth is below a bound so many half widths above the value.

    The error is taken as logistic, which has heavier tails than the normal distribution, as held-out errors do.
    """
    return (1 + np.tanh(np.arctanh(COVERAGE) * margin)) / 2
