"""Fitting a regression, by passing messages between the pairs and the processes (Minka's expectation propagation).

Each pair's points give a noisy value of each parameter. Each parameter's process then gives each pair a prior from all
the other pairs, under which the pair is fitted again. So a pair measured at one T borrows its slope from its
neighbours, and tells them nothing of theirs.

A pair that lies far from its neighbours gets a wider prior, unless its papers dispute it. Otherwise the papers that
lead the first vote would silence the neighbours, which are what can tell who is right. A series that
lies very far from them, and that no other paper confirms, is set aside.
"""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.optimize import minimize

from propcast.arrays import Floats, Indices, Mask
from propcast.liquids.solutes import kernel_fit
from propcast.liquids.solutes.isotherms import PHYSICAL, Isotherms, diagonal
from propcast.liquids.solutes.kernel import Known
from propcast.liquids.solutes.kernel_fit import Covariance, Targets
from propcast.liquids.solutes.pairs import Noise, Points, Posterior, posterior
from propcast.liquids.solutes.regression import (
    OF_SOLUTE,
    Regression,
    closeness,
    error_covariates,
    nearby_data,
    without_own_pair,
)
from propcast.physics.isotherm import HIGHEST, LEVEL, LOWEST, NO_SITES, SITES, uptake

_FIRST_SPREAD = np.array([2.5, 3.0, 0.3, 0.5])
_BESIDE_BINDING = np.array([0.5, 1.5, 0.2, 0.3])  # a bound gas hides the physical part, which must not explain it
_OWN_CONSTANT = 0.7  # of those: the least that a solute has to itself, so that one measured in one salt is believed
_ROUNDS, _SCALE_STEPS, _AMPLITUDE_STEPS = 2, 90, 25
_DISPUTE = np.log(2)  # the gap in ln m between two papers that cannot both be right
_SLIP, _SLIP_SIGMAS = np.log(5), 5.0  # a series that misses like pairs by both of these is a slip
_USUAL = 0.97  # the share of known liquids that count as usual


@dataclass(frozen=True, eq=False)
class Evidence:
    """The known pairs, their `points`, and what the `rules` expect of each.

    Each series has the range over which it is `measured`, and its `paper`. Liquids of one `family` are held out
    together. So little of a permanent gas dissolves that a paper's level is off in all its liquids alike, so a pair
    that one paper alone measured is `biased_by` it; the others have −1.
    """

    known: Known
    points: Points
    rules: Isotherms
    measured: Floats
    paper: Indices
    strength: Floats
    is_gas: Mask
    family: Indices
    biased_by: Indices


class Fitted(NamedTuple):
    """`held_out` has each pair's isotherm as predicted without its family, and without itself; `mean` with both.

    `without_solute` is the miss of its level without any pair of its solute, or NaN.
    """

    regression: Regression
    held_out: tuple[Isotherms, Isotherms]
    mean: Floats
    without_solute: Floats


class _Process(NamedTuple):
    covariance: Covariance
    targets: Targets
    alpha: Floats
    mean: Floats
    misses: Floats  # of each target without its family, without itself, and without its solute
    variance: Floats  # of each target's true value without itself, unless it is a stray


