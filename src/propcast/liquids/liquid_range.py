"""The temperatures between which a material is a liquid: above its melting point or its glass, and below its decay."""

import numpy as np

from propcast.arrays import Floats, Mask, Texts
from propcast.liquids.estimates import IN_MEASURED_RANGE, NEW_STRUCTURE, Estimates
from propcast.liquids.given import Given
from propcast.liquids.query import Liquids, Query
from propcast.liquids.routing import estimates
from propcast.materials.material import pure
from propcast.properties import DECOMPOSITION_TEMPERATURE, GLASS_TRANSITION, MELTING_POINT, Property

# No salt is surely a glass above the first, nor surely decomposed below the second, so their models are not opened.
WARMEST_GLASS, COLDEST_DECAY = 290.0, 380.0
# A component below this mole fraction does not set the limit of a mixture.
TRACE = 0.001


def keep_to_liquid(found: Estimates, query: Query, property: Property, given: Given) -> None:
    """Refuse the points at which the material is clearly a glass or decomposed, unless it was measured there."""
    open_to_doubt = np.isfinite(found.log_value) & (found.flags & IN_MEASURED_RANGE == 0)
    T = query.T[open_to_doubt]
    if property.transport and (T < WARMEST_GLASS).any():
        glass, coldest = _glass(query.liquids, given)
        cause = f"The material is a glass here, and has no {property.label} as a liquid: its glass transition is near"
        _refuse(found, query, open_to_doubt & (coldest[query.liquid] > query.T), glass, cause)
    if (T > COLDEST_DECAY).any():
        onset, hottest = _decay(query.liquids, given)
        cause = "The material decomposes here: in a fast scan that sets in near"
        _refuse(found, query, open_to_doubt & (hottest[query.liquid] < query.T), onset, cause)


def remark_on_solids(found: Estimates, query: Query, given: Given) -> None:
    """Add to the note of each point that lies below its material's melting point."""
    if not np.isfinite(found.log_value).any():
        return
    melting, which = _scalar(query.liquids, MELTING_POINT, given), query.liquid
    point, measured = np.exp(melting.log_value), melting.flags & IN_MEASURED_RANGE > 0
    # The liquidus of a new kind of mixture is too uncertain to speak of.
    sound = measured | (melting.flags & NEW_STRUCTURE == 0) | (query.liquids.x == 1).any(axis=1)
    # That it was measured as a liquid at this temperature counts for more than a predicted melting point.
    credible = sound[which] & (measured[which] | (found.flags & IN_MEASURED_RANGE == 0))
    solid = np.flatnonzero(credible & (point[which] > query.T) & np.isfinite(found.log_value))
    for known, verb in ((True, "is"), (False, "is predicted to be")):
        points = solid[measured[which[solid]] == known]
        found.remark(points, _with_kelvin(f"may be solid: the melting point {verb}", point[which[points]]))


def _scalar(liquids: Liquids, property: Property, given: Given) -> Estimates:
    if property.name not in liquids.memo:
        liquids.memo[property.name] = estimates(Query.of_liquids(liquids), property, given)
    return liquids.memo[property.name]


def _glass(liquids: Liquids, given: Given) -> tuple[Floats, Floats]:
    """Each liquid's glass transition, and the lower end of its interval."""
    glass = _scalar(liquids, GLASS_TRANSITION, given)
    return np.exp(glass.log_value), np.exp(glass.log_value - glass.half_width).clip(max=WARMEST_GLASS)


def _decay(liquids: Liquids, given: Given) -> tuple[Floats, Floats]:
    """The onset of decomposition of each liquid's frailest ionic liquid, and the upper end of its interval."""
    salts = list({part: None for system in liquids.systems for part in system.components if part.is_organic_salt})
    if "salts" not in liquids.memo:
        liquids.memo["salts"] = Liquids.of(list(map(pure, salts)))
    decay, number = (
        _scalar(liquids.memo["salts"], DECOMPOSITION_TEMPERATURE, given),
        {s: j for j, s in enumerate(salts)},
    )
    slots = np.full((len(liquids.systems), liquids.x.shape[1]), -1)
    for row, system in zip(slots, liquids.systems, strict=True):
        row[: len(system.components)] = [number.get(part, -1) for part in system.components]
    present = np.where(liquids.x > TRACE, slots[liquids.system], -1)
    onset, highest = (
        np.fmin.reduce(np.append(np.exp(log_T), np.nan)[present], axis=1)
        for log_T in (decay.log_value, decay.log_value + decay.half_width)
    )
    return onset, highest.clip(min=COLDEST_DECAY)


def _refuse(found: Estimates, query: Query, refused: Mask, T: Floats, cause: str) -> None:
    found.log_value[refused] = np.nan
    found.note[refused] = _with_kelvin(cause, T[query.liquid[refused]], ".")


def _with_kelvin(text: str, T: Floats, end: str = "") -> Texts:
    distinct, index = np.unique(T.round(), return_inverse=True)
    return np.array([f"{text} {kelvin:.0f} K{end}" for kelvin in distinct], object)[index]
