"""Fit the Gaussian process: its scales, amplitudes and noise by maximum marginal likelihood, with Student-t noise.

The likelihood is summed over batches of similar samples (a composite likelihood: Varin, Reid and Firth, 2011), so the
search takes time in proportion to the samples. Only the last solve uses all of them at once.
"""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import linalg

from propcast.arrays import Floats, Indices, Mask
from propcast.learn.adam import Adam
from propcast.learn.gaussian_process import TERMS, Features, GaussianProcess
from propcast.learn.gaussian_process_kernel import Kernel, Settings, starting_settings
from propcast.learn.student import student_weight

STEPS, STEP_SIZE, PLAIN_STEPS = 14, 0.25, 3
BATCH = 1200
SCALE_PRIOR = 0.7  # how far the log of one descriptor's scale may stray from the others
NOISE_PRIOR = 1.0  # the same for the effect of a covariate on the log of the noise
NUGGET, JITTER = 0.12, 5e-5
LEADING_SPREAD = 3.0  # the prior spread of a leading column's weight, in that of all other columns together
ENOUGH_FOR_TREND = 60


def constant_process(inputs: Features, value: float) -> GaussianProcess:
    """The process that gives every sample the same value."""
    scales = np.ones((2, inputs.blocks[0].descriptors.shape[1]))
    return GaussianProcess(np.r_[value, np.zeros(inputs.linear.shape[1])], scales, np.ones(len(TERMS)), np.zeros(0))


def fit_process(*arguments: Any, **options: Any) -> tuple[GaussianProcess, Floats]:
    """The process that fits all samples, and their leave-one-out residuals. It takes what `fit_settings` does."""
    return fit_settings(*arguments, **options)(None)


def fit_settings(
    inputs: Features,
    y: Floats,
    variance: Floats,
    leading: Sequence[int] = (),
    noise_covariates: Floats | None = None,
    scales: Floats | None = None,
    freedom: float = 3.0,
) -> Callable[[Mask | None], tuple[GaussianProcess, Floats]]:
    """Learn the kernel and the noise of `y`. The function returned then gives the process that fits some of the
    samples, or all, and the leave-one-out residual of each of those.

    The noise variance of a sample is a learned multiple of its `variance`, plus a nugget whose log is linear in the
    `noise_covariates`. Samples with an infinite variance take no part, and get a residual of NaN. The `leading` linear
    columns are fitted first, by least squares. Given `scales` are kept as they are. The noise has `freedom`
    degrees of freedom.
    """
    used = np.isfinite(variance)
    inputs, y, variance = inputs[used], y[used], variance[used]
    covariates = np.zeros((len(y), 0)) if noise_covariates is None else noise_covariates[used]
    centre, spread = inputs.linear.mean(axis=0), np.maximum(inputs.linear.std(axis=0), 0.02)
    columns, leading = inputs.linear - centre, list(leading)
    ridge = (1e-3 if len(y) >= ENOUGH_FOR_TREND else 1.0) * np.eye(len(leading))
    weights = np.zeros(len(centre))
    first = columns[:, leading]
    weights[leading] = np.linalg.solve(first.T @ first + ridge, first.T @ (y - y.mean()))
    remainder = y - y.mean() - columns @ weights
    unit = max(remainder.std(), np.sqrt(np.median(variance)))
    free = np.isin(np.arange(len(spread)), leading) & (len(y) >= ENOUGH_FOR_TREND)
    spread *= np.where(free, 1 / LEADING_SPREAD, np.sqrt(len(spread)))
    standard = Features(inputs.blocks, columns / spread)

    settings, noise = _search(standard, remainder / unit, variance / unit**2, covariates, scales, freedom)
    kernel = Kernel(standard, np.float64)

    def given(samples: Mask | None) -> tuple[GaussianProcess, Floats]:
        rows = slice(None) if samples is None else samples[used]
        alpha, half_inverse = solve(kernel.matrix(settings)[rows][:, rows], noise[rows] + 1e-4, remainder[rows])
        slopes = weights + kernel.amplitudes[-1] * (standard.linear[rows].T @ alpha) / spread
        alphas, left_out, place = np.zeros(len(used)), np.full(len(used), np.nan), np.flatnonzero(used)[rows]
        # Rasmussen and Williams (2006), equation 5.12.
        alphas[place], left_out[place] = alpha, alpha / half_inverse.diagonal()
        trend = np.r_[y.mean() + alpha.sum() - centre @ slopes, slopes]
        return GaussianProcess(trend, np.exp(settings["scales"]), np.array(kernel.amplitudes[:-1]), alphas), left_out

    return given


