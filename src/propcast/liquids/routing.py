"""Which model answers which points."""

import numpy as np

from propcast.errors import InputError, MaterialError
from propcast.liquids.conditions import refusals
from propcast.liquids.engine.conditioning import with_measured
from propcast.liquids.engine.curves import Curves
from propcast.liquids.engine.estimate import estimate
from propcast.liquids.engine.model import LiquidModel
from propcast.liquids.engine.storage import shipped
from propcast.liquids.estimates import Estimates
from propcast.liquids.given import Given
from propcast.liquids.query import Query
from propcast.materials.material import Material
from propcast.physics.curves import T_ROOM
from propcast.properties import KIND_NAMES, Property


def estimates(query: Query, property: Property, given: Given, own: LiquidModel | None = None) -> Estimates:
    """One property at every point of a query, by the shipped models or by the user's `own`."""
    T, P = np.full(len(query.state), T_ROOM) if property.scalar else query.state.T, query.state.P
    found = Estimates.refused(np.where(query.system < 0, query.reasons, refusals(T, P)))
    materials, which = query.materials
    sound = found.note == ""
    for kind in KIND_NAMES:
        of_kind = np.array([material.kind == kind for material in materials] + [False])
        if not (points := np.flatnonzero(of_kind[which] & sound)).size:
            continue
        try:
            model = _model(kind, property, own)
        except MaterialError as error:
            found.note[points] = error.remark
            continue
        curves = curves_for(model, [material for material in materials if material.kind == kind], given)
        found[points] = estimate(model, curves, (np.cumsum(of_kind) - 1)[which[points]], T[points], P[points])
    return found


def curves_for(model: LiquidModel, materials: list[Material], given: Given) -> Curves:
    """The materials' curves, after any measurements of the user's."""
    curves = model.curves(materials)
    if model.property.name not in given or curves.refusal[0]:
        return curves
    return with_measured(model, curves, given[model.property.name])


def _model(kind: str, property: Property, own: LiquidModel | None) -> LiquidModel:
    if own is None:
        return shipped(kind, property.name)
    if not isinstance(own, LiquidModel):
        raise InputError("model must be a model of liquids that propcast.load has opened.")
    if own.property != property:
        raise InputError(f"This model predicts {own.property.name}, not {property.name}.")
    if own.kind != kind:
        raise MaterialError(f"This model is for {KIND_NAMES[own.kind]}, not for {KIND_NAMES[kind]}.")
    return own
