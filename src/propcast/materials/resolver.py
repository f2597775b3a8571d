"""From what a user types to a material. A text that can mean two things, or nothing, is refused.

The readers of mixtures, ILThermo's table, OPSIN and the suggestions are imported when needed, for a short start.
"""

import re
from contextlib import suppress
from functools import lru_cache
from itertools import islice
from typing import TYPE_CHECKING

from propcast import limits
from propcast.errors import InputError, MaterialError
from propcast.materials.material import Component, Material, component, mixture, pure
from propcast.materials.names.ambiguity import AmbiguousNameError, only
from propcast.materials.names.chains import STEMS
from propcast.materials.names.compounds import compounds
from propcast.materials.names.ions import ions
from propcast.materials.names.spelling import tidy
from propcast.materials.scope import check_liquid, is_mixed_salt
from propcast.materials.structure import CACHED, Species, has_isomers, is_smiles

if TYPE_CHECKING:
    from propcast.materials.names.mixtures import MixtureReader

_OWN_MIXTURE = re.compile(r"(\S+(?: \+ \S+)+) (\d[\d.]*(?::\d[\d.]*)+)")
# To try these as one compound would only cost time: a ratio at the end, an amount added, the commonest eutectics.
_PLAINLY_MIXED = re.compile(r":.*\d$| \+ [\d.]+ ?(?:wt|mol|%|ppm)|^(?:re|etha|glyce)line\b")
_MIXTURE_MARK = re.compile(r"[:/%]|\+ ?\w|\w ?\+| \+ |line(?: ?200)?$| (?:and|with|in) ", re.IGNORECASE)
# Valid as SMILES, but far likelier to be short for choline chloride, betaine, fructose, citric acid and the like
_INITIALS = re.compile(r"[BCFPS]|[BCPS][BCFPSN]|[NS]O|CCl|CCC")
_ACRONYM = re.compile(r"(?=.*[BP])(?=.*C)[A-Z]{3,5}")  # CPC is no phosphine, and BPC no borane
_NOT_ONE_COMPOUND = r"(?i)\b(?:P[EP]G\b|poly ?\(?(?:ethylene|propylene)|petroleum ether|Tween|Triton)"
_STEREO_MARKS = re.compile(r"^InChI=.*/[bt]\d+(?:-\d+)?[+-]|^(?!InChI=).*[@/\\]")
_FATTY_CHAIN = re.compile(r"C(\d\d?)(?: acid|(-?OH))?")  # in a mixture, C10 is decanoic acid
_COLON = re.compile(r":(?!\d+])")  # parts a mixture, though SMILES allows it for an aromatic bond
_SUGGESTIONS = 10


def resolve(text: str | Material) -> Material:
    """The ionic liquid, mixture or molecule that a name, an abbreviation, a SMILES or an InChI means.

    Raises MaterialError for a text that is unknown or ambiguous, for a net charge, and for an inorganic salt alone.

    >>> resolve("[BMIM][TFSI]").name
    '1-butyl-3-methylimidazolium bis(trifluoromethylsulfonyl)imide'
    >>> resolve("urea/ChCl (2:1)") == resolve("reline")
    True
    """
    material = text if isinstance(text, Material) else read_material(text)
    check_liquid(material)
    if not is_mixed_salt(material):
        return material
    return material.canonical() if material.name == material.smiles else material.canonical().titled(*material.title)


def read_material(text: str) -> Material:
    """Like `resolve`, but for any neutral compound or mixture, whether or not it is a liquid that the models cover."""
    text = _checked(text)
    try:
        return _material(text)
    except AmbiguousNameError as error:
        raise error.within(text) from None


def resolve_parts(text: str) -> list[Material]:
    """The parts of a system that is written without amounts, in the order typed. A part may itself be a mixture.

    >>> [part.name for part in resolve_parts("reline + H2O")]
    ['choline chloride + urea 1:2', 'water']
    """
    text = _checked(text)
    try:
        return [read_material(text)] if _is_known(text) else _mixtures().parts(text)
    except AmbiguousNameError as error:
        raise error.within(text) from None


def resolve_component(text: str) -> Component:
    """One pure compound: a salt, a molecule or a hydrate.

    >>> resolve_component("Zincchloride").smiles
    '[Zn+2].[Cl-].[Cl-]'
    """
    return _component(_checked(text))


def read_part(text: str) -> Material:
    """Like `read_material`, for one entry in a list of components, where "CC" is likelier initials than ethane."""
    text = _checked(text)
    is_short_form = _INITIALS.fullmatch(text) or _FATTY_CHAIN.fullmatch(text)
    return pure(_mixture_component(text)) if is_short_form else read_material(text)