def _search(
    inputs: Features, y: Floats, variance: Floats, covariates: Floats, scales: Floats | None, freedom: float
) -> tuple[Settings, Floats]:
    """The kernel's settings and each sample's noise, by Adam. Between steps, outliers lose trust (variational EM)."""
    design = np.column_stack([np.ones(len(y)), covariates])
    start = starting_settings(inputs) | {"nugget": np.log(NUGGET) * np.eye(design.shape[1])[0], "stated": np.zeros(1)}
    if scales is not None:
        start["scales"] = np.log(scales)
    settings = {name: value.astype(float) for name, value in start.items()}
    adam, random = Adam(settings, beta1=0.7, beta2=0.95, epsilon=0.3), np.random.default_rng(0)
    trust, by_noise = np.ones(len(y)), np.zeros(len(y))

    def noise_parts() -> tuple[Floats, Floats]:
        return np.exp(2 * design @ settings["nugget"]), np.exp(2 * settings["stated"]) * variance

    for step in range(STEPS):
        if step == 0 or (step % 2 == 0 and len(y) > BATCH and scales is None):
            batches = _similar_batches(inputs, np.exp(settings["scales"]), np.arange(len(y)), random)
            # Single precision is enough to find the settings, and several times faster.
            kernels = [Kernel(inputs[rows], np.float32) for rows in batches]
        nugget, stated = noise_parts()
        gradients = []
        for rows, kernel in zip(batches, kernels, strict=True):
            matrix, usual = kernel.matrix(settings), (nugget + stated)[rows]
            noise = usual / trust[rows] + JITTER * matrix.diagonal()
            alpha, half_inverse = solve(matrix, noise, y[rows])
            outer, inverse_diagonal = np.outer(alpha, alpha) - half_inverse - half_inverse.T, half_inverse.diagonal()
            outer[np.diag_indices(len(rows))] += inverse_diagonal
            gradients.append(kernel.gradient(outer, with_scales=scales is None))
            by_noise[rows] = outer.diagonal() / trust[rows]
            if step >= PLAIN_STEPS:
                expected_square = np.maximum((alpha * noise) ** 2 + noise - noise**2 * inverse_diagonal, 0)
                trust[rows] = student_weight(np.sqrt(expected_square / usual), freedom)

        gradient = {name: np.sum([part[name] for part in gradients], axis=0) for name in gradients[0]}
        gradient["nugget"] = (by_noise * nugget) @ design - np.r_[0, settings["nugget"][1:]] / NOISE_PRIOR**2
        gradient["stated"] = by_noise @ stated - settings["stated"] / NOISE_PRIOR**2
        if scales is None:
            strayed = settings["scales"] - start["scales"]
            gradient["scales"] -= (strayed - strayed.mean(axis=1, keepdims=True)) / SCALE_PRIOR**2
        adam.step({name: -slope for name, slope in gradient.items()}, STEP_SIZE * (1 - 0.7 * step / STEPS))
    return settings, np.add(*noise_parts()) / trust


def solve(matrix: NDArray[Any], noise: Floats, y: Floats) -> tuple[NDArray[Any], NDArray[Any]]:
    """(K + diag(noise))⁻¹ y, and the lower triangle of that inverse. K is overwritten."""
    matrix[np.diag_indices(len(y))] += noise
    factor = linalg.cholesky(matrix.T, lower=True, overwrite_a=True, check_finite=False)
    alpha = linalg.cho_solve((factor, True), y.astype(matrix.dtype), check_finite=False)
    return alpha, linalg.get_lapack_funcs("potri", [factor])(factor, lower=True, overwrite_c=True)[0]


def _similar_batches(inputs: Features, scales: Floats, rows: Indices, random: np.random.Generator) -> list[Indices]:
    """Split the rows again and again, along the line between two of them in one block (a random projection tree)."""
    count = -(-len(rows) // BATCH)
    if count == 1:
        return [rows]
    number = random.integers(len(inputs.blocks))
    block = inputs.blocks[number]
    scaled = block.descriptors[block.index[rows]] * scales[number]
    one, other = random.choice(scaled, 2)
    parts = np.split(rows[np.argsort(scaled @ (one - other), kind="stable")], [len(rows) * (count // 2) // count])
    return [batch for part in parts for batch in _similar_batches(inputs, scales, part, random)]
