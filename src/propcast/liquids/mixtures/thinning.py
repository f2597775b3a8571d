"""Water thins a viscous liquid. Measured terms are held to that."""

import numpy as np

from propcast.arrays import Floats, Indices
from propcast.liquids.mixtures.composition import Term
from propcast.liquids.mixtures.surface import Batch
from propcast.physics.curves import P_AMBIENT

VISCOUS = np.log(20.0)  # mPa·s
# Volume fractions of water along a dilution.
DILUTIONS = np.array([0.0, 0.01, 0.03, 0.07, 0.14, 0.25, 0.45, 0.75])
LEAST_THINNING = 1.0  # fall of ln y per volume fraction of water
TEMPERATURES = (285.0, 313.0, 350.0)


def allowed_share(measured: Batch, terms: list[Term], coefficients: Floats) -> float:
    """How much of a wet system's own terms can be added before water would thicken one of its dry mixtures.

    A paper on a wet DES and another on the dry one can contradict each other so. A binary is taken as measured.
    """
    surface, system = measured.surface, None if measured.which is None else measured.which[0]
    volume, wet = (measured.own(column)[:, 0] for column in (surface.members.volume, surface.members.water))
    if not (surface.equations.mixing.thinned_by_water and wet.any() and len(wet) > 2):
        return 1.0
    dry = measured.composition.volume * ~wet[:, None]
    ratios = np.vstack([np.quantile(dry / dry.sum(axis=0), [0, 0.5, 1], axis=1), ~wet]).T
    shares = (ratios / ratios.sum(axis=0))[:, :, None] * (1 - DILUTIONS) + wet[:, None, None] * DILUTIONS
    x = shares.reshape(len(wet), -1) / volume[:, None]
    which: Indices | None = None if system is None else np.full(x.shape[1], system)
    diluted = surface.batch(x, which)
    added, T = coefficients.T @ diluted.design_of(terms), np.reshape(TEMPERATURES, (-1, 1))

    def values(share: float) -> Floats:
        found = surface.equations.function(diluted.straight + share * added)(T, P_AMBIENT)
        return found.reshape(-1, len(DILUTIONS))

    before, least = values(0.0), -LEAST_THINNING * np.diff(DILUTIONS)
    viscous, steepest = before[:, 0] > VISCOUS, np.maximum(np.diff(before), least)
    tried = np.linspace(1, 0, 21).tolist()
    return next((share for share in tried if (np.diff(values(share)) <= steepest)[viscous].all()), 0.0)
