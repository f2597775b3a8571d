"""Differences of typing that never change what a name means."""

import re
import unicodedata
from functools import lru_cache

from propcast.materials.structure import CACHED

_CHARACTERS = str.maketrans(
    dict.fromkeys("‐‑‒–—―−", "-")
    | dict.fromkeys("′’‘`´", "'")
    | dict.fromkeys("•∙⋅", "·")
    | dict.fromkeys("\u00ad\u200b\u200c\u200d\ufeff")
    | {"∶": ":", '"': "''", "α": "alpha", "β": "beta", "γ": "gamma", "ε": "epsilon"}
)
_MARKUP = re.compile(r"</?su[bp]>|</?i>|\$|[_^](?=\{)")
DESCRIPTORS = re.compile(
    r"\((?:\d*a?[rsez]{1,2}\*?,? ?)+\)-|\((?:[+±-]|\+/?-)\)-?"
    r"|(?<![a-z])(?:dl|d,l|d|l|(?:cis,|trans,)*(?:cis|trans)|meso|rac|rel|all)[- ]"
)
_REFRIGERANT = re.compile(r"^(?:h?c?fc|hc?fo|freon)(?=[ -]?\d)")
_INDICATED_HYDROGEN = re.compile(r"(?<![a-z\d,])\dh-(?![a-z]*fluoro)")
_LETTER_LOCANT = re.compile(r"(?<![a-z])[nopms](?='*[-, ])")
_PUNCTUATION = str.maketrans("[]{}", "()()", " -_")


def tidy(text: str) -> str:
    """Text with plain dashes, digits and single spaces.

    >>> tidy(" [C₄mim]\u00a0[PF₆]⁻")
    '[C4mim] [PF6]-'
    """
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text.replace("´", "'"))
    text = " ".join(text.split()).replace(" . ", ".")
    if len(text) > 2 and text[0] == text[-1] and text[0] in "\"'":
        text = text[1:-1].strip()
    return _MARKUP.sub("", text.translate(_CHARACTERS))


@lru_cache(maxsize=CACHED)
def squash(name: str) -> str:
    """A name without case, spaces, hyphens or stereodescriptors. Only letters that are locants are upper case.

    >>> squash("N-Butyl-N-methyl pyrrolidinium"), squash("L-(+)-Lactic acid")
    ('NbutylNmethylpyrrolidinium', 'lacticacid')
    """
    name = name.lower().replace("sulph", "sulf").replace("flouro", "fluoro")
    name = re.sub(r"(fluor|chlor|brom|iod|cyan)ido", r"\1o", name).replace("benzoimidaz", "benzimidaz")
    name = _REFRIGERANT.sub("r", name)
    name = re.sub(r"\.(alpha|beta|gamma|epsilon)\.", r"\1", name)
    name = _INDICATED_HYDROGEN.sub("", DESCRIPTORS.sub("", name))
    return _LETTER_LOCANT.sub(lambda letter: letter[0].upper(), name).translate(_PUNCTUATION)


def closing(text: str, start: int) -> int:
    """The index of the bracket that closes the one at `start`, or -1."""
    depth = 0
    for index in range(start, len(text)):
        depth += (text[index] in "([{") - (text[index] in ")]}")
        if depth == 0:
            return index
    return -1


def unwrap(text: str) -> str:
    """Text without the brackets that enclose all of it."""
    text = text.strip()
    while len(text) > 2 and text[0] in "([{" and closing(text, 0) == len(text) - 1:
        text = text[1:-1].strip()
    return text


def outside_brackets(pattern: re.Pattern[str], text: str) -> list[re.Match[str]]:
    """The matches of a pattern that start outside all brackets."""
    found, depth, position = [], 0, 0
    for match in pattern.finditer(text):
        between = text[position : match.start()]
        depth += sum(map(between.count, "([{")) - sum(map(between.count, ")]}"))
        position = match.start()
        if depth == 0:
            found.append(match)
    return found
