"""Weigh each liquid's measurements against each other and against what structure predicts without them.

The true level μ has a Student-t prior about the prediction m. Each series is either sound, and then measures μ with a
laboratory's scatter, or, with a probability ε, a blunder that says nothing about μ (Box and Tiao, 1968):

    p(μ | levels y) ∝ t(μ − m) · Πₖ [(1 − εₖ) t(yₖ − μ) + εₖ blunder(yₖ − m)]

This has a narrow mode at each series, and a broad one at m, where all are blunders. The heaviest mode wins, and the
curve is fitted to the series that are sound in it.
"""

from dataclasses import dataclass

import numpy as np

from propcast.arrays import Floats, Indices, Mask
from propcast.learn.student import student_log_density, student_weight
from propcast.liquids.engine.curve_fit import Points, totals
from propcast.liquids.engine.curves import Curves, FittedCurves, Population, Verdict
from propcast.liquids.engine.training_set import TrainingSet

STRUCTURE_FREEDOM, LAB_FREEDOM, BLUNDER_FREEDOM = 6.0, 3.0, 2.0
# The share of blunders among series, lone points of a curve, and series that their compilers doubt. These overrule a
# lone series from about 3 scales off the prediction, past which a second laboratory mostly sides with the prediction.
BLUNDERS, LONE_BLUNDERS, DOUBTED_BLUNDERS = 0.12, 0.2, 0.3
# Temperatures of transition jump between homologues, so a surprise in one is more often true.
ERRATIC_BLUNDERS = 0.03
BLUNDER_SCALE = 3.0  # in scales of the prediction
CREDIBLE = 0.2  # the posterior probability from which a mode that lost still counts
ENOUGH_TO_JUDGE = 100  # a model of fewer liquids knows too little of its own errors to overrule a measurement
NOVEL_SCALE = 2.0  # a structure unlike any other has no homologues to contradict it
# Held-out errors include those of the measurements; this share of their spread is the prediction's own.
OWN_SHARE = 0.7
# Series that their own curve misses by so many scales of the prediction have a shape that no such liquid has.
MISSHAPEN = 1.5
TOUCHIEST = 2.5  # the largest `touchiness`; few liquids beyond it were measured twice


@dataclass(frozen=True)
class Weighing:
    """Which series are `sound`. For each liquid: the gap in ln y to a rival mode that is still credible, or 0, and the
    probability that all its series are blunders.
    """

    sound: Mask
    rival_gap: Floats
    all_blunders: Floats


def weigh(owner: Indices, gap: Floats, blunders: Floats, lab: float, spread: Floats) -> Weighing:
    """Series k of liquid `owner[k]` lies `gap[k]` from the prediction, whose scale is `spread[owner[k]]`.

    `blunders` is each series' prior probability of being one, and `lab` its scatter if it is not.
    """
    count, scale = len(spread), spread[owner]
    blunder = np.log(blunders) + student_log_density(gap, BLUNDER_SCALE * np.hypot(scale, lab), BLUNDER_FREEDOM)
    mode, other = _pairs_within(owner)
    apart = gap[other] - gap[mode]
    agrees = np.log1p(-blunders[other]) + student_log_density(apart, lab * 2**0.5, LAB_FREEDOM)
    support = totals(mode, np.logaddexp(agrees, blunder[other]) * (mode != other), len(owner))
    of_series = np.log1p(-blunders) + student_log_density(gap, np.hypot(scale, lab), STRUCTURE_FREEDOM) + support

    # The modes of all liquids in one list: those of the series, then each liquid's prediction.
    log_mass = np.r_[of_series, totals(owner, blunder, count)]
    liquid, place = np.r_[owner, np.arange(count)], np.r_[gap, np.zeros(count)]
    best = _heaviest(liquid, log_mass)
    sound = np.zeros(len(owner), bool)
    sound[other[(mode == best[owner[mode]]) & ((agrees > blunder[other]) | (mode == other))]] = True

    mass = np.exp(log_mass - log_mass[best][liquid])
    mass /= totals(liquid, mass, count)[liquid]
    losing = mass * ~np.r_[sound, best >= len(owner)]
    credible = totals(liquid, losing, count) > CREDIBLE
    return Weighing(sound, credible * np.abs(place[_heaviest(liquid, losing)] - place[best]), mass[len(owner) :])


