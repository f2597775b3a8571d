"""What fitting any of the equations to measurements needs: checked columns, and least squares that is determined."""

import numpy as np
from numpy.typing import ArrayLike

from propcast.arrays import Floats
from propcast.errors import InputError

COLDEST_KELVIN = 120.0


def positive_columns(**named: ArrayLike) -> list[Floats]:
    """The arguments as flat columns of one length. Each must hold only positive numbers, and T must be in K."""
    try:
        columns = [c.ravel() for c in np.broadcast_arrays(*(np.asarray(v, dtype=float) for v in named.values()))]
    except (TypeError, ValueError) as error:
        raise InputError(f"{', '.join(named)} must be numbers, in columns of one length: {error}") from error
    for name, column in zip(named, columns, strict=True):
        if name == "T" and (column < COLDEST_KELVIN).any():
            raise InputError(f"T is {np.nanmin(column):g}, below any liquid's range. Give T in K, not °C.")
        if (bad := np.flatnonzero(~(np.isfinite(column) & (column > 0)))).size:
            raise InputError(f"{name} is {column[bad[0]]:g} at point {bad[0] + 1}; it must be a positive number.")
    return columns


def least_squares(terms: list[Floats], target: Floats, needs: str) -> list[float]:
    """The coefficient of each term. If the points do not determine them all, say what the fit `needs`."""
    coefficients, _, rank, _ = np.linalg.lstsq(np.column_stack(terms), target)
    if rank < len(terms):
        raise InputError(f"These {len(target)} points are too few or too alike: the fit needs {needs}.")
    return coefficients.tolist()
