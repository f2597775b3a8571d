"""Readable names for liquids that are known only by their structure."""

import re
from collections.abc import Callable
from contextlib import suppress
from functools import cache, lru_cache, partial
from typing import Any

from propcast.errors import MaterialError
from propcast.materials.material import Component, Material, mixture
from propcast.materials.names import ilthermo
from propcast.materials.names.vocabulary import words
from propcast.materials.resolver import resolve_component, resolve_ion

_ATOM = re.compile(r"Cl|Br|[BCNOFPSIcnos]|[+-](?=\d?])")


def named(material: Material) -> Material:
    """The same material, with a name in place of each SMILES that has one. A name counts only if it resolves back.

    >>> from propcast.materials.resolver import resolve
    >>> named(resolve("C[N+](C)(C)CCO.[Cl-] + OCCO 1:3")).name
    'choline chloride + ethylene glycol 1:3'
    """
    if not any(part.name == part.smiles for part in material.components):
        return material
    return mixture([_named(p) if p.name == p.smiles else p for p in material.components], material.mole_fractions)


@lru_cache(maxsize=10_000)
def _named(part: Component) -> Component:
    ions = [_name(ion, partial(resolve_ion, sign=1 if ion.charge > 0 else -1)) for ion, _ in part.species if ion.charge]
    name = _name(part, resolve_component, " ".join(ions))
    return resolve_component(name) if name else part


def _name(wanted: Any, read: Callable[[str], Any], last_resort: str = "") -> str:
    for name in (*_by_atoms().get(_atoms(wanted.smiles), ()), last_resort):
        with suppress(MaterialError):
            if read(name) == wanted:
                return name
    return ""


def _atoms(smiles: str) -> str:
    """Atoms and charges, a cheap key that isomers share. Parsing every known structure instead would take seconds."""
    return "".join(sorted(map(str.upper, _ATOM.findall(smiles))))


@cache
def _by_atoms() -> dict[str, dict[str, None]]:
    """The known names of compounds and ions under each key, our own first."""
    known = [
        (w.name, w.smiles) for kind in ("compounds", "cations", "anions") for ws in words(kind).values() for w in ws
    ]
    compounds = dict.fromkeys(word for meanings in words("compounds").values() for word in meanings)
    known += [(word.name, resolve_component(word.name).smiles) for word in compounds if not word.smiles]
    for name, smiles in ilthermo.entries():
        known.append((name, smiles))
        cation, space, anion = name.partition("ium ")
        if space:
            known += [(f"{cation}ium" if "+" in ion else anion, ion) for ion in smiles.split(".")]
    index: dict[str, dict[str, None]] = {}
    for name, smiles in dict.fromkeys(known):
        index.setdefault(_atoms(smiles), {})[name] = None
    return index
