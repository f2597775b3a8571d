"""The public records of liquidus curves: melting points, and the coldest states that were measured as a liquid."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from propcast.arrays import Floats, Indices, Mask
from propcast.datasets import phases
from propcast.learn.folds import group_codes
from propcast.liquids.phases.solids import Fusion
from propcast.materials.salts import WATER
from propcast.materials.system import Mixtures
from propcast.physics.phases import R
from propcast.rebuild.phases.points import at_most, held

# Crystals hardly grow in a liquid near its glass transition. At these T/Tg, a record is surely and is no more suspect.
NEAR_GLASS, CLEAR_OF_GLASS = 1.2, 1.32
MOST_SUSPICION = 0.99
MOSTLY = 0.5  # a series with this mean suspicion is suspect throughout
MOST_LIQUID_STATES = 8  # of one system
# A solid that is nearly pure cannot melt much lower than by itself, so such a liquid was supercooled.
NEARLY_PURE = 0.85
WATER_BOILS, WATER_VAPORISATION = 373.12, 40_660.0  # K and J/mol, at one atmosphere


@dataclass(frozen=True, eq=False)
class Rows:
    """Melting points at T, in K; or where `liquid`, states at which a property of the liquid was measured.

    Those of a `eutectic` are from the DES set. The `usable` ones train. `suspicion` is as in `Records`.
    """

    mixtures: Mixtures
    T: Floats
    paper: Indices
    eutectic: Mask
    usable: Mask
    suspicion: Floats
    liquid: Mask

    @classmethod
    def public(cls) -> "Rows":
        measured, states = phases.liquidus(), phases.one_liquid()
        systems, system, x = phases.systems_in(states)
        system = np.r_[measured.system, len(measured.systems) + system]
        mixtures, kept = held([*measured.systems, *systems], system, np.vstack([measured.state.x, x]))
        paper = group_codes([*(sources[0] for sources in measured.sources), *states["doi"]], len(system))[kept]
        T, glass = np.r_[measured.value, states["T"]][kept], phases.glass_transitions()
        set_aside = np.isin(kept, np.flatnonzero(measured.set_aside != ""))
        eutectic, liquid = kept < len(glass), kept >= len(measured)
        series = group_codes(2 * (mixtures.which * len(kept) + paper) + liquid, len(kept))
        suspicion = _suspicion(T / glass.reindex(kept).to_numpy(), set_aside, series)
        usable = ~set_aside & (mixtures.x.max(axis=1) < 1) & ~_boiling(mixtures, T, paper, eutectic)
        return cls(mixtures, T, paper, eutectic, usable, suspicion, liquid)

    def __getitem__(self, rows: Mask | Indices) -> "Rows":
        return Rows(*(column[rows] for column in vars(self).values()))

    def telling(self, fusion: Fusion) -> "Rows":
        """The melting points, and those liquid states that are below a component's and the coldest of their ratio."""
        x, which, solids = self.mixtures.x, self.mixtures.which, fusion.solids(self.mixtures.components)
        frozen = solids.log_T[self.mixtures.slots[which]] > np.log(self.T)[:, None]
        share = (x * frozen).max(axis=1)
        found = np.flatnonzero(self.liquid & self.usable & (share > 0) & (share < NEARLY_PURE))
        ratios = [which[found], *x[found].round(1).T]
        coldest = pd.Series(self.T[found], found).groupby(ratios).idxmin().to_numpy()
        return self[np.r_[np.flatnonzero(~self.liquid), coldest[at_most(MOST_LIQUID_STATES, which[coldest])]]]


def _suspicion(over_glass: Floats, set_aside: Mask, series: Indices) -> Floats:
    """From each record's T/Tg. A paper that took a glass for a melting point has not found it at other ratios."""
    own = np.nan_to_num(np.interp(over_glass, [NEAR_GLASS, CLEAR_OF_GLASS], [1, 0]))
    judged = np.bincount(series, np.isfinite(over_glass))
    shared = (np.bincount(series, set_aside) > 0) | (np.bincount(series, own) > MOSTLY * judged.clip(2, None))
    return MOST_SUSPICION * np.maximum(own, shared[series])


def _boiling(mixtures: Mixtures, T: Floats, paper: Indices, among: Mask) -> Mask:
    """The wet mixtures of a paper in which, by Raoult's law, a third or more of them would boil where they "melt"."""
    is_water = np.array([part.smiles == WATER for part in mixtures.components])
    water = np.vecdot(mixtures.x, is_water[mixtures.slots[mixtures.which]]) * among
    boils = water * np.exp(WATER_VAPORISATION / R * (1 / WATER_BOILS - 1 / T)) > 1
    return (water > 0) & (3 * np.bincount(paper, boils) >= np.bincount(paper, water > 0))[paper]
