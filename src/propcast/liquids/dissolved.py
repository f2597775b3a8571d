"""The solute that a question names: one molecule, or two for a selectivity."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from propcast.arrays import Texts
from propcast.errors import Hint, InputError, MaterialError
from propcast.materials.solutes import resolve_solute
from propcast.properties import Property


def solute_smiles(text: str, properties: Sequence[Property]) -> str:
    """A solute's SMILES; or for "first/second", those of both with a space between them.

    >>> from propcast.properties import ACTIVITY_COEFFICIENT, SELECTIVITY
    >>> solute_smiles("N2/CO2", [SELECTIVITY]), solute_smiles("CO", [ACTIVITY_COEFFICIENT])
    ('N#N O=C=O', 'CO')
    """
    gas = any(property.of_gas for property in properties)
    # A structure marks a double bond on both sides, so one slash alone parts two names, even if N2/CO2 reads as a ring.
    if text.count("/") == 1 and "\\" not in text:
        return " ".join(resolve_solute(part, gas).smiles for part in text.split("/"))
    try:
        return resolve_solute(text, gas).smiles
    except MaterialError:
        for cut in (place for place, mark in enumerate(text) if mark == "/"):
            with suppress(MaterialError):
                return " ".join(resolve_solute(part, gas).smiles for part in (text[:cut], text[cut + 1 :]))
        raise


def solutes_for(solute: Any, properties: Sequence[Property]) -> Texts:
    """The same for an array of names, or "" for None. Properties of a solute need one, and only they take one."""
    needing = [property for property in properties if property.with_solute]
    if solute is None:
        if needing:
            raise InputError(f"The {needing[0].label} is of a solute.", Hint("Name it", "solute", example(needing[0])))
        return np.array("", object)
    if properties and not needing:
        raise InputError(
            f"The {properties[0].label} takes no solute. For a liquid that holds another, write them as a mixture."
        )
    names = np.asarray(solute, object)
    for name in (name for name in names.flat if not isinstance(name, str)):
        raise MaterialError(f"Found {name!r} in place of a solute. Give a name or a SMILES as text.")
    structures = {name: solute_smiles(name, needing) for name in dict.fromkeys(names.flat)}
    return np.array([structures[name] for name in names.flat], object).reshape(names.shape)


def example(property: Property) -> str:
    """A solute to show in a message."""
    if property.solute_law and property.solute_law.solutes == 2:
        return "CO2/N2"
    return "CO2" if property.of_gas else "benzene"
