"""An audit of the public measurements by stated rules. A row that breaks one is marked, never deleted.

No rule rests on a fitted model or on what similar materials are like. Only those on misattached series and on
unreliable papers look past the row's own material and its components.
"""

from collections.abc import Callable, Mapping
from typing import NamedTuple

import pandas as pd

from propcast.datasets.audit import blends, bounds, laboratories, transitions, walden
from propcast.properties import (
    DECOMPOSITION_TEMPERATURE,
    DENSITY,
    ELECTRICAL_CONDUCTIVITY,
    GLASS_TRANSITION,
    HEAT_CAPACITY,
    MELTING_POINT,
    REFRACTIVE_INDEX,
    SPEED_OF_SOUND,
    SURFACE_TENSION,
    VISCOSITY,
    Property,
)


class Rule(NamedTuple):
    """`broken` takes the rows of the property that it `judges`, then those of each property that it `consults`.

    The consulted rows of mixtures include those of pure compounds. They have passed their own rules, unless this
    one `sees_all`.
    """

    reason: str
    judges: Property
    broken: Callable[..., pd.Series]
    consults: tuple[Property, ...] = ()
    sees_all: bool = False


def _misnamed(frame: pd.DataFrame, viscosity: pd.DataFrame) -> pd.Series:
    """A material whose rows nearly all come from a paper that gives it another material's viscosities."""
    twice = laboratories.attached_twice(viscosity, VISCOSITY).reindex(viscosity.index, fill_value=False)
    wrong = pd.MultiIndex.from_frame(viscosity.loc[twice | bounds.too_thick(viscosity), ["material", "lab"]])
    from_there = pd.Series(pd.MultiIndex.from_frame(frame[["material", "lab"]]).isin(wrong), frame.index)
    return from_there.groupby(frame["material"]).transform("mean") >= 0.8


_OF_LIQUIDS = (VISCOSITY, DENSITY, SPEED_OF_SOUND, SURFACE_TENSION, REFRACTIVE_INDEX)
_WALDEN = "viscosity and conductivity break Walden's rule"

RULES = (
    Rule("too thin for a liquid of ions: probably a slip of unit", VISCOSITY, bounds.too_thin),
    Rule("too thick for so much water", VISCOSITY, bounds.too_thick),
    Rule("viscosity rises with temperature", VISCOSITY, bounds.thickens_on_heating),
    Rule("molar volume does not fit the size of the molecules", DENSITY, bounds.wrong_volume),
    Rule("far thinner than any of its components", VISCOSITY, blends.thinner_than_components, (VISCOSITY,)),
    Rule("volume does not fit those of its components", DENSITY, blends.excess_volume, (DENSITY,)),
    Rule("its viscosities show that the material is misnamed", DENSITY, _misnamed, (VISCOSITY,), sees_all=True),
    Rule("heat capacity does not fit the number of atoms", HEAT_CAPACITY, bounds.wrong_heat_capacity),
    Rule(_WALDEN, VISCOSITY, walden.wrong_viscosity, (ELECTRICAL_CONDUCTIVITY,)),
    Rule(_WALDEN, ELECTRICAL_CONDUCTIVITY, walden.wrong_conductivity, (VISCOSITY,)),
    Rule("a glass transition, not a melting point", MELTING_POINT, transitions.glassy, (GLASS_TRANSITION, VISCOSITY)),
    Rule("measured as a liquid far below this melting point", MELTING_POINT, transitions.liquid_below, _OF_LIQUIDS),
    Rule("far below the eutectic of a fuller phase diagram", MELTING_POINT, transitions.below_liquidus),
    Rule("too warm for a glass transition", GLASS_TRANSITION, transitions.not_glassy, (MELTING_POINT, VISCOSITY)),
    *(
        Rule("above the onset of decomposition", each, transitions.decomposed, (DECOMPOSITION_TEMPERATURE,))
        for each in _OF_LIQUIDS
    ),
    Rule("measured as a liquid far above this onset", DECOMPOSITION_TEMPERATURE, transitions.liquid_above, _OF_LIQUIDS),
)
# These hold for every property, and come after its own rules.
COMPARISONS = {
    "contradicted by other laboratories, which agree": laboratories.outvoted,
    "one series is given for two materials": laboratories.attached_twice,
    "most of what can be checked in this paper is wrong": laboratories.unreliable_paper,
}


def consulted(property: Property) -> list[Property]:
    """The properties that the audit of this one reads."""
    return list(dict.fromkeys(other for rule in RULES if rule.judges == property for other in rule.consults))


def audited(property: Property, frame: pd.DataFrame, others: Mapping[Property, pd.DataFrame]) -> pd.DataFrame:
    """A tidy table with the first rule that each row breaks in `set_aside`. Such rows are `doubtful` too."""
    frame = _by_rules(property, frame, {other: _by_rules(other, rows, {}) for other, rows in others.items()})
    for reason, broken in COMPARISONS.items():
        frame = _marked(frame, broken(frame, property), reason)
    return frame


def _by_rules(property: Property, frame: pd.DataFrame, others: Mapping[Property, pd.DataFrame]) -> pd.DataFrame:
    for rule in RULES:
        if rule.judges == property and len(frame):
            evidence = [others.get(other, frame[:0]) for other in rule.consults]
            evidence = evidence if rule.sees_all else list(map(laboratories.sound, evidence))
            frame = _marked(frame, rule.broken(laboratories.sound(frame), *evidence), rule.reason)
    return frame


def _marked(frame: pd.DataFrame, broken: pd.Series, reason: str) -> pd.DataFrame:
    new = frame.index.isin(broken.index[broken.to_numpy(bool)]) & (frame["set_aside"] == "")
    return frame.assign(set_aside=frame["set_aside"].mask(new, reason), doubtful=frame["doubtful"] | new)
