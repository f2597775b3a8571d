"""Readable names for liquids that are known only by their structure."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cache, lru_cache

from propcast.errors import MaterialError
from propcast.materials.material import Component, Material, compound
from propcast.materials.names import ilthermo
from propcast.materials.names.chains import TIMES
from propcast.materials.names.composing import composed
from propcast.materials.names.compounds import compounds
from propcast.materials.names.ions import ions
from propcast.materials.names.vocabulary import words
from propcast.materials.salts import WATER, strongest_base, with_protons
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
    for name in _compound_names(part):
        with suppress(MaterialError):
            found = compounds(name) or compounds(name, ilthermo.look_up)
            if found == (part,):
                return found[0].name
    return ""


@lru_cache(maxsize=10_000)
def ion_name(ion: Species) -> str:
    """A name that reads back as this cation or anion, or else its SMILES."""
    sign = 1 if ion.charge > 0 else -1
    for name in _ion_names(ion):
        with suppress(MaterialError):
            if [found.species for found in ions(name, sign, ilthermo.look_up)] == [ion]:
                return name
    return ion.isomeric_smiles


def _ion_names(ion: Species) -> Iterator[str]:
    """The vocabulary's names, then those composed on an ion or on its acid, then ILThermo's."""
    kind = "cations" if ion.charge > 0 else "anions"
    yield from _own(kind).get(_atoms(ion.smiles), ())
    yield from composed(kind, ion.smiles)
    strength, site = strongest_base(ion)
    if ion.charge == -1 and strength > 0:
        acid = with_protons(ion, site, +1)
        for name in _compound_names(compound([acid])):
            salt = re.sub(r"ic acid$|(?<=in)e$|(?<=ol)$", "ate", re.sub("ole$", "olide", name))
            yield from (salt, f"hydrogen {salt}", f"dihydrogen {salt}")
    yield from _ilthermo_names().get(_atoms(ion.smiles), ())


def _compound_names(part: Component) -> Iterator[str]:
    yield from _own("compounds").get(_atoms(part.smiles), ())
    (first, count), *others = part.species
    if others and others[-1][0].smiles == WATER and (times := TIMES.get(others[-1][1])) is not None:
        dry = compound([piece for piece, n in part.species[:-1] for _ in range(n)])
        yield f"{named_component(dry).name} {times or 'mono'}hydrate"
    elif len(others) == 1 and part.is_salt:
        cation, anion = ion_name(first), ion_name(others[0][0])
        yield f"{cation} {anion}"
        yield f"[{cation}]{count if count > 1 else ''}[{anion}]{others[0][1] if others[0][1] > 1 else ''}"
    elif not others:
        yield from _ilthermo_names().get(_atoms(part.flat_smiles), ())
        yield from composed("compounds", first.smiles)
    yield from _ilthermo_names().get(_atoms(part.flat_smiles), ())


def _atoms(smiles: str) -> str:
    """Atoms and charges, a cheap key that isomers share. Parsing every known structure instead would take seconds."""
    return "".join(sorted(map(str.upper, _ATOM.findall(smiles))))


@cache
def _own(kind: str) -> dict[str, dict[str, None]]:
    """The vocabulary's "cations", "anions" or "compounds" under each key."""
    listed = dict.fromkeys(word for meanings in words(kind).values() for word in meanings)
    sign = {"cations": 1, "anions": -1}.get(kind)
    return _index(
        (word.name, word.smiles or (ions(word.name, sign)[0].species if sign else compounds(word.name)[0]).smiles)
        for word in sorted(listed, key=lambda word: bool(word.sites))  # ammonia before the parent "amine"
        if word.smiles or kind != "cations"
    )


@cache
def _ilthermo_names() -> dict[str, dict[str, None]]:
    """ILThermo's compounds and their ions under each key."""
    known = list(ilthermo.entries())
    for name, smiles in ilthermo.entries():
        cation, space, anion = name.partition("ium ")
        if space:
            known += [(f"{cation}ium" if "+" in ion else anion, ion) for ion in smiles.split(".")]
    return _index(dict.fromkeys(known))


def _index(known: Iterable[tuple[str, str]]) -> dict[str, dict[str, None]]:
    index: dict[str, dict[str, None]] = {}
    for name, smiles in known:
        index.setdefault(_atoms(smiles), {})[name] = None
    return index
