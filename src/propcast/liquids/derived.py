"""Properties that follow from others."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from propcast.arrays import Floats
from propcast.liquids.estimates import with_interval
from propcast.liquids.given import Given
from propcast.liquids.query import Query
from propcast.liquids.routing import estimates
from propcast.prediction import EXTRAPOLATED, MEASURED, PREDICTED, REFUSED, Prediction
from propcast.properties import DENSITY, HEAT_CAPACITY, SPEED_OF_SOUND, THERMAL_CONDUCTIVITY, VISCOSITY, Property


@dataclass(frozen=True)
class Product:
    """A `constant`, times the molar mass in g/mol to the `mass_power`, times properties to their `powers`."""

    name: str
    unit: str
    constant: float
    mass_power: int
    powers: Mapping[Property, int]


PRODUCTS = [
    Product("kinematic_viscosity", "mm²/s", constant=1e3, mass_power=0, powers={VISCOSITY: 1, DENSITY: -1}),
    Product("molar_volume", "cm³/mol", constant=1e3, mass_power=1, powers={DENSITY: -1}),
    Product("specific_heat_capacity", "J/(kg·K)", constant=1e3, mass_power=-1, powers={HEAT_CAPACITY: 1}),
    Product(
        "isentropic_compressibility", "1/GPa", constant=1e9, mass_power=0, powers={DENSITY: -1, SPEED_OF_SOUND: -2}
    ),
    Product(
        "prandtl_number", "1", constant=1, mass_power=-1,
        powers={VISCOSITY: 1, HEAT_CAPACITY: 1, THERMAL_CONDUCTIVITY: -1},
    ),
]  # fmt: skip
EXPANSION = "thermal_expansion"
DERIVED_NAMES = [*(product.name for product in PRODUCTS), EXPANSION]


def derived(query: Query, given: Given, known: Mapping[str, Prediction]) -> dict[str, Prediction]:
    """All that follows from the `known` properties at a query's points. What has no value anywhere is left out."""
    molar_mass = query.liquids.molar_mass[query.liquid].reshape(query.shape)
    results = [
        _product(product, molar_mass, known) for product in PRODUCTS if all(p.name in known for p in product.powers)
    ]
    # Far beyond the data in P, or in nearly pure cold water, the density may not fall with T, and there is none.
    slope, density = estimates(query, DENSITY, given, of_slope=True), known[DENSITY.name]
    slope.log_value[np.isnan(density.value).ravel()] = np.nan
    slope.note = density.note.ravel()
    results.append(slope.prediction(EXPANSION, "1/K", query.shape, query.inputs))
    return {result.property: result for result in results if (result.status != REFUSED).any()}


def _product(product: Product, molar_mass: Floats, known: Mapping[str, Prediction]) -> Prediction:
    """The parts' errors are taken to be independent, and the weakest status holds."""
    parts = [(known[part.name], power) for part, power in product.powers.items()]
    log_value = np.log(product.constant * molar_mass**product.mass_power)
    log_value = log_value + sum(power * np.log(part.value) for part, power in parts)
    half_width = np.sqrt(sum((power * (np.log(part.high) - np.log(part.value))) ** 2 for part, power in parts))
    status, note = np.full(np.shape(log_value), MEASURED, object), np.full(np.shape(log_value), "", object)
    for weaker in (PREDICTED, EXTRAPOLATED, REFUSED):
        for part, _ in parts:
            status[part.status == weaker] = weaker
            note[part.status == EXTRAPOLATED] = f"the {part.property.replace('_', ' ')} is extrapolated"
    for part, _ in parts:
        note[part.status == REFUSED] = part.note[part.status == REFUSED]
    return Prediction(
        product.name, product.unit, *with_interval(log_value, half_width), status, note, parts[0][0].inputs
    )
