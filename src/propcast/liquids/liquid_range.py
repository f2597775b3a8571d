"""Whether a material is a liquid at the temperature asked."""

import numpy as np

from propcast.liquids.estimates import IN_MEASURED_RANGE, NEW_STRUCTURE, Estimates
from propcast.liquids.given import Given
from propcast.liquids.query import Query
from propcast.liquids.routing import estimates
from propcast.physics.curves import P_AMBIENT, T_ROOM
from propcast.properties import MELTING_POINT


def remark_on_solids(found: Estimates, query: Query, given: Given) -> None:
    """Add to the note of each point that lies below its material's melting point."""
    materials, which = query.materials
    if not materials:
        return
    if MELTING_POINT.name not in query.memo:
        query.memo[MELTING_POINT.name] = estimates(Query.of(materials, T_ROOM, P_AMBIENT), MELTING_POINT, given)
    melting = query.memo[MELTING_POINT.name]
    point, measured = np.exp(melting.log_value), melting.flags & IN_MEASURED_RANGE > 0
    # The data on mixtures are liquidus lines of dry ones, which say little about a new kind of mixture.
    sound = measured | (melting.flags & NEW_STRUCTURE == 0) | [len(m.components) == 1 for m in materials]
    # That it was measured as a liquid at this temperature counts for more than a predicted melting point.
    credible = sound[which] & (measured[which] | (found.flags & IN_MEASURED_RANGE == 0))
    solid = np.flatnonzero(credible & (point[which] > query.state.T) & np.isfinite(found.log_value))
    remarks = [
        f"may be solid: the melting point {'is' if known else 'is predicted to be'} {T:.0f} K"
        for T, known in zip(point.tolist(), measured.tolist(), strict=True)
    ]
    found.remark(solid, np.array(remarks, object)[which[solid]])
