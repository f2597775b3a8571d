"""The components and amounts in the name of a mixture: ChCl:urea 1:2, 1ChCl:2EG, reline + 5 wt% water."""

import re
from collections.abc import Callable
from itertools import combinations, islice, pairwise

from propcast.errors import MaterialError
from propcast.materials.material import Component, Material, mixture, pure
from propcast.materials.names.spelling import outside_brackets, squash, unwrap
from propcast.materials.scope import check_liquid

# Choline chloride's solvents with a name of their own
NAMED = {
    "reline": "ChCl:urea 1:2",
    "ethaline": "ChCl:ethylene glycol 1:2",
    "glyceline": "ChCl:glycerol 1:2",
    "maline": "ChCl:malonic acid 1:1",
    "oxaline": "ChCl:oxalic acid 1:1",
}
_NUMBER = r"(?:\d+(?:[.,]\d+)?|\.\d+)"
_QUANTITY = "molar|moles?|mol|mass|weight|wt|volume|vol"
_BASIS = rf"w/w|wt/wt|w:w|m/m|v/v|mol/mol|mol:mol|n/n|(?:by |in )?(?:{_QUANTITY})\.? ?%?(?: ratio| fractions?)?"
_WORDS = rf"(?:[ ,;=()[\]]|(?:at|in|with)(?: an?)? |ratio|of|{_BASIS})*"
_RATIO = rf"(?P<ratio>-?{_NUMBER}(?: ?(?::|/| to ) ?-?{_NUMBER})+)"
_RATIO_LAST = re.compile(rf"(?i)(?<![\d.]){_RATIO}(?P<after>{_WORDS})$")
_RATIO_FIRST = rf"(?i)\(?{_RATIO}(?P<after>\)?(?: \(?(?:{_BASIS})\)?)?) (?P<names>.+)"
_BEFORE_RATIO = re.compile(rf"(?i)(?:[ ,;=:([]|(?<![a-z])(?:(?:at|in|with)(?: an?)?|ratio|of|{_BASIS})(?![a-z]))+$")
_PERCENT = rf"(?P<percent>{_NUMBER}) ?(?P<basis>(?:wt|mass|weight|mol|mole|vol)\.?[ -]?%|% ?\(?(?:{_BASIS})\)?|%|ppm)"
_ADDITIONS = [
    rf"(?i)(?P<base>.+)(?:\+| with | containing |, | \(|(?<=\)) ) ?{_PERCENT} ?(?:of )?(?P<added>.+)",
    rf"(?i)(?P<base>.+)(?:\+| with ) ?(?P<added>.+?) \(?{_PERCENT}\)?",
]
_COEFFICIENT = re.compile(r"(\d+(?:\.\d+)?) ?(?:mol |[x×*] ?)?(?![\d,.'-]|H-)(.+)")
_SEPARATORS = [re.compile(separator) for separator in (":", r" \+ ", r"\+", "/", " and | with | in ", " - ", ", |;")]
_LOOSE_SEPARATOR = re.compile(r"[-_ ·]|(?<=])(?=\[)")
_MOST_COMPONENTS = 12
_MOST_TRIES = 200

Reader = Callable[[str], Component]
Recogniser = Callable[[str], bool]


def read_mixture(text: str, read: Reader, is_known: Recogniser) -> Material | None:
    """The mixture that a tidied text describes, or None if it does not look like one.

    `read` gives the compound of a name or raises; `is_known` only tells whether there is any.
    """
    text = re.sub(r"(?i)^(?:NA)?DES[ :]+| (?:NA)?DES$| deep eutectic solvent$", "", unwrap(text))
    if named := _named(text):
        return read_mixture(named, read, is_known)
    if "%" in text or "ppm" in text:
        for addition in _ADDITIONS:
            if match := re.fullmatch(addition, text):
                base = read_mixture(match["base"].strip(), read, is_known) or pure(read(match["base"].strip()))
                return _with_addition(base, read(match["added"].strip(" )") if " (" in text else match["added"]), match)
    if match := _RATIO_LAST.search(text):
        names = _BEFORE_RATIO.sub("", text[: match.start()])
        return _in_ratio(names, match["ratio"], text[len(names) :], read, is_known)
    if match := re.fullmatch(_RATIO_FIRST, text):
        return _in_ratio(match["names"], match["ratio"], match["after"], read, is_known)
    return _with_coefficients(text, read, is_known)


def _named(text: str) -> str | None:
    return NAMED.get(squash(text).removesuffix("200"))


def _number(text: str) -> float:
    return float(text.replace(",", "."))


