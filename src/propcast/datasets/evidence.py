"""The public measurements of a property that the shipped models rest on, with those that were set aside."""

from propcast.datasets import catalogue, mixtures, phases, solutes
from propcast.liquids.measurements import Measurements
from propcast.properties import MELTING_POINT, Property


def evidence(property: Property, pure_salts: bool) -> Measurements | None:
    """The table behind the values of pure salts, or of all other liquids. It may hold rows of the other kind too."""
    if property.with_solute:
        return solutes.measurements(property)
    if pure_salts:
        name = catalogue.set_name("il", property)
        return catalogue.load(name).measurements if name in catalogue.names() else None
    if property == MELTING_POINT:
        return phases.liquidus()
    return mixtures.load(property) if property.mixing else None
