"""Fitting each fuel's typical analysis and spread."""

import numpy as np
import pandas as pd

from propcast.arrays import Floats, Indices
from propcast.fuels.names import Names
from propcast.fuels.population import OBSERVABLE, VARIABLES, Population

FREEDOM = 5.0  # of the t distributions, whose tails take in slips in the records
# A fuel leans on its parent as if that added so many samples.
PRIOR_SAMPLES = {"location": 0.5, "scale": 6.0}
# Scatter about the linear forms, in wt % and MJ/kg: rounding, sums that miss 100, and the formula's error.
NOISE = dict.fromkeys(OBSERVABLE, 0.1) | {"O": 0.7, "VM": 0.7, "HHV": 1.0, "LHV": 1.0}
ASH, FIXED = VARIABLES.index("ash"), VARIABLES.index("FC")
_ROUNDS = 8


def fit_population(frame: pd.DataFrame, names: Names) -> Population:
    """Fit to complete dry ultimate analyses, some with FC, and each with its `fuel`.

    The fit is of the ash-free contents, which are taken to be independent of the ash. So however few samples a fuel
    has, more ash dilutes its other parts as it must.
    """
    ash_free = frame[list(VARIABLES)].to_numpy() / (1 - frame[["ash"]].to_numpy() / 100)
    ash_free[:, ASH] = frame["ash"]
    lineage, members = names.lineage, names.members(frame["fuel"])
    classes = np.array([not fuel.parent for fuel in names.fuels])
    fitted = {"": _overall(ash_free, members[classes].argmax(axis=0))}
    for _, fuel in names.in_order():
        samples = ash_free[members[names.find(fuel.name)]]
        fitted[fuel.name] = _fit_t(samples, *fitted[fuel.parent], PRIOR_SAMPLES["location"] if fuel.parent else 1e-3)
    location, scale = zip(*(_on_dry_basis(*fitted[fuel.name]) for fuel in names.fuels), strict=True)
    shares = classes * (members.sum(axis=1) + 1) / len(frame)
    return Population(
        np.array(location),
        np.array(scale),
        lineage[classes].argmax(axis=0),
        shares,
        np.array(list(NOISE.values())),
        FREEDOM,
    )


def _overall(samples: Floats, classes: Indices) -> tuple[Floats, Floats]:
    """The mean of all fuels, and the scale within a class. FC is tied to the elements as it is across the classes."""
    others = np.delete(samples, FIXED, axis=1)
    deviations = others - pd.DataFrame(others).groupby(classes).transform("median").to_numpy()
    limit = np.quantile(np.abs(deviations), 0.9, axis=0)
    within = np.cov(deviations.clip(-limit, limit).T)
    both = ~np.isnan(samples[:, FIXED])
    centred = np.c_[others[both, :ASH] - others[:, :ASH].mean(axis=0), np.ones(both.sum())]
    weights = np.ones(len(centred))
    for _ in range(_ROUNDS):
        *slopes, mean = coefficients = np.linalg.lstsq(centred * weights[:, None], samples[both, FIXED] * weights)[0]
        residual = samples[both, FIXED] - centred @ coefficients
        weights = 1 / np.sqrt(np.maximum(np.abs(residual), 1))
    lift = np.vstack([np.eye(FIXED), [*slopes, 0]])
    scale = lift @ _without_ash(within) @ lift.T
    scale[FIXED, FIXED] += (1.4826 * np.median(np.abs(residual))) ** 2
    return np.append(others.mean(axis=0), mean), scale


def _fit_t(samples: Floats, prior_location: Floats, prior_scale: Floats, prior_count: float) -> tuple[Floats, Floats]:
    """A multivariate t by expectation–maximisation (Liu and Rubin, 1995), which also fills in the missing FC."""
    count, lacking = len(samples), np.isnan(samples[:, FIXED])
    location, scale, elements = prior_location, prior_scale, np.s_[:FIXED]
    weights, filled = np.ones(count), samples.copy()
    for _ in range(_ROUNDS):
        slopes = np.linalg.solve(scale[elements, elements], scale[elements, FIXED])
        filled[lacking, FIXED] = location[FIXED] + (samples[lacking, elements] - location[elements]) @ slopes
        unexplained = scale[FIXED, FIXED] - slopes @ scale[elements, FIXED]
        location = (weights @ filled + prior_count * prior_location) / (weights.sum() + prior_count)
        deviations = filled - location
        scatter = (weights * deviations.T) @ deviations + PRIOR_SAMPLES["scale"] * prior_scale
        scatter[FIXED, FIXED] += lacking.sum() * unexplained
        scale = _without_ash(scatter / (max(count - 1, 0) + PRIOR_SAMPLES["scale"]))
        distances = np.einsum("ni,in->n", deviations, np.linalg.solve(scale, deviations.T))
        weights = (FREEDOM + len(VARIABLES) - lacking) / (FREEDOM + distances)
    return location, scale * (1 + 1 / (count + prior_count + 1))  # the location is uncertain too


def _without_ash(scale: Floats) -> Floats:
    """The scale matrix with the ash made independent of the rest."""
    is_ash = np.arange(len(scale)) == ASH
    return np.where(is_ash[:, None] == is_ash, scale, 0)


def _on_dry_basis(location: Floats, scale: Floats) -> tuple[Floats, Floats]:
    """Contents are x = y (1 − ash/100), which is linearised at the typical ash."""
    jacobian = np.eye(len(location)) * (1 - location[ASH] / 100)
    jacobian[ASH, ASH] = 1
    dry = jacobian @ location
    jacobian[:, ASH] = np.where(np.arange(len(location)) == ASH, 1, -location / 100)
    return dry, jacobian @ scale @ jacobian.T
