"""Which model answers which points. Only the model of pure salts is imported before it is needed."""

from typing import TYPE_CHECKING, TypeAlias

import numpy as np

from propcast.arrays import Floats, Indices, Texts
from propcast.errors import InputError, MaterialError
from propcast.liquids.engine.conditioning import curves_given
from propcast.liquids.engine.estimate import estimate, slope
from propcast.liquids.engine.model import LiquidModel
from propcast.liquids.engine.storage import has_shipped, shipped
from propcast.liquids.estimates import Estimates
from propcast.liquids.given import Given
from propcast.liquids.groups import Group, given_of, groups_of
from propcast.liquids.query import Query
from propcast.materials.material import pure
from propcast.materials.system import Mixtures, System
from propcast.properties import KIND_NAMES, MELTING_POINT, Property

if TYPE_CHECKING:
    from propcast.liquids.mixtures.model import MixtureModel
    from propcast.liquids.mixtures.surface import Surface

OwnModel: TypeAlias = "LiquidModel | MixtureModel | None"  # a user's, in place of the shipped ones

USELESS_SPAN = 100  # of an interval's upper end over its lower


def estimates(
    query: Query, property: Property, given: Given, of_slope: bool = False, model: OwnModel = None
) -> Estimates:
    """One property at every point of a query; or, `of_slope`, the size of ∂ ln y/∂T."""
    if model is not None:
        _check_model(model, property)
    if isinstance(model, LiquidModel):
        return _as_written(query, model, given, of_slope)
    T, reasons, sound = query.checked(property.scalar)
    found = Estimates.refused(reasons)
    for group in groups_of(query.liquids, keep_ends=property.name in given or model is not None):
        place = group.place[query.liquid]
        for points in _parts(np.flatnonzero(sound & (place >= 0)), group, place, given):
            at = place[points]
            mine = given_of(given, group.held.system(group.held.which[at[0]]))
            held, state = group.held[at], (T[points], query.P[points])
            try:
                if property.with_solute:
                    found[points] = _solutes(held, property, *state, query.solute[points], mine)
                elif group.salts and model is None:
                    found[points] = _salts(held, property, *state, mine, of_slope)
                else:
                    found[points] = _mixtures(held, property, *state, mine, of_slope, model)
            except MaterialError as error:
                found.note[points] = error.remark
            if property.per_mass and not of_slope:  # a molar quantity is of a mole as it was written
                found.log_value[points] += np.log(group.moles)[at]
    return found


def splitting(query: Query) -> tuple[Indices, Texts]:
    """The points at which a mixture is clearly two liquids, and the refusal of each. They serve every property."""
    if "splitting" not in query.memo:
        points, reasons = [np.zeros(0, np.intp)], [np.zeros(0, object)]
        for group in groups_of(query.liquids):
            if group.held.slots.shape[1] > 1:
                from propcast.liquids.phases.miscibility import splits

                place = group.place[query.liquid]
                asked = np.flatnonzero((place >= 0) & np.isfinite(query.T))
                why = splits(group.held[place[asked]], query.T[asked])
                points.append(asked[split := why != ""])
                reasons.append(why[split])
        query.memo["splitting"] = np.concatenate(points), np.concatenate(reasons)
    return query.memo["splitting"]


def _check_model(model: "LiquidModel | MixtureModel", property: Property) -> None:
    from propcast.liquids.mixtures.model import MixtureModel

    if not isinstance(model, LiquidModel | MixtureModel):
        raise InputError("model must be a model of liquids that propcast.load has opened.")
    if model.property != property:
        raise InputError(f"This model predicts {model.property.name}, not {property.name}.")


def _as_written(query: Query, model: LiquidModel, given: Given, of_slope: bool) -> Estimates:
    """The estimates of a user's model that has a curve for each material, as it was written."""
    T, reasons, sound = query.checked(model.property.scalar)
    found = Estimates.refused(reasons)
    materials = query.liquids.materials
    kinds = np.array([material.kind for material in materials] + [model.kind], object)
    for kind in set(kinds) - {model.kind}:
        others = KIND_NAMES.get(kind, "neutral compounds")
        found.note[kinds[query.liquid] == kind] = f"This model is for {KIND_NAMES[model.kind]}, not for {others}."
    if (points := np.flatnonzero(sound & (kinds[query.liquid] == model.kind))).size:
        used, which = np.unique(query.liquid[points], return_inverse=True)
        if given and len(used) > 1:
            raise InputError("Your own model takes measurements of one composition at a time.")
        same = {name: rows[rows.materials == materials[used[0]]] for name, rows in given.items()}
        curves = curves_given(model, [materials[j] for j in used], {n: rows for n, rows in same.items() if len(rows)})
        found[points] = (slope if of_slope else estimate)(model, curves, which, T[points], query.P[points])
    return found


def surface_for(property: Property, system: System, given: Given) -> "Surface":
    """A system's surface over composition, after any measurements of the user's."""
    from propcast.liquids.mixtures import storage
    from propcast.liquids.mixtures.conditioning import surface_with

    return surface_with(storage.shipped(property), system, given.get(property.name))


def covers(group: Group, property: Property) -> bool:
    """Whether there is a shipped model of a property for a group's liquids."""
    if property.with_solute:
        return True
    if group.salts:
        return has_shipped("il", property.name)
    from propcast.liquids.mixtures import storage

    return property == MELTING_POINT or storage.has_shipped(property)


def _parts(points: Indices, group: Group, place: Indices, given: Given) -> list[Indices]:
    """The points at once; or system by system, where measurements must be fitted to each."""
    if not given or not points.size:
        return [points] * bool(points.size)
    systems = group.held.which[place[points]]
    return [points[systems == number] for number in np.unique(systems)]


def _solutes(held: Mixtures, property: Property, T: Floats, P: Floats, solute: Texts, given: Given) -> Estimates:
    from propcast.liquids.solutes.estimates import estimate

    return estimate(property, held, T, P, solute, given)


def _salts(held: Mixtures, property: Property, T: Floats, P: Floats, given: Given, of_slope: bool) -> Estimates:
    model, salt = shipped("il", property.name), held.slots[held.which, 0]
    present = np.bincount(salt) > 0
    curves = curves_given(model, [pure(held.components[j]) for j in np.flatnonzero(present).tolist()], given)
    return (slope if of_slope else estimate)(model, curves, (np.cumsum(present) - 1)[salt], T, P)


def _mixtures(
    held: Mixtures, property: Property, T: Floats, P: Floats, given: Given, of_slope: bool, model: "MixtureModel | None"
) -> Estimates:
    if property == MELTING_POINT:
        from propcast.liquids.phases.melting import liquidus

        return liquidus(held, given.get(property.name))
    from propcast.liquids.mixtures import notes, storage
    from propcast.liquids.mixtures.conditioning import surface_with

    model = model or storage.shipped(property)
    if given or len(held.slots) == 1:
        surface, which = surface_with(model, held.system(held.which[0]), given.get(property.name)), None
    else:
        surface, which = model.surfaces(held.components, held.slots), held.which
    if of_slope:
        return Estimates(*surface.slope(held.x, T, P, which), np.full(len(T), "", object))
    found = notes.estimate(surface, held.x, T, P, which)
    useless = (found.half_width > np.log(USELESS_SPAN) / 2) & np.isfinite(found.log_value)
    found.log_value[useless] = np.nan
    found.note[useless] = (
        f"Too little is known for a useful {property.label}: its interval would span more than a factor of "
        f"{USELESS_SPAN}. One measurement of your own would narrow it."
    )
    return found
