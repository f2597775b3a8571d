"""Update a liquid's curve with the user's own measurements, by Bayes' rule and with no retraining."""

from dataclasses import replace

import numpy as np

from propcast.arrays import Floats, Mask
from propcast.liquids.engine.calibration import USER
from propcast.liquids.engine.constants import Constants
from propcast.liquids.engine.curve_fit import Points, fit_curves
from propcast.liquids.engine.curves import Curves
from propcast.liquids.engine.estimate import SLOPE_SPAN
from propcast.liquids.engine.inputs import Compositions
from propcast.liquids.engine.model import LiquidModel
from propcast.liquids.given import Given, judged
from propcast.liquids.measurements import Measurements
from propcast.materials.material import Material
from propcast.physics.curves import P_AMBIENT
from propcast.properties import Scatter

# A point is set aside if the curve misses it by this many times the usual miss, and by half a laboratory's scatter.
STRAY = 4.0
FEW_POINTS = 3
# How freely the points may move a parameter, in its spread among liquids.
FREEDOM_OF_SHAPE, FREEDOM_OF_LEVEL = 2.0, 10.0


def curves_given(model: LiquidModel, materials: list[Material], given: Given) -> Curves:
    """The materials' curves, after the user's measurements of the model's property or of its guide's."""
    curves, guide = model.curves(materials), model.guide
    if curves.refusal[0]:
        return curves
    if guide and guide.property.name in given and not curves.has_measurements[0]:
        guiding = curves_given(guide, materials, given)
        if not guiding.refusal[0]:
            curves = model.guided(Compositions.of(materials), guiding)
            curves.remark[:] = f"informed by your {guide.property.label}"
    return with_measured(model, curves, given[model.property.name]) if model.property.name in given else curves


def with_measured(model: LiquidModel, curves: Curves, measured: Measurements) -> Curves:
    """One material's curve, updated by the user's measurements of it."""
    first, T = np.zeros(len(measured), np.intp), np.nan_to_num(measured.state.T, nan=model.form.T_reference)
    points = Points(first, first, T, measured.state.P, curves.water[first], np.log(measured.value))
    expected, half_width, _ = model.evaluate(curves, points.material, points.T, points.P)
    judged(measured, expected, half_width)  # refuses a slip of unit before anything is fitted to it
    updated = condition_on(model, curves, points)
    miss = _misses(model, updated.parameters, points)
    set_aside = _strays(model, miss)
    # A few points cannot outvote one another. If no curve meets them all, the least expected one gives way.
    few = len(miss) <= FEW_POINTS and np.ptp(T) > SLOPE_SPAN and model.constants.own_shape
    if few and not set_aside.any() and miss.max() > model.constants.scatter.lab:
        set_aside[np.abs(points.y - expected).argmax()] = True
        updated = condition_on(model, curves, points[~set_aside])
    remark = judged(measured, expected, half_width, set_aside)
    return replace(updated, remark=np.array([remark], object))


def condition_on(model: LiquidModel, curves: Curves, points: Points) -> Curves:
    """`curves` given `points`, which are taken to be of the very sample that the user asks about."""
    form, constants = model.form, model.constants
    usual, (offset, tilt) = constants.scatter, constants.own_bias
    miss = _misses(model, curves.parameters, points)
    # However far off the sample's level is, it is believed.
    surprise = np.zeros(len(curves.lab_variance))
    np.maximum.at(surprise, points.material, miss**2)
    prior = curves.covariance + model.population.shift(curves.lab_variance + surprise)
    # The factor undoes the extra weight that a Student-t likelihood gives to a point that fits.
    point = usual.point * (1 + 1 / constants.degrees_of_freedom) ** 0.5
    own = replace(constants, scatter=Scatter(point, usual.lab * offset, usual.tilt * tilt))
    if constants.own_shape:
        prior += _shape_surprise(model, curves.parameters, prior, points, own)
    precision = np.linalg.inv(prior)
    parameters, information = fit_curves(form, points, curves.parameters, precision, own, vote=False)

    miss = _misses(model, parameters, points)
    followed = ~_strays(model, miss) if constants.own_shape else np.ones(len(miss), bool)
    counts = np.bincount(points.material, followed, len(prior))
    misfit = (np.bincount(points.material, miss * followed, len(prior)) / np.maximum(counts, 1)) ** 2
    known, given = curves.measured, points[followed].ranges(form, len(prior))
    measured = np.stack([np.fmin(known[:, 0], given[:, 0]), np.fmax(known[:, 1], given[:, 1])], axis=1)
    covariance, lab_variance = np.linalg.inv(precision + information), usual.point**2 + misfit
    updated = replace(
        curves, parameters=parameters, covariance=covariance, lab_variance=lab_variance, measured=measured
    )
    # Calibration may widen the interval, but not past what it was without the measurements.
    room = np.min([_half_width(model, curves, T) / _half_width(model, updated, T) for T in model.domain[:, 0]], axis=0)
    updated.widen(np.minimum(model.calibration.factors[USER], np.maximum(room, 1)))
    return updated


def _shape_surprise(model: LiquidModel, expected: Floats, prior: Floats, points: Points, own: Constants) -> Floats:
    """More prior variance for each parameter of shape that the points, left free, move beyond its uncertainty.

    This gives the prior a heavy tail: a sample that is wet or impure has another slope than the published ones.
    """
    is_shape = np.arange(prior.shape[1]) > 0
    # The level is freer still, so that it alone takes up a miss that all points share.
    loose = prior + np.diag((FREEDOM_OF_SHAPE * np.array(model.form.spread)) ** 2 * is_shape)
    loose += model.population.shift(np.full(len(prior), (FREEDOM_OF_LEVEL * model.form.spread[0]) ** 2))
    free, _ = fit_curves(model.form, points, expected, np.linalg.inv(loose), own, vote=False)
    change = free - expected
    change -= np.outer(change[:, 0], model.population.coupling)
    excess = np.maximum(change**2 - np.diagonal(prior, axis1=1, axis2=2), 0)
    return (4 * excess * is_shape)[:, :, None] * np.eye(len(is_shape))


def _misses(model: LiquidModel, parameters: Floats, points: Points) -> Floats:
    return np.abs(points.y - model.form.log_value(parameters[points.material], points.T, points.P, points.water))


def _strays(model: LiquidModel, miss: Floats) -> Mask:
    return miss > max(STRAY * np.quantile(miss, 0.5, method="lower"), model.constants.scatter.lab / 2)


def _half_width(model: LiquidModel, curves: Curves, T: float) -> Floats:
    count = len(curves.lab_variance)
    return model.evaluate(curves, np.arange(count), np.full(count, T), np.full(count, P_AMBIENT))[1]
