"""How far off the excess of an unmeasured pair may be."""

from dataclasses import dataclass

import numpy as np

from propcast.arrays import Floats, Indices
from propcast.liquids.mixtures.described import Described

ERROR_COVARIATES = 16
CONSTANT, EUTECTIC, METAL = 0, 1, 3  # the places of some of them
LARGEST_SHARE, LARGEST_ERROR = 8.0, 0.7  # of a pair's error: over the rule's usual excess, and in ln y


@dataclass(frozen=True, eq=False)
class Calibration:
    """ln of a pair's error is linear, by `weights`, in its covariates. A component is new past `usual_distance`."""

    weights: Floats
    usual_distance: float


def pair_variances(covariates: Floats, weights: Floats, excess: float) -> tuple[Floats, Floats]:
    """The two parts of the variance of pairs' coefficients in ln y: by their covariates, and of being like a eutectic.

    The second stands for what no covariate foresees in a DES, such as the water that its sample has taken up.
    """
    by_covariates = covariates @ weights - covariates[..., EUTECTIC] * weights[EUTECTIC]
    error = np.minimum(excess * np.exp(by_covariates), largest_error(excess))
    return error**2, covariates[..., EUTECTIC] * (excess * np.exp(weights[EUTECTIC])) ** 2


def largest_error(excess: float) -> float:
    return min(LARGEST_SHARE * excess, LARGEST_ERROR)


def error_covariates(described: Described, host: Indices, guest: Indices, size: Floats) -> Floats:
    """A row for each pair. `size` is that of its excess.

    A pair is like a eutectic if it is dry, has a hydrogen-bond donor, and one of the two was never measured as a
    liquid at room temperature.
    """
    structures = described.placed.structures
    salt, donor = structures.charge > 0, structures.count("donor") > 0
    traits = ~described.end.liquid_at_room_temperature, donor, structures.water, salt, salt & ~structures.ionic_liquid
    unmeasured, donors, water, salts, inorganic = (np.add(trait[host], trait[guest], dtype=float) for trait in traits)
    metal, leeway = structures.count("metal") > 0, described.profiles.leeway
    experience, level = np.log1p(described.seen), described.profiles.level
    return np.column_stack(
        [
            np.ones(len(host)),
            (water == 0) & (donors > 0) & (unmeasured > 0),
            water,
            metal[host] | metal[guest],
            unmeasured,
            donors,
            salts,
            inorganic,
            np.log1p(leeway[host] + leeway[guest]),
            np.minimum(experience[host], experience[guest]),
            np.maximum(experience[host], experience[guest]),
            np.log1p(np.maximum(described.distance[host], described.distance[guest])),
            np.log(0.1 + size).clip(None, 0.5),
            np.log(0.3 + np.abs(level[host] - level[guest])).clip(None, 1),
            np.minimum(level[host], level[guest]).clip(-2, 1),
            np.maximum(level[host], level[guest]).clip(-2, 2),
        ]
    )
