"""The liquids that the form names, each with the solvent that is mixed into it."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from propcast.errors import InputError, MaterialError
from propcast.liquids.query import liquid
from propcast.materials.blend import Blend, as_pair, mixture
from propcast.materials.material import Material
from propcast.materials.names import amounts
from propcast.materials.names.amounts import Addition, with_additions
from propcast.materials.names.mixtures import MissingAmountsError
from propcast.materials.names.naming import named
from propcast.materials.resolver import read_material, read_part, resolve
from propcast.report.palette import colour

USUAL_SOLVENT = "water"
SHARE_UNITS = {"": "wt%", "mol": "mol%"}

_SHARE = re.compile(rf"({amounts.NUMBER}) ?(?:%|({amounts.UNIT}))? ", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class Liquid:
    """The liquid in the field at `position`: `base` as it was typed, and `subject` with its solvent, if any.

    A subject whose amounts are left open is a `Blend`. `measured` holds the user's points, by property.
    """

    position: int
    typed: str
    base: Material | Blend
    solvent: Material | None
    subject: Material | Blend
    measured: Mapping[str, Any] = field(default_factory=dict)

    @property
    def colour(self) -> str:
        return colour(self.position)

    @property
    def name(self) -> str:
        return self.subject.name

    @property
    def label(self) -> str:
        """A short name, for the head of a column: the text typed, unless that is a structure."""
        is_structure = isinstance(self.base, Material) and any(p.smiles in self.typed for p in self.base.components)
        return self.base.name if is_structure or self.typed.startswith("InChI=") else self.typed

    @property
    def pair(self) -> Blend | None:
        """The two parts whose ratio can vary: liquid and solvent, or a mixture's last component and the rest."""
        if isinstance(self.subject, Blend):
            return self.subject
        if self.solvent and isinstance(self.base, Material):
            return mixture([self.base, self.solvent])
        return as_pair(self.subject) if len(self.subject.components) > 1 else None


def read_solvent(name: str) -> Material:
    return named(read_part(name or USUAL_SOLVENT))


def read_share(text: str, unit: str, solvent: Material) -> Addition:
    """An amount of the solvent. A unit that is typed after the number counts before the one that is selected.

    >>> read_share("2,5 mol %", "wt%", read_solvent("water"))[1:]
    (2.5, 'mol%')
    """
    if not (match := _SHARE.fullmatch(" ".join(text.split()) + " ")):
        raise InputError(f"Could not read {text[:40]!r} as a share. Write, for example, 10, 5 mol% or 500 ppm.")
    addition = Addition(solvent, amounts.number(match[1]), amounts.unit_of(match[2]) if match[2] else unit)
    if addition.unit.endswith("%") and addition.amount >= 100:
        raise InputError(f"A share is below 100 %; found {addition.amount:g}.")
    return addition


def read_liquid(position: int, text: str, solvent: Material | None, addition: Addition | None) -> Liquid:
    """With a solvent but no amount of it, or with no amounts in the text, the composition stays open."""
    try:
        base = named(read_material(text) if solvent else liquid(text))
    except MissingAmountsError as error:
        if solvent or len(error.parts) != 2 or error.parts[0].key == error.parts[1].key:
            raise
        blend = mixture(list(map(named, error.parts)))
        return Liquid(position, text, blend, None, blend)
    if solvent and solvent.key == base.key:
        raise MaterialError(f"{base.name} is mixed with itself. Name another solvent under “Mixed with”.")
    if addition:
        return Liquid(position, text, base, solvent, named(liquid(with_additions(base, [addition]))))
    return Liquid(position, text, base, solvent, mixture([base, solvent]) if solvent else base)


def typable(name: str, smiles: str) -> str:
    """The text for a link to a liquid: its name, if that reads back as this structure."""
    with suppress(InputError):
        if resolve(name).smiles == smiles:
            return name
    return smiles
