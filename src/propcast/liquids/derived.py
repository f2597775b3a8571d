"""Quantities that follow from the properties."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from propcast.arrays import Floats
from propcast.errors import InputError
from propcast.liquids.estimates import IN_MEASURED_RANGE, Estimates
from propcast.properties import (
    DENSITY,
    GAS_SOLUBILITY,
    HEAT_CAPACITY,
    PROPERTIES,
    SPEED_OF_SOUND,
    THERMAL_CONDUCTIVITY,
    VISCOSITY,
    Property,
    property_key,
)


@dataclass(frozen=True)
class Derived:
    """A `constant`, times the molar mass in g/mol to the `mass_power`, times properties y to their `powers`.

    With `of_odds`, y is a mole fraction, and y/(1 − y) stands in its place; with `of_slope`, |∂ ln y/∂T| does.
    """

    name: str
    unit: str
    powers: Mapping[Property, int] = field(hash=False)
    plausible: tuple[float, float]
    constant: float = 1.0
    mass_power: int = 0
    of_odds: bool = False
    of_slope: bool = False

    @property
    def label(self) -> str:
        return self.name.replace("_", " ")

    def of(self, parts: Sequence[Estimates], molar_mass: Floats) -> Estimates:
        """From the estimates of its properties. Their errors are taken as independent, and the weakest status holds."""
        log_value, variance = np.log(self.constant * molar_mass**self.mass_power), np.zeros(len(molar_mass))
        for part, power in zip(parts, self.powers.values(), strict=True):
            rest = -np.expm1(part.log_value) if self.of_odds else 1.0
            log_value = log_value + power * (part.log_value - np.log(rest))
            variance += (power * part.half_width / rest) ** 2
        if len(parts) == 1:
            return Estimates(log_value, np.sqrt(variance), parts[0].flags, parts[0].note)
        measured = [part.flags & IN_MEASURED_RANGE > 0 for part in parts]
        doubts = [np.where(inside, 0, part.flags) for part, inside in zip(parts, measured, strict=True)]
        note = np.full(len(molar_mass), "", object)
        for property, doubt in zip(self.powers, doubts, strict=True):
            note[doubt > 0] = f"the {property.label} is extrapolated"
        for part in parts:
            np.copyto(note, part.note, where=np.isnan(part.log_value))
        flags = np.where(np.all(measured, axis=0), IN_MEASURED_RANGE, np.bitwise_or.reduce(doubts))
        return Estimates(log_value, np.sqrt(variance), flags, note)


Quantity = Property | Derived

# fmt: off
DERIVED = {quantity.name: quantity for quantity in (
    Derived("kinematic_viscosity", "mm²/s", {VISCOSITY: 1, DENSITY: -1}, plausible=(0.1, 1e9), constant=1e3),
    Derived("molar_volume", "cm³/mol", {DENSITY: -1}, plausible=(10, 3000), constant=1e3, mass_power=1),
    Derived(
        "specific_heat_capacity", "J/(kg·K)", {HEAT_CAPACITY: 1}, plausible=(400, 5000), constant=1e3, mass_power=-1
    ),
    Derived(
        "isentropic_compressibility", "1/GPa", {DENSITY: -1, SPEED_OF_SOUND: -2}, plausible=(0.02, 5), constant=1e9
    ),
    Derived(
        "prandtl_number", "1", {VISCOSITY: 1, HEAT_CAPACITY: 1, THERMAL_CONDUCTIVITY: -1}, plausible=(0.5, 1e10),
        mass_power=-1,
    ),
    Derived("thermal_expansion", "1/K", {DENSITY: 1}, plausible=(1e-5, 5e-3), of_slope=True),
    Derived(
        "gas_molality", "mol/kg", {GAS_SOLUBILITY: 1}, plausible=(1e-12, 1e3), constant=1e3, mass_power=-1,
        of_odds=True,
    ),
)}
# fmt: on
# Names that a table's header does not take, or takes for the molar form
_SYNONYMS = {
    "capacity": "gas_solubility",
    "molality": "gas_molality",
    "specific_heat": "specific_heat_capacity",
    "prandtl": "prandtl_number",
    "freezing_point": "melting_point",
    "liquidus": "melting_point",
}


def all_quantities() -> list[Quantity]:
    """Every property, then all that follows from them."""
    return [*PROPERTIES.values(), *DERIVED.values()]


def find_quantity(name: str) -> Quantity:
    """The property or the derived quantity of this name, or of a header that means it, however it is typed.

    >>> [find_quantity(name).name for name in ("Cp", "specific heat", "mp")]
    ['heat_capacity', 'specific_heat_capacity', 'melting_point']
    """
    key = _SYNONYMS.get(property_key(name), property_key(name))
    if found := DERIVED.get(key) or PROPERTIES.get(key):
        return found
    for property in PROPERTIES.values():
        if key in map(property_key, property.headers):
            return property
    names = [*PROPERTIES, *DERIVED]
    alike = [known for known in names if key and key in known]
    advice = f"Did you mean {' or '.join(alike)}?" if alike else f"Choose from: {', '.join(names)}."
    raise InputError(f"There is no liquid property {name!r}. {advice}")


def properties_of(quantity: Quantity) -> list[Property]:
    """The properties that a quantity follows from, or the one that it is."""
    return list(quantity.powers) if isinstance(quantity, Derived) else [quantity]


def solute_count(quantity: Quantity) -> int:
    """How many solutes a question about the quantity names."""
    return max(part.solute_law.solutes if part.solute_law else 0 for part in properties_of(quantity))
