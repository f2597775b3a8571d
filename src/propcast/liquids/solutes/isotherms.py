"""The isotherms of one solute in several liquids, with their uncertainty and what they rest on."""

from dataclasses import dataclass, fields

import numpy as np

from propcast.arrays import Floats, Indices, Mask, Texts
from propcast.liquids.engine.inputs import Compositions
from propcast.liquids.solutes.binding import ACID_GASES, AMMONIA, Sites, binding, sites_of
from propcast.liquids.solutes.solvents import USUAL_VOLUME, volumes
from propcast.physics.isotherm import AFFINITY, HETEROGENEITY, LEVEL, NO_SITES, PARAMETERS, SITES, Exposure, uptake

PHYSICAL = SITES  # how many parameters come before those of binding
_USUAL = np.array([0.3, 0.0, 0.0, 0.6, NO_SITES, 0.0, 18.0, 0.0])
_BINDING_SPREAD = np.array([0.0, 0.0, 0.0, 0.0, 0.3, 1.7, 4.0, 0.2])
_POINT_BATCH = 20_000


@dataclass(eq=False)
class Isotherms:
    """A row for each liquid. `measured` is its lowest and highest T and its highest P, or NaN.

    One that is `novel` rests on little, and its `remark` says so. One with a `refusal` has no answer.
    """

    parameters: Floats
    covariance: Floats
    measured: Floats
    novel: Mask
    remark: Texts
    refusal: Texts

    @classmethod
    def of(cls, parameters: Floats, covariance: Floats) -> "Isotherms":
        count = len(parameters)
        remark, refusal = np.full((2, count), "", object)
        return cls(parameters, covariance, np.full((count, 3), np.nan), np.zeros(count, bool), remark, refusal)

    def __len__(self) -> int:
        return len(self.parameters)

    def __getitem__(self, rows: Indices) -> "Isotherms":
        return Isotherms(*(getattr(self, field.name)[rows] for field in fields(self)))

    def __setitem__(self, rows: Indices | Mask | slice, others: "Isotherms") -> None:
        for field in fields(self):
            getattr(self, field.name)[rows] = getattr(others, field.name)

    def uptake(self, liquid: Indices, exposure: Exposure) -> tuple[Floats, Floats]:
        """ln(m/a) at each point, and its variance."""
        value, variance = np.empty((2, len(liquid)))
        for start in range(0, len(liquid), _POINT_BATCH):
            points = slice(start, start + _POINT_BATCH)
            value[points], gradient = uptake(self.parameters[liquid[points]], exposure.at(points))
            spread = np.einsum("nij,nj->ni", self.covariance[liquid[points]], gradient)
            variance[points] = np.einsum("ni,ni->n", spread, gradient)
        return value, variance


def from_rules(compounds: Compositions, solute: str) -> Isotherms:
    """Pure compounds before any data: the same uptake by volume in each, and binding where the structure allows it."""
    parameters = np.tile(_USUAL, (len(compounds), 1))
    parameters[:, LEVEL] -= np.log(volumes(compounds).sum(axis=1) / USUAL_VOLUME)
    if solute in (*ACID_GASES, AMMONIA):
        offered = np.array([sites_of(species.smiles) for species in compounds.species])
        able = np.flatnonzero((offered != Sites()).any(axis=1)[compounds.slots].any(axis=1))
        sites, affinity, heterogeneity = binding(offered[compounds.slots[able]], compounds.amounts[able], solute)
        binds = sites > 0
        chemistry = np.log(sites[binds]), affinity[binds], heterogeneity[binds]
        parameters[able[binds, None], [SITES, AFFINITY, HETEROGENEITY]] = np.column_stack(chemistry)
    covariance = np.zeros((len(compounds), len(PARAMETERS), len(PARAMETERS)))
    diagonal(covariance)[:] = _BINDING_SPREAD**2
    return Isotherms.of(parameters, covariance)


def diagonal(covariance: Floats) -> Floats:
    """The variances, as a view that can be written to."""
    return np.einsum("nii->ni", covariance)
