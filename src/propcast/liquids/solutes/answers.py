"""From isotherms to the values, intervals, statuses and notes that users see."""

from typing import NamedTuple

import numpy as np

from propcast.arrays import Floats, Indices, Texts
from propcast.learn.distances import distances
from propcast.learn.gaussian_process import matern
from propcast.liquids.estimates import BEYOND_P, BEYOND_T, IN_MEASURED_RANGE, NEW_STRUCTURE, Estimates, Z
from propcast.liquids.solutes.isotherms import Isotherms
from propcast.liquids.solutes.model import SoluteModel
from propcast.liquids.solutes.pairs import is_measurable, logarithm
from propcast.liquids.solutes.selectivity import ratio_variance
from propcast.liquids.solutes.solute import Solute
from propcast.physics.isotherm import AFFINITY, SITES
from propcast.physics.solubility import Law

_LEAST_RANGE = (283.0, 363.0, 1.0)  # K, K, MPa: here every solute borrows its trends from the others
_NOTABLE_BINDING = (-3.0, 0.0)  # ln n and ln K: a site in twenty moles, and a tenth of them filled at 1 bar
_MOST = 1 - 1e-9


class Asked(NamedTuple):
    """Point i is in liquid number `liquid[i]`, at `T[i]` and the partial pressure `P[i]`."""

    liquid: Indices
    T: Floats
    P: Floats


def answer(model: SoluteModel, law: Law, asked: Asked, solutes: list[Solute], isotherms: list[Isotherms]) -> Estimates:
    """A property at each point, from the isotherms of its one or two solutes."""
    if law is Law.SELECTIVITY:
        found = _selectivity(model, asked, solutes, isotherms)
    else:
        found, variance, slope = _of_one(model, law, asked, solutes[0], isotherms[0])
        least = model.constants.least_error * (law is Law.ISOTHERM)
        found.half_width = Z * np.sqrt(slope**2 * (variance + model.noise.variance) + least**2)
    useless = (found.half_width > np.log(model.constants.useless_span) / 2) & ~np.isnan(found.log_value)
    _refuse(found, useless, "Too little is known for a useful value. One measurement of your own would give one.")
    if law is Law.ISOTHERM:
        found.log_value = np.minimum(found.log_value, np.log(_MOST))
        found.half_width = np.fmin(found.half_width, -0.99 * found.log_value)  # a mole fraction stays below 1
    return found


def _selectivity(model: SoluteModel, asked: Asked, solutes: list[Solute], isotherms: list[Isotherms]) -> Estimates:
    law = Law.HENRY if any(solute.is_gas for solute in solutes) else Law.ACTIVITY
    (first, of_first, _), (second, of_second, _) = (
        _of_one(model, law, asked, *each) for each in zip(solutes, isotherms, strict=True)
    )
    compared = model.salts.compare_solutes(*solutes)
    likeness = matern(distances(compared.placed[:1], compared.placed[1:])).item()
    shared = ratio_variance(of_first, of_second, likeness, model.calibration.correlation, model.noise)
    # What is measured of one solute has errors of its own, which the other does not share.
    is_measured = np.any([~np.isnan(each.measured[:, 0]) for each in isotherms], axis=0)[asked.liquid]
    variance = np.where(
        is_measured, of_first + of_second + 2 * model.noise.point**2, model.calibration.ratio_factor**2 * shared
    )
    half_width = Z * np.sqrt(variance) * (solutes[0].smiles != solutes[1].smiles)
    flags = (first.flags | second.flags) & ~IN_MEASURED_RANGE | first.flags & second.flags & IN_MEASURED_RANGE
    meaning = "ratio of Henry constants" if law is Law.HENRY else "ratio of activity coefficients"
    found = Estimates(second.log_value - first.log_value, half_width, flags, np.full(len(flags), meaning, object))
    found.remark(noted := np.flatnonzero(first.note != ""), first.note[noted])
    found.remark(noted := np.flatnonzero((second.note != "") & (second.note != first.note)), second.note[noted])
    for one in (second, first):
        _refuse(found, refused := np.isnan(one.log_value), one.note[refused])
    return found


