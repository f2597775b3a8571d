"""Readable names for liquids that are known only by their structure."""

import re
from contextlib import suppress
from dataclasses import replace
from functools import cache, lru_cache

from propcast.errors import MaterialError
from propcast.materials.material import Component, Material
from propcast.materials.names import ilthermo
from propcast.materials.names.compounds import compounds
from propcast.materials.names.ions import ions
from propcast.materials.names.vocabulary import words
from propcast.materials.structure import Species

_ATOM = re.compile(r"Cl|Br|[BCNOFPSIcnos]|[+-](?=\d?])")


def named(material: Material) -> Material:
    """The same material, with a name in place of each SMILES that has one. A name counts only if it resolves back.

    >>> from propcast.materials.resolver import resolve
    >>> named(resolve("C[N+](C)(C)CCO.[Cl-] + OCCO 1:3")).name
    'choline chloride + ethylene glycol 1:3'
    """
    if not any(part.name == part.smiles for part in material.components):
        return material
    renamed = replace(material, components=tuple(map(named_component, material.components)))
    return renamed.titled(*(piece if isinstance(piece, str) else named_component(piece) for piece in material.title))


def named_component(part: Component) -> Component:
    """The same compound, with a name if it had only its SMILES."""
    return replace(part, name=_compound_name(part) or part.name) if part.name == part.smiles else part


@lru_cache(maxsize=10_000)
def _compound_name(part: Component) -> str:
    spelt = " ".join(ion_name(ion) for ion, _ in part.species if ion.charge)
    for name in (*_by_atoms().get(_atoms(part.smiles), ()), spelt):
        with suppress(MaterialError):
            found = compounds(name) or compounds(name, ilthermo.look_up)
            if found == (part,):
                return found[0].name
    return ""


@lru_cache(maxsize=10_000)
def ion_name(ion: Species) -> str:
    """A name that reads back as this cation or anion, or else its SMILES."""
    for name in _by_atoms().get(_atoms(ion.smiles), ()):
        with suppress(MaterialError):
            if [found.species for found in ions(name, 1 if ion.charge > 0 else -1, ilthermo.look_up)] == [ion]:
                return name
    return ion.isomeric_smiles


def _atoms(smiles: str) -> str:
    """Atoms and charges, a cheap key that isomers share. Parsing every known structure instead would take seconds."""
    return "".join(sorted(map(str.upper, _ATOM.findall(smiles))))


@cache
def _by_atoms() -> dict[str, dict[str, None]]:
    """The known names of compounds and ions under each key, our own first."""
    known = [
        (w.name, w.smiles) for kind in ("compounds", "cations", "anions") for ws in words(kind).values() for w in ws
    ]
    listed = dict.fromkeys(word for meanings in words("compounds").values() for word in meanings)
    known += [(word.name, compounds(word.name)[0].smiles) for word in listed if not word.smiles]
    for name, smiles in ilthermo.entries():
        known.append((name, smiles))
        cation, space, anion = name.partition("ium ")
        if space:
            known += [(f"{cation}ium" if "+" in ion else anion, ion) for ion in smiles.split(".")]
    index: dict[str, dict[str, None]] = {}
    for name, smiles in dict.fromkeys(known):
        index.setdefault(_atoms(smiles), {})[name] = None
    return index
