"""Conformal intervals, and the scores in the model's header, from pairs that are held out in closed form."""

from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.optimize import minimize

from propcast.arrays import Floats
from propcast.learn.conformal import conformal_quantile
from propcast.learn.gaussian_process import matern
from propcast.liquids.estimates import Z
from propcast.liquids.solutes.isotherms import PHYSICAL, Isotherms, diagonal
from propcast.liquids.solutes.kernel import SoluteComparison
from propcast.liquids.solutes.model import Calibration
from propcast.liquids.solutes.pairs import Noise
from propcast.liquids.solutes.regression import Regression
from propcast.liquids.solutes.regression_fit import Evidence, Fitted
from propcast.liquids.solutes.selectivity import ratio_variance
from propcast.physics.isotherm import LEVEL, T_REFERENCE, Exposure

_OPTIMISM = 1.12  # the kernel's scales have seen the held-out pairs; full refits miss by this much more
_USUAL_SOLUTES = 0.95  # a new solute must lie as near a known one as this share of the known do
_MISFIT_SHARE, _MISFIT_Z = 0.7, 1.04  # a quantile of the laboratories' misses, and that of a standard normal's size
_MOST_MISFIT = 0.3  # laboratories that differ by more have made a mistake, which says little of the next


def calibrated(evidence: Evidence, fitted: Fitted, noise: Noise) -> Regression:
    """The regression with its predicted spreads widened to hold nine in ten held-out points.

    A measured pair's own spread grows by what its curve fails to fit, as where laboratories disagree.
    """
    regression, pair = fitted.regression, evidence.points.pair[evidence.points.series]
    widening = np.ones(2)
    for held_out in fitted.held_out:
        needed = _OPTIMISM * _needed(evidence, held_out, noise)
        for kind in np.unique(evidence.is_gas):
            rows = evidence.is_gas[pair] == kind
            widening[int(kind)] = max(widening[int(kind)], conformal_quantile(needed[rows], pair[rows]))

    of_series = pd.Series(_misses(evidence, regression.pairs)[0]).groupby(evidence.points.series).median()
    misfit = of_series.groupby(evidence.points.pair).quantile(_MISFIT_SHARE).to_numpy() / _MISFIT_Z
    misfit = np.minimum(misfit, _MOST_MISFIT)
    covariance = regression.pairs.covariance.copy()
    diagonal(covariance)[:, LEVEL] += np.maximum(misfit**2 - noise.variance - covariance[:, LEVEL, LEVEL], 0)
    return replace(regression, widening=widening, pairs=replace(regression.pairs, covariance=covariance))


def mean_error(evidence: Evidence, fitted: Fitted, is_gas: bool) -> float:
    """The mean absolute error of the logarithm, with each liquid left out in turn."""
    rows = evidence.is_gas[evidence.points.pair[evidence.points.series]] == is_gas
    return round(float(_misses(evidence, fitted.held_out[0])[0][rows].mean()), 3)


def of_solutes(evidence: Evidence, fitted: Fitted, regression: Regression, noise: Noise) -> Calibration:
    """What holds for new solutes and for selectivities."""
    known = evidence.known
    distance = SoluteComparison(known.solutes, known.solutes, regression.scales).distance
    loneliness = np.sort(distance, axis=1)[:, 1]
    farthest = float(np.quantile(loneliness, _USUAL_SOLUTES))
    rows = np.flatnonzero(~np.isnan(fitted.without_solute) & (loneliness[known.solute] <= farthest))
    expected = regression.widening[evidence.is_gas.astype(int)] ** 2 * fitted.held_out[1].covariance[:, LEVEL, LEVEL]
    beyond = np.maximum((fitted.without_solute / Z) ** 2 - expected - noise.variance, 0)[rows]
    growth = np.sqrt(beyond) / loneliness[known.solute[rows]].clip(0.05, None)
    widened = replace(fitted.held_out[0], covariance=fitted.held_out[0].covariance.copy())
    diagonal(widened.covariance)[:, :PHYSICAL] *= regression.widening[evidence.is_gas.astype(int), None] ** 2
    correlation, factor = _selectivities(evidence, widened, regression.pairs, matern(distance), noise)
    return Calibration(correlation, factor, farthest, conformal_quantile(growth, known.solute[rows]))


def _misses(evidence: Evidence, isotherms: Isotherms) -> tuple[Floats, Floats, Floats]:
    """How far each point's ln x, ln H or ln γ is from a prediction; its slope against ln m; the variance of ln m."""
    points = evidence.points
    value, variance = isotherms.uptake(points.pair[points.series], points.exposure)
    predicted, measured = (np.log1p(points.exposure.activity * np.exp(each)) for each in (value, points.uptake))
    return np.abs((value - predicted) - (points.uptake - measured)), np.exp(-predicted), variance


def _needed(evidence: Evidence, isotherms: Isotherms, noise: Noise) -> Floats:
    """The factor on the physical parameters' spreads that would just take in each point."""
    miss, slope, variance = _misses(evidence, isotherms)
    of_rules = _misses(evidence, replace(isotherms, covariance=evidence.rules.covariance))[2]
    wanting = np.maximum((miss / slope / Z) ** 2 - of_rules - noise.variance, 0)
    return np.sqrt(wanting / np.maximum(variance - of_rules, 1e-9))


def _selectivities(
    evidence: Evidence, held_out: Isotherms, fitted: Isotherms, kernel: Floats, noise: Noise
) -> tuple[tuple[float, float, float], float]:
    """How the errors of two solutes in one new salt go together, and the conformal factor of their difference."""
    known, each = evidence.known, np.arange(len(evidence.strength))
    dilute = Exposure(np.full(len(each), T_REFERENCE), np.zeros(len(each)), np.zeros(len(each)))
    (predicted, variance), (measured, _) = (isotherms.uptake(each, dilute) for isotherms in (held_out, fitted))
    order = np.lexsort([np.random.default_rng(0).random(len(each)), evidence.is_gas, known.liquid])
    neighbours = known.liquid[order[:-1]] == known.liquid[order[1:]]
    first, second = order[:-1][neighbours], order[1:][neighbours]
    miss = np.abs((predicted - measured)[first] - (predicted - measured)[second])
    likeness = kernel[known.solute[first], known.solute[second]]

    def spread(correlation: Floats) -> Floats:
        return np.sqrt(ratio_variance(variance[first], variance[second], likeness, tuple(correlation), noise))

    def laplace(correlation: Floats) -> float:
        return np.mean(np.log(spread(correlation)) + np.sqrt(2) * miss / spread(correlation))

    a, b, c = minimize(laplace, np.array([0.0, 0.3, 0.3]), method="Nelder-Mead").x.tolist()
    return (a, b, c), conformal_quantile(miss / spread(np.array([a, b, c])), first) / Z * _OPTIMISM