@lru_cache(maxsize=CACHED)
def identify(structure: str, name: str) -> Component:
    """The compound that a data set gives by a SMILES or an InChI. If that has no stereo marks, its name supplies them.

    >>> identify("OC(=O)C=CC(=O)O", "Fumaric acid").smiles
    'O=C(O)/C=C/C(=O)O'
    """
    drawn = component(structure)
    if not _STEREO_MARKS.search(structure) and any(has_isomers(part) for part, _ in drawn.species):
        with suppress(InputError):
            for meaning in compounds(tidy(name)) or compounds(tidy(name), _ilthermo):
                if meaning.flat_smiles == drawn.smiles:
                    return component(meaning.smiles)
    return drawn


def resolve_ion(text: str, sign: int) -> Species:
    """One cation (`sign` +1) or anion (-1).

    >>> resolve_ion("DCA", -1).smiles
    'N#C[N-]C#N'
    """
    text = _checked(text)
    found = ions(text, sign) or ions(text, sign, _outside_sources)
    if not found:
        from propcast.materials.names.suggestions import unknown_ion

        raise MaterialError(unknown_ion(text, sign))
    return only(text, found).species


def suggest(prefix: str) -> list[str]:
    """Up to ten names that complete a text, each of which resolves."""
    from propcast.materials.names.suggestions import completions

    return list(islice(filter(_resolves, completions(tidy(prefix))), _SUGGESTIONS))


def _resolves(text: str) -> bool:
    with suppress(MaterialError):
        return bool(resolve(text))
    return False


def _checked(text: str) -> str:
    if not isinstance(text, str):
        raise MaterialError(f"Found {text!r} in place of a material. Give a name or a SMILES as text.")
    limits.check(len(text), limits.NAME_CHARACTERS, "characters in a name or structure")
    if not (text := tidy(text)):
        raise MaterialError(
            "The material is empty. Give a name such as '[C4mim][PF6]' or 'ChCl:urea 1:2', or a SMILES."
        )
    return text


@lru_cache(maxsize=CACHED)
def _material(text: str) -> Material:
    if _is_structure(text):
        return pure(component(text))
    if (own := _OWN_MIXTURE.fullmatch(text)) and all(map(is_smiles, parts := own[1].split(" + "))):
        with suppress(ValueError):
            return mixture(map(component, parts), map(float, own[2].split(":")))
    # A plain salt is by far the commonest text, and the cheapest to read.
    is_marked = bool(_MIXTURE_MARK.search(text))
    if not _PLAINLY_MIXED.search(text) and (found := compounds(text)):
        return pure(only(text, found))
    if is_marked and "ium" in text and (found := compounds(text, _ilthermo)):
        return pure(only(text, found))
    return _mixtures().mixture(text) or pure(_component(text))


def _mixtures() -> "MixtureReader":
    from propcast.materials.names.mixtures import MixtureReader

    return MixtureReader(_mixture_component, _is_known)


def _is_structure(text: str) -> bool:
    if text.startswith("InChI="):
        return " " not in text
    return not _COLON.search(text) and not _ACRONYM.fullmatch(text) and is_smiles(text)


def _is_known(text: str) -> bool:
    with suppress(MaterialError):
        return bool(compounds(text)) or (len(text) > 2 and _is_structure(text))
    return False


def _mixture_component(text: str) -> Component:
    if _INITIALS.fullmatch(text):
        raise MaterialError(f"{text!r} can be a SMILES or the initials of a name. Write the name in full.")
    if (fatty := _FATTY_CHAIN.fullmatch(text)) and 4 <= int(fatty[1]) <= len(STEMS):
        text = STEMS[int(fatty[1]) - 1] + ("an-1-ol" if fatty[2] else "anoic acid")
    return _component(text)


def _component(text: str) -> Component:
    if _is_structure(text):
        return component(text)
    if re.search(_NOT_ONE_COMPOUND, text) and not compounds(text):
        raise MaterialError(
            f"{text!r} is a blend of many molecules, not one compound. Name one of them, such as 'hexane', or give "
            "a polyglycol's mean molar mass, as in 'PEG-400'."
        )
    found = compounds(text) or compounds(text, _ilthermo) or compounds(text, _outside_sources)
    if not found:
        from propcast.materials.names.suggestions import unknown_compound

        raise MaterialError(unknown_compound(text))
    return only(text, found)


def _ilthermo(name: str, sign: int) -> str | None:
    from propcast.materials.names import ilthermo

    return ilthermo.look_up(name, sign)


def _outside_sources(name: str, sign: int) -> str | None:
    from propcast.materials.names import opsin

    return _ilthermo(name, sign) or opsin.look_up(name, sign)
