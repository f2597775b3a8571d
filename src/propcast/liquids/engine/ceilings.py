"""A salt that was measured as a liquid melts below that temperature, unless it was supercooled."""

from collections.abc import Mapping
from dataclasses import fields, replace

import numpy as np

from propcast.arrays import Floats
from propcast.learn.student import student_log_density
from propcast.liquids.engine.curves import Curves, FittedCurves, Verdict
from propcast.liquids.engine.inputs import Compositions
from propcast.liquids.engine.model import LiquidModel
from propcast.materials.material import Material
from propcast.prediction import COVERAGE

# Half of the salts can be measured this far below their melting point, in K, give or take `SUPERCOOLING_SPREAD`.
SUPERCOOLING, SUPERCOOLING_SPREAD = 15.0, 12.0
SOLID_ANYWAY = 0.03  # the share of records that are of a solid, or of a sample that never crystallised
MISJUDGED = 0.05  # the share of unfamiliar structures of whose melting point the prediction says nothing
FREEDOM = 5.0
SCALE = 0.82  # makes a Student-t's 90 % interval that of the standard normal
NOTABLE = 0.02  # a smaller relative change does not get a curve of its own


def with_ceilings(model: LiquidModel, coldest: Mapping[Material, float]) -> LiquidModel:
    """A model of melting points that also knows the `coldest` T at which each of some salts was a liquid."""
    liquids = Compositions.of(list(coldest))
    curves = model.curves_of(liquids)
    lowered = below(curves, np.array(list(coldest.values())), model.constants.z)
    identities = liquids.identities(model.constants.isomers_apart)
    new = (curves.parameters[:, 0] - lowered.parameters[:, 0] > NOTABLE) & ~np.isin(identities, model.fitted.identities)
    lowered, verdict = lowered[new], np.full(new.sum(), Verdict.BOUNDED, np.int8)
    added = FittedCurves(
        identities[new], lowered.parameters, lowered.covariance, lowered.lab_variance, lowered.measured, verdict
    )
    columns = (np.concatenate([getattr(part, f.name) for part in (model.fitted, added)]) for f in fields(added))
    return replace(model, fitted=FittedCurves(*columns))


def below(curves: Curves, coldest: Floats, z: float) -> Curves:
    """Melting points given that each salt was a liquid at its `coldest` T: the posterior's median and 90 % width.

    The prior is the prediction. The likelihood is a logistic step, which falls to `SOLID_ANYWAY` well above that T.
    An unfamiliar structure's prediction cannot overrule a measurement so: there the prior has the floor instead.
    """
    steps = np.linspace(-6, 6, 241)
    levels = curves.parameters[:, :1] + curves.level_spread[:, None] * steps
    excess = (np.exp(levels) - coldest[:, None] - SUPERCOOLING) / SUPERCOOLING_SPREAD
    prior, liquid = np.exp(student_log_density(steps, SCALE, FREEDOM)), (1 - np.tanh(excess / 2)) / 2
    unfamiliar = (curves.novelty != "")[:, None]
    mass = np.where(unfamiliar, (prior + MISJUDGED * prior.mean()) * liquid, prior * (SOLID_ANYWAY + liquid))
    share = mass.cumsum(axis=1) / mass.sum(axis=1, keepdims=True)
    median = steps[(share < 0.5).sum(axis=1)]
    distance = np.abs(steps - median[:, None])
    half_width = np.quantile(distance, COVERAGE, axis=1, weights=mass, method="inverted_cdf")
    lowered = curves[np.arange(len(coldest))]
    lowered.parameters[:, 0] += median * curves.level_spread
    lowered.widen(half_width / z)
    return lowered
