"""From what a user types to a material."""

from propcast.materials.material import Component, Material, component, mixture, pure
from propcast.materials.structure import Species, species


def resolve(text: str | Material) -> Material:
    """The material that a text means."""
    if isinstance(text, Material):
        return text
    if " + " in text:
        names, ratio = text.rsplit(" ", 1)
        return mixture(map(component, names.split(" + ")), map(float, ratio.split(":")))
    return pure(component(text))


def resolve_component(text: str) -> Component:
    """One pure compound."""
    return component(text)


def resolve_ion(text: str, sign: int) -> Species:
    """One cation (+1) or anion (-1)."""
    return species(text)


def suggest(prefix: str) -> list[str]:
    """Names that start as typed."""
    return []
