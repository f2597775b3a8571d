"""Until its callers import from liquids."""

from typing import Any

from propcast.liquids.property_training import PropertyTraining as PropertyTraining
from propcast.liquids.reading import measurements


def read_measurements(source: Any, property: str, target: str | None = None) -> Any:
    [found] = measurements.read_measurements(source, property, target=target).values()
    return found
