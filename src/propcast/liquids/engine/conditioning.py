"""Update a liquid's curve with the user's own measurements, by Bayes' rule and with no retraining."""

from dataclasses import replace

import numpy as np

from propcast.arrays import Floats
from propcast.liquids.engine.curve_fit import Points, fit_curves
from propcast.liquids.engine.curves import Curves
from propcast.liquids.engine.model import USER, LiquidModel
from propcast.liquids.given import judged
from propcast.liquids.measurements import Measurements
from propcast.physics.curves import P_AMBIENT
from propcast.properties import Scatter


def with_measured(model: LiquidModel, curves: Curves, measured: Measurements) -> Curves:
    """One material's curve, updated by the user's measurements of it."""
    first, T = np.zeros(len(measured), np.intp), np.nan_to_num(measured.state.T, nan=model.form.T_reference)
    points = Points(first, first, T, measured.state.P, curves.water[first], np.log(measured.value))
    expected, half_width, _ = model.evaluate(curves, points.material, points.T, points.P)
    remark = judged(measured, expected, half_width)
    return replace(condition_on(model, curves, points), remark=np.array([remark], object))


def condition_on(model: LiquidModel, curves: Curves, points: Points) -> Curves:
    """`curves` given `points`, which are taken to be of the very sample that the user asks about."""
    form, constants = model.form, model.constants
    usual, (offset, tilt) = constants.scatter, constants.own_bias
    miss = points.y - form.log_value(curves.parameters[points.material], points.T, points.P, points.water)
    # However far off the sample's level is, it is believed.
    surprise = np.zeros(len(curves.lab_variance))
    np.maximum.at(surprise, points.material, miss**2)
    prior = curves.covariance + model.population.shift(curves.lab_variance + surprise)
    precision = np.linalg.inv(prior)
    # The factor undoes the extra weight that a Student-t likelihood gives to a point that fits.
    point = usual.point * (1 + 1 / constants.degrees_of_freedom) ** 0.5
    own = replace(constants, scatter=Scatter(point, usual.lab * offset, usual.tilt * tilt))
    parameters, information = fit_curves(form, points, curves.parameters, precision, own, vote=False)

    residual = points.y - form.log_value(parameters[points.material], points.T, points.P, points.water)
    counts = np.bincount(points.material, minlength=len(prior))
    misfit = (np.bincount(points.material, np.abs(residual), len(prior)) / np.maximum(counts, 1)) ** 2
    known, given = curves.measured, points.ranges(form, len(prior))
    measured = np.stack([np.fmin(known[:, 0], given[:, 0]), np.fmax(known[:, 1], given[:, 1])], axis=1)
    covariance, lab_variance = np.linalg.inv(precision + information), usual.point**2 + misfit
    updated = replace(
        curves, parameters=parameters, covariance=covariance, lab_variance=lab_variance, measured=measured
    )
    # Calibration may widen the interval, but not past what it was without the measurements.
    room = np.min([_half_width(model, curves, T) / _half_width(model, updated, T) for T in model.domain[:, 0]], axis=0)
    updated.widen(np.minimum(model.calibration.factors[USER], np.maximum(room, 1)))
    return updated


def _half_width(model: LiquidModel, curves: Curves, T: float) -> Floats:
    count = len(curves.lab_variance)
    return model.evaluate(curves, np.arange(count), np.full(count, T), np.full(count, P_AMBIENT))[1]
