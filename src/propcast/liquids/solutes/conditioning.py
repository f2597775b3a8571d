"""Isotherms after a user's own measurements. Those of any of the three properties move all three."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np

from propcast.arrays import Floats
from propcast.errors import InputError
from propcast.learn.student import student_weight
from propcast.liquids.estimates import Z
from propcast.liquids.given import judged
from propcast.liquids.measurements import Measurements
from propcast.liquids.solutes.isotherms import Isotherms
from propcast.liquids.solutes.pairs import Noise, Points, is_measurable, logarithm, observed, posterior
from propcast.liquids.solutes.solute import Solute
from propcast.materials.structure import species
from propcast.physics.isotherm import HIGHEST, LOWEST, SITES, Exposure
from propcast.physics.solubility import Law

_OWN_BIAS = 0.25  # of a laboratory's usual scatter: users ask what they themselves would measure
_STRAY = 5.0  # standard deviations
_SAME_X = 0.01


class Own(NamedTuple):
    """A user's measurements of one property, and the law that it follows."""

    law: Law
    rows: Measurements


def own_points(measured: Mapping[str, Measurements], solute: Solute, only_one: bool) -> list[Own]:
    """The measurements of one solute. Those that name none are of the solute asked about, if there is `only_one`."""
    found = []
    for rows in measured.values():
        if (law := rows.property.solute_law) is None:
            continue
        if law is Law.SELECTIVITY:
            raise InputError("A selectivity cannot be fitted to. Give the solubility or Henry constant of each solute.")
        if not only_one and (rows.state.solute == "").any():
            raise InputError("Several solutes are asked about. Give the measurements as a table with a column solute.")
        rows = rows[np.array([not text or species(text).smiles == solute.smiles for text in rows.state.solute], bool)]
        if not is_measurable(solute, law, rows.state.T, rows.state.P).all():
            raise InputError(
                f"A measured {rows.property.label} is above the solute's vapour pressure, or that is not known. "
                "Check that P is the partial pressure, in MPa."
            )
        if law is Law.ISOTHERM and not ((rows.value < 1) & (rows.state.P > 0)).all():
            raise InputError(
                f"A measured {rows.property.label} must be a mole fraction below 1, at a pressure above 0."
            )
        found += [Own(law, rows)] * bool(len(rows))
    return found


def conditioned(
    asked: Isotherms, x: Floats, at: Callable[[Floats], Isotherms], solute: Solute, own: list[Own], noise: Noise
) -> Isotherms:
    """The `asked` isotherms, of the compositions `x`, after the measurements. `at` gives those of any composition.

    The measurements move the parameters alike at every composition, but fade as the compositions cease to overlap.
    """
    theirs = np.vstack([rows.state.x for _, rows in own])
    before, each = at(theirs), np.arange(len(theirs))
    if reason := next(filter(None, before.refusal), ""):
        raise InputError(f"In the measurements: {reason}")
    exposures, uptakes = zip(
        *(observed(solute, law, rows.state.T, rows.state.P, rows.value) for law, rows in own), strict=True
    )
    exposure, uptake = Exposure(*map(np.concatenate, zip(*exposures, strict=True))), np.concatenate(uptakes)
    expected, variance = before.uptake(each, exposure)

    mean = before.parameters[np.argmax(before.parameters[:, SITES])][None]
    surprise = np.median(np.abs(uptake - expected) / np.sqrt(variance + noise.variance))
    prior = (before.covariance.mean(axis=0) + np.diag(np.square(noise.lab))) / min(
        student_weight(surprise, noise.freedom), 1
    )
    points = Points(exposure, uptake, 0 * each, np.zeros(1, np.intp), before.parameters - mean)
    after = posterior(
        points, mean, prior[None], noise._replace(lab=tuple(_OWN_BIAS * sd for sd in noise.lab)), steps=25
    )

    remarks = []
    for (law, rows), part in zip(own, np.split(each, np.cumsum([len(rows) for _, rows in own])[:-1]), strict=True):
        value, slope = logarithm(law, expected[part], exposure.at(part))
        half_width = Z * slope * np.sqrt(variance[part] + noise.variance)
        remarks.append(judged(rows, value, half_width, np.abs(after.stray[part]) > _STRAY))

    overlap = np.max([np.minimum(x, one).sum(axis=1) for one in np.unique(theirs, axis=0)], axis=0).clip(0, 1)
    asked.parameters = (asked.parameters + overlap[:, None] * (after.parameters - mean)).clip(LOWEST, HIGHEST)
    kept = 1 - overlap[:, None, None] ** 2
    asked.covariance = kept * asked.covariance + (1 - kept) * after.covariance
    inside = ((theirs.min(axis=0) - _SAME_X <= x) & (x <= theirs.max(axis=0) + _SAME_X)).all(axis=1)
    highest_P = max(rows.state.P.max() * (law is Law.ISOTHERM) for law, rows in own)
    asked.measured[inside] = np.fmax(
        asked.measured[inside] * [-1, 1, 1], [-exposure.T.min(), exposure.T.max(), highest_P]
    ) * [-1, 1, 1]
    asked.novel[inside], asked.remark[inside] = False, ""
    asked.remark = np.where(asked.remark == "", "", asked.remark + "; ") + "; ".join(remarks)
    return asked
