"""All the public measurements of a property that the shipped models rest on, with those that were set aside."""

from propcast.datasets import catalogue
from propcast.liquids.measurements import Measurements
from propcast.properties import Property


def evidence(property: Property) -> list[Measurements]:
    """Tables that share no system: pure salts and mixtures."""
    names = [f"{kind}-{property.name.replace('_', '-')}" for kind in ("il", "des")]
    return [catalogue.load(name).measurements for name in names if name in catalogue.names()]
