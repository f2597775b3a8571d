"""Fit a liquid model to measurements: a curve per liquid, then a Gaussian process per parameter of the curve."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from propcast.arrays import Floats, Indices
from propcast.learn.gaussian_process import Comparison, Features
from propcast.learn.gaussian_process_fit import constant_process, fit_process, fit_settings
from propcast.liquids.conditions import HOTTEST
from propcast.liquids.engine.calibration import LEVEL, Calibration
from propcast.liquids.engine.curves import Curves, FittedCurves, Population
from propcast.liquids.engine.evidence import fitted_curves
from propcast.liquids.engine.inputs import SIZE_COLUMNS, inputs_of
from propcast.liquids.engine.ionisation import is_protic, poorly_ionised, with_ionisation
from propcast.liquids.engine.model import GUIDE_COLUMNS, LiquidModel, with_guide
from propcast.liquids.engine.training_set import TrainingSet
from propcast.materials.features import GROUPS
from propcast.physics.curves import P_AMBIENT, PARAMETERS
from propcast.tables.ranges import COLDEST

# A parameter counts as measured for a liquid once the data have cut its prior variance to this share.
WELL_DETERMINED = 0.5
ENOUGH_FOR_PROCESS = 15
# A liquid's level, from one lab, is this many times as uncertain as labs are on the liquids that many measure.
LONE_LAB = 2.5
SLOPE = PARAMETERS.index("log slope")


@dataclass(frozen=True)
class StructureFit:
    """A model that knows structures but no liquid's own curve, and the rows that it learned from.

    `left_out` has the parameters that it predicts for each training liquid when that liquid is left out.
    """

    model: LiquidModel
    data: TrainingSet
    left_out: Floats

    def expected(self) -> Curves:
        """What the model would predict for each training liquid had it never seen it."""
        model, liquids = self.model, self.data.liquids
        _, error_covariates = model.from_structure(liquids, self.data.guiding, training=True)
        error_covariates[:, LEVEL] = self.left_out[:, 0] / model.form.spread[0]
        return model.expected(liquids, self.left_out, error_covariates)


def train(data: TrainingSet, calibration: Calibration | None = None) -> LiquidModel:
    """A model fitted once, with no folds. Its intervals hold only with the `calibration` of one like it."""
    fit = fit_structure(data)
    fit.model.calibration = calibration or fit.model.calibration
    return replace(fit.model, fitted=fitted_curves(fit.data, fit.expected(), fit.model.population))


def fit_structure(data: TrainingSet) -> StructureFit:
    """Fit a process for each parameter of the curve.

    The first gives the level, on the scale of `Form.warp`. Each other parameter is a linear function of the level plus
    a residual, which has its own process. Those after the slope are known for few liquids, and borrow the level's
    scales of the descriptors.
    """
    data = data.select(data.fitted)
    form, scatter, count = data.property.form, data.property.scatter, len(data.materials)
    inputs = inputs_of(data.liquids, data.kind)
    protic = is_protic(inputs)
    ionised = ~(protic & poorly_ionised(data.liquids))
    by_ionisation = data.property.transport and data.kind == "il" and ENOUGH_FOR_PROCESS <= ionised.sum() < count
    inputs = with_guide(with_ionisation(inputs, data.liquids) if by_ionisation else inputs, data.guide, data.guiding)
    width = inputs.linear.shape[1]
    leading = [*range(SIZE_COLUMNS), *range(width - GUIDE_COLUMNS * bool(data.guide), width)]

    # The first fit shows how the parameters go together; the second uses that where a liquid has few points.
    centre = np.array(form.typical, float)
    population = Population(np.eye(len(PARAMETERS))[0], np.r_[0, form.spread[1:]] ** 2)
    for _ in range(2):
        prior = np.tile(centre, (count, 1)), population.covariance(np.full(count, form.spread[0]))
        parameters, covariance = data.fit_near(*prior)
        variance = np.diagonal(covariance, axis1=1, axis2=2).copy()
        variance[:, 1:][variance[:, 1:] > WELL_DETERMINED * population.residual_variance[1:]] = np.inf
        centre, population.coupling = _relate_to_level(parameters, variance, centre)

    warped, stretch = form.warp(parameters[:, 0])
    level_variance = variance[:, 0] + (LONE_LAB * scatter.lab) ** 2 / data.labs + data.doubt
    noise = _noise_covariates(data)
    level_given = fit_settings(inputs, warped, level_variance * stretch**2, leading, noise, freedom=scatter.freedom)
    (level, miss), aprotic_level = level_given(None), None
    if by_ionisation:
        aprotic_level, aprotic_miss = level_given(ionised)
        miss = np.where(protic, miss, aprotic_miss)
    del level_given  # it holds several matrices of all liquids by all
    processes, left_out = [level], [form.unwarp(warped - miss)]
    # With the level as one more input, its weight corrects the coupling for what structure explains.
    with_level = Features(inputs.blocks, np.column_stack([inputs.linear, parameters[:, 0]]))
    comparison = Comparison(inputs, inputs.blocks)
    for i in range(1, len(PARAMETERS)):
        miss = np.full(count, np.nan)
        if np.isfinite(variance[:, i]).sum() < ENOUGH_FOR_PROCESS:
            process = constant_process(inputs, centre[i] - population.coupling[i] * centre[0])
        else:
            residual = parameters[:, i] - population.coupling[i] * parameters[:, 0]
            scales = None if i == SLOPE else level.scales
            process, miss = fit_process(with_level, residual, variance[:, i], [*leading, width], noise, scales)
            population.coupling[i] += process.trend[-1]
            process = replace(process, trend=process.trend[:-1])
            population.residual_variance[i] = max(np.pi / 2 * np.nanmean(np.abs(miss)) ** 2, (form.spread[i] / 6) ** 2)
        processes.append(process)
        residual = parameters[:, i] - population.coupling[i] * parameters[:, 0]
        left_out.append(np.where(np.isnan(miss), process.predict(comparison), residual - miss))

    model = LiquidModel(
        _header(data), data.property, data.kind, form, data.constants, inputs.blocks, processes, population,
        FittedCurves.none(), Calibration.neutral(), data.guide, aprotic_level,
    )  # fmt: skip
    return StructureFit(model, data, population.parameters(left_out[0], left_out[1:]))


def _noise_covariates(data: TrainingSet) -> Floats:
    """What tells how far to trust a liquid's data. Protic salts are often wet, or short of acid or base."""
    protic = is_protic(inputs_of(data.liquids, data.kind))
    columns = [data.doubt > 0, protic, np.log(np.bincount(data.points.material)) / 2 - 0.5]
    if data.guiding:
        columns.append(~data.guiding.has_measurements)
    return np.column_stack(columns)


