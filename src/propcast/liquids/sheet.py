"""Every property of one liquid, and those that follow from them."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from propcast.errors import InputError
from propcast.liquids.conditions import refusals
from propcast.liquids.derived import DERIVED_NAMES, derived
from propcast.liquids.engine.model import LiquidModel
from propcast.liquids.groups import groups_of
from propcast.liquids.predict import answer, given_with
from propcast.liquids.query import Query
from propcast.liquids.routing import covers
from propcast.materials.blend import Blend
from propcast.materials.material import Material
from propcast.physics.curves import P_AMBIENT, T_ROOM
from propcast.prediction import REFUSED, Prediction
from propcast.properties import PROPERTIES, find_property, is_scalar, property_key


def sheet(
    material: str | Material | Blend,
    T: ArrayLike = T_ROOM,
    P: ArrayLike = P_AMBIENT,
    measured: Any = None,
    *,
    properties: Sequence[str] = (),
    model: LiquidModel | None = None,
) -> dict[str, Prediction]:
    """The `properties` of one liquid at `T` (K) and `P` (MPa), by name; all that there are, if none is named.

    `measured` is a table of the user's own points, or maps properties to what `predict` takes. A property that
    cannot be predicted for this liquid has NaN for its values, and the reason in its note. `model` is as in `predict`.

    >>> properties = sheet("[C2mim][NTf2]", T=298.15)
    >>> int(properties["molar_volume"].value.round()), properties["molar_volume"].unit
    (258, 'cm³/mol')
    """
    query = Query.of(material, T, P)
    if query.error:
        raise query.error
    names = list(map(_name, properties or ([model.property.name] if model else [])))
    own = given_with(measured, material, query, PROPERTIES.get(names[0]) if len(names) == 1 else None)
    whole = not model and not (names and set(names) <= set(PROPERTIES))
    modelled = [name for name in PROPERTIES if name in names or name in own or (whole and _covers(query, name))]
    results = {name: answer(query, PROPERTIES[name], own, model) for name in modelled if not model or name in names}
    if whole:
        results |= derived(query, own, results)
    results = {name: results.get(name) or _underived(name, query) for name in names} or results
    curves = [result for name, result in results.items() if not is_scalar(name)]
    for reason in filter(None, refusals(query.T, query.P)) if curves else []:
        raise InputError(reason)
    if all((result.status == REFUSED).all() for result in results.values()) and len(query):
        raise InputError(next(iter(results.values())).note.flat[0])
    return results


def _covers(query: Query, name: str) -> bool:
    return all(covers(group, PROPERTIES[name]) for group in groups_of(query.liquids))


def _name(typed: str) -> str:
    name = property_key(typed)
    return name if name in DERIVED_NAMES else find_property(typed).name


def _underived(name: str, query: Query) -> Prediction:
    reason = f"The {name.replace('_', ' ')} follows from other properties, and one of them is not to be had here."
    nothing, status, note = (
        np.full(query.shape, cell, type) for cell, type in ((np.nan, float), (REFUSED, object), (reason, object))
    )
    return Prediction(name, "", nothing, nothing, nothing, status, note, query.inputs)
