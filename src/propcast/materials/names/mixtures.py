"""The components and amounts in the name of a mixture: ChCl:urea 1:2, 1ChCl:2EG, reline + 5 wt% water."""

import math
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import combinations, islice, pairwise

from propcast.errors import MaterialError
from propcast.materials.material import Component, Material, pure
from propcast.materials.names.ambiguity import AmbiguousNameError
from propcast.materials.names.amounts import (
    BASIS,
    NUMBER,
    UNIT,
    Addition,
    in_ratio,
    is_by_mass,
    number,
    unit_of,
    with_additions,
)
from propcast.materials.names.spelling import closing, outside_brackets, squash, unwrap

# Choline chloride's solvents with a name of their own
NAMED = {
    "reline": "ChCl:urea 1:2",
    "ethaline": "ChCl:ethylene glycol 1:2",
    "glyceline": "ChCl:glycerol 1:2",
    "maline": "ChCl:malonic acid 1:1",
    "oxaline": "ChCl:oxalic acid 1:1",
}
_WORDS = rf"(?:[ ,;=()[\]]|(?:at|in|with)(?: an?)? |ratio|of|{BASIS})*"
_RATIO = rf"(?P<ratio>-?{NUMBER}(?: ?(?::|/| to ) ?-?{NUMBER})+)"
_RATIO_LAST = re.compile(rf"(?i)(?<![\d.]){_RATIO}(?P<after> ?%?{_WORDS})$")
_RATIO_FIRST = rf"(?i)\(?{_RATIO}(?P<after>\)?(?: \(?(?:{BASIS})\)?)?) (?P<names>.+)"
_BEFORE_RATIO = re.compile(rf"(?i)(?:[ ,;=:([]|(?<![a-z])(?:(?:at|in|with)(?: an?)?|ratio|of|{BASIS})(?![a-z]))+$")
_HAS_AMOUNT = re.compile(r"(?i)%|percent|ppm|mol|\d ?m?m ")
_AMOUNT = rf"(?P<amount>{NUMBER}) ?(?P<unit>{UNIT}|(?P<bare>%))"
_LATE_BASIS = rf"(?:,? \(?(?P<basis>{BASIS})\)?)?"
_IN_WATER = r"(?P<water>aqueous|aq\.?)"
# Each finds one added part and its amount. What it is added to is `base`, or water.
_ADDITIONS = [
    rf"(?i){_AMOUNT} (?:solution of |of )?(?P<added>.+?)(?: solution| dissolved)? in (?P<base>.+?)"
    rf"(?(bare){_LATE_BASIS})",
    rf"(?i)(?P<base>.+)(?:\+|/| with | and | containing |, |(?<=\)) ) ?{_AMOUNT} ?(?:of )?(?P<added>.+?){_LATE_BASIS}",
    rf"(?i)(?P<base>.+) \({_AMOUNT} ?(?:of )?(?P<added>.+?){_LATE_BASIS}\)",
    rf"(?i)(?P<base>.+)(?:\+| with ) ?(?P<added>.+?),? \(?{_AMOUNT}\)?",
    rf"(?i)(?P<added>.+?) \(?{_AMOUNT}\)? in (?P<base>.+)",
    rf"(?i)(?P<added>.+?) in (?P<base>.+?),? \(?{_AMOUNT}\)?",
    rf"(?i){_AMOUNT} (?:of )?(?P<added>[^+]+?) \+ (?P<base>.+)",
    rf"(?i){_AMOUNT} {_IN_WATER} (?P<added>.+?)(?: solution)?",
    rf"(?i){_IN_WATER} (?P<added>.+?)(?: solution)?,? \(?{_AMOUNT}\)?",
]
_OWN_SHARE = [rf"(?i){_AMOUNT} (?P<base>.+)", rf"(?i)(?P<base>.+?) \(?{_AMOUNT}\)?"]
_COEFFICIENT = re.compile(r"(\d+(?:\.\d+)?) ?(?:mol |[x×*] ?)?(?![\d,.'-]|H-)(.+)")
_SEPARATORS = [re.compile(separator) for separator in (":", r" \+ ", r"\+", "/", " and | with | in ", " - ", ", |;")]
_LOOSE_SEPARATOR = re.compile(r"[-_ ·]|(?<=])(?=\[)")
_MOST_COMPONENTS = 12
_MOST_TRIES = 200


