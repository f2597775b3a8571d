"""Equations for the viscosity of a liquid."""

import numpy as np
from numpy.typing import ArrayLike, NDArray


def vft(T: ArrayLike, A: ArrayLike, B: ArrayLike, T0: ArrayLike) -> NDArray[np.float64]:
    """Viscosity by Vogel, Fulcher and Tammann: η = exp(A + B / (T − T0)), for T > T0.

    T, B and T0 are in K. The result is in the unit that A was fitted in, here mPa·s.

    >>> float(vft(300.0, -2.0, 800.0, 172.0).round(2))
    70.11
    """
    return np.exp(np.asarray(A, dtype=float) + np.asarray(B) / (np.asarray(T) - np.asarray(T0)))
