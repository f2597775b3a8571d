"""What the name of one pure compound can mean: a molecule, a salt, a hydrate, or a name and its abbreviation."""

import math
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import product

from propcast.errors import MaterialError
from propcast.materials.material import Component, component, compound
from propcast.materials.names.ambiguity import AmbiguousNameError
from propcast.materials.names.catalogue import cas_number, has_check_digit, listed_name
from propcast.materials.names.chains import MULTIPLIERS
from propcast.materials.names.descriptors import configured
from propcast.materials.names.families import by_class, polyglycol
from propcast.materials.names.ions import Ion, Source, ions
from propcast.materials.names.nomenclature import systematic
from propcast.materials.names.spelling import closing, outside_brackets, squash, unwrap
from propcast.materials.names.vocabulary import known
from propcast.materials.salts import NON_METALS, WATER
from propcast.materials.structure import CACHED, Species, species

_BRACKETED_PAIR = re.compile(r"(\[[^][]+]\+?\d?) ?(\[[^][]+]-?\d?)")
_AFTER_CATION = re.compile(r"(?i)(?<=ium)|(?<=choline)|(?<=[])+])|(?<=[])]\d)|(?=[ ,[-])")
_LONGEST_NAME, _MOST_SPACES = 300, 12
_SHORT_SALT = 22  # an abbreviation this short may run its ions together anywhere: Pyr14TFSI, ZnCl2
_TIMES = re.compile(r"(?i)(bis|tris|tetrakis|mono|di|tri|tetra|penta)[- ]?(.+)")
_SUBSCRIPT = re.compile(r"(.*\D)([2-6])-?")
_GRADE = re.compile(
    r"(?i),? ?\(?(?:anhydrous|ionic liquid|(?:electronic|battery) grade|ACI|9CI"
    r"|[>≥]=? ?9\d(?:\.\d+)? ?%|9\d(?:\.\d+)? ?%)\)?$|^anhydrous "
)
_HYDRATE = re.compile(
    r"(?i)(.+?)(?:[ ;,-]*(hemi|mono|di|tri|tetra|penta|hexa|hepta|nona|deca)?hydrate| ?[·.*] ?(\d\d?)? ?H2O)"
)
_HYDROHALIDE = re.compile(r"(?i)(.+?)(?:[ ;]*(?:mono)?hydro(chloride|bromide)|[ ·.-]+H(Cl|Br))")
_SOLVATE = re.compile(r"\[(Li|Na|K|Mg|Ca|Zn) ?\((.+?)\)(\d?)]\d?\+? ?(.+)")
_SPELT_OUT = re.compile(r"(?i)ium\b|choline")
_ABBREVIATION = re.compile(r"(?=.*[A-Z]|.*]\[)[^ %:]{3,40}")
_CAPITALS = re.compile(r"(?!C[HF])[A-Z]{3,8}")
_HALVES = re.compile(r"\[([^][]+)][+ ]*\[?([^][]+)]?-?")
_INDEX_NAME = re.compile(r"(?i)(?:\dH-)?([^ ]+ium), ([^ ]+)-, (?:salt with )?(.+)")
_SALT_RATIO = re.compile(r"(.+) \((\d):(\d)\)")
_METAL_HALIDE = re.compile(r"(?i)(di|tri|tetra)(chlor|brom|iod)o([a-z]+)")
_BEFORE_ABBREVIATION = re.compile(r"[,;:=]? ?(?=[([{])|[,;]? |;")


@lru_cache(maxsize=CACHED)
def compounds(text: str, source: Source | None = None) -> tuple[Component, ...]:
    """Every compound that a tidied name can mean.

    >>> compounds("choline acetate")[0].smiles
    'C[N+](C)(C)CCO.CC(=O)[O-]'
    """
    if pair := _BRACKETED_PAIR.fullmatch(text):
        return _distinct(_salts(pair[1], pair[2], source)) or _distinct(_solvate(text, source))
    if len(text) > _LONGEST_NAME or text.count(" ") > _MOST_SPACES:
        return ()
    text = _GRADE.sub("", unwrap(text)).strip(" .,;")
    if listed := listed_name(text):
        return compounds(listed)
    for reader in (_named, _adduct, _solvate, _salt, _molecule, _inverted, _glossed):
        if found := _distinct(reader(text, source)):
            return found
    if glycol := polyglycol(text):
        return (component(*glycol),)
    smiles = by_class(text) or (source(text, 0) if source else None)
    return (_as_described(component(smiles, text), text),) if smiles else _distinct(_privately_glossed(text, source))


def _as_described(read: Component, text: str) -> Component:
    """A molecule as the stereodescriptors in its name have it."""
    (part, _), *others = read.species
    isomer = part if others else configured(part, text)
    return read if isomer == part else compound([isomer], text)


def _distinct(found: Iterator[Component]) -> tuple[Component, ...]:
    return tuple({part.smiles: part for part in found}.values())


def _parts(whole: Component) -> list[Species]:
    return [part for part, count in whole.species for _ in range(count)]