class MissingAmountsError(MaterialError):
    """A text that names the `parts` of a mixture, but not how much there is of each."""

    def __init__(self, cause: str, parts: Sequence[Material] = ()) -> None:
        super().__init__(cause)
        self.parts = parts


@dataclass(frozen=True)
class MixtureReader:
    """`read` gives the compound of a name or raises; `is_known` only tells whether there is any."""

    read: Callable[[str], Component]
    is_known: Callable[[str], bool]

    def mixture(self, text: str) -> Material | None:
        """The mixture that a tidied text describes, or None if it does not look like one."""
        text = re.sub(r"(?i)^(?:NA)?DES[ :]+| (?:NA)?DES$| deep eutectic solvent$", "", unwrap(text))
        text = _named(text) or text
        if found := self._with_additions(text):
            return found
        if match := _RATIO_LAST.search(text):
            names = _BEFORE_RATIO.sub("", text[: match.start()])
            return self._in_ratio(text, names, match["ratio"], text[len(names) :])
        if match := re.fullmatch(_RATIO_FIRST, text):
            return self._in_ratio(text, match["names"], match["ratio"], match["after"])
        return self._with_coefficients(text)

    def part(self, text: str) -> Material:
        """One compound, or a mixture with its own amounts."""
        text = text.strip()
        return (None if self.is_known(text) else self.mixture(text)) or pure(self.read(text))

    def parts(self, text: str) -> list[Material]:
        """The parts that a text joins without amounts."""
        text = unwrap(text)
        joined = _cut(text, outside_brackets(re.compile(r" \+ (?![\d.]+ ?(?:wt|mol|%|ppm))"), text))
        return [self.part(name) for name in (joined if len(joined) > 1 else self._split(text, 2))]

    def _with_additions(self, whole: str) -> Material | None:
        text = whole
        matches: list[re.Match[str]] = []
        while match := _addition(text):
            matches.insert(0, match)
            text = "water" if match.groupdict().get("water") else match["base"].strip()
        if not matches:
            return None
        own = next(filter(None, (re.fullmatch(pattern, text) for pattern in _OWN_SHARE)), None)
        base = self.part(own["base"] if own else text)
        # "70 % glycerol + 30 % water (w/w)" states its basis once, at the end.
        late = matches[-1].groupdict().get("basis") or ""
        additions = [Addition(self.part(m["added"]), number(m["amount"]), _unit(m, late, whole)) for m in matches]
        if own:
            shares = [(number(own["amount"]), _unit(own, late, whole)), *(addition[1:] for addition in additions)]
            if len({unit for _, unit in shares}) > 1 or not math.isclose(sum(n for n, _ in shares), 100, abs_tol=0.11):
                raise MaterialError(f"The shares in {whole!r} do not add up to 100 %. Leave out the first one.")
        return with_additions(base, additions)

    def _in_ratio(self, text: str, names: str, ratio: str, words: str) -> Material:
        numbers, by_mass = re.split(r" ?(?::|/| to ) ?", ratio.lower()), is_by_mass(words)
        if named := _named(names):
            if named.endswith(" " + ":".join(numbers)) and not by_mass:
                return self.part(named)
            raise MaterialError(f"{names!r} is {named}. For another ratio, name the components.")
        texts = self._split(unwrap(names), len(numbers))
        if len(texts) == 2 and re.fullmatch(r"\d\d?:\d\d:00", ratio):  # Excel took 1:2 for the time 01:02:00
            numbers.pop()
        if len(texts) != len(numbers):
            raise MaterialError(
                f"{names!r} has {len(texts)} component{'s' * (len(texts) != 1)}, but the ratio {ratio} has "
                f"{len(numbers)} numbers. Write it like 'ChCl:urea 1:2'."
            )
        if "%" in words and not by_mass and "mol" not in words.lower():
            raise _without_basis(text, ratio, text.rindex("%"))
        parts = [self.part(name) if by_mass and _is_blend(name) else self._compound(name) for name in texts]
        return in_ratio(parts, list(map(number, numbers)), by_mass)

    def _compound(self, name: str) -> Material:
        if _is_blend(name):
            raise MaterialError(
                f"{name!r} is itself a mixture, so a mole of it has no single meaning. Name all components, "
                f"as in 'ChCl:urea:water 1:2:1', add w/w for a mass ratio, or write '{name} + 5 wt% water'."
            )
        return pure(self.read(name))

    def _split(self, names: str, expected: int) -> list[str]:
        """The names of the components. Hyphens and spaces separate them only where that gives known names."""
        splits = [_cut(names, outside_brackets(separator, names)) for separator in _SEPARATORS]
        splits.append(_cut(names, outside_brackets(re.compile(r"[:+/]"), names)))
        splits = [parts for parts in splits if 1 < len(parts) <= _MOST_COMPONENTS and all(parts)]
        if splits:
            return next((parts for parts in splits if len(parts) == expected), splits[0])
        loose = outside_brackets(_LOOSE_SEPARATOR, names)
        tries = (_cut(names, list(cuts)) for cuts in islice(combinations(loose, expected - 1), _MOST_TRIES))
        readable = [parts for parts in tries if all(map(self.is_known, parts))]
        return readable[0] if len(readable) == 1 else [names]

    def _with_coefficients(self, text: str) -> Material | None:
        texts = self._split(text, 2)
        if len(texts) < 2:
            return None
        counted = [None if self.is_known(name) else _COEFFICIENT.fullmatch(name) for name in texts]
        if not any(counted):
            raise _without_amounts(text, self.parts(text))
        parts = [self._compound(match[2] if match else name) for match, name in zip(counted, texts, strict=True)]
        return in_ratio(parts, [float(match[1]) if match else 1.0 for match in counted], by_mass=False)


