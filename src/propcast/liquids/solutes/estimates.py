"""What the rest of the library asks of the model of solutes."""

from collections.abc import Iterator, Mapping

import numpy as np
from numpy.typing import ArrayLike

from propcast.arrays import Floats, Indices, Texts
from propcast.errors import MaterialError
from propcast.liquids.engine.inputs import Compositions
from propcast.liquids.estimates import Estimates
from propcast.liquids.measurements import Measurements
from propcast.liquids.solutes.answers import Asked, answer
from propcast.liquids.solutes.conditioning import conditioned, own_points
from propcast.liquids.solutes.in_mixtures import in_mixtures
from propcast.liquids.solutes.isotherms import Isotherms
from propcast.liquids.solutes.mixing import Blends
from propcast.liquids.solutes.model import SoluteModel
from propcast.liquids.solutes.solute import Solute
from propcast.liquids.solutes.storage import shipped
from propcast.materials.system import Mixtures, distinct_compositions
from propcast.physics.solubility import Law
from propcast.properties import Property

_MIXTURE_BATCH, _SALT_BATCH, _SPECIES_BATCH = 10_000, 25_000, 5_000


def estimate(
    property: Property,
    held: Mixtures,
    T: Floats,
    P: Floats,
    solute: Texts,
    measured: Mapping[str, Measurements],
    model: SoluteModel | None = None,
) -> Estimates:
    """A property of a solute at each point. P is the solute's partial pressure in MPa.

    `solute` has a SMILES for each point, or for a selectivity two with a space between. With `measured` points, `held`
    is of one system, and they are in its terms.
    """
    model, found = model or shipped(), Estimates.refused(np.full(len(T), "", object))
    numbers: dict[str, int] = {}
    number = np.array([numbers.setdefault(text, len(numbers)) for text in solute.tolist()], np.intp)
    for text, rows in zip(
        numbers, np.split(np.argsort(number, kind="stable"), np.cumsum(np.bincount(number))[:-1]), strict=False
    ):
        try:
            solutes = _solutes(model, property, text)
        except MaterialError as error:
            found.note[rows] = error.remark
            continue
        for points, liquid, first in _batches(held, rows):
            slots, x = held.slots[held.which[first]], held.x[first]
            blends = Blends(held.components, slots, x)
            isotherms = [
                _isotherms(model, blends, each, measured, len(numbers) == len(solutes) == 1) for each in solutes
            ]
            found[points] = answer(model, _law(property), Asked(liquid, T[points], P[points]), solutes, isotherms)
    return found


def estimate_salts(property: Property, liquids: Compositions, T: ArrayLike, P: ArrayLike, solute: str) -> Estimates:
    """The same for one point in each of very many pure salts."""
    model, found = shipped(), Estimates.refused(np.full(len(liquids), "", object))
    try:
        solutes = _solutes(model, property, solute)
    except MaterialError as error:
        found.note[:] = error.remark
        return found
    T, P = (np.broadcast_to(np.asarray(condition, float), len(liquids)) for condition in (T, P))
    start = 0
    for salts in liquids.batches(_SALT_BATCH, _SPECIES_BATCH):
        points, start = slice(start, start + len(salts)), start + len(salts)
        asked = Asked(np.arange(len(salts)), T[points], P[points])
        found[points] = answer(model, _law(property), asked, solutes, model.in_salts(salts, *solutes))
    return found


def covered(property: Property) -> list[str]:
    """The names of the solutes with data, those in the most liquids first; for a property of gases, gases lead."""
    gases, vapours = (shipped().header[kind] for kind in ("gases", "vapours"))
    return gases + vapours if property.of_gas else vapours + gases


def _law(property: Property) -> Law:
    if property.solute_law is None:
        raise TypeError(f"{property.name} is no property of a solute.")
    return property.solute_law


def _solutes(model: SoluteModel, property: Property, text: str) -> list[Solute]:
    if len(text.split()) != (count := _law(property).solutes):
        wanted = "one solute, such as CO2" if count == 1 else "two solutes, such as CO2/N2"
        raise MaterialError(f"The {property.label} needs {wanted}.")
    return list(map(model.solute, text.split()))


def _batches(held: Mixtures, rows: Indices) -> Iterator[tuple[Indices, Indices, Indices]]:
    """Some of the points, the number of each one's liquid, and the first point of each of those liquids."""
    first, liquid = distinct_compositions(held.which[rows], held.x[rows])
    for start in range(0, len(first), _MIXTURE_BATCH):
        inside = (start <= liquid) & (liquid < start + _MIXTURE_BATCH)
        yield rows[inside], liquid[inside] - start, rows[first[start : start + _MIXTURE_BATCH]]


def _isotherms(
    model: SoluteModel, blends: Blends, solute: Solute, measured: Mapping[str, Measurements], only_one: bool
) -> Isotherms:
    def at(x: Floats) -> Isotherms:
        return in_mixtures(model, Blends(blends.components, np.tile(blends.slots[0], (len(x), 1)), x), solute)

    found = in_mixtures(model, blends, solute)
    own = own_points(measured, solute, only_one)
    return conditioned(found, blends.x, at, solute, own, model.noise) if own and not all(found.refusal) else found
