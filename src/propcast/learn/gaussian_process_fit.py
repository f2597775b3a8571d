"""Fit the Gaussian process: its scales and amplitudes by maximum marginal likelihood, with Student-t noise."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import linalg, sparse

from propcast.arrays import Floats
from propcast.learn.adam import Adam
from propcast.learn.distances import distances, tanimoto
from propcast.learn.gaussian_process import TERMS, Features, GaussianProcess, matern
from propcast.learn.student import student_weight

STEPS, STEP_SIZE = 16, 0.25
NOISE_FREEDOM = 3.0
SCALE_PRIOR = 0.7  # how far the log of one descriptor's scale may stray from the others
ENOUGH_FOR_TREND = 60

Settings = dict[str, NDArray[Any]]


class _Kernel:
    """The kernel matrix of the training samples, and the gradient of a function of it by the log settings."""

    def __init__(self, inputs: Features, linear: Floats, precision: type[np.floating[Any]]) -> None:
        self.precision = precision
        self.index, self.descriptors, self.tanimoto, self.membership = [], [], [], []
        for block in inputs.blocks:
            used, index = np.unique(block.index, return_inverse=True)
            descriptors, fragments = block.descriptors[used].astype(precision), block.fragments[used].astype(precision)
            self.index.append(index)
            self.descriptors.append(descriptors - descriptors.mean(axis=0))
            self.tanimoto.append(tanimoto(fragments, fragments).take(index, 0).take(index, 1))
            self.membership.append(sparse.csr_array((np.ones(len(index), precision), (index, np.arange(len(index))))))
        self.linear = (linear @ linear.T).astype(precision)

    def start(self) -> Settings:
        spreads = np.array([rows[index].std(axis=0) for rows, index in zip(self.descriptors, self.index, strict=True)])
        scales = np.maximum(spreads, 0.15) ** -0.5
        scales *= 0.7 / np.maximum(np.linalg.norm(scales * spreads, axis=1, keepdims=True), 1)
        amplitudes = [0.5, 0.5, 0.9, 0.3, 0.3, 0.15]  # the terms, then the linear part
        return {"scales": np.log(scales), "amplitudes": np.log(amplitudes), "nugget": np.log([0.12])}

    def matrix(self, settings: Settings) -> NDArray[Any]:
        scales = np.exp(settings["scales"]).astype(self.precision)
        self.scaled = [rows * scale for rows, scale in zip(self.descriptors, scales, strict=True)]
        self.distances = [distances(rows, rows) for rows in self.scaled]
        self.factors: list[dict[str, Any]] = [
            {"M": matern(distance).take(index, 0).take(index, 1), "T": fragment, "1": 1}
            for distance, index, fragment in zip(self.distances, self.index, self.tanimoto, strict=True)
        ]
        self.amplitudes = np.exp(2 * settings["amplitudes"]).tolist()
        self.terms = [self.factors[0][term[0]] * self.factors[1][term[1]] for term in TERMS] + [self.linear]
        weighted = (amplitude * term for amplitude, term in zip(self.amplitudes, self.terms, strict=True))
        return sum(weighted, np.ones_like(self.linear))

    def gradient(self, outer: NDArray[Any]) -> Settings:
        """`outer` is twice the function's derivative by the last matrix."""
        by_scale = []
        for block, (rows, member) in enumerate(zip(self.scaled, self.membership, strict=True)):
            partners = sum(
                amplitude * self.factors[1 - block][term[1 - block]]
                for amplitude, term in zip(self.amplitudes, TERMS, strict=False)
                if term[block] == "M"
            )
            pull = member @ (member @ (outer * partners)).T * np.exp(-self.distances[block])
            by_scale.append(((pull @ rows) * rows).sum(axis=0) - pull.sum(axis=1) @ rows**2)
        by_amplitude = [a * np.vdot(outer, term) for a, term in zip(self.amplitudes, self.terms, strict=True)]
        return {"scales": np.array(by_scale), "amplitudes": np.array(by_amplitude)}


