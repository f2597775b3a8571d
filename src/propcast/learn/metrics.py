"""The papers' error statistics (Eqs. 37–41 of the viscosity paper). Errors are measured − predicted."""

import math

import numpy as np
from numpy.typing import ArrayLike

from propcast.arrays import Floats


def _errors(measured: ArrayLike, predicted: ArrayLike) -> Floats:
    return np.asarray(measured, dtype=float) - np.asarray(predicted, dtype=float)


def relative_errors(measured: ArrayLike, predicted: ArrayLike) -> Floats:
    """(measured − predicted) / measured, as fractions; NaN where the measured value is zero."""
    measured = np.asarray(measured, dtype=float)
    return _errors(measured, predicted) / np.where(measured == 0, np.nan, measured)


def ard(measured: ArrayLike, predicted: ArrayLike) -> float:
    """Signed average relative deviation in %. It is positive when the model runs low.

    >>> ard([100, 200], [90, 200])
    5.0
    """
    return 100 * float(relative_errors(measured, predicted).mean())


def aard(measured: ArrayLike, predicted: ArrayLike) -> float:
    """Average absolute relative deviation in %. The speed-of-sound paper calls this one ARD."""
    return 100 * float(np.abs(relative_errors(measured, predicted)).mean())


def mae(measured: ArrayLike, predicted: ArrayLike) -> float:
    """Mean absolute error."""
    return float(np.abs(_errors(measured, predicted)).mean())


def rmse(measured: ArrayLike, predicted: ArrayLike) -> float:
    """Root mean square error."""
    return _root_sum_square(errors := _errors(measured, predicted)) / math.sqrt(errors.size)


def sd(measured: ArrayLike, predicted: ArrayLike) -> float:
    """Spread of the relative error about zero, as a fraction: sqrt(Σ relative error² / (N − 1))."""
    errors = relative_errors(measured, predicted)
    return _root_sum_square(errors) / math.sqrt(errors.size - 1) if errors.size > 1 else math.nan


def r2(measured: ArrayLike, predicted: ArrayLike) -> float:
    """Coefficient of determination; NaN if the measured values are all the same."""
    measured = np.asarray(measured, dtype=float)
    ratio = rmse(measured, predicted) / rmse(measured, measured.mean()) if np.ptp(measured) else math.nan
    return 1 - ratio * ratio


def _root_sum_square(values: Floats) -> float:
    return float(np.hypot.reduce(values, axis=None, initial=0))  # a wild extrapolation would overflow when squared


METRICS = {"ARD %": ard, "AARD %": aard, "MAE": mae, "RMSE": rmse, "SD": sd, "R2": r2}


def scores(measured: ArrayLike, predicted: ArrayLike) -> dict[str, float]:
    """Every statistic, by name."""
    return {name: metric(measured, predicted) for name, metric in METRICS.items()}


def fit_error(measured: ArrayLike, predicted: ArrayLike, log: bool) -> float:
    """The error that ranks methods and settings: the RMSE of what was fitted, y or ln y."""
    return rmse(np.log(measured), np.log(predicted)) if log else rmse(measured, predicted)
