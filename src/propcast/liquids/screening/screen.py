"""Rank candidate liquids by their chance of meeting conditions."""

from collections.abc import Iterable
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from propcast.arrays import Floats
from propcast.errors import InputError
from propcast.liquids.screening import candidates
from propcast.liquids.screening.requirements import Requirement, parse_requirements
from propcast.physics.curves import P_AMBIENT, T_ROOM
from propcast.prediction import COVERAGE, MEASURED
from propcast.properties import MELTING_POINT

if TYPE_CHECKING:
    import pandas as pd

Names = Iterable[str] | None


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
    top: int | None = None,
) -> "pd.DataFrame":
    """Candidates in order of their `chance` of meeting every condition, with the values behind it.

    `kind` "il" searches cations × anions, and "des" acceptors × donors × molar ratios; a list left out is the
    built-in one. `without` names elements to avoid. `measured` lists the properties measured at the conditions asked.

    >>> found = screen(["viscosity<50@25C", "melting_point<0C"], cations=["C2mim", "C12mim"], anions=["DCA", "Cl"])
    >>> found.material[0], found.measured[0]
    ('[C2mim][DCA]', 'viscosity, melting point')
    """
    import pandas as pd

    requirements = parse_requirements(conditions)
    if top is not None and top < 1:
        raise InputError(f"top must be 1 or more; found {top}.")
    kind = _kind(kind, [cations, anions], [acceptors, donors, ratios])
    avoided = candidates.element_symbols(without)
    if kind == "il":
        search = candidates.salts(cations, anions, avoided)
    else:
        search = candidates.mixtures(acceptors, donors, ratios, avoided)

    count = len(search.molar_mass)
    chance, columns = np.ones(count), dict[str, Any]()
    measured, note = np.full(count, "", object), np.full(count, "", object)
    if temperatures := [asked.T for asked in requirements if not asked.property.scalar]:
        melting = search.estimates(MELTING_POINT, T_ROOM, P_AMBIENT)
        note[melting.log_value > np.log(min(temperatures))] = "may be solid"

    for name in dict.fromkeys(asked.name for asked in requirements):
        own = [asked for asked in requirements if asked.name == name]
        bounds, is_measured = [], np.ones(count, bool)
        for (T, P), suffix in _states(own).items():
            found = search.estimates(own[0].property, T, P)
            value = found.log_value + (np.log(1000 / search.molar_mass) if own[0].per_mass else 0)
            result = replace(found, log_value=value).prediction(name, own[0].unit, (count,), {})
            bounds += [(a, (np.log(a.bound) - value) / found.half_width) for a in own if (a.T, a.P) == (T, P)]
            parts = {"pred": result.value, "low": result.low, "high": result.high}
            parts |= {"unit": np.full(count, result.unit, object), "status": result.status}
            columns |= {f"{name}{suffix}_{part}": column for part, column in parts.items()}
            is_measured &= result.status == MEASURED
            note[np.isnan(value)] = found.note[np.isnan(value)]
        chance *= _chance(bounds)
        measured[is_measured] += np.where(measured[is_measured] == "", "", ", ") + name.replace("_", " ")

    rows = np.argsort(-chance, kind="stable")[:top]
    names, structures = search.labels(rows)
    ranked = {name: column[rows] for name, column in {"chance": chance, "measured": measured, **columns}.items()}
    return pd.DataFrame({"material": names, **ranked, "resolved_smiles": structures, "note": note[rows]})


def _states(requirements: list[Requirement]) -> dict[tuple[float, float], str]:
    """Each T and P at which one quantity is asked for, and the suffix that tells its columns from the others'."""
    states = sorted({(asked.T, asked.P) for asked in requirements})
    several_T, several_P = (len(set(values)) > 1 for values in zip(*states, strict=True))
    return {(T, P): f"_{T:g}K" * several_T + f"_{P:g}MPa" * several_P for T, P in states}


def _kind(kind: str | None, of_salts: list[Names], of_mixtures: list[Names]) -> str:
    given = {name for name, lists in (("il", of_salts), ("des", of_mixtures)) if any(x is not None for x in lists)}
    kinds = given | {kind} if kind else given
    if len(kinds) > 1 or not kinds <= {"il", "des"}:
        raise InputError(
            'Search either kind "il", with cations and anions, or "des", with acceptors, donors and ratios.'
        )
    return kinds.pop() if kinds else "il"


def _chance(bounds: list[tuple[Requirement, Floats]]) -> Floats:
    """The chance of meeting all bounds on one property, each given in half widths above the value.

    A curve errs the same way at every temperature, so the tightest bound on each side decides. The error is taken as
    logistic, which has heavier tails than the normal distribution, as held-out errors do.
    """
    steepness = np.arctanh(COVERAGE)
    below = [(asked.upper, (1 + np.tanh(steepness * margin)) / 2) for asked, margin in bounds]
    ones = np.ones_like(below[0][1])
    upper = np.min([ones, *(chance for is_upper, chance in below if is_upper)], axis=0)
    lower = np.max([0 * ones, *(chance for is_upper, chance in below if not is_upper)], axis=0)
    return np.maximum(upper - lower, 0)
