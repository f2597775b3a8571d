"""Distances and similarities between the rows of two matrices, each by one matrix product."""

from typing import Any

import numpy as np
from numpy.typing import NDArray


def squared_distances(A: NDArray[Any], B: NDArray[Any]) -> NDArray[Any]:
    """|a − b|² = |a|² + |b|² − 2 a·b for each row of A and each row of B, in their precision.

    The expansion loses digits on rows far from zero, so centre unscaled inputs first.
    """
    squares = A @ B.T
    squares *= -2
    squares += np.vecdot(A, A)[:, None]
    squares += np.vecdot(B, B)
    return np.maximum(squares, 0, out=squares)


def distances(A: NDArray[Any], B: NDArray[Any]) -> NDArray[Any]:
    """Euclidean distances.

    >>> distances(np.array([[0.0, 0.0]]), np.array([[3.0, 4.0], [0.0, 1.0]])).tolist()
    [[5.0, 1.0]]
    """
    squares = squared_distances(A, B)
    return np.sqrt(squares, out=squares)


def tanimoto(A: NDArray[Any], B: NDArray[Any]) -> NDArray[Any]:
    """Tanimoto's similarity a·b / (|a|² + |b|² − a·b): 1 for equal rows, 0 for rows that share nothing."""
    shared = A @ B.T
    return shared / (np.vecdot(A, A)[:, None] + np.vecdot(B, B) - shared)
