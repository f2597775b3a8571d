"""Which materials are liquids of the kinds that the models cover, and which only look like them."""

from propcast import limits
from propcast.errors import MaterialError
from propcast.materials.material import Component, Material
from propcast.materials.salts import NON_METALS, WATER


def check_liquid(material: Material) -> None:
    """Refuse too many components, inorganic salts with nothing to dissolve them, and molecules without amounts."""
    parts = material.components
    limits.check(len(parts), limits.MIXTURE_COMPONENTS, "components in a mixture")
    if all(map(_is_inorganic_salt, parts)) and all(map(_is_inorganic_salt, material.canonical().components)):
        found = "a blend of inorganic salts" if len(parts) > 1 else f"{_kind_of_salt(parts[0])}, not an ionic liquid"
        raise MaterialError(
            f"{material.name!r} is {found}. It can be a component of a mixture, as in 'ZnCl2:urea 1:3.5' or "
            "'0.5 mol/kg LiTFSI in Pyr14TFSI'."
        )
    if len(parts) == 1 and not parts[0].is_salt and sum(part.smiles != WATER for part, _ in parts[0].species) > 1:
        raise MaterialError(
            f"{material.name!r} holds several molecules. For a mixture, join them with ':' and add the ratio."
        )


def is_mixed_salt(material: Material) -> bool:
    """Whether what was written as one salt is a mixture: a hydrate, a solvate or a double salt."""
    return len(material.components) == 1 and material.components[0].is_salt and len(material.components[0].species) > 2


def _is_inorganic_salt(part: Component) -> bool:
    ions = [ion for ion, _ in part.species if ion.charge]
    return bool(ions) and (_is_metal_salt(part) or not any("C" in ion.elements for ion in ions))


def _is_metal_salt(salt: Component) -> bool:
    return not any(ion.elements <= NON_METALS or "C" in ion.elements for ion, _ in salt.species if ion.charge > 0)


def _kind_of_salt(salt: Component) -> str:
    return "a metal salt" if _is_metal_salt(salt) else "an inorganic salt"