def _named(text: str, source: Source | None) -> Iterator[Component]:
    for word in known("compounds", squash(text)):
        if word.smiles:
            yield _as_described(component(word.smiles, word.name), text)
        else:
            found = [*_molecule(word.name, None)] or [*_adduct(word.name, None)] or _salt(word.name, None)
            yield from (_as_described(part, text) for part in found)


def _molecule(text: str, source: Source | None) -> Iterator[Component]:
    smiles = systematic("compounds", squash(text))
    if smiles and species(smiles).charge == 0:
        yield _as_described(component(smiles, text), text)


def _adduct(text: str, source: Source | None) -> Iterator[Component]:
    """A hydrate, or the hydrochloride of a base."""
    if text[-1:] not in "eElrOo":
        return
    if match := _HYDRATE.fullmatch(text):
        times = (match[2] or "").lower()
        for dry in compounds(match[1], source):
            if not (times or "2" in text[-2] or ";" in text or dry.smiles == "C[N+](C)(C)CC(=O)[O-]"):
                raise MaterialError(f"{text!r} does not say how much water it holds. Write, say, 'hexahydrate'.")
            waters = [species(WATER)] * int(match[3] or MULTIPLIERS.get(times, 1))
            yield compound(_parts(dry) * (2 if times == "hemi" else 1) + waters, f"{dry.name}{text[match.end(1) :]}")
    elif match := _HYDROHALIDE.fullmatch(text):
        acid = "Cl" if (match[2] or match[3]).lower().startswith("c") else "Br"
        for base in compounds(match[1], source):
            salt = compound(
                [*_parts(base), species(acid)], f"{base.name} hydro{'chlor' if acid == 'Cl' else 'brom'}ide"
            )
            if salt.is_salt and not base.is_salt:
                yield salt


def _solvate(text: str, source: Source | None) -> Iterator[Component]:
    """A metal salt whose cation is wrapped in a solvent: [Li(G4)][TFSA], [Li(G1)2][NTf2]."""
    if match := _SOLVATE.fullmatch(text):
        for salt, solvent in product(_salts(match[1], match[4], source), compounds(match[2])):
            wrapping = _parts(solvent) * int(match[3] or 1) * salt.species[0][1]
            anions = f"[{salt.name.partition(' ')[2]}]{salt.species[1][1]}".removesuffix("1")
            name = f"[{match[1]}({solvent.name}){match[3]}]{anions}"
            yield compound(_parts(salt) + wrapping, name)


def _salt(text: str, source: Source | None) -> Iterator[Component]:
    if ";" in text:  # PubChem sorts the two ions by name
        first, _, second = text.partition(";")
        yield from [*_salts(first, second, source)] or _salts(second, first, source)
        return
    for cut in cuts(text):
        yield from _salts(text[:cut], text[cut:], source)


def cuts(text: str) -> list[int]:
    """Where a cation's name may end and an anion's begin."""
    if text.count(".") == 1 and "+]" in text.partition(".")[0]:  # a SMILES, then a name or a formula
        return [text.index(".")]
    if text.count("ium ") == 1 and "ium (" not in text and "ium [" not in text:
        return [text.index("ium ") + 3]
    if len(text) <= _SHORT_SALT:
        return list(range(1, len(text)))
    return [match.start() for match in outside_brackets(_AFTER_CATION, text) if 0 < match.start() < len(text)]


def _salts(cation: str, anion: str, source: Source | None) -> Iterator[Component]:
    for plus, plus_count in counted_ions(cation, +1, source):
        for minus, minus_count in counted_ions(anion, -1, source):
            common = math.lcm(plus.species.charge, minus.species.charge)
            pluses, minuses = common // plus.species.charge, -common // minus.species.charge
            is_symbol = len(cation) <= 2 and not plus.species.elements <= NON_METALS  # CaF is not CaF2
            if (plus_count or pluses, minus_count or (1 if is_symbol else minuses)) != (pluses, minuses):
                continue
            if pluses > 1 and not plus_count:
                _check_fully_neutralised(plus, minus, pluses, cation + anion)
            if minuses > 1 and not minus_count and "[NH" in plus.species.smiles:
                raise MaterialError(
                    f"'{plus.name} {minus.name}' can mean the salt with one anion or with {minuses}. "
                    f"Write '[{plus.name}][{minus.name}]{minuses}', or give a SMILES."
                )
            yield compound([plus.species] * pluses + [minus.species] * minuses, f"{plus.name} {minus.name}")


def _check_fully_neutralised(plus: Ion, minus: Ion, count: int, text: str) -> None:
    """Authors write "choline citrate" for the salt with one, two or three cations, and [SO4] for hydrogen sulfate."""
    is_plain = text.lower().rstrip("])").endswith("ate") and minus.name.lower() in ("sulfate", "carbonate")
    if "C" in plus.species.elements and minus.species.elements <= NON_METALS and not is_plain:
        acid_salt = f"{plus.name} {'dihydrogen' if count == 3 else 'hydrogen'} {minus.name}"
        neutral_salt = f"[{plus.name}]{count}[{minus.name}]"
        raise AmbiguousNameError(
            f"'{plus.name} {minus.name}' can mean the salt with one cation or with {count}. "
            f"Write '{acid_salt}' or '{neutral_salt}'.",
            text,
            [acid_salt, neutral_salt],
        )