def _of_one(
    model: SoluteModel, law: Law, asked: Asked, solute: Solute, isotherms: Isotherms
) -> tuple[Estimates, Floats, Floats]:
    """The values without their intervals, the variance of ln m, and the slope of their logarithm against ln m."""
    liquid, T, constants = asked.liquid, asked.T, model.constants
    P = np.minimum(asked.P, constants.highest_P) * (law is Law.ISOTHERM)
    exposure = solute.exposure(T, P)
    uptake, variance = isotherms.uptake(liquid, exposure)
    value, slope = logarithm(law, uptake, exposure)

    (coldest, hottest, highest), own = _range_of_data(model, solute), isotherms.measured[liquid]
    (T_margin, P_margin), (T_step, P_step) = constants.margins, constants.widening_steps
    inside = (own[:, 0] - T_margin <= T) & (own[:, 1] + T_margin >= T) & (own[:, 2] * P_margin >= P)
    T_excess = np.maximum(np.abs(T - T.clip(coldest, hottest)) - T_margin, 0) * ~inside
    P_excess = np.log(np.maximum(P / (highest * P_margin), 1)) * ~inside
    variance += 0.01 * ((T_excess / T_step) ** 2 + (P_excess / P_step) ** 2)
    is_new = (solute.smiles not in model.solute_numbers) & np.isnan(isotherms.measured[:, 0])
    flags = np.where(inside, IN_MEASURED_RANGE, NEW_STRUCTURE * (isotherms.novel | is_new)[liquid])
    flags += BEYOND_T * (T_excess > 0) + BEYOND_P * (P_excess > 0)

    found = Estimates(value, np.zeros(len(T)), flags, isotherms.remark[liquid])
    binds = (isotherms.parameters[:, [SITES, AFFINITY]] - _NOTABLE_BINDING).min(axis=1) > 0
    unmeasured = np.isnan(own[:, 0])
    for points, remark in (
        (is_new[liquid], f"{solute.name} is not in the data, and is judged by its structure"),
        (binds[liquid] & ~unmeasured, f"binds {solute.name} chemically"),
        (binds[liquid] & unmeasured, f"expected to bind {solute.name} chemically, by a rule from its structure"),
        (flags & BEYOND_T, f"T is beyond the data ({coldest:.0f} to {hottest:.0f} K)"),
        (flags & BEYOND_P, f"P is beyond the data (up to {highest:.3g} MPa)"),
    ):
        found.remark(np.flatnonzero(points), remark)
    _say_measured_range(found, np.flatnonzero(~unmeasured & (flags == 0)), own, law)

    _refuse_states(found, law, asked, solute, constants.highest_P)
    _refuse(found, refused := (isotherms.refusal != "")[liquid], isotherms.refusal[liquid[refused]])
    return found, variance, slope


def _range_of_data(model: SoluteModel, solute: Solute) -> tuple[float, float, float]:
    """The lowest and highest T and the highest P that are no extrapolation for a solute."""
    number = model.solute_numbers.get(solute.smiles)
    coldest, hottest, highest = zip(
        _LEAST_RANGE, _LEAST_RANGE if number is None else model.salts.ranges[number], strict=True
    )
    return min(coldest), max(hottest), max(highest)


def _refuse_states(found: Estimates, law: Law, asked: Asked, solute: Solute, highest_P: float) -> None:
    if solute.constants is None and law is not Law.ACTIVITY:
        reason = f"The vapour pressure of {solute.name} is not known, so it has only an activity coefficient."
        _refuse(found, slice(None), reason)
    elif law is Law.ISOTHERM:
        _refuse(found, highest_P < asked.P, f"Solubility is modelled up to {highest_P:g} MPa.")
        condensed = np.flatnonzero(~is_measurable(solute, law, asked.T, asked.P))
        _refuse(found, condensed, _condensation(solute, asked.T[condensed]))


def _say_measured_range(found: Estimates, points: Indices, measured: Floats, law: Law) -> None:
    ranges, which = np.unique(measured[points], axis=0, return_inverse=True)
    texts = [
        "measured only at " + " to ".join(dict.fromkeys([f"{coldest:.0f}", f"{hottest:.0f}"])) + " K"
        + (f" and up to {highest:.3g} MPa" if highest else " and infinite dilution") * (law is Law.ISOTHERM)
        for coldest, hottest, highest in ranges
    ]  # fmt: skip
    found.remark(points, np.array(texts, object)[which])


def _condensation(solute: Solute, T: Floats) -> Texts:
    distinct, which = np.unique(T, return_inverse=True)
    reasons = [
        f"At {each:g} K, {solute.name} condenses above {P:.3g} MPa. Give a partial pressure below that."
        for each, P in zip(distinct, solute.saturation(distinct), strict=True)
    ]
    return np.array(reasons, object)[which]


def _refuse(found: Estimates, points: np.ndarray | slice, reasons: Texts | str) -> None:
    found.log_value[points], found.note[points] = np.nan, reasons
