"""Every property of one liquid, and those that follow from them."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from propcast.errors import InputError
from propcast.liquids.derived import derived
from propcast.liquids.engine.inputs import family
from propcast.liquids.engine.storage import has_shipped, shipped
from propcast.liquids.predict import answer, given_with
from propcast.liquids.query import Query, liquid
from propcast.materials.material import Material
from propcast.materials.resolver import read_material
from propcast.physics.curves import P_AMBIENT, T_ROOM
from propcast.prediction import REFUSED, Prediction
from propcast.properties import DENSITY, PROPERTIES, find_property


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
    kind, query = liquid(material).kind, Query.of(material, T, P)
    given = given_with(query, measured)
    for name in given:
        shipped(kind, name)  # refuses, rather than ignores, measurements that nothing could use
    results = {name: answer(query, asked, given) for name, asked in PROPERTIES.items() if has_shipped(kind, name)}
    curves = [result for name, result in results.items() if not PROPERTIES[name].scalar]
    if (refused := np.all([result.status == REFUSED for result in curves], axis=0)).any():
        raise InputError(results[DENSITY.name].note[refused][0])
    return results | derived(query, given, results)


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