def _header(data: TrainingSet) -> dict[str, Any]:
    scope = data.points[data.in_scope]
    present = inputs_of(data.liquids, data.kind).linear[:, SIZE_COLUMNS:].max(axis=0)
    return {
        "property": data.property.name,
        "unit": data.property.unit,
        "liquids": data.kind,
        "materials": [material.smiles for material in data.materials],
        "elements": sorted({element for species in data.liquids.species for element in species.elements}),
        "absent_groups": [name for name, found in zip(GROUPS, present, strict=False) if not found],
        "T_range": [COLDEST, HOTTEST] if data.property.scalar else _bulk(scope.T, scope.material),
        "P_range": [0, max(_bulk(scope.P, scope.material)[1], P_AMBIENT)],
    }


def _relate_to_level(parameters: Floats, variance: Floats, fallback: Floats) -> tuple[Floats, Floats]:
    """The parameters of a middling liquid, and the slope of each against the level."""
    centre, coupling = fallback.copy(), np.eye(len(PARAMETERS))[0]
    centre[0] = np.median(parameters[:, 0])
    for i in range(1, len(PARAMETERS)):
        known = parameters[np.isfinite(variance[:, i])]
        if len(known) >= 2 * ENOUGH_FOR_PROCESS:
            # The medians of the outer thirds give a line that outliers do not move (Tukey's resistant line).
            low, _, high = (np.median(third, axis=0) for third in np.array_split(known[known[:, 0].argsort()], 3))
            coupling[i] = (high[i] - low[i]) / max(high[0] - low[0], 0.01)
        if len(known) >= 3:
            centre[i] = np.median(known[:, i] - coupling[i] * (known[:, 0] - centre[0]))
    return centre, coupling


def _bulk(values: Floats, material: Indices) -> list[float]:
    """The range that several liquids reach, so that one extreme series does not set the domain."""
    by_liquid = pd.Series(values).groupby(material)
    low, high = by_liquid.min().quantile(0.005, "higher"), by_liquid.max().quantile(0.995, "lower")
    return [float(low), float(high)]