@lru_cache(maxsize=CACHED)
def counted_ions(text: str, sign: int, source: Source | None) -> tuple[tuple[Ion, int], ...]:
    """The ions that half of a salt's name can mean, each with the count that is stated for it, or 0."""
    text = text.strip(" ,./·").lstrip("-").strip()
    readings = [(text, 0)]
    if match := _SUBSCRIPT.fullmatch(text):
        readings.append((match[1], int(match[2])))
    if match := _TIMES.fullmatch(text):
        readings.append((match[2], MULTIPLIERS[match[1].lower()]))
    for tried in dict.fromkeys((None, source)):
        for name, count in readings:
            if found := ions(name, sign, tried):
                return tuple((ion, count) for ion in found)
    start = max(text.rfind(" ("), text.rfind(" [")) + 1
    if start and closing(text, start) == len(text) - 1:  # an ion followed by its abbreviation
        name, short = text[:start], unwrap(text[start:])
        if ions(short, sign) or (sign > 0 and _SPELT_OUT.search(name) and _CAPITALS.fullmatch(short)):
            return tuple((ion, 0) for ion in ions(name, sign, source) if _may_stand_for(short, ion.species, name))
    return ()


def _may_stand_for(short: str, ion: Species, name: str) -> bool:
    """Whether an abbreviation means this ion, or else is its author's own for the ion with this name.

    It is their own if it means nothing that we know, or if it is used in several senses and has the name's letters.
    """
    sign = 1 if ion.charge > 0 else -1
    meanings = [found.species for found in ions(short.replace("h", "H", 1), sign)]
    has_letters = (
        bool(re.search(rf"(?i)(?<![a-z]){'.*'.join(map(re.escape, short))}", name)) if len(meanings) > 1 else False
    )
    return ion in meanings or has_letters or not (meanings or ions(short, -sign) or compounds(short))


def _inverted(text: str, source: Source | None) -> Iterator[Component]:
    """The orders of words in indexes: "Imidazolium, 1-butyl-3-methyl-, chloride (1:1)" and "trichloroiron"."""
    if match := _SALT_RATIO.fullmatch(text):
        counts = sorted(map(int, match.groups()[1:]))
        yield from (salt for salt in compounds(match[1], source) if sorted(n for _, n in salt.species) == counts)
    elif match := _INDEX_NAME.fullmatch(text):
        yield from _salts(match[2] + match[1].lower(), match[3], source)
    elif match := _METAL_HALIDE.fullmatch(text):
        yield from (replace(salt, name=text) for salt in _salts(match[3], f"{match[1]}{match[2]}ide", None))


def _glossed(text: str, source: Source | None) -> Iterator[Component]:
    """A name and its abbreviation, in either order. They must agree, and each settles the other's ambiguity."""
    for match in outside_brackets(_BEFORE_ABBREVIATION, text)[:12]:
        first, second = text[: match.start()].strip(), text[match.end() :].strip()
        if not first or not second:
            continue
        if (seconds := compounds(second.replace("[h", "[H"))) and (firsts := compounds(first, source)):
            agreed = [meaning for meaning in firsts if meaning in seconds]
            agreed = agreed or [salt for salt in firsts if len(seconds) > 1 and _may_abbreviate(unwrap(second), salt)]
            if not agreed and "+" not in text and (second[0] in "([" or (firsts[0].is_salt and seconds[0].is_salt)):
                raise MaterialError(
                    f"{text!r} names two compounds, {firsts[0].name} and {seconds[0].name}. Give one, "
                    "or for a mixture join them with ':' and add their ratio."
                )
            yield from agreed
            return


def _privately_glossed(text: str, source: Source | None) -> Iterator[Component]:
    """A name followed by an unlisted CAS number, or a salt or cation in full followed by a private abbreviation."""
    for match in outside_brackets(_BEFORE_ABBREVIATION, text)[:12]:
        name, gloss = text[: match.start()].strip(), text[match.end() :].strip()
        if (number := cas_number(unwrap(gloss))) and has_check_digit(number):
            yield from compounds(name, source)
        elif _SPELT_OUT.search(name) and gloss[:1] in ("(", "[") and _ABBREVIATION.fullmatch(unwrap(gloss)):
            halves = _HALVES.fullmatch(unwrap(gloss))
            salts = compounds(name, source) or (_salts(name, halves[2], source) if halves else ())
            yield from (salt for salt in salts if _may_abbreviate(unwrap(gloss), salt))


def _may_abbreviate(short: str, salt: Component) -> bool:
    """Whether a text can be short for a salt: each of its halves fits, or it is made of the letters of the name."""
    own = [part for part, _ in salt.species]
    if halves := _HALVES.fullmatch(short):
        return len(own) == 2 and all(map(_may_stand_for, halves.groups(), own, [salt.name] * 2))
    is_known = compounds(short) or ions(short, +1) or ions(short, -1)
    return not is_known and sum(map(str.isupper, short)) > 1 and set(short.lower()) <= set(salt.name)