def fitted_curves(data: TrainingSet, expected: Curves, population: Population) -> FittedCurves:
    """Each liquid's curve, given its own points and the curve `expected` without them.

    Its lab variance is the scatter seen among this liquid's labs. A multiple of `unseen_scatter` is still to be added.
    """
    points, form, count = data.points, data.property.form, len(data.materials)
    spread = OWN_SHARE * np.sqrt(expected.covariance[:, 0, 0]) * NOVEL_SCALE ** (expected.novelty != "")
    spread *= 1 + (ENOUGH_TO_JUDGE / count) ** 2
    plain, _ = data.fit_near(expected.parameters, population.covariance(np.full(count, form.spread[0])))
    departure = plain[:, 0] - expected.parameters[:, 0]
    owner, size = points.owners, np.bincount(points.series)
    gap = departure[owner] + np.bincount(points.series, _residual(data, points, plain)) / size
    erratic = data.property.scalar and not data.property.logarithmic
    cases = [data.doubt[owner] > 0, np.full(len(gap), erratic), (size == 1) & (not data.property.scalar)]
    blunders = np.select(cases, [DOUBTED_BLUNDERS, ERRATIC_BLUNDERS, LONE_BLUNDERS], BLUNDERS)
    weighing = weigh(owner, gap, blunders, data.property.scatter.lab, spread)

    kept = points[weighing.sound[points.series]]
    labs = np.bincount(kept.owners, minlength=count)
    # A Student-t prior acts as a normal one that is the wider, the farther the measurements lie.
    surprise = totals(owner, gap * weighing.sound, count) / np.maximum(labs, 1) / spread
    prior = population.covariance(spread / np.sqrt(student_weight(surprise, STRUCTURE_FREEDOM)))
    parameters, covariance = data.fit_near(expected.parameters, prior, kept)
    strays = np.bincount(kept.series, np.abs(_residual(data, kept, parameters))) / np.bincount(kept.series)
    # The mean of square roots is little moved by one wild lab.
    lab_variance = 2 * (totals(kept.owners, np.sqrt(strays), count) / np.maximum(labs, 1)) ** 4 + data.doubt

    if not erratic:  # a sample is impure by degrees, so a close contest is settled by the posterior mean
        pull = weighing.all_blunders * (weighing.all_blunders > CREDIBLE)
        parameters[:, 0] += pull * (expected.parameters[:, 0] - parameters[:, 0])

    overruled = totals(kept.owners, strays < MISSHAPEN * spread[kept.owners], count) == 0
    parameters[overruled], covariance[overruled] = expected.parameters[overruled], expected.covariance[overruled]
    lab_variance[overruled] = expected.lab_variance[overruled]
    rival_variance = (weighing.rival_gap / data.constants.z) ** 2
    verdicts = {
        Verdict.OVERRULED: overruled,
        Verdict.DISPUTED: rival_variance > lab_variance - data.doubt + covariance[:, 0, 0] + unseen_scatter(data),
        Verdict.DOUBTED: data.doubt > 0,
    }
    return FittedCurves(
        data.identities,
        parameters,
        covariance,
        lab_variance=np.maximum(lab_variance, rival_variance),
        measured=np.where(overruled[:, None, None], np.nan, kept.ranges(form, count)),
        verdict=np.select(list(verdicts.values()), list(verdicts)).astype(np.int8),
    )


def unseen_scatter(data: TrainingSet) -> Floats:
    """The variance of one more lab that each liquid's own labs are too few to show."""
    return data.property.scatter.lab**2 * (0.1 + 2 / data.labs)


def touchiness(data: TrainingSet, expected: Curves) -> Floats:
    """A factor on that variance. In transport, laboratories differ most on the liquids that are hardest to predict."""
    spread = expected.level_spread
    return (spread / np.median(spread)).clip(None, TOUCHIEST) if data.property.transport else np.ones(len(spread))


def _residual(data: TrainingSet, points: Points, parameters: Floats) -> Floats:
    return points.y - data.property.form.log_value(parameters[points.material], points.T, points.P, points.water)


def _pairs_within(group: Indices) -> tuple[Indices, Indices]:
    """Every ordered pair of rows that share a group, each row with itself too."""
    order, sizes = np.argsort(group, kind="stable"), np.bincount(group)
    partners = sizes[group]
    first = np.repeat(np.arange(len(group)), partners)
    place = np.arange(len(first)) - (partners.cumsum() - partners)[first]
    return first, order[(sizes.cumsum() - sizes)[group[first]] + place]


def _heaviest(group: Indices, mass: Floats) -> Indices:
    """The row of each group that has the most mass."""
    return np.lexsort([mass, group])[np.bincount(group).cumsum() - 1]
