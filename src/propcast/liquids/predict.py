"""One property of liquids, from their names: name → structure → curve → values."""

from collections.abc import Sequence
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from propcast.errors import InputError
from propcast.liquids.answers import answers
from propcast.liquids.derived import properties_of
from propcast.liquids.dissolved import quantities_asked
from propcast.liquids.given import Given, given
from propcast.liquids.query import Query
from propcast.liquids.routing import OwnModel
from propcast.materials.blend import Blend, mixture
from propcast.materials.material import pure
from propcast.physics.curves import P_AMBIENT, T_ROOM
from propcast.prediction import Prediction
from propcast.properties import Property


def predict(
    material: Any,
    property: str = "viscosity",
    T: ArrayLike = T_ROOM,
    P: ArrayLike = P_AMBIENT,
    measured: Any = None,
    *,
    solute: Any = None,
    errors: Literal["raise", "note"] = "raise",
    model: OwnModel = None,
) -> Prediction:
    """A property of ionic liquids or liquid mixtures, with its 90 % interval and status.

    `material` is a name, a structure or a resolved material, an array of them, or a `mixture` of any compositions.
    It broadcasts with `T` (K), `P` (MPa) and the `solute` of a solubility, whose partial pressure P then is. `measured`
    holds the user's own points for one liquid or one set of components: a table, or a dictionary of "T", "value" and
    perhaps "P"; with a `mixture`, also "x" or "w". With `errors="note"`, a point that is refused gets NaN and its
    reason in `note`, and the others are answered. `model` replaces the shipped model with one from `load`.

    >>> result = predict("[C4mim][PF6]", "viscosity", T=[298.15, 323.15])
    >>> result.value.round(-1), result.unit, result.status.tolist()
    (array([270.,  70.]), 'mPa·s', ['measured', 'measured'])
    """
    [asked], solute = quantities_asked([property], solute)
    query = Query.of(material, T, P, solute, properties_of(asked))
    if errors not in ("raise", "note"):
        raise InputError(f'errors must be "raise" or "note"; found {errors!r}.')
    if query.error and errors == "raise":
        raise query.error
    [result] = answers(query, [asked], given_with(measured, material, query, properties_of(asked)), model)
    if errors == "raise" and (refused := result.note[np.isnan(result.value)]).size:
        raise InputError(refused[0])
    return result


def given_with(measured: Any, material: Any, query: Query, asked: Sequence[Property]) -> Given:
    """The user's measurements of the one liquid or set of components that a query is about."""
    if measured is None or not len(query.liquids):
        return {}
    if len(query.liquids.systems) > 1:
        raise InputError("Measurements belong to one material. Ask for each material apart, with its own.")
    if not isinstance(material, Blend):
        material, *others = dict.fromkeys(query.liquids.materials)
        material = mixture(list(map(pure, material.components))) if others else material
    solutes = set(np.ravel(query.inputs.get("solute", [])).tolist())
    return given(
        measured, material, asked[0] if len(asked) == 1 else None, solutes.pop() if len(solutes) == 1 else None
    )
