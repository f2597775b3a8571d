"""Distances between the rows of two matrices, each by one matrix product."""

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
