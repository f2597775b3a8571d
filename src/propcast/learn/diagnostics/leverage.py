"""The leverage approach: which rows are suspect, and which lie outside a model's domain."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from propcast.arrays import Floats, Indices, Mask
from propcast.learn.diagnostics.residuals import paired

RESIDUAL_LIMIT = 3.0


@dataclass(frozen=True, eq=False)
class Williams:
    """Each row's leverage and standardised residual, and the limit of leverage, 3 (inputs + 1) / rows."""

    leverage: Floats
    residual: Floats
    limit: float

    @property
    def suspect(self) -> Indices:
        """Positions of the rows whose residual is beyond ±3, at any leverage, worst first."""
        size = np.abs(self.residual)
        return np.argsort(-size, kind="stable")[: np.count_nonzero(size > RESIDUAL_LIMIT)]

    @property
    def regions(self) -> dict[str, Mask]:
        """A mask of rows for each of the plot's four regions."""
        off, far = np.abs(self.residual) > RESIDUAL_LIMIT, self.leverage > self.limit
        return {
            "valid": ~off & ~far,
            "suspect": off & ~far,
            "good high leverage": ~off & far,
            "bad high leverage": off & far,
        }

    @property
    def counts(self) -> dict[str, int]:
        """The number of rows in each region."""
        return {name: int(rows.sum()) for name, rows in self.regions.items()}


def williams(X: ArrayLike, y: ArrayLike, predicted: ArrayLike) -> Williams:
    """Leverage h, the diagonal of X (XᵀX)⁻¹ Xᵀ with a constant column in X, and the residual e / √(MSE (1 − h)).

    Inputs that repeat others, as ash, volatiles and fixed carbon do, count once towards the limit.
    """
    measured, estimated = paired(y, predicted)
    inputs = np.asarray(X, dtype=float).reshape(measured.size, -1)
    varying = inputs[:, np.ptp(inputs, axis=0) > 0]
    # The thin SVD gives the diagonal without the rows × rows matrix, and stands collinear inputs.
    basis, strengths, _ = np.linalg.svd((varying - varying.mean(axis=0)) / varying.std(axis=0), full_matrices=False)
    basis = basis[:, strengths > 1e-9 * strengths.max(initial=0)]
    leverage = 1 / measured.size + np.einsum("ij,ij->i", basis, basis)
    error = measured - estimated
    # A row alone in its direction has h = 1; there the factor 1 − h is undefined, and is left out.
    spread = np.sqrt(np.mean(error**2) * np.where(leverage < 1 - 1e-9, 1 - leverage, 1))
    residual = np.divide(error, spread, out=np.zeros_like(error), where=spread > 0)
    return Williams(leverage, residual, 3 * (basis.shape[1] + 1) / measured.size)
