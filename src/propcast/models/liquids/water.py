"""Tell the water that dilutes a mixture from the mixture itself."""

from collections.abc import Sequence

import numpy as np

from propcast.materials.material import Material, mixture
from propcast.materials.salts import WATER
from propcast.models.liquids.forms import Floats, Form

HYDRATION = 6  # water molecules per metal ion


def split_water(form: Form, materials: Sequence[Material]) -> tuple[list[Material], Floats]:
    """Each material without its added water, and that water's mass fraction, if `form` has a term for water.

    Water that a multivalent metal ion binds does not dilute, so it stays in the material.
    """
    dry, water = list(materials), np.zeros(len(materials))
    for i, material in enumerate(materials if form.water else []):
        if material.kind == "des" and material.components[-1].smiles == WATER:
            *others, moles = material.mole_fractions
            metal = sum(
                fraction * count
                for component, fraction in zip(material.components, others, strict=False)
                for species, count in component.species
                if species.charge > 1 and "C" not in species.elements and WATER not in component.smiles.split(".")
            )
            bound = min(moles, HYDRATION * metal)
            dry[i] = mixture(material.components, [*others, bound])
            water[i] = (moles - bound) * material.components[-1].molar_mass / material.molar_mass
    return dry, water
