"""The curves of pure components, which are the ends of every mixture's."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from functools import lru_cache
from types import MappingProxyType
from typing import Any

import numpy as np

from propcast.arrays import Floats, Mask, Texts
from propcast.liquids.engine.curves import Curves
from propcast.liquids.engine.model import LiquidModel
from propcast.liquids.engine.storage import has_shipped, shipped
from propcast.liquids.mixtures.components import Structures
from propcast.materials.material import Component, pure
from propcast.physics.mixing import walden
from propcast.properties import Property

ROOM = 299.0  # K

SaltModels = Mapping[str, LiquidModel]  # by property
NONE: SaltModels = MappingProxyType({})


@dataclass(eq=False)
class PureCurves:
    """By component: the `curve`'s four parameters and their standard `errors`, or NaN where there is none.

    `measured` has the lowest T, the highest T and the highest P of its measurements, or NaN.
    """

    curve: Floats
    errors: Floats
    measured: Floats
    novelty: Texts

    @classmethod
    def unknown(cls, count: int) -> "PureCurves":
        curve, errors, measured = (np.full((count, width), np.nan) for width in (4, 4, 3))
        return cls(curve, errors, measured, np.full(count, "", object))

    @property
    def known(self) -> Mask:
        return ~np.isnan(self.curve[:, 0])

    @property
    def liquid_at_room_temperature(self) -> Mask:
        return self.measured[:, 0] < ROOM

    def __getitem__(self, rows: Any) -> "PureCurves":
        return PureCurves(*(getattr(self, field.name)[rows] for field in fields(self)))

    def __setitem__(self, rows: Any, other: "PureCurves") -> None:
        for field in fields(self):
            getattr(self, field.name)[rows] = getattr(other, field.name)


def salt_curves(
    property: Property, components: Sequence[Component], wanted: Mask, own: SaltModels = NONE
) -> PureCurves:
    """What the model of pure salts gives for the `wanted` components: one's `own` if there is one, or the shipped."""
    found, rows = PureCurves.unknown(len(components)), np.flatnonzero(wanted)
    if rows.size and (model := salt_model(property, own)):
        curves = _salts(model, tuple(components[row] for row in rows.tolist()))
        variance = np.einsum("nii->ni", curves.covariance)[:, :4] + np.outer(curves.lab_variance, [1, 0, 0, 0])
        ranges = np.column_stack([curves.measured[:, :, 0], curves.measured[:, 1, 1]])
        answered = curves.refusal == ""
        found[rows[answered]] = PureCurves(curves.parameters[:, :4], np.sqrt(variance), ranges, curves.novelty)[
            answered
        ]
    return found


def salt_model(property: Property, own: SaltModels) -> LiquidModel | None:
    name = property.name
    return own.get(name) or (shipped("il", name) if has_shipped("il", name) else None)


@lru_cache(maxsize=16)
def _salts(model: LiquidModel, salts: tuple[Component, ...]) -> Curves:
    return model.curves(list(map(pure, salts)))


def molar_volumes(structures: Structures, densities: PureCurves) -> Floats:
    """In cm³/mol, at the curves' reference temperature."""
    return np.where(densities.known, 1000 * structures.mass / np.exp(densities.curve[:, 0]), structures.rough_volume)


def walden_products(conductivity: Floats, viscosity: Floats, concentration: Floats) -> Floats:
    """Salts' conductivity curves, less what their viscosity and their concentration of charge account for."""
    products = conductivity - np.transpose(walden(viscosity.T))
    products[:, 0] -= np.log(np.where(concentration > 0, concentration, np.nan))
    return products