def _named(text: str) -> str | None:
    return NAMED.get(squash(text).removesuffix("200"))


def _is_blend(name: str) -> bool:
    return bool(_named(name) or (name != unwrap(name) and re.search(r"\d:\d|%", name)))


def _cut(text: str, separators: list[re.Match[str]]) -> list[str]:
    edges = [(0, 0), *(match.span() for match in separators), (len(text), 0)]
    return [text[before[1] : after[0]].strip() for before, after in pairwise(edges)]


def _addition(text: str) -> re.Match[str] | None:
    """The last addition in a text that is not inside brackets of its own."""
    matches = (re.fullmatch(pattern, text) for pattern in _ADDITIONS) if _HAS_AMOUNT.search(text) else ()
    return next((m for m in matches if m and _is_balanced(m["added"])), None)


def _is_balanced(text: str) -> bool:
    return closing(f"({text})", 0) == len(text) + 1


def _unit(match: re.Match[str], late_basis: str, whole: str) -> str:
    if not match["bare"]:
        return unit_of(match["unit"])
    if not late_basis:
        raise _without_basis(whole, match["amount"], whole.find(match.string) + match.start("unit"))
    return "wt%" if is_by_mass(late_basis) else "mol%"


def _without_basis(text: str, amount: str, place: int) -> AmbiguousNameError:
    meanings = [f"{text[:place].rstrip()} {unit}{text[place + 1 :]}" for unit in ("wt%", "mol%")]
    return AmbiguousNameError(f"{amount} % can be by mass or by mole. Write wt% or mol%.", text, meanings)


def _without_amounts(text: str, parts: list[Material]) -> MaterialError:
    ratio = ":".join(["1", "2", *"1" * (len(parts) - 2)])
    by_mass = f"'{parts[0].name} + 10 wt% {parts[-1].name}'"
    by_mole = f"the molar ratio, as in '{text} {ratio}', or " * all(len(part.components) == 1 for part in parts)
    return MissingAmountsError(f"{text!r} is a mixture with no ratio. Add {by_mole}a share, as in {by_mass}.", parts)
