"""Water thins a viscous liquid. Predicted mixtures and measured terms are both held to that."""

from dataclasses import replace
from itertools import permutations
from typing import Any

import numpy as np

from propcast.arrays import Floats, Indices, Mask
from propcast.liquids.mixtures.composition import Term, pair_terms
from propcast.liquids.mixtures.surface import Batch, Surface
from propcast.liquids.mixtures.water import first_water
from propcast.physics.curves import P_AMBIENT
from propcast.physics.mixing import SHAPES

VISCOUS = np.log(20.0)  # mPa·s
# Volume fractions of water along a dilution.
DILUTIONS = np.array([0.0, 0.01, 0.03, 0.07, 0.14, 0.25, 0.45, 0.75])
LEAST_THINNING = 1.0  # fall of ln y per volume fraction of water
TEMPERATURES = (285.0, 313.0, 350.0)
# At this volume fraction of water a pair has fallen at least so fast, for each unit of ln y that it is above `VISCOUS`.
PROBE, PAIR_THINNING = 0.05, 2.0


def loosened(surface: Surface, binds_water: Mask) -> dict[tuple[int, int, int], Floats]:
    """What must come off each viscous pair, in equal volumes, for the first water to thin it.

    Pairs with water are mostly measured in dilute solution, where hydration thickens. In a DES, water instead breaks
    the bonds between the two. Components that bind water, by place and system, are left alone.
    """
    members, (size, count) = surface.members, binds_water.shape
    found: dict[tuple[int, int, int], Any] = {}
    terms = pair_terms(size)
    by_pairs = replace(surface, terms=terms, coefficients=surface.coefficients[: len(terms) * SHAPES])
    for places in permutations(range(size), 3):
        wet, first, second = places
        systems = np.flatnonzero(members.water[wet] & ~binds_water[first] & ~binds_water[second])
        if first > second or not systems.size:
            continue
        shares, which = np.zeros((2, size)), np.tile(systems, 2)
        shares[:, places] = [[0, 0.5, 0.5], [PROBE, (1 - PROBE) / 2, (1 - PROBE) / 2]]
        x = shares.repeat(len(systems), axis=0) / members.volume.T[which]
        straight = np.hstack([batch.straight for _, batch in by_pairs.batches(x, which)])
        (dry, moist), level = straight[0].reshape(2, -1), surface.equations.mixing.restored(straight)[0, : len(systems)]
        height = (level - VISCOUS).clip(0)
        shortfall = (moist - dry + PAIR_THINNING * PROBE * height).clip(0) * height.clip(None, 1)
        found[wet, first, second] = np.bincount(systems, shortfall / first_water(*shares[1, places]), count)
    return found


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
