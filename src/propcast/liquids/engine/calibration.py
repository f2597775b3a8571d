"""What held-out liquids taught a model about its errors."""

from dataclasses import dataclass

import numpy as np

from propcast.arrays import Floats

ERROR_COVARIATES = 7  # the five distances to the training set, the level, and the log of the guide's uncertainty
LEVEL = 5  # its place among them
ORDINARY, NEW, USER = range(3)


@dataclass
class Calibration:
    """The log of the level's standard deviation is linear, by `weights`, in a liquid's error covariates.

    Those are first clipped to `covariate_range`. A structure is new past `usual_distance`. `factors` widen the
    intervals of ordinary, new and user-measured liquids. `slope_errors` has the factor that widens the interval of a
    predicted slope against T, and the relative scatter of laboratories about a measured one.
    """

    weights: Floats
    covariate_range: Floats
    usual_distance: Floats
    factors: Floats
    slope_errors: Floats

    @classmethod
    def neutral(cls) -> "Calibration":
        return cls(
            weights=np.zeros(ERROR_COVARIATES + 1),
            covariate_range=np.zeros((2, ERROR_COVARIATES)),
            usual_distance=np.full(2, np.inf),
            factors=np.ones(3),
            slope_errors=np.array([1.0, 0.0]),
        )

    def spread(self, error_covariates: Floats) -> Floats:
        return np.exp(self.weights[0] + error_covariates.clip(*self.covariate_range) @ self.weights[1:])
