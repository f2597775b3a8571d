"""From the models' estimates at a query's points to the predictions that users see."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from propcast.arrays import Floats
from propcast.liquids.derived import Derived, Quantity, properties_of
from propcast.liquids.engine.model import LiquidModel
from propcast.liquids.estimates import IN_MEASURED_RANGE, Estimates
from propcast.liquids.given import Given
from propcast.liquids.liquid_range import keep_to_liquid, remark_on_boiling, remark_on_solids, transitions_of
from propcast.liquids.query import Query
from propcast.liquids.routing import OwnModel, estimates, splitting
from propcast.prediction import Prediction
from propcast.properties import Property


def answers(query: Query, quantities: Sequence[Quantity], given: Given, model: OwnModel = None) -> list[Prediction]:
    """A prediction of each quantity at every point. A point that is refused has its reason in the note."""
    needed = {part for quantity in quantities if isinstance(quantity, Derived) for part in quantity.powers}
    kept = {part: in_liquid(query, part, given, model) for part in needed}

    def of_property(property: Property) -> Estimates:
        return kept.get(property) or in_liquid(query, property, given, model)

    molar_mass = np.append(query.liquids.molar_mass, np.nan)[query.liquid] if needed else np.zeros(0)
    of_slope = partial(estimates, query, given=given, of_slope=True, model=model)
    return [
        as_prediction(estimates_of(quantity, of_property, of_slope, molar_mass), quantity, query.shape, query.inputs)
        for quantity in quantities
    ]


def in_liquid(query: Query, property: Property, given: Given, model: OwnModel = None) -> Estimates:
    """A property's estimates, refused or remarked on where the material is not one liquid."""
    found = estimates(query, property, given, model=model)
    if not property.scalar:
        transitions = transitions_of(query.liquids, given)
        if not isinstance(model, LiquidModel):  # that was fitted to a user's liquids, and is the judge of its own range
            _refuse_two_liquids(
                found, query, property.name in given, model.header.get("own_systems", ()) if model else ()
            )
            keep_to_liquid(found, property, query.T, query.liquid, transitions)
        remark_on_solids(found, query.T, query.liquid, transitions, query.liquids.is_pure)
        if not property.with_solute:  # whose P is a partial pressure
            remark_on_boiling(found, query)
    if property.caveat:
        found.remark(np.flatnonzero(~np.isnan(found.log_value)), property.caveat)
    return found


def _refuse_two_liquids(found: Estimates, query: Query, has_given: bool, own_systems: Sequence[str]) -> None:
    """A public range may span a gap between two branches, but a user who measured a mixture had one liquid."""
    points, reasons = splitting(query)
    if not points.size:
        return
    by_user = np.array([has_given or system.smiles in own_systems for system in query.liquids.systems], bool)
    spared = by_user[query.liquids.system[query.liquid[points]]] & (found.flags[points] & IN_MEASURED_RANGE > 0)
    refused = ~np.isnan(found.log_value[points]) & ~spared
    found.log_value[points[refused]], found.note[points[refused]] = np.nan, reasons[refused]


def estimates_of(
    quantity: Quantity,
    of_property: Callable[[Property], Estimates],
    of_slope: Callable[[Property], Estimates],
    molar_mass: Floats,
) -> Estimates:
    """A quantity's estimates, from functions that give a property's own and those of its slope in T."""
    parts = list(map(of_property, properties_of(quantity)))
    if isinstance(quantity, Property):
        return parts[0]
    if quantity.of_slope:
        level, parts = parts[0], list(map(of_slope, quantity.powers))
        rising = np.isnan(parts[0].log_value) & ~np.isnan(level.log_value)
        parts[0].log_value[np.isnan(level.log_value)] = np.nan
        parts[0].note = np.where(rising, f"The {quantity.label} is not positive here.", level.note)
    return quantity.of(parts, molar_mass)


def as_prediction(found: Estimates, quantity: Quantity, shape: tuple[int, ...], inputs: dict) -> Prediction:
    """Estimates as users see them. The interval of a mole fraction ends at 1."""
    result = found.prediction(quantity.name, quantity.unit, shape, inputs)
    if quantity.unit == "mol/mol":
        np.minimum(result.high, 1, out=result.high)
    return result
