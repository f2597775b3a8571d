"""Update a liquid's curve with the user's own measurements, by Bayes' rule and with no retraining."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from propcast.arrays import Floats
from propcast.errors import InputError
from propcast.liquids.conditions import as_numbers, refusals
from propcast.liquids.engine.curve_fit import Points, fit_curves, student_weight
from propcast.liquids.engine.estimate import Curves, evaluate
from propcast.liquids.engine.model import USER, LiquidModel
from propcast.materials.material import Material
from propcast.physics.curves import P_AMBIENT, T_REFERENCE
from propcast.properties import Property, Scatter

# A value this many times off the prediction is nearer to a slip of 1000 than to any error of the model.
UNIT_SLIP = 100.0


def with_measured(model: LiquidModel, material: Material, curves: Curves, measured: Any) -> Curves:
    """One material's curve, updated by a table or by a dictionary of T, value and perhaps P."""
    declared = model.declared
    points = _points(declared, material, measured, curves.water[0])
    expected, half_width, _ = evaluate(model.form, curves, model.domain, points.material, points.T, points.P)
    miss = np.abs(points.y - expected)
    worst = int(miss.argmax())
    at = f" at {points.T[worst]:g} K" if declared.form.with_T else ""
    found = f"{declared.label} {np.exp(points.y[worst]):g} {declared.unit}{at}"
    expectation = f"{np.exp(expected[worst]):.4g} {declared.unit}"
    lowest, highest = np.log(declared.plausible)
    if miss[worst] > np.log(UNIT_SLIP) or points.y.min() < lowest or points.y.max() > highest:
        ratio = np.exp(miss[worst])
        factor = "1000" if UNIT_SLIP < ratio < 10_000 else f"{ratio:.2g}"
        raise InputError(
            f"The measured {found} is about {factor}× off the expected {expectation}, which looks like a unit slip. "
            f"Give the values in {declared.unit}, or state their true unit in the table's header."
        )
    remark = f"fitted to your {len(miss)} point{'s' * (len(miss) > 1)}"
    if (miss > half_width).any():
        remark += f"; your {found} is outside the interval of the expected {expectation}"
    return replace(sharpen(model, curves, points), remark=np.array([remark], object))


def sharpen(model: LiquidModel, curves: Curves, points: Points) -> Curves:
    """`curves` given `points`, which are taken to be of the very sample that the user asks about."""
    form, usual = model.form, model.declared.scatter
    miss = points.y - form.log_value(curves.parameters[points.material], points.T, points.P, points.water)
    # However far off the sample's level is, it is believed.
    surprise = np.zeros(len(curves.floor))
    np.maximum.at(surprise, points.material, miss**2)
    prior = curves.covariance + model.population.shift(curves.floor + surprise)
    precision = np.linalg.inv(prior)
    # The first factor undoes the extra weight that a Student-t likelihood gives to a point that fits.
    scatter = Scatter(usual.point * float(student_weight(np.zeros(1))[0]) ** 0.5, usual.lab / 10, usual.tilt / 4)
    parameters, information = fit_curves(form, points, curves.parameters, precision, scatter, vote=False)

    residual = points.y - form.log_value(parameters[points.material], points.T, points.P, points.water)
    counts = np.bincount(points.material, minlength=len(prior))
    misfit = (np.bincount(points.material, np.abs(residual), len(prior)) / np.maximum(counts, 1)) ** 2
    known, given = curves.measured, points.ranges(form, len(prior))
    measured = np.stack([np.fmin(known[:, 0], given[:, 0]), np.fmax(known[:, 1], given[:, 1])], axis=1)
    covariance, floor = np.linalg.inv(precision + information), usual.point**2 + misfit
    sharp = replace(curves, parameters=parameters, covariance=covariance, floor=floor, measured=measured)
    # Calibration may widen the interval, but not past what it was without the measurements.
    room = np.min([_half_width(model, curves, T) / _half_width(model, sharp, T) for T in model.domain[:, 0]], axis=0)
    sharp.widen(np.minimum(model.calibration.factors[USER], np.maximum(room, 1)))
    return sharp


def _half_width(model: LiquidModel, curves: Curves, T: float) -> Floats:
    count = len(curves.floor)
    return evaluate(model.form, curves, model.domain, np.arange(count), np.full(count, T), np.full(count, P_AMBIENT))[1]


def _points(declared: Property, material: Material, measured: Any, water: float) -> Points:
    if not isinstance(measured, Mapping) or not set(measured) <= {"T", "P", "value"}:
        from propcast.liquids.reading.measured import read_measured

        measured = read_measured(measured, material, declared.name)[declared.name]
    if "value" not in measured or (declared.form.with_T and "T" not in measured):
        raise InputError('Measurements need a T in K and a value, as in measured={"T": [298.15], "value": [84.0]}.')
    value = as_numbers(measured["value"], "measured value").ravel()
    T = as_numbers(measured["T"] if declared.form.with_T else np.full(len(value), T_REFERENCE), "measured T").ravel()
    P = as_numbers(measured.get("P", P_AMBIENT), "measured P").ravel()
    if not value.size or T.size != value.size or P.size not in (1, value.size):
        raise InputError(f"Found {value.size} measured values, {T.size} T and {P.size} P. Give one T for each value.")
    P = np.broadcast_to(P, T.shape)
    if reason := next(filter(None, refusals(T, P)), None):
        raise InputError(f"In the measurements: {reason}")
    if (bad := value[~(np.isfinite(value) & (value > 0))]).size:
        raise InputError(f"A measured {declared.label} must be a positive number; found {bad[0]:g}.")
    first = np.zeros(len(T), np.intp)
    return Points(first, first, T, P, np.full(len(T), water), np.log(value))
