"""Every property of one liquid, and those that follow from them."""

from collections.abc import Sequence
from typing import Any

from numpy.typing import ArrayLike

from propcast.errors import InputError
from propcast.liquids.answers import answers
from propcast.liquids.derived import Quantity, all_quantities, properties_of, solute_count
from propcast.liquids.dissolved import quantities_asked
from propcast.liquids.given import Given
from propcast.liquids.groups import groups_of
from propcast.liquids.predict import given_with
from propcast.liquids.query import Query
from propcast.liquids.routing import OwnModel, covers
from propcast.materials.blend import Blend
from propcast.materials.material import Material
from propcast.physics.curves import P_AMBIENT, T_ROOM
from propcast.prediction import REFUSED, Prediction
from propcast.properties import PROPERTIES


def sheet(
    material: str | Material | Blend,
    T: ArrayLike = T_ROOM,
    P: ArrayLike = P_AMBIENT,
    measured: Any = None,
    *,
    solute: str | None = None,
    properties: Sequence[str] = (),
    model: OwnModel = None,
) -> dict[str, Prediction]:
    """The `properties` of one liquid at `T` (K) and `P` (MPa), by name; all that there are, if none is named.

    `measured` is a table of the user's own points, or maps properties to what `predict` takes. A property that
    cannot be predicted for this liquid has NaN for its values, and the reason in its note. With a `solute`, the
    properties are those of it in the liquid. `model` is as in `predict`.

    >>> properties = sheet("[C2mim][NTf2]", T=298.15)
    >>> int(properties["molar_volume"].value.round()), properties["molar_volume"].unit
    (258, 'cm³/mol')
    """
    names = [properties] if isinstance(properties, str) else properties
    asked, solute = quantities_asked(names or ([model.property.name] if model else []), solute)
    parts = list(dict.fromkeys(part for quantity in asked for part in properties_of(quantity)))
    query = Query.of(material, T, P, solute, parts or [p for p in PROPERTIES.values() if p.with_solute and solute])
    if query.error:
        raise query.error
    _, reasons, sound = query.checked(scalar=bool(parts) and all(part.scalar for part in parts))
    if not sound.all():
        raise InputError(reasons[~sound][0])
    given = given_with(measured, material, query, parts)
    results = answers(query, asked or _all_covered(query, given), given, model)
    if not asked:
        results = [found for found in results if found.property in PROPERTIES or (found.status != REFUSED).any()]
    if len(query) and all((found.status == REFUSED).all() for found in results):
        raise InputError(results[0].note.flat[0])
    return {found.property: found for found in results}


def _all_covered(query: Query, given: Given) -> list[Quantity]:
    """The quantities that there are models for, and any that was measured, so that it is not passed over in silence."""
    solutes, groups = len(query.solute[0].split()) if len(query) else 0, groups_of(query.liquids)
    return [
        quantity
        for quantity in all_quantities()
        if solute_count(quantity) == solutes
        and (quantity.name in given or all(covers(g, part) for g in groups for part in properties_of(quantity)))
    ]
