"""The damped normal equations (JᵀJ + shift · I) δ = Jᵀe − decay · w, solved in the smaller of weights and rows."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from scipy.linalg import lapack

from propcast.arrays import Floats
from propcast.learn.jacobian import Jacobian, Linearisation, SquaredError

# J Jᵀ costs next to nothing to form, so it wins until there are this many rows for each weight.
ROWS_PER_WEIGHT = 1.5
# Below this many weights, JᵀJ costs no more than the conjugate gradients would.
SAMPLED_FROM_WEIGHTS = 120
# Conjugate gradients stop once the step promises all but this share of the exact step's fall in error. If that takes
# more than the given rounds, the sample does not stand for the rows, and is doubled.
SHORTFALL, ROUNDS = 0.05, 12
# In single precision JᵀJ is uncertain by about this share of its trace, and a shift must be larger to make it definite.
ROUNDING = 2e-8
# Rounding J Jᵀ also rounds the gradient, which is not worth it where the matrix is small anyway.
SINGLE_FROM_ROWS = 300


class Posterior(NamedTuple):
    """With λ the eigenvalues of JᵀJ: `effective` is Σ λ / (λ + decay), and `occam` Σ ln(decay / (λ + decay)).

    `doubt` gives jᵀ (JᵀJ + decay · I)⁻¹ j for each row j of a Jacobian.
    """

    effective: float
    occam: float
    doubt: Callable[[Jacobian], Floats]


class Equations:
    """The equations about the weights of the last `move`. `matrix` is JᵀJ or J Jᵀ, which share their eigenvalues.

    It is formed in `single` precision until a shift becomes too small for that.
    """

    linear: Linearisation
    matrix: Floats
    stride = 1

    def __init__(self, error: SquaredError, single: bool) -> None:
        self.error, self.single = error, single

    def _form(self) -> Floats:
        raise NotImplementedError

    def _solve(self, shift: float, decay: float) -> Floats | None:
        raise NotImplementedError

    def _doubt(self, root: Floats, decay: float) -> Callable[[Jacobian], Floats]:
        raise NotImplementedError

    def move(self, weights: Floats) -> None:
        self.linear = Linearisation(self.error, weights, self.single)
        self.matrix = self._form()
        self._rounding = ROUNDING * float(self.matrix.trace()) if self.single else 0.0

    def solve(self, shift: float, decay: float) -> Floats | None:
        """δ, or None if rounding has made the matrix indefinite."""
        change = self._solve(shift, decay)
        return self._solve(shift, decay) if change is None and self._sharpen() else change

    def posterior(self, decay: float) -> Posterior | None:
        if (factor := self._factorise(decay)) is None:
            return self.posterior(decay) if self._sharpen() else None
        root = _lapack("trtri", factor)(factor, lower=True, overwrite_c=True)[0]
        flat = root.ravel(order="K")
        occam = float(np.log(root.diagonal().astype(float) ** 2 * decay).sum())
        return Posterior(max(len(root) - decay * float(flat @ flat), 1e-6), occam, self._doubt(root, decay))

    def _sharpen(self) -> bool:
        """Go over to double precision for good. False if that was done before."""
        if not self.single:
            return False
        self.single = False
        self.move(self.linear.weights)
        return True

    def _factorise(self, shift: float) -> Floats | None:
        """The lower Cholesky factor of matrix + shift · I."""
        if not shift >= self._rounding:
            return None
        matrix = self.matrix.copy()
        matrix.reshape(-1)[:: len(matrix) + 1] += shift
        factor, failed = _lapack("potrf", matrix)(matrix.T, lower=True, overwrite_a=True)
        return None if failed else factor


class WeightSpace(Equations):
    """Forming JᵀJ is nearly all of the cost. So when rows far outnumber weights it is formed from every `stride`-th
    row, and serves to precondition conjugate gradients on the system of all rows.
    """

    def __init__(self, error: SquaredError) -> None:
        super().__init__(error, single=True)
        size = error.architecture.size
        # A larger sample costs more to multiply and saves rounds; the sum is least near the root of rows / weights.
        self.stride = round((error.rows / size) ** 0.6) if size >= SAMPLED_FROM_WEIGHTS else 1

    def _form(self) -> Floats:
        return self.linear.curvature(self.stride)

    def posterior(self, decay: float) -> Posterior | None:
        # The steps are shifted further, by the damping, so only this one matrix needs double precision.
        if decay < self._rounding:
            self.matrix, self._rounding = self.linear.curvature(self.stride, double=True), 0.0
        return super().posterior(decay)

    def _solve(self, shift: float, decay: float) -> Floats | None:
        # Conjugate gradients also make up for a preconditioner that is shifted somewhat further than the system.
        downhill, raised = self.linear.downhill(decay), min(max(shift, self._rounding), ROUNDS * shift)
        while (factor := self._factorise(raised)) is not None:
            if self.stride == 1 and raised == shift:
                return _solved(factor, downhill)
            change = self._iterate(factor, shift, downhill)
            if change is not None or raised != shift:
                return change
            self.stride //= 2
            self.matrix = self._form()
        return None

    def _iterate(self, factor: Floats, shift: float, downhill: Floats) -> Floats | None:
        """Preconditioned conjugate gradients. None if they are too slow."""
        direction = _solved(factor, downhill)
        change, residual, left = np.zeros_like(downhill), downhill, downhill @ direction
        for _ in range(ROUNDS):
            image = self.linear.curvature_times(direction) + shift * direction
            length = left / (direction @ image)
            change, residual = change + length * direction, residual - length * image
            preconditioned = _solved(factor, residual)
            earlier, left = left, residual @ preconditioned
            if not left > SHORTFALL * (downhill @ change):
                return change
            direction = preconditioned + left / earlier * direction
        return None

    def _doubt(self, root: Floats, decay: float) -> Callable[[Jacobian], Floats]:
        return partial(_doubt_by_weights, root)


class RowSpace(Equations):
    """By Woodbury's identity, δ = Jᵀ (J Jᵀ + shift · I)⁻¹ (e + s J w) − s w, with s = decay / shift."""

    def __init__(self, error: SquaredError) -> None:
        super().__init__(error, single=error.rows >= SINGLE_FROM_ROWS)
        self._input_products = np.empty(0, int)

    def _form(self) -> Floats:
        self._errors, self._jacobian = self.linear.whole()
        if self._input_products.dtype != (inputs := self._jacobian.signals[0]).dtype:
            self._input_products = inputs.T @ inputs
        return self._jacobian.products(self._jacobian, self._input_products)

    def _solve(self, shift: float, decay: float) -> Floats | None:
        if (factor := self._factorise(shift)) is None:
            return None
        pull = decay / shift * self.linear.weights
        target = self._errors + (self._jacobian.times(self.error.architecture.layers(pull)) if decay else 0)
        return self._jacobian.transposed_times(_solved(factor, target)) - pull

    def _doubt(self, root: Floats, decay: float) -> Callable[[Jacobian], Floats]:
        return partial(_doubt_by_rows, root, self._jacobian, decay)


def normal_equations(error: SquaredError) -> Equations:
    """The cheaper form for this many rows and weights."""
    return (RowSpace if error.rows < ROWS_PER_WEIGHT * error.architecture.size else WeightSpace)(error)


def _lapack(name: str, matrix: Floats) -> Any:
    """The routine for the precision of a matrix."""
    return getattr(lapack, ("s" if matrix.dtype == np.float32 else "d") + name)


def _solved(factor: Floats, target: Floats) -> Floats:
    return _lapack("potrs", factor)(factor, target, lower=True)[0].astype(float, copy=False)


def _doubt_by_weights(root: Floats, new: Jacobian) -> Floats:
    return ((root @ new.transposed()) ** 2).sum(axis=0)


def _doubt_by_rows(root: Floats, fitted: Jacobian, decay: float, new: Jacobian) -> Floats:
    lengths = sum((delta**2).sum(axis=0) * (signal**2).sum(axis=0) for delta, signal in zip(*new, strict=True))
    return np.maximum(lengths - ((root @ fitted.products(new)) ** 2).sum(axis=0), 0) / decay
