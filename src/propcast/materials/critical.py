"""Critical properties of a salt, a molecule or a eutectic solvent from its structure."""

import math
from collections import Counter
from dataclasses import dataclass

from propcast.errors import MaterialError
from propcast.materials.groups import groups
from propcast.materials.material import Component, Material
from propcast.materials.resolver import read_material
from propcast.materials.salts import WATER
from propcast.physics.critical import (
    INCREMENTS,
    WITHOUT_BOILING_INCREMENT,
    Critical,
    lee_kesler,
    lydersen_joback_reid,
)

# No group describes water, so a mixture takes its measured constants (IAPWS).
_MEASURED_WATER = Critical(Tb=373.12, Tc=647.096, Pc=220.64, Vc=55.95, omega=0.3443)


@dataclass(frozen=True)
class CriticalProperties:
    """Tb and Tc in K, Pc in bar, Vc in cm³/mol, the acentric factor, and the molar mass in g/mol.

    `groups` has the group counts under each component's name; `notes` says where the method is weak.
    """

    Tb: float
    Tc: float
    Pc: float
    Vc: float
    omega: float
    molar_mass: float
    groups: dict[str, dict[str, int]]
    notes: tuple[str, ...]


def critical_properties(material: str | Material) -> CriticalProperties:
    """Critical properties by the modified Lydersen–Joback–Reid method, with Lee–Kesler mixing for a mixture.

    Salts decompose long before they boil, so theirs are inputs for correlations and not measurable quantities.
    Raises MaterialError, naming the atoms, if part of the structure fits none of the method's groups.

    >>> round(critical_properties("ChCl:urea 1:2").Tc, 1)
    644.4
    """
    if not isinstance(material, Material):
        material = read_material(material)
    counts = [component_groups(part) for part in material.components]
    pure = [_estimate(part, found) for part, found in zip(material.components, counts, strict=True)]
    whole = pure[0] if len(pure) == 1 else lee_kesler(pure, material.mole_fractions)
    notes = [note for row in zip(material.components, counts, pure, strict=True) for note in _notes(*row)]
    named = {part.name: found for part, found in zip(material.components, counts, strict=True)}
    return CriticalProperties(*whole, material.molar_mass, named, tuple(notes))


def component_groups(component: Component) -> dict[str, int]:
    """The groups in one formula unit."""
    counts: Counter[str] = Counter()
    for part, times in component.species:
        counts.update({group: times * count for group, count in groups(part).items()})
    return dict(counts)


def _estimate(component: Component, counts: dict[str, int]) -> Critical:
    if component.smiles == WATER:
        return _MEASURED_WATER
    if uncovered := [group for group in counts if group not in INCREMENTS]:
        advice = " Name a hydrate's water as a component of its own." if "H2O" in uncovered else ""
        raise MaterialError(
            f"The Lydersen–Joback–Reid method has no group for {' or '.join(uncovered)} in {component.name}, "
            f"so it gives no critical properties.{advice}"
        )
    estimate = lydersen_joback_reid(counts, component.molar_mass)
    if math.isnan(estimate.Tc) or estimate.Vc <= 0:
        raise MaterialError(
            f"{component.name} is outside the range of sizes of the Lydersen–Joback–Reid method: "
            "its equations give no positive critical temperature and volume."
        )
    return estimate


def _notes(component: Component, counts: dict[str, int], estimate: Critical) -> list[str]:
    notes = []
    if estimate is _MEASURED_WATER:
        notes.append("Water has no groups; its measured constants are used.")
    if estimate.omega < 0:
        notes.append(
            f"The acentric factor of {component.name} is negative, which is unphysical: it is too large for the method."
        )
    notes += [
        f"The method has no boiling-point increment for {group}, so Tb and Tc of {component.name} run low."
        for group in WITHOUT_BOILING_INCREMENT
        if group in counts
    ]
    return notes
