"""How far off the excess of an unmeasured pair may be."""

from dataclasses import dataclass

import numpy as np

from propcast.arrays import Floats, Indices, Mask
from propcast.liquids.mixtures.components import SIZE_INPUTS
from propcast.liquids.mixtures.described import Described
from propcast.materials.features import GROUPS

ERROR_COVARIATES = 14
CONSTANT, EUTECTIC = 0, 1  # the places of two of them
LARGEST_SHARE, LARGEST_ERROR = 6.0, 1.0  # of a pair's error: over the rule's usual excess, and in ln y
_DONORS = SIZE_INPUTS + list(GROUPS).index("donor")


@dataclass(frozen=True, eq=False)
class Calibration:
    """ln of a pair's error is linear, by `weights`, in its covariates. A component is new past `usual_distance`."""

    weights: Floats
    usual_distance: float


def pair_errors(covariates: Floats, weights: Floats, excess: float) -> tuple[Floats, Mask]:
    """The standard deviation of pairs' coefficients in ln y, and which of them are below the bound on it."""
    errors, bound = excess * np.exp(covariates @ weights), min(LARGEST_SHARE * excess, LARGEST_ERROR)
    return np.minimum(errors, bound), errors < bound


def error_covariates(described: Described, host: Indices, guest: Indices, size: Floats) -> Floats:
    """A row for each pair. `size` is that of its excess.

    A pair is like a eutectic if it is dry, has a hydrogen-bond donor, and one of the two was never measured as a
    liquid at room temperature.
    """
    structures = described.placed.structures
    salt, donor = structures.charge > 0, structures.inputs[:, _DONORS] > 0
    traits = ~described.end.liquid_at_room_temperature, donor, structures.water, salt, salt & ~structures.ionic_liquid
    unmeasured, donors, water, salts, inorganic = (np.add(trait[host], trait[guest], dtype=float) for trait in traits)
    experience, level = np.log1p(described.seen), described.profiles.level
    return np.column_stack(
        [
            np.ones(len(host)),
            (water == 0) & (donors > 0) & (unmeasured > 0),
            unmeasured,
            donors,
            water,
            salts,
            inorganic,
            np.minimum(experience[host], experience[guest]),
            np.maximum(experience[host], experience[guest]),
            np.log1p(np.maximum(described.distance[host], described.distance[guest])),
            np.log(0.1 + size).clip(None, 0.5),
            np.log(0.3 + np.abs(level[host] - level[guest])).clip(None, 1),
            np.minimum(level[host], level[guest]).clip(-2, 1),
            np.maximum(level[host], level[guest]).clip(-2, 2),
        ]
    )
