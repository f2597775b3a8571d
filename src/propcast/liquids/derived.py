"""Properties that follow from others."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from propcast.liquids.engine.storage import shipped
from propcast.liquids.estimates import Z, with_interval
from propcast.liquids.given import Given
from propcast.liquids.query import Query
from propcast.liquids.routing import curves_for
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
    """All that follows from the `known` properties of a query's one liquid."""
    molar_mass = query.materials[0][0].molar_mass
    found = {
        product.name: _product(product, molar_mass, known)
        for product in PRODUCTS
        if all(part.name in known and (known[part.name].status != REFUSED).all() for part in product.powers)
    }
    if expansion := _expansion(query, given, known[DENSITY.name]):
        found[EXPANSION] = expansion
    return found


def _product(product: Product, molar_mass: float, known: Mapping[str, Prediction]) -> Prediction:
    """The parts' errors are taken to be independent, and the weakest status holds."""
    parts = [(known[part.name], power) for part, power in product.powers.items()]
    log_value = np.log(product.constant * molar_mass**product.mass_power)
    log_value += sum(power * np.log(part.value) for part, power in parts)
    half_width = np.sqrt(sum((power * (np.log(part.high) - np.log(part.value))) ** 2 for part, power in parts))
    status, note = np.full(np.shape(log_value), MEASURED, object), np.full(np.shape(log_value), "", object)
    for weaker in (PREDICTED, EXTRAPOLATED):
        for part, _ in parts:
            status[part.status == weaker] = weaker
            note[part.status == EXTRAPOLATED] = f"the {part.property.replace('_', ' ')} is extrapolated"
    return Prediction(
        product.name, product.unit, *with_interval(log_value, half_width), status, note, parts[0][0].inputs
    )


def _expansion(query: Query, given: Given, density: Prediction) -> Prediction | None:
    """−∂ ln ρ/∂T, from the curve of the density. Far beyond the data in P, the curve may no longer give one."""
    if (density.status == REFUSED).any():
        return None
    materials, points = query.materials
    model = shipped(materials[0].kind, DENSITY.name)
    curves = curves_for(model, materials, given)
    (colder, by_colder), (warmer, by_warmer) = (
        model.form.gradient(curves.parameters[points], query.state.T + step, query.state.P, curves.water[points])
        for step in (-0.5, 0.5)
    )
    value, gradient = colder - warmer, by_colder - by_warmer
    if (value <= 0).any():
        return None
    variance = np.einsum("ni,ij,nj->n", gradient, curves.covariance[0], gradient)
    # One measured point fixes the level alone.
    has_slope = np.ptp(curves.measured[0, :, 0]) > 5
    status = np.where((density.status == MEASURED) & ~has_slope, PREDICTED, density.status).astype(object)
    numbers = with_interval(np.log(value).reshape(query.shape), (Z * np.sqrt(variance) / value).reshape(query.shape))
    return Prediction(EXPANSION, "1/K", *numbers, status, density.note, density.inputs)
