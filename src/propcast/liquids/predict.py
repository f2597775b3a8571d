"""One property of liquids, from their names: name → structure → curve → values."""

from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from propcast.errors import InputError
from propcast.liquids.engine.model import LiquidModel
from propcast.liquids.estimates import STATUS_BY_FLAGS, with_interval
from propcast.liquids.given import Given, given
from propcast.liquids.liquid_range import remark_on_solids
from propcast.liquids.query import Query
from propcast.liquids.routing import estimates
from propcast.physics.curves import P_AMBIENT, T_ROOM
from propcast.prediction import REFUSED, Prediction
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
    """A property of ionic liquids or deep eutectic solvents, with its 90 % interval and status.

    `material` is a name, a structure or a resolved material, or an array of them. It broadcasts with `T` (K) and
    `P` (MPa). `measured` holds the user's own points for one material: a table, or a dictionary of "T", "value" and
    perhaps "P". With `errors="note"`, a point that is refused gets NaN and its reason in `note`, and the others are
    answered. `model` replaces the shipped model with one from `load`.

    >>> result = predict("[C4mim][PF6]", "viscosity", T=[298.15, 323.15])
    >>> result.value.round(-1), result.unit, result.status.tolist()
    (array([270.,  70.]), 'mPa·s', ['measured', 'measured'])
    """
    asked, query = find_property(property), Query.of(material, T, P)
    if errors not in ("raise", "note"):
        raise InputError(f'errors must be "raise" or "note"; found {errors!r}.')
    if query.error and errors == "raise":
        raise query.error
    result = answer(query, asked, given_with(query, measured, asked), model)
    if errors == "raise" and (refused := result.note[np.isnan(result.value)]).size:
        raise InputError(refused[0])
    return result


def given_with(query: Query, measured: Any, property: Property | None = None) -> Given:
    """The user's measurements of the one material that a query is about."""
    if measured is None or not (materials := query.materials[0]):
        return {}
    if len(set(materials)) > 1:
        raise InputError("Measurements belong to one material. Ask for each material apart, with its own.")
    return given(measured, materials[0], property)


def answer(
    query: Query, property: Property, measured: Given | None = None, model: LiquidModel | None = None
) -> Prediction:
    """The prediction for every point of a query. A point that is refused has its reason in the note."""
    found = estimates(query, property, measured or {}, model)
    if not property.scalar:
        remark_on_solids(found, query, measured or {})
    refused = np.isnan(found.log_value)
    if property.caveat:
        found.remark(np.flatnonzero(~refused), property.caveat)
    status = STATUS_BY_FLAGS[found.flags]
    status[refused] = REFUSED
    columns = *with_interval(found.log_value, found.half_width), status, found.note
    value, low, high, status, note = (column.reshape(query.shape) for column in columns)
    return Prediction(property.name, property.unit, value, low, high, status, note, query.inputs)


class Question(Query):
    """Until the table reader calls `answer`."""

    def answer(self, name: str, measured: Any, errors: str, model: Any = None) -> Prediction:
        return answer(self, find_property(name), None, model)
