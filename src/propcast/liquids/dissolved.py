"""The solute that a question names: one molecule, or two for a selectivity."""

import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from propcast.arrays import Texts
from propcast.errors import Hint, InputError, MaterialError
from propcast.liquids.derived import Quantity, find_quantity, solute_count
from propcast.materials.solutes import resolve_solute
from propcast.properties import Property

_OF_SOLUTE = re.compile(r"(?P<name>[a-z_ -]+?) ?(?:\((?P<bracketed>.+)\)| of (?P<after>.+))", re.IGNORECASE)


def quantity_and_solute(text: str) -> tuple[Quantity, str | None]:
    """A quantity, and its solute if the name has one: in front, behind or in brackets.

    >>> [quantity_and_solute(name)[1] for name in ("CO2/N2 selectivity", "henry_constant(H2S)", "speed of sound")]
    ['CO2/N2', 'H2S', None]
    """
    if not isinstance(text, str):
        raise InputError(f"Found {text!r} in place of a property. Name one; `sheet` takes several.")
    try:
        return find_quantity(text), None
    except InputError:
        match, words = _OF_SOLUTE.fullmatch(text), text.split()
        readings = [(match["name"], match["bracketed"] or match["after"])] if match else []
        cuts = [(" ".join(words[:cut]), " ".join(words[cut:])) for cut in range(1, min(len(words), 10))]
        for name, solute in [*readings, *((last, first) for first, last in cuts), *reversed(cuts)]:
            with suppress(InputError):
                if solute_count(quantity := find_quantity(name)):
                    return quantity, solute
        raise


def quantities_asked(names: Sequence[str], solute: Any) -> tuple[list[Quantity], Any]:
    """Each different quantity, and the one solute that is given apart or in their names."""
    found = list(map(quantity_and_solute, names))
    if named := list(dict.fromkeys(own for _, own in found if own)):
        if named[1:] or not (solute is None or np.all(np.asarray(solute) == named[0])):
            other = named[1] if named[1:] else solute
            raise InputError(f"Found two solutes, {named[0]} and {other}. Ask for the properties of each apart.")
        solute = named[0]
    return list(dict.fromkeys(quantity for quantity, _ in found)), solute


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
