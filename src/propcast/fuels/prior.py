"""The Gaussian process's prior: its kernels, their centres, and the size that each weight is expected to have."""

from typing import NamedTuple

import numpy as np
from scipy.linalg import block_diag, cho_solve

from propcast.arrays import Floats, Mask
from propcast.fuels.correction import Correction, Features
from propcast.learn.distances import squared_distances


class Sizes(NamedTuple):
    """Standard deviations in the correction (MJ/kg) and in the logarithm of the half-width; 0 leaves a part out."""

    correction: float
    width: float


class Kernel(NamedTuple):
    """`lengths` are the changes in the coordinates over which the kernel halves.

    Its `centres` lie `among` one kind of analyses. A `local` kernel is larger where the formula's errors are.
    """

    centres: int
    among: str
    sizes: Sizes
    lengths: dict[str, float]
    local: bool = False


# The first kernel is the smooth trend with C and H, and the third what studies of like fuels share. The lengths of the
# first three are near the maximum of the marginal likelihood; the rest were chosen by cross-validation.
KERNELS = (
    Kernel(56, "with C", Sizes(4.4, 1.0), {"C daf": 35, "H/C": 0.09, "HHV daf": 19, "ash guessed": 5}),
    Kernel(24, "with C", Sizes(0.3, 0.0), {"ln ash": 3.5, "ln N": 5, "ln S": 11, "closure": 0.8}),
    Kernel(
        288,
        "whole and corrected",
        Sizes(0.8, 0.0),
        {"H daf": 3.2, "HHV daf": 6.5, "ln ash": 2, "ln N": 4, "ln S": 5.2, "closure": 1.6, "ash guessed": 1},
        local=True,
    ),
    Kernel(12, "with C", Sizes(0.6, 0.0), {"C": 12}),
    Kernel(32, "without ash", Sizes(1.5, 0.3), {"H daf": 1.5, "HHV daf": 3, "ash guessed": 0.3}),
    Kernel(40, "proximate", Sizes(1.5, 0.8), {"ln FC daf": 0.7, "ln ash": 3.5, "named": 1}),
)
APART = 0.05  # the length in "C given", so short that analyses with and without carbon share no kernel
TERMS = {
    "constant": Sizes(0.0, 1.0),
    "C given": Sizes(0.0, 1.0),
    "H guessed": Sizes(0.0, 1.0),
    "ash guessed": Sizes(0.0, 1.0),
    "both analyses": Sizes(0.0, 1.0),
    "proximate only": Sizes(0.0, 1.0),
    "gaps beside C": Sizes(0.0, 2.0),
    "gaps without C": Sizes(0.0, 2.0),
    "Parikh's pull on an ultimate analysis": Sizes(0.3, 0.0),
    "Parikh's pull on a name": Sizes(0.5, 0.0),
}
# An unnamed fuel's class changes quickly with the analysis, so in the correction it would make ripples.
CLASS_TERMS = {"C given": Sizes(0.0, 0.4), "C and name given": Sizes(0.2, 0.3), "name without C": Sizes(0.3, 0.3)}
MOST_COAL_HYDROGEN = 6.5  # wt %, ash-free. Oils and plastics are too few and far apart to be given centres.
CLUSTERING_ROUNDS = 3
WORST_ERROR = 4.0  # MJ/kg; larger ones are slips in the records, and say no more about the scatter


class Prior(NamedTuple):
    """A correction with weights of 0, and for each column of them the R that makes R·(standard normal) their prior."""

    untrained: Correction
    correction_root: Floats
    width_root: Floats


def make_prior(seen: Features, corrected: Mask, errors: Floats) -> Prior:
    """The prior for these analyses, of which some are `corrected`. `errors` are the formula's."""
    matrix, guessed = seen.matrix()[0], seen.terms["ash guessed"]
    coordinates = matrix[: len(seen.coordinates)].T
    solid = seen.terms["C given"] & (corrected | (seen.coordinates["H daf"] < MOST_COAL_HYDROGEN))
    kinds = {
        "with C": solid,
        "whole and corrected": solid & corrected & ~guessed & ~seen.terms["H guessed"],
        "without ash": solid & guessed,
        "proximate": seen.proximate_only,
    }
    scales, centres, roots = [], [], []
    for kernel in KERNELS:
        rows = kinds[kernel.among]
        scale = 1 / np.array([(kernel.lengths | {"C given": APART}).get(name, np.inf) for name in seen.coordinates])
        points = coordinates[rows] * scale
        centres.append(_k_means(points, kernel.centres))
        scales.append(np.tile(scale, (kernel.centres, 1)))
        size = _scatter(points, errors[rows], centres[-1]) if kernel.local else np.ones(kernel.centres)
        # The values at the centres are D L ε, with K = L Lᵀ and the sizes in D; their weights are K⁻¹ times that.
        factor = np.linalg.cholesky(_kernel(centres[-1], centres[-1]) + 1e-6 * np.eye(kernel.centres))
        roots.append(cho_solve((factor, True), size[:, None] * factor))

    sizes = [kernel.sizes for kernel in KERNELS for _ in range(kernel.centres)]
    sizes += [TERMS[name] for name in seen.terms]
    sizes += [CLASS_TERMS[name] for name in seen.class_terms for _ in seen.classes]
    root = block_diag(*roots, np.eye(len(matrix) - len(seen.coordinates)))
    untrained = Correction(np.vstack(scales), np.vstack(centres), np.zeros((len(root), 2)))
    return Prior(untrained, *((root * size)[:, size > 0] for size in np.array(sizes).T))


def _kernel(points: Floats, centres: Floats) -> Floats:
    return 1 / (1 + squared_distances(points, centres))


def _k_means(points: Floats, count: int) -> Floats:
    """Half of the centres start in the bulk of the points, and half at their edges."""
    points = np.random.default_rng(0).permutation(np.unique(points, axis=0))
    centres = np.resize(points, (count, points.shape[1]))
    nearest = squared_distances(points, centres[: count // 2]).min(axis=1)
    for place in range(count // 2, count):
        centres[place] = points[nearest.argmax()]
        nearest = np.minimum(nearest, ((points - centres[place]) ** 2).sum(axis=1))
    for _ in range(CLUSTERING_ROUNDS):
        cluster = squared_distances(points, centres).argmin(axis=1)
        np.add.at(centres, cluster, points)
        centres /= 1 + np.bincount(cluster, minlength=count)[:, None]
    return centres


def _scatter(points: Floats, errors: Floats, centres: Floats) -> Floats:
    """The mean absolute error near each centre over that of all points, to the power 1.5."""
    size, nearness = np.minimum(abs(errors), WORST_ERROR), _kernel(points, centres) ** 4
    return np.asarray(((size / size.mean() @ nearness + 0.1) / (nearness.sum(axis=0) + 0.1)) ** 1.5)
