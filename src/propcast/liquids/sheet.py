"""Every property of one liquid, and those that follow from them."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from propcast.errors import InputError
from propcast.liquids.engine.estimate import Z, with_interval
from propcast.liquids.engine.inputs import family
from propcast.liquids.engine.model import shipped
from propcast.liquids.predict import Question, curves_for, liquid
from propcast.materials.material import Material
from propcast.materials.resolver import read_material
from propcast.physics.curves import P_AMBIENT, T_ROOM
from propcast.prediction import EXTRAPOLATED, MEASURED, PREDICTED, REFUSED, Prediction
from propcast.properties import PROPERTIES, find_property

# Each is a constant, times the molar mass in g/mol and the properties, to these powers.
DERIVED: dict[str, tuple[str, float, int, dict[str, int]]] = {
    "kinematic_viscosity": ("mm²/s", 1e3, 0, {"viscosity": 1, "density": -1}),
    "molar_volume": ("cm³/mol", 1e3, 1, {"density": -1}),
    "specific_heat_capacity": ("J/(kg·K)", 1e3, -1, {"heat_capacity": 1}),
    "isentropic_compressibility": ("1/GPa", 1e9, 0, {"density": -1, "speed_of_sound": -2}),
    "prandtl_number": ("1", 1.0, -1, {"viscosity": 1, "heat_capacity": 1, "thermal_conductivity": -1}),
}


def available(kind: str) -> list[str]:
    """The properties that have a model for a kind of liquid, "il" or "des"."""
    return [name for name, declared in PROPERTIES.items() if kind in declared.kinds]


def sheet(
    material: str | Material, T: ArrayLike = T_ROOM, P: ArrayLike = P_AMBIENT, measured: Any = None
) -> dict[str, Prediction]:
    """All properties of one liquid at `T` (K) and `P` (MPa), by name.

    `measured` is a table of the user's own points, or maps properties to what `predict` takes. A property that
    cannot be predicted for this liquid has NaN for its values, and the reason in its note.

    >>> properties = sheet("[C2mim][NTf2]", T=298.15)
    >>> int(properties["molar_volume"].value.round()), properties["molar_volume"].unit
    (258, 'cm³/mol')
    """
    found = liquid(material)
    measured = _by_property(found, measured)
    question = Question.of(material, T, P)
    melting = question.answer("melting_point", measured.get("melting_point"), "note")
    results = {
        name: melting if name == "melting_point" else question.answer(name, measured.get(name), "note")
        for name in available(found.kind)
    }
    if (refused := np.all([r.status == REFUSED for r in results.values() if r is not melting], axis=0)).any():
        raise InputError(results["density"].note[refused][0])
    for name, (unit, constant, mass_power, powers) in DERIVED.items():
        if all(part in results and (results[part].status != REFUSED).all() for part in powers):
            results[name] = _product(name, unit, constant * found.molar_mass**mass_power, powers, results)
    if expansion := _expansion(found, question, measured.get("density"), results["density"]):
        results[expansion.property] = expansion
    return results


def similar(material: str | Material, property: str = "viscosity", count: int = 5) -> list[Material]:
    """The measured liquids that the model of `property` finds most like this one, nearest first, one per family."""
    found = liquid(material)
    alike: dict[str, Material] = {}
    for other in map(read_material, shipped(found.kind, find_property(property).name).nearest(found)):
        if len(alike) == count:
            break
        if other.kind == found.kind and other != found:
            alike.setdefault(family(other), other)
    return list(alike.values())


def _by_property(material: Material, measured: Any) -> dict[str, Any]:
    if measured is None:
        return {}
    if not (isinstance(measured, Mapping) and all(isinstance(points, Mapping) for points in measured.values())):
        from propcast.liquids.reading.measured import read_measured

        measured = read_measured(measured, material)
    # Asking for the model refuses, rather than ignores, measurements that nothing could use.
    return {shipped(material.kind, find_property(name).name).declared.name: points for name, points in measured.items()}


def _product(name: str, unit: str, constant: float, powers: dict[str, int], known: dict[str, Prediction]) -> Prediction:
    """A product of powers of properties. Their errors are taken to be independent, and the weakest status holds."""
    parts = [(known[part], power) for part, power in powers.items()]
    log_value = np.log(constant) + sum(power * np.log(part.value) for part, power in parts)
    half_width = np.sqrt(sum((power * (np.log(part.high) - np.log(part.value))) ** 2 for part, power in parts))
    status, note = np.full(np.shape(log_value), MEASURED, object), np.full(np.shape(log_value), "", object)
    for weaker in (PREDICTED, EXTRAPOLATED):
        for part, _ in parts:
            status[part.status == weaker] = weaker
            note[part.status == EXTRAPOLATED] = f"the {part.property.replace('_', ' ')} is extrapolated"
    return Prediction(name, unit, *with_interval(log_value, half_width), status, note, parts[0][0].inputs)


def _expansion(material: Material, question: Question, measured: Any, density: Prediction) -> Prediction | None:
    """−∂ ln ρ/∂T, from the curve of the density. Far beyond the data in P, the curve may no longer give one."""
    if (density.status == REFUSED).any():
        return None
    model = shipped(material.kind, "density")
    curves, points = curves_for(model, [material], measured), question.index
    (colder, by_colder), (warmer, by_warmer) = (
        model.form.gradient(curves.parameters[points], question.T + step, question.P, curves.water[points])
        for step in (-0.5, 0.5)
    )
    value, gradient = colder - warmer, by_colder - by_warmer
    if (value <= 0).any():
        return None
    variance = np.einsum("ni,ij,nj->n", gradient, curves.covariance[0], gradient)
    # One measured point fixes the level alone.
    has_slope = np.ptp(curves.measured[0, :, 0]) > 5
    status = np.where((density.status == MEASURED) & ~has_slope, PREDICTED, density.status).astype(object)
    numbers = with_interval(
        np.log(value).reshape(question.shape), (Z * np.sqrt(variance) / value).reshape(question.shape)
    )
    return Prediction("thermal_expansion", "1/K", *numbers, status, density.note, density.inputs)