def fit_regression(evidence: Evidence, noise: Noise) -> Fitted:
    """The processes, the posterior of each pair, and the model of their errors."""
    rules, strength = evidence.rules, evidence.strength[:, None]
    mean, variance = rules.parameters.copy(), diagonal(rules.covariance).copy()
    of_rules = variance * (np.arange(variance.shape[1]) < PHYSICAL)
    variance[:, :PHYSICAL] = np.where(mean[:, [SITES]] > NO_SITES / 2, _BESIDE_BINDING, _FIRST_SPREAD) ** 2
    pairs = posterior(evidence.points, mean, _matrices(variance), noise)
    settings = [kernel_fit.first_settings(evidence.known) for _ in range(PHYSICAL)]
    inflation, disputed = np.zeros((PHYSICAL, len(mean))), _disputed(evidence.points, pairs)
    for _ in range(_ROUNDS):
        processes = []
        for k, own in enumerate(settings):
            own |= {name: settings[LEVEL][name] for name in ("blocks", "linear", "solute")}
            targets = _targets(evidence, pairs, mean[:, k], variance[:, k], inflation[k], k)
            free, steps = (tuple(own), _SCALE_STEPS) if k == LEVEL else (("amplitudes", "nugget"), _AMPLITUDE_STEPS)
            kernel_fit.optimise(
                evidence.known, targets, evidence.is_gas, own, free, steps, _OWN_CONSTANT * _BESIDE_BINDING[k]
            )
            processes.append(_solved(evidence, Covariance(evidence.known, own), targets))
            inflation[k, targets.rows] = targets.inflation
        spreads = np.column_stack(
            [_spreads(evidence, each, first) for each, first in zip(processes, _FIRST_SPREAD, strict=True)]
        )
        variance[:, :PHYSICAL] = (strength * spreads[evidence.is_gas.astype(int)]) ** 2
        for k, process in enumerate(processes):
            rows = process.targets.rows
            variance[rows, k] = strength[rows, 0] ** 2 * process.variance
        mean, variance = _predicted(evidence, processes, without=1), variance + of_rules
        points = replace(evidence.points, set_aside=_slips(evidence, Isotherms.of(mean, _matrices(variance))))
        disputed[points.pair[points.set_aside]] = True
        variance[:, :PHYSICAL] += strength**2 * inflation.T * ~disputed[:, None]
        start = pairs.parameters.copy()
        start[disputed, :PHYSICAL] = mean[disputed, :PHYSICAL]
        pairs = posterior(points, mean, _matrices(variance), noise, start)

    level = processes[LEVEL]
    covariates = _covariates(evidence, level.covariance)
    error_weights = _error_weights(evidence, level, covariates, np.log(0.2))
    held_out = []
    for regime in (0, 1):
        variance[:, :PHYSICAL] = (strength * spreads[evidence.is_gas.astype(int)]) ** 2
        variance[:, LEVEL] = (strength[:, 0] * np.exp(covariates[regime] @ error_weights)) ** 2
        held_out.append(Isotherms.of(_predicted(evidence, processes, regime), _matrices(variance + of_rules)))
    table = Isotherms.of(pairs.parameters, pairs.covariance)
    ranges = pd.DataFrame(np.where(np.c_[points.set_aside], np.nan, evidence.measured)).groupby(points.pair)
    table.measured = ranges.agg({0: "min", 1: "max", 2: "max"}).to_numpy()
    without_solute = np.full(len(mean), np.nan)
    without_solute[level.targets.rows] = level.misses[2]
    regression = Regression(
        evidence.known,
        level.covariance.scales,
        np.array([each.covariance.amplitudes for each in processes]),
        np.array([each.alpha for each in processes]),
        error_weights,
        spreads,
        _usual_distance(evidence, level.covariance),
        table,
        evidence.strength,
        np.ones(2),
    )
    return Fitted(regression, (held_out[0], held_out[1]), _predicted(evidence, processes), without_solute)


def _disputed(points: Points, pairs: Posterior) -> Mask:
    """The pairs whose papers lie far apart, each by its median point."""
    miss = points.uptake - uptake(pairs.parameters[points.pair[points.series]], points.exposure)[0]
    papers = pd.Series(miss).groupby(points.series).median().groupby(points.pair)
    return (papers.max() - papers.min()).to_numpy() > _DISPUTE


def _slips(evidence: Evidence, expected: Isotherms) -> Mask:
    """The series far from what is `expected` that no other confirms, and all those of a paper in which most are so."""
    points = evidence.points
    value, variance = expected.uptake(points.pair[points.series], points.exposure)
    miss, variance = pd.DataFrame(np.c_[points.uptake - value, variance]).groupby(points.series).median().to_numpy().T
    far = np.flatnonzero(np.abs(miss) > np.maximum(_SLIP, _SLIP_SIGMAS * np.sqrt(variance)))
    agreeing = (points.pair[far, None] == points.pair) & (np.abs(miss[far, None] - miss) < _DISPUTE)
    slips = np.isin(np.arange(len(miss)), far[agreeing.sum(axis=1) == 1])
    return slips | (2 * np.bincount(evidence.paper, slips) > np.bincount(evidence.paper))[evidence.paper]


def _usual_distance(evidence: Evidence, covariance: Covariance) -> Floats:
    """In each block, how near most liquids come to one of another family."""
    strangers, index = evidence.family[:, None] != evidence.family, evidence.known.solvents.index.T
    between = (distance[np.ix_(rows, rows)] for distance, rows in zip(covariance.liquids.distances, index, strict=True))
    return np.array([np.quantile(each.min(axis=1, where=strangers, initial=np.inf), _USUAL) for each in between])


def _matrices(variance: Floats) -> Floats:
    return variance.clip(1e-6, None)[:, :, None] * np.eye(variance.shape[1])


