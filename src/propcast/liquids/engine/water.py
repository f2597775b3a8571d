"""Tell the water that dilutes a mixture from the mixture itself, as the models of format 1 did for viscosity."""

from collections.abc import Sequence

import numpy as np

from propcast.arrays import Floats
from propcast.materials.features import GROUPS, describe
from propcast.materials.material import Material, mixture
from propcast.materials.salts import WATER
from propcast.physics.curves import Form
from propcast.properties import Property

# A mixture with this many carbons per polar atom takes up less than this mass fraction of water.
HYDROPHOBIC, SATURATED = 6.0, 0.1


def split_water(form: Form, materials: Sequence[Material], hydration: float) -> tuple[list[Material], Floats]:
    """Each material without its added water, and that water's mass fraction, if `form` has a term for water.

    Water that a multivalent metal ion binds, `hydration` molecules each, does not dilute, so it stays in the material.
    """
    dry, water = list(materials), np.zeros(len(materials))
    for i, material in enumerate(materials if form.water else []):
        if _is_wet(material):
            *others, moles = material.mole_fractions
            metal = sum(
                fraction * count
                for component, fraction in zip(material.components, others, strict=False)
                for species, count in component.species
                if species.charge > 1 and "C" not in species.elements and WATER not in component.smiles.split(".")
            )
            bound = min(moles, hydration * metal)
            dry[i] = mixture(material.components, [*others, bound])
            water[i] = (moles - bound) * material.components[-1].molar_mass / material.molar_mass
    return dry, water


def water_refusal(property: Property, material: Material) -> str:
    """Why the water in a mixture leaves it without a value for this property, or ""."""
    if not _is_wet(material):
        return ""
    if property.needs_dry:
        return f"The {property.label} data have no mixtures with added water, so there is nothing to predict from."
    *parts, (water, moles) = material.species
    counts = dict(zip(GROUPS, np.sum([n * describe(s.smiles).counts for s, n in parts], axis=0), strict=False))
    polar = counts["nitrogen"] + counts["oxygen"] + counts["phosphorus"] + counts["halide"]
    share = moles * water.molar_mass / material.molar_mass
    if len(material.components) > 2 and counts["carbon"] >= HYDROPHOBIC * polar and share > SATURATED:
        return f"This mixture is hydrophobic; with {100 * share:.0f} wt% water it would split into two liquids."
    return ""


def _is_wet(material: Material) -> bool:
    return material.kind == "des" and material.components[-1].smiles == WATER
