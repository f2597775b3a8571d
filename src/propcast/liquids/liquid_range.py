"""The temperatures between which a material is a liquid: above its melting point or its glass, and below its decay."""

from collections.abc import Callable

import numpy as np

from propcast.arrays import Floats, Indices, Mask, Texts
from propcast.liquids.estimates import IN_MEASURED_RANGE, NEW_STRUCTURE, Estimates
from propcast.liquids.given import Given
from propcast.liquids.query import Liquids, Query
from propcast.liquids.routing import estimates
from propcast.materials.material import pure
from propcast.materials.salts import WATER
from propcast.physics.curves import P_AMBIENT
from propcast.properties import DECOMPOSITION_TEMPERATURE, GLASS_TRANSITION, MELTING_POINT, Property

# No salt is surely a glass above the first, nor surely decomposed below the second, so their models are not opened.
WARMEST_GLASS, COLDEST_DECAY = 290.0, 380.0
# Water's normal boiling point in K, and its enthalpy of vaporisation over R, in K, between there and 470 K
WATER_BOILS, WATER_ENTHALPY = 373.15, 4850.0
# A component below this mole fraction does not set the limit of a mixture.
TRACE = 0.001

# Gives a transition temperature of each of some liquids.
Transitions = Callable[[Property], Estimates]


def keep_to_liquid(found: Estimates, property: Property, T: Floats, liquid: Indices, transitions: Transitions) -> None:
    """Refuse the points beyond the interval of the glass transition or of decomposition, unless they were measured."""
    unmeasured = ~np.isnan(found.log_value) & (found.flags & IN_MEASURED_RANGE == 0)
    if property.transport and (cold := unmeasured & (T < WARMEST_GLASS)).any():
        glass = transitions(GLASS_TRANSITION)
        cold &= np.exp(glass.log_value - glass.half_width)[liquid] > T
        cause = f"The material is a glass here, and has no {property.label} as a liquid: its glass transition is near"
        _refuse(found, cold, glass.log_value[liquid[cold]], cause)
    if (hot := unmeasured & (T > COLDEST_DECAY)).any():
        decay = transitions(DECOMPOSITION_TEMPERATURE)
        hot &= np.exp(decay.log_value + decay.half_width)[liquid] < T
        _refuse(
            found, hot, decay.log_value[liquid[hot]], "The material decomposes here: in a fast scan that sets in near"
        )


def remark_on_solids(found: Estimates, T: Floats, liquid: Indices, transitions: Transitions, is_pure: Mask) -> None:
    """Add to the note of each point that lies below its material's melting point."""
    if np.isnan(found.log_value).all():
        return
    melting = transitions(MELTING_POINT)
    measured = melting.flags & IN_MEASURED_RANGE > 0
    # The liquidus of a new kind of mixture is too uncertain to speak of.
    sound = measured | (melting.flags & NEW_STRUCTURE == 0) | is_pure
    # That it was measured as a liquid at this temperature counts for more than a predicted melting point.
    credible = sound[liquid] & (measured[liquid] | (found.flags & IN_MEASURED_RANGE == 0))
    solid = np.flatnonzero(credible & (np.exp(melting.log_value)[liquid] > T) & ~np.isnan(found.log_value))
    for known, verb in ((True, "is"), (False, "is predicted to be")):
        points = solid[measured[liquid[solid]] == known]
        found.remark(points, _with_kelvin(f"may be solid: the melting point {verb}", melting.log_value[liquid[points]]))


def remark_on_boiling(found: Estimates, query: Query) -> None:
    """Add to the note of each point above 100 °C at which the pressure of its water, by Raoult's law, exceeds P."""
    hot = np.flatnonzero((query.T > WATER_BOILS) & ~np.isnan(found.log_value) & (found.flags & IN_MEASURED_RANGE == 0))
    if hot.size:
        saturated = P_AMBIENT * np.exp(WATER_ENTHALPY * (1 / WATER_BOILS - 1 / query.T[hot]))
        water = query.liquids.mean(lambda part: part.smiles == WATER)[query.liquid[hot]]
        found.remark(hot[water * saturated > query.P[hot]], "may boil: at this pressure its water can evaporate")


def transitions_of(liquids: Liquids, given: Given) -> Transitions:
    """Each is worked out once. A mixture decomposes as the frailest ionic liquid in it does."""

    own: dict[str, Estimates] = {}  # what rests on a user's measurements is not kept with the liquids

    def transition(property: Property) -> Estimates:
        memo = own if property.name in given else liquids.memo
        if property.name not in memo:
            frailest = property == DECOMPOSITION_TEMPERATURE
            found = _frailest(liquids, given) if frailest else estimates(Query.of_liquids(liquids), property, given)
            memo[property.name] = found
        return memo[property.name]

    return transition


def _frailest(liquids: Liquids, given: Given) -> Estimates:
    salts = {part: None for system in liquids.systems for part in system.components if part.is_organic_salt}
    number = {salt: j for j, salt in enumerate(salts)}
    decay = Estimates.refused(np.full(len(salts) + 1, "", object))
    decay[:-1] = estimates(Query.of_liquids(Liquids.of(list(map(pure, salts)))), DECOMPOSITION_TEMPERATURE, given)
    slots = np.full((len(liquids.systems), liquids.x.shape[1]), -1)
    for row, system in zip(slots, liquids.systems, strict=True):
        row[: len(system.components)] = [number.get(part, -1) for part in system.components]
    present = np.where(liquids.x > TRACE, slots[liquids.system], -1)
    highest = np.nan_to_num(decay.log_value + decay.half_width, nan=np.inf)
    return decay[present[np.arange(len(present)), highest[present].argmin(axis=1)]]


def _refuse(found: Estimates, refused: Mask, log_T: Floats, cause: str) -> None:
    found.log_value[refused], found.note[refused] = np.nan, _with_kelvin(cause, log_T, ".")


def _with_kelvin(text: str, log_T: Floats, end: str = "") -> Texts:
    kelvin = np.exp(log_T).round().astype(int)
    texts = np.empty(kelvin.max(initial=0) + 1, object)
    for T in np.flatnonzero(np.bincount(kelvin)).tolist():
        texts[T] = f"{text} {T} K{end}"
    return texts[kelvin]