def _targets(
    evidence: Evidence, pairs: Posterior, mean: Floats, variance: Floats, inflation: Floats, k: int
) -> Targets:
    """What the pairs' own points say of parameter k: their posterior divided by their prior."""
    after, before = 1 / pairs.covariance[:, k, k], 1 / variance.clip(1e-6, None)
    gained = after - before
    rows = np.flatnonzero(gained * (evidence.strength * _BESIDE_BINDING[k]) ** 2 > 0.3)
    value = (pairs.parameters[:, k] * after - mean * before)[rows] / gained[rows] - evidence.rules.parameters[rows, k]
    noise = 1 / gained[rows] + evidence.rules.covariance[rows, k, k]
    strength, biased_by = evidence.strength[rows], np.where(k == LEVEL, evidence.biased_by[rows], -1)
    return Targets(rows, value / strength, noise / strength**2, inflation[rows], biased_by)


def _solved(evidence: Evidence, covariance: Covariance, targets: Targets) -> _Process:
    weights, inverse = covariance.solved(
        targets.rows, targets.noise + targets.inflation, targets.value, targets.biased_by
    )
    alpha = np.zeros(len(evidence.strength))
    alpha[targets.rows] = weights
    family = evidence.family[evidence.known.liquid[targets.rows]]
    misses = np.array(
        [
            kernel_fit.left_out(weights, inverse, family),
            weights / inverse.diagonal(),
            kernel_fit.left_out(weights, inverse, evidence.known.solute[targets.rows]),
        ]
    )
    variance = 1 / inverse.diagonal() - targets.noise - targets.inflation
    targets.inflation[:] = kernel_fit.inflation(weights, inverse, targets.inflation)
    return _Process(covariance, targets, alpha, covariance.mean(alpha), misses, variance)


def _predicted(evidence: Evidence, processes: list[_Process], without: int | None = None) -> Floats:
    parameters = evidence.rules.parameters.copy()
    for k, process in enumerate(processes):
        mean = process.mean.copy()
        if without is not None:
            mean[process.targets.rows] = process.targets.value - process.misses[without]
        parameters[:, k] += evidence.strength * mean
    return parameters.clip(LOWEST, HIGHEST)


def _covariates(evidence: Evidence, covariance: Covariance) -> Floats:
    """Those of each pair's error, without its family and without itself."""
    known, solutes = evidence.known, covariance.solutes
    of_solute = [np.flatnonzero(known.solute == solute) for solute in range(len(known.solutes))]
    regimes = []
    for hidden in (evidence.family[:, None] == evidence.family, None):
        crowds = np.concatenate([
            nearby_data(covariance.liquids, known, closeness(distance), hidden)[known.liquid[rows]]
            for rows, distance in zip(of_solute, solutes.distance, strict=True)
        ])[np.argsort(np.concatenate(of_solute))]  # fmt: skip
        crowds = without_own_pair(crowds) if hidden is None else crowds
        regimes.append(error_covariates(crowds, solutes.amplitude[known.solute], evidence.is_gas))
    return np.array(regimes)


def _spreads(evidence: Evidence, process: _Process, first: float) -> Floats:
    kinds = np.column_stack([np.ones(len(evidence.is_gas)), evidence.is_gas])
    return np.exp(np.cumsum(_error_weights(evidence, process, np.array([kinds, kinds]), np.log(first / 3))))


def _error_weights(
    evidence: Evidence, process: _Process, covariates: Floats, first: float, freedom: float = 5.0
) -> Floats:
    """The w that makes the held-out misses likeliest under Student's t of variance exp(2 w·covariates) + noise."""
    rows = process.targets.rows
    family = evidence.family[evidence.known.liquid[rows]]
    # Pairs of one liquid err together. One that is alone in its family is held out with it.
    sharing = np.bincount(family)[family]
    votes = np.concatenate([np.where(evidence.is_gas[rows], 1, sharing**-0.5) * alone for alone in (1, sharing > 1)])
    X, squares, noise = (
        covariates[:, rows].reshape(2 * len(rows), -1),
        process.misses[:2].ravel() ** 2,
        np.tile(process.targets.noise, 2),
    )
    start = np.r_[first, np.zeros(X.shape[1] - 1)]
    stiffness = np.r_[1.0, np.full(X.shape[1] - 1, 20.0)]

    bounds = [(None, None if column < OF_SOLUTE else 0) for column in range(X.shape[1])]  # more data never harm

    def loss(weights: Floats) -> tuple[float, Floats]:
        own = np.exp(2 * X @ weights)
        ratio = squares / (freedom * (own + noise))
        value = votes @ (np.log(own + noise) + (freedom + 1) * np.log1p(ratio)) / 2
        slope = (votes * own / (own + noise) * (1 - (freedom + 1) * ratio / (1 + ratio))) @ X
        return value + stiffness @ (weights - start) ** 2 / 2, slope + stiffness * (weights - start)

    return minimize(loss, start, jac=True, method="L-BFGS-B", bounds=bounds).x
