"""An LSSVM's leave-one-group-out error in closed form. One eigendecomposition serves every regularisation."""

import numpy as np
from scipy.linalg import eigh, solve_triangular
from scipy.linalg.lapack import dpstrf

from propcast.arrays import Floats, Indices
from propcast.learn.predictors import rbf_kernel
from propcast.learn.rows import Rows


def spread_out(X: Floats, count: int) -> Indices:
    """Up to `count` distinct rows, each as far as can be from those before it."""
    columns = np.ascontiguousarray(X.T)
    chosen, nearest = [0], np.full(len(X), np.inf)
    while len(chosen) < count:
        offsets = columns - columns[:, chosen[-1], None]
        np.minimum(nearest, np.einsum("ij,ij->j", offsets, offsets), out=nearest)
        if not nearest.any():
            break
        chosen.append(int(nearest.argmax()))
    return np.array(chosen)


def groups_by_size(groups: Indices) -> list[Indices]:
    """For each size of group, the rows of those groups as a (groups, size) array."""
    order = np.argsort(groups, kind="stable")
    sizes = np.bincount(groups)[groups[order]]
    return [order[sizes == size].reshape(-1, size) for size in np.unique(sizes)]


class Spectrum:
    """The kernel for one σ² in its eigenvectors: all of it, or the part that some landmark rows span.

    An LSSVM is ridge regression on these with a free bias, so its fitted values are H y for a known H, and the errors
    on a group g, had it been left out, are (I − H_gg)⁻¹ (y − H y)_g.
    """

    def __init__(self, rows: Rows, landmarks: Floats | None, sigma2: float, members: list[Indices]) -> None:
        root = np.sqrt(rows.weights)
        # `missed` is what the landmarks miss of the kernel's unit diagonal. Only a ridge above it can be judged here.
        values, directions, self.missed = (
            _exact(rows, sigma2) if landmarks is None else _low_rank(rows, landmarks, sigma2)
        )
        # The bias is one more direction, at right angles to the centred others, that the ridge does not shrink.
        basis = np.column_stack([directions, root])
        target = root * rows.y
        self.values = np.append(np.maximum(values, 0), rows.weights.sum())
        self.projection = target @ basis
        self.parts = [(basis[group], target[group]) for group in members]
        self.rows = len(target)

    def error(self, ridge: float) -> float:
        """The root mean square of the leave-one-group-out errors."""
        diagonal = self.values + ridge
        diagonal[-1] = self.values[-1]
        total = 0.0
        for basis, target in self.parts:
            size, rank = basis.shape[1:]
            errors = target - basis @ (self.projection / diagonal)
            if size == 1:
                errors /= 1 - np.einsum("gik,gik,k->gi", basis, basis, 1 / diagonal)
            else:
                scaled = basis / np.sqrt(diagonal)
                if size <= rank:
                    errors = np.linalg.solve(np.eye(size) - scaled @ scaled.mT, errors[..., None])
                else:  # the same by Woodbury's identity, with the smaller matrix
                    inner = np.linalg.solve(np.eye(rank) - scaled.mT @ scaled, scaled.mT @ errors[..., None])
                    errors = errors[..., None] + scaled @ inner
            total += np.vdot(errors, errors)
        return float(np.sqrt(total / self.rows))


def _exact(rows: Rows, sigma2: float) -> tuple[Floats, Floats, float]:
    """Eigenvalues of the centred, weighted kernel, and its eigenvectors times their roots."""
    kernel, root = rbf_kernel(rows.X, rows.X, sigma2), np.sqrt(rows.weights)
    for _ in range(2):
        kernel -= rows.weights @ kernel / rows.weights.sum()
        kernel *= root[:, None]
        kernel = kernel.T
    values, vectors = eigh(kernel.T, driver="evd", overwrite_a=True, check_finite=False)
    return values, vectors * np.sqrt(np.maximum(values, 0)), 0.0


def _low_rank(rows: Rows, landmarks: Floats, sigma2: float) -> tuple[Floats, Floats, float]:
    """The same for the part of the kernel that the landmarks span (Nyström's method)."""
    factor, pivots, rank, _ = dpstrf(rbf_kernel(landmarks, landmarks, sigma2), tol=1e-12, lower=True)
    cross = rbf_kernel(rows.X, landmarks[pivots[:rank] - 1], sigma2)
    features = solve_triangular(factor[:rank, :rank], cross.T, lower=True, overwrite_b=True, check_finite=False).T
    missed = float(np.average(1 - np.einsum("ij,ij->i", features, features), weights=rows.weights))
    features -= np.average(features, axis=0, weights=rows.weights)
    features *= np.sqrt(rows.weights)[:, None]
    values, vectors = eigh(features.T @ features, driver="evd", overwrite_a=True, check_finite=False)
    return values, features @ vectors, missed
