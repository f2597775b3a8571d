"""Fit one curve per material to measurements from several labs, all materials at once.

Each series may be offset and tilted against the true curve. Series and single points both have Student-t
errors, so a long series counts as one lab, and a lab that disagrees with the others loses its weight. Once
that vote is settled, the curve moves closer to the most thorough of the labs that agree.
"""

from dataclasses import dataclass, replace
from itertools import combinations_with_replacement
from typing import Any

import numpy as np
from numpy.typing import NDArray

from propcast.arrays import Floats, Indices, Mask
from propcast.learn.student import student_weight
from propcast.liquids.engine.constants import Constants
from propcast.physics.curves import Form

PLAIN_STEPS, VOTING_STEPS, FINAL_STEPS = 4, 12, 6
# Among labs that agree, one with more points is trusted more, up to this many.
MOST_TRUSTED = 400


@dataclass(frozen=True)
class Points:
    """Measurements of ln y. `material` and `series` count from 0; a series is one lab's on one material.

    `water` is the mass fraction of water added to the material.
    """

    material: Indices
    series: Indices
    T: Floats
    P: Floats
    water: Floats
    y: Floats

    def __getitem__(self, rows: Mask) -> "Points":
        """Some rows, with their series numbered anew."""
        part = Points(*(column[rows] for column in vars(self).values()))
        return replace(part, series=np.unique(part.series, return_inverse=True)[1])

    @property
    def owners(self) -> Indices:
        """The material of each series."""
        owners = np.zeros(self.series.max() + 1, np.intp)
        owners[self.series] = self.material
        return owners

    def ranges(self, form: Form, count: int) -> Floats:
        """The lowest and the highest T, P and water of each of `count` materials; NaN for one without points."""
        ranges, state = np.full((count, 2, 3), np.nan), np.column_stack([self.T, self.P, self.water])
        np.fmin.at(ranges[:, 0], self.material, state)
        np.fmax.at(ranges[:, 1], self.material, state)
        if not form.with_T:
            ranges[:, :, 0] = 0, np.inf
        return ranges


def fit_curves(
    form: Form, points: Points, prior: Floats, precision: NDArray[Any], constants: Constants, vote: bool = True
) -> tuple[Floats, Floats]:
    """Each material's most probable parameters, and the information matrix that the points alone give on them.

    `prior` has a row of parameters for each material, and `precision` an inverse covariance. Without `vote`,
    no series can be set aside, though a single point still can.
    """
    owner, scatter, freedom = points.owners, constants.scatter, constants.degrees_of_freedom
    count, series_count = len(prior), len(owner)
    log_T = np.log(points.T / form.T_reference)
    middle = totals(points.series, log_T, series_count) / np.maximum(np.bincount(points.series), 1)
    bias_basis = np.column_stack([np.ones_like(log_T), log_T - middle[points.series]])
    bias_scale = np.tile([scatter.lab, scatter.tilt], (series_count, 1))
    full_weight = np.minimum(1, constants.long_series / np.bincount(points.series)[points.series]) / scatter.point**2
    point_weight, bias_weight = full_weight, bias_scale**-2

    parameters = prior.copy()
    for step in range(PLAIN_STEPS + VOTING_STEPS + FINAL_STEPS * vote):
        value, gradient = form.gradient(parameters[points.material], points.T, points.P, points.water)
        design = np.column_stack([bias_basis, gradient, points.y - value])
        moments = _moments(points.series, design, point_weight, series_count)
        # Eliminate each series' offset and tilt from the normal equations (a Schur complement).
        gain = np.linalg.solve(moments[:, :2, :2] + bias_weight[:, :, None] * np.eye(2), moments[:, :2, 2:])
        reduced = totals(owner, moments[:, 2:, 2:] - moments[:, 2:, :2] @ gain, count)
        if step < PLAIN_STEPS + VOTING_STEPS:
            information = reduced[:, :-1, :-1]
        pull = reduced[:, :-1, -1:] - precision @ (parameters - prior)[:, :, None]
        change = np.linalg.solve(reduced[:, :-1, :-1] + precision, pull)[:, :, 0]
        parameters += change / np.maximum(1, 2 * np.abs(change[:, 1:]).max(axis=1, keepdims=True))
        if step >= PLAIN_STEPS - 1:
            bias = gain[:, :, -1] - np.einsum("sij,sj->si", gain[:, :, :-1], change[owner])
            fitted = (gradient * change[points.material]).sum(axis=1) + (bias_basis * bias[points.series]).sum(axis=1)
            point_weight = student_weight((design[:, -1] - fitted) / scatter.point, freedom) * full_weight
            if vote:
                bias_weight = student_weight(bias / bias_scale, freedom) / bias_scale**2
        if vote and step == PLAIN_STEPS + VOTING_STEPS - 1:
            trust = 4 * np.bincount(points.series).clip(1, MOST_TRUSTED)[:, None]
            agreement = np.exp(-0.5 * (bias / (2 * bias_scale)) ** 2) + 0.005
            bias_weight, bias_scale = trust * agreement / bias_scale**2, bias_scale / np.sqrt(trust)
    return parameters, information


def _moments(series: Indices, design: Floats, weight: Floats, count: int) -> Floats:
    """Xᵀ·diag(weight)·X of each series. The columns of parameters that no point depends on are skipped."""
    moments, columns = np.zeros((count, design.shape[1], design.shape[1])), np.ascontiguousarray(design.T)
    for i, j in combinations_with_replacement(np.flatnonzero(columns.any(axis=1)), 2):
        moments[:, i, j] = moments[:, j, i] = np.bincount(series, weight * columns[i] * columns[j], count)
    return moments


def totals(group: Indices, values: Floats, count: int) -> Floats:
    """The sum of `values` over the rows of each group."""
    columns = values.reshape(len(values), -1).T
    return np.array([np.bincount(group, column, count) for column in columns], float).T.reshape(-1, *values.shape[1:])