def constant_process(inputs: Features, value: float) -> GaussianProcess:
    """The process that gives every sample the same value."""
    scales = np.ones((2, inputs.blocks[0].descriptors.shape[1]))
    return GaussianProcess(np.r_[value, np.zeros(inputs.linear.shape[1])], scales, np.ones(len(TERMS)), np.zeros(0))


def fit_process(inputs: Features, y: Floats, variance: Floats, unpenalised: int = 0) -> tuple[GaussianProcess, Floats]:
    """Fit `y`, whose errors have the given variances. Also returns the leave-one-out residuals.

    Samples with an infinite variance take no part. The first `unpenalised` linear columns are fitted first, by least
    squares, and the process takes what they leave.
    """
    used = np.isfinite(variance)
    inputs, y, variance = inputs[used], y[used], variance[used]
    centre, spread = inputs.linear.mean(axis=0), np.maximum(inputs.linear.std(axis=0), 0.02)
    leading = (inputs.linear - centre)[:, :unpenalised]
    ridge = 1e-3 if len(y) >= ENOUGH_FOR_TREND else 1.0
    leading_weights = np.linalg.solve(leading.T @ leading + ridge * np.eye(unpenalised), leading.T @ (y - y.mean()))
    remainder = y - y.mean() - leading @ leading_weights
    unit = max(remainder.std(), np.sqrt(np.median(variance)))
    spread *= np.sqrt(len(spread))
    linear = (inputs.linear - centre) / spread

    # Single precision is enough to find the settings, and several times faster.
    settings, noise, left_out = _search(_Kernel(inputs, linear, np.float32), remainder / unit, variance / unit**2)
    kernel = _Kernel(inputs, linear, np.float64)
    alpha = linalg.solve(kernel.matrix(settings) + np.diag(noise), remainder, assume_a="pos")
    weights = kernel.amplitudes[-1] * (linear.T @ alpha) / spread
    weights[:unpenalised] += leading_weights
    alpha_of_all = np.zeros(len(used))
    alpha_of_all[used] = alpha
    trend = np.r_[y.mean() + alpha.sum() - centre @ weights, weights]
    return GaussianProcess(
        trend, np.exp(settings["scales"]).astype(float), np.array(kernel.amplitudes[:-1]), alpha_of_all
    ), left_out * unit


def _search(kernel: _Kernel, y: Floats, variance: Floats) -> tuple[Settings, Floats, Floats]:
    """Adam on the log marginal likelihood. Between steps, outliers are given more noise (variational EM)."""
    start, settings = kernel.start(), kernel.start()
    adam = Adam(settings, beta1=0.7, beta2=0.95, epsilon=0.3)
    trust, diagonal = np.ones(len(y)), np.diag_indices(len(y))
    for step in range(1, STEPS + 1):
        matrix, nugget = kernel.matrix(settings), np.exp(2 * settings["nugget"])
        noise = (nugget + variance) / trust + 5e-5 * matrix[diagonal]
        matrix[diagonal] += noise
        factor = linalg.cholesky(matrix.T, lower=True, overwrite_a=True, check_finite=False)
        alpha = linalg.cho_solve((factor, True), y.astype(np.float32), check_finite=False)
        half_inverse = linalg.lapack.spotri(factor, lower=True, overwrite_c=True)[0]
        inverse_diagonal = half_inverse[diagonal]
        outer = np.outer(alpha, alpha) - half_inverse - half_inverse.T
        outer[diagonal] += inverse_diagonal

        gradient = kernel.gradient(outer) | {"nugget": nugget * (outer[diagonal] / trust).sum()}
        strayed = settings["scales"] - start["scales"]
        gradient["scales"] -= (strayed - strayed.mean(axis=1, keepdims=True)) / SCALE_PRIOR**2
        adam.step({name: -slope for name, slope in gradient.items()}, STEP_SIZE * (1 - 0.7 * (step - 1) / STEPS))
        if step > 3:
            expected_square = np.maximum((alpha * noise) ** 2 + noise - noise**2 * inverse_diagonal, 0)
            trust = student_weight(np.sqrt(expected_square / (nugget + variance)), NOISE_FREEDOM)
    return settings, (np.exp(2 * settings["nugget"]) + variance) / trust + 1e-4, alpha / inverse_diagonal