def _is_by_mass(words: str) -> bool:
    words = words.lower()
    if "v/v" in words or "vol" in words:
        raise MaterialError("Amounts by volume depend on densities. Give them by mole or by mass (w/w).")
    return bool(re.search(r"w[/:]w|wt|m/m|mass|weight|ppm", words))


def _in_ratio(names: str, ratio: str, words: str, read: Reader, is_known: Recogniser) -> Material:
    numbers = re.split(r" ?(?::|/| to ) ?", ratio.lower())
    if named := _named(names):
        if named.endswith(" " + ":".join(numbers)) and not _is_by_mass(words):
            return _in_ratio(named.rpartition(" ")[0], ratio, words, read, is_known)
        raise MaterialError(f"{names!r} is {named}. For another ratio, name the components.")
    parts = _split(unwrap(names), len(numbers), is_known)
    if len(parts) == 2 and re.fullmatch(r"\d\d?:\d\d:00", ratio):  # Excel took 1:2 for the time 01:02:00
        numbers.pop()
    if len(parts) != len(numbers):
        raise MaterialError(
            f"{names!r} has {len(parts)} component{'s' * (len(parts) != 1)}, but the ratio {ratio} has "
            f"{len(numbers)} numbers. Write it like 'ChCl:urea 1:2'."
        )
    components = [_component(part, read) for part in parts]
    amounts = [_number(number) for number in numbers]
    if _is_by_mass(words):
        amounts = [amount / part.molar_mass for part, amount in zip(components, amounts, strict=True)]
    return mixture(components, amounts)


def _component(name: str, read: Reader) -> Component:
    if named := _named(name):
        raise MaterialError(
            f"{name!r} is itself a mixture, {named}, so a mole of it has no single meaning. "
            f"Name all components, as in 'ChCl:urea:water 1:2:1', or write '{name} + 5 wt% water'."
        )
    return read(name)


def _split(names: str, expected: int, is_known: Recogniser) -> list[str]:
    """The names of the components. Hyphens and spaces separate them only where that gives known names."""
    splits = [_cut(names, outside_brackets(separator, names)) for separator in _SEPARATORS]
    splits.append(_cut(names, outside_brackets(re.compile(r"[:+/]"), names)))
    splits = [parts for parts in splits if 1 < len(parts) <= _MOST_COMPONENTS and all(parts)]
    if splits:
        return next((parts for parts in splits if len(parts) == expected), splits[0])
    loose = outside_brackets(_LOOSE_SEPARATOR, names)
    tries = (_cut(names, list(cuts)) for cuts in islice(combinations(loose, expected - 1), _MOST_TRIES))
    readable = [parts for parts in tries if all(map(is_known, parts))]
    return readable[0] if len(readable) == 1 else [names]


def _cut(text: str, separators: list[re.Match[str]]) -> list[str]:
    edges = [(0, 0), *(match.span() for match in separators), (len(text), 0)]
    return [text[before[1] : after[0]].strip() for before, after in pairwise(edges)]


def _with_coefficients(text: str, read: Reader, is_known: Recogniser) -> Material | None:
    parts = _split(text, 2, is_known)
    if len(parts) < 2:
        return None
    counted = [None if is_known(part) else _COEFFICIENT.fullmatch(part) for part in parts]
    names = [match[2] if match else part for match, part in zip(counted, parts, strict=True)]
    components = [_component(name, read) for name in names]
    if not any(counted):
        check_liquid(mixture(components, [1.0] * len(components)))  # no ratio would help an ionic liquid in water
        ratio = ":".join(["1", "2", *"1" * (len(components) - 2)])
        raise MaterialError(f"{text!r} is a mixture with no ratio. Add the molar ratio, as in '{text} {ratio}'.")
    return mixture(components, [float(match[1]) if match else 1.0 for match in counted])


def _with_addition(base: Material, added: Component, match: re.Match[str]) -> Material:
    """A percentage counts the whole mixture as 100."""
    if match["basis"] == "%":
        check_liquid(mixture([*base.components, added], [*base.mole_fractions, 1.0]))
        raise MaterialError(f"{match['percent']} % can be by mass or by mole. Write wt% or mol%.")
    share = _number(match["percent"]) / (1e6 if match["basis"] == "ppm" else 100)
    if share >= 1:
        raise MaterialError(f"{match['percent']} {match['basis']} of {added.name} leaves no room for {base.name}.")
    moles = share / (1 - share) * (base.molar_mass / added.molar_mass if _is_by_mass(match["basis"]) else 1)
    return mixture([*base.components, added], [*base.mole_fractions, moles])
