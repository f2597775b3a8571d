"""Rank candidate liquids by their chance of meeting conditions."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import numpy as np

from propcast.arrays import Floats
from propcast.errors import InputError
from propcast.liquids.engine.storage import shipped
from propcast.liquids.estimates import STATUS_BY_FLAGS, with_interval
from propcast.liquids.screening import candidates
from propcast.liquids.screening.requirements import Requirement, parse_requirement
from propcast.physics.curves import P_AMBIENT
from propcast.prediction import COVERAGE, MEASURED, REFUSED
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

    requirements = list(map(parse_requirement, [conditions] if isinstance(conditions, str) else conditions))
    if not requirements:
        raise InputError('Give at least one condition, such as "viscosity<50@25C".')
    if top is not None and top < 1:
        raise InputError(f"top must be 1 or more; found {top}.")
    kind = _kind(kind, [cations, anions], [acceptors, donors, ratios])
    avoided = candidates.element_symbols(without)
    if kind == "il":
        search = candidates.salts(cations, anions, avoided)
    else:
        search = candidates.mixtures(acceptors, donors, ratios, avoided)

    melting_model = shipped(kind, MELTING_POINT.name)
    melting_curves = search.curves(melting_model)
    count = len(melting_curves.water)
    chance, columns = np.ones(count), dict[str, Any]()
    measured, note = np.full(count, "", object), np.full(count, "", object)
    if temperatures := [asked.T for asked in requirements if asked.property.form.with_T]:
        note[np.exp(melting_curves.parameters[:, 0]) > min(temperatures)] = "may be solid"

    for property in dict.fromkeys(asked.property for asked in requirements):
        own = [asked for asked in requirements if asked.property == property]
        model = shipped(kind, own[0].molar.name if own[0].molar else property.name)
        curves = melting_curves if model is melting_model else search.curves(model)
        refused, is_measured = curves.refusal != "", np.ones(count, bool)
        bounds, temperatures = [], sorted({asked.T for asked in own})
        for T in temperatures:
            conditions_at = np.full(count, T), np.full(count, P_AMBIENT)
            value, half_width, flags = model.evaluate(curves, np.arange(count), *conditions_at)
            if own[0].molar:
                value += np.log(1000 / search.molar_mass)
            value[refused], status = np.nan, np.where(refused, REFUSED, STATUS_BY_FLAGS[flags])
            bounds += [(asked, (np.log(asked.bound) - value) / half_width) for asked in own if asked.T == T]
            label = property.name + f"_{T:g}K" * (len(temperatures) > 1)
            results = (*with_interval(value, half_width), np.full(count, property.unit, object), status)
            columns |= {
                f"{label}_{part}": r for part, r in zip(("pred", "low", "high", "unit", "status"), results, strict=True)
            }
            is_measured &= status == MEASURED
        chance *= _chance(bounds)
        measured[is_measured] += np.where(measured[is_measured] == "", "", ", ") + property.label
        note[refused] = curves.refusal[refused]

    rows = np.argsort(-chance, kind="stable")[:top]
    names, structures = search.labels(rows)
    ranked = {name: column[rows] for name, column in {"chance": chance, "measured": measured, **columns}.items()}
    return pd.DataFrame({"material": names, **ranked, "resolved_smiles": structures, "note": note[rows]})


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
