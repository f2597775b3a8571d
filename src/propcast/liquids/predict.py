"""One property of liquids, from their names: name → structure → curve → values."""

from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from propcast.errors import InputError
from propcast.liquids.engine.model import LiquidModel
from propcast.liquids.given import Given, given
from propcast.liquids.liquid_range import keep_to_liquid, remark_on_solids
from propcast.liquids.query import Query
from propcast.liquids.routing import estimates, own_estimates
from propcast.materials.blend import Blend, mixture
from propcast.materials.material import pure
from propcast.physics.curves import P_AMBIENT, T_ROOM
from propcast.prediction import Prediction
from propcast.properties import Property, find_property


def predict(
    material: Any,
    property: str = "viscosity",
    T: ArrayLike = T_ROOM,
    P: ArrayLike = P_AMBIENT,
    measured: Any = None,
    *,
    errors: Literal["raise", "note"] = "raise",
    model: LiquidModel | None = None,
) -> Prediction:
    """A property of ionic liquids or liquid mixtures, with its 90 % interval and status.

    `material` is a name, a structure or a resolved material, an array of them, or a `mixture` of any compositions.
    It broadcasts with `T` (K), `P` (MPa). `measured` holds the
    user's own points for one liquid or one set of components: a table, or a dictionary of "T", "value" and perhaps
    "P"; with a `mixture`, also "x" or "w". With `errors="note"`, a point that is refused gets NaN and its reason in
    `note`, and the others are answered. `model` replaces the shipped model with one from `load`.

    >>> result = predict("[C4mim][PF6]", "viscosity", T=[298.15, 323.15])
    >>> result.value.round(-1), result.unit, result.status.tolist()
    (array([270.,  70.]), 'mPa·s', ['measured', 'measured'])
    """
    asked = find_property(property)
    query = Query.of(material, T, P)
    if errors not in ("raise", "note"):
        raise InputError(f'errors must be "raise" or "note"; found {errors!r}.')
    if query.error and errors == "raise":
        raise query.error
    result = answer(query, asked, given_with(measured, material, query, asked), model)
    if errors == "raise" and (refused := result.note[np.isnan(result.value)]).size:
        raise InputError(refused[0])
    return result


def given_with(measured: Any, material: Any, query: Query, property: Property | None) -> Given:
    """The user's measurements of the one liquid or blend that a query is about."""
    if measured is None or not len(query.liquids):
        return {}
    if isinstance(material, Blend):
        return given(measured, material, property)
    materials = query.liquids.materials
    if len(query.liquids.systems) > 1:
        raise InputError("Measurements belong to one material. Ask for each material apart, with its own.")
    if len(set(materials)) > 1:
        return given(measured, mixture(list(map(pure, materials[0].components))), property)
    return given(measured, materials[0], property)


def answer(
    query: Query, property: Property, measured: Given | None = None, model: LiquidModel | None = None
) -> Prediction:
    """The prediction for every point of a query. A point that is refused has its reason in the note."""
    measured = measured or {}
    found = own_estimates(query, property, measured, model) if model else estimates(query, property, measured)
    if not property.scalar:
        if not model:  # a user's model is the judge of its own range
            keep_to_liquid(found, query, property, measured)
        remark_on_solids(found, query, measured)
    if property.caveat:
        found.remark(np.flatnonzero(~np.isnan(found.log_value)), property.caveat)
    return found.prediction(property.name, property.unit, query.shape, query.inputs)
